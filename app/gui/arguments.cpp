#include "app/gui/arguments.h"

#include "core/base/error.h"
#include "core/report/report.h"
#include "ui/session/text.h"

#include <QCommandLineParser>

namespace deltascope::gui {
namespace {

using ui::toQt;

template <class T>
using Choices = std::vector<std::pair<QString, T>>;

template <class T>
QString namesIn(const Choices<T>& choices)
{
    QStringList names;
    for (const auto& choice : choices)
        names << choice.first;
    return names.join(", ");
}

/// The first choice is the default.
template <class T>
T chosen(const QCommandLineParser& parser, const QString& option, const Choices<T>& choices)
{
    for (const auto& [name, value] : choices) {
        if (!parser.isSet(option) || name == parser.value(option))
            return value;
    }
    throw core::Error("--" + option.toStdString(),
                      "there is no \"" + parser.value(option).toStdString() + '"',
                      "Use one of " + namesIn(choices).toStdString());
}

Choices<ui::View> viewChoices()
{
    Choices<ui::View> choices;
    for (const ui::ViewInfo& info : ui::allViews())
        choices.emplace(info.view == ui::WindowOptions().view ? choices.begin() : choices.end(),
                        info.name, info.view);
    return choices;
}

QSize sizeFrom(const QString& text)
{
    const QSize size(text.section('x', 0, 0).toInt(), text.section('x', 1).toInt());
    if (size.isEmpty())
        throw core::Error("--size", '"' + text.toStdString() + "\" is not a size",
                          "Write it as 1280x720");
    return size;
}

void describeOptions(QCommandLineParser& parser)
{
    parser.setApplicationDescription("Shows where and by how much two files differ.");
    parser.addPositionalArgument(
        "PATH", "The reference, then the test: files or folders. Or one folder, or a JSON result.",
        "[PATH...]");
    parser.addOptions(
        {{{"h", "help"}, "Print this text."},
         {"version", "Print the version."},
         {"view", "The first view: " + namesIn(viewChoices()) + '.', "NAME"},
         {"presenter", "How frames reach the screen: auto, gl or raster.", "NAME"},
         {"backend", "Where to compute: auto, cpu or cuda.", "NAME"},
         {"config", "Use this deltascope.toml, not the nearest one.", "FILE"},
         {"no-config", "Use no deltascope.toml."},
         {"size", "The window's size, such as 1280x720.", "WxH"},
         {"screenshot", "Save the window as PNG once the result is drawn, and exit.", "FILE"}});
    for (const core::OptionSpec& spec : core::optionSpecs())
        parser.addOption({toQt(spec.name), toQt(spec.help), toQt(spec.valueName)});
}

} // namespace

Arguments parseArguments(const QStringList& words)
{
    QCommandLineParser parser;
    describeOptions(parser);
    if (!parser.parse(words))
        throw core::Error("arguments", parser.errorText().chopped(1).toStdString(),
                          "See deltascope-gui --help");

    Arguments arguments;
    if (parser.isSet("help"))
        arguments.answer = parser.helpText();
    else if (parser.isSet("version"))
        arguments.answer = toQt(core::version()) + '\n';

    arguments.window.paths = parser.positionalArguments();
    arguments.screenshot = parser.value("screenshot");
    if (parser.isSet("size"))
        arguments.size = sizeFrom(parser.value("size"));
    arguments.presenter = chosen<std::optional<ui::PresenterKind>>(
        parser, "presenter",
        {{"auto", {}}, {"gl", ui::PresenterKind::OpenGl}, {"raster", ui::PresenterKind::Raster}});
    arguments.window.backend = chosen<ui::BackendWish>(parser, "backend",
                                                       {{"auto", ui::BackendWish::Auto},
                                                        {"cpu", ui::BackendWish::Cpu},
                                                        {"cuda", ui::BackendWish::Cuda}});
    arguments.window.view = chosen(parser, "view", viewChoices());
    core::Search& rules = arguments.window.rules;
    rules.config = ui::toPath(parser.value("config"));
    rules.ignoreConfigs = parser.isSet("no-config");
    core::Options checked;
    for (const core::OptionSpec& spec : core::optionSpecs()) {
        const QString name = toQt(spec.name);
        for (const QString& value :
             spec.valueName.empty() && parser.isSet(name) ? QStringList{""} : parser.values(name)) {
            spec.apply(checked, value.toStdString());
            rules.overrides.push_back({std::string(spec.name), value.toStdString()});
        }
    }
    return arguments;
}

} // namespace deltascope::gui
