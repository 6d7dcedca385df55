#include "app/gui/arguments.h"

#include "core/base/error.h"
#include "core/suite/output_guard.h"
#include "core/suite/stored_results.h"
#include "ui/session/text.h"

#include <QCommandLineParser>

namespace deltascope::gui {
namespace {

using ui::toQt;

std::vector<std::string> viewNames()
{
    std::vector<std::string> names;
    for (const ui::ViewInfo& info : ui::allViews())
        names.push_back(info.name.toStdString());
    return names;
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
        "PATH",
        "The reference, then one or more tests: files or folders. Or one folder, or a JSON result.",
        "[PATH...]");
    parser.addOptions(
        {{{"h", "help"}, "Print this text."},
         {"version", "Print the version."},
         {"view", "The first view: " + toQt(core::joined(viewNames())) + '.', "NAME"},
         {"presenter", "How frames reach the screen: auto, gl or raster.", "NAME", "auto"},
         {"backend", "Where to compute: auto, cpu or cuda.", "NAME", "auto"},
         {"config", "Use this deltascope.toml, not the nearest one.", "FILE"},
         {"no-config", "Use no deltascope.toml."},
         {"all-files", "In folders, compare logs and all other files too, by their bytes."},
         {"since", "Compare one file or folder with its own state in this Git revision.",
          "REVISION"},
         {"size", "The window's size, such as 1280x720.", "WxH"},
         {"screenshot", "Save the window as PNG once the result is drawn, and exit.", "FILE"}});
    for (const core::OptionSpec& spec : core::optionSpecs())
        parser.addOption({toQt(spec.name), toQt(spec.help), toQt(spec.valueName)});
}

/// Throws core::Error if the screenshot would replace a file that the window is to read.
void protectInputs(const Arguments& arguments)
{
    const std::filesystem::path screenshot = ui::toPath(arguments.screenshot);
    if (std::error_code absent; !exists(screenshot, absent))
        return;
    core::Search search = arguments.window.rules;
    core::OutputGuard guard;
    for (const QString& path : arguments.window.paths)
        guard.add(search.paths.emplace_back(ui::toPath(path)));
    try {
        if (search.paths.size() == 1 && core::isResultFile(search.paths.front())) {
            const core::RunResult run = core::readResult(search.paths.front());
            guard.add(run.pairs, run.info);
        } else {
            guard.add(core::discover(search));
        }
    } catch (const core::Error&) { // NOLINT(bugprone-empty-catch): the window reports it.
    }
    guard.check(screenshot);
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
    const auto word = [&](const char* option) { return parser.value(option).toStdString(); };
    if (const auto kind =
            core::chooseWord("--presenter", word("presenter"), {"auto", "gl", "raster"}))
        arguments.presenter = kind == 1 ? ui::PresenterKind::OpenGl : ui::PresenterKind::Raster;
    arguments.window.backend = core::parseBackend(word("backend"));
    if (!word("view").empty())
        arguments.window.view =
            static_cast<ui::View>(core::chooseWord("--view", word("view"), viewNames()));
    core::Search& rules = arguments.window.rules;
    rules.config = ui::toPath(parser.value("config"));
    rules.ignoreConfigs = parser.isSet("no-config");
    rules.allFiles = parser.isSet("all-files");
    rules.since = word("since");
    if (parser.isSet("since") && (rules.since.empty() || arguments.window.paths.size() != 1))
        throw core::Error("--since", "it compares one file or folder with its own past",
                          "Name a revision, and one path");
    core::Options checked;
    for (const core::OptionSpec& spec : core::optionSpecs()) {
        const QString name = toQt(spec.name);
        for (const QString& value :
             spec.valueName.empty() && parser.isSet(name) ? QStringList{""} : parser.values(name)) {
            spec.apply(checked, value.toStdString());
            rules.overrides.push_back({std::string(spec.name), value.toStdString()});
        }
    }
    protectInputs(arguments);
    return arguments;
}

} // namespace deltascope::gui
