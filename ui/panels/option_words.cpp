#include "ui/panels/option_words.h"

#include "ui/session/text.h"

#include <QRegularExpression>

namespace deltascope::ui {

namespace {

const std::map<std::string_view, OptionWords>& wordsByOption()
{
    using enum OptionWords::Group;
    using Unit = OptionWords::Unit;
    constexpr OptionWords::Slider percent{0.001, 100, true};
    static const std::map<std::string_view, OptionWords> table{
        {"abs", {Error, "Error up to", Unit::Error, {}, percent, "full scale"}},
        {"rel", {Error, "Relative error", Unit::Percent, "% of the sample", percent}},
        {"rel-inf", {Error, "Relative ∞-norm", Unit::Percent, "% of the peak", percent}},
        {"range-tol", {Error, "Share of the range", Unit::Percent, "% of max − min", percent}},
        {"max-differing",
         {Count, "Allowed to differ", Unit::Counted, {}, {1, 1e6, true, true}, "all"}},
        {"max-error", {Count, "Never more than", Unit::Error, {}, percent, "full scale"}},
        {"min-snr", {Count, "SNR at least", Unit::Own, "dB", {10, 140, false, true}}},
        {"size-slack", {Count, "Size may be off by", Unit::Own, "pixels", {1, 64, false, true}}},
        {"allow-flaky", {Count, "Allow a shot that passed on a retry"}},
        {"allow-moves", {Looks, "Allow content that only moved"}},
        {"yiq", {Looks, "Colour distance (YIQ)", Unit::Own, "0 to 1", {0.01, 1}}},
        {"delta-e", {Looks, "Colour distance (ΔE)", Unit::Own, "1 is barely visible", {0.1, 10}}},
        {"max-flip", {Looks, "FLIP at most", Unit::Own, "mean, or p95=0.2", {0.001, 1, true}}},
        {"ppd",
         {Looks,
          "FLIP's viewing density",
          Unit::Own,
          "pixels a degree",
          {10, 200, false, true},
          {},
          "67"}},
        {"tone-mapper", {Looks, "FLIP's tone mapper"}},
        {"max-bias",
         {Looks,
          "Noise with a bias up to",
          Unit::AlwaysPercent,
          "% of the light",
          {0.05, 20, true}}},
        {"shift", {Looks, "Shifts of up to", Unit::Own, "pixels", {1, 8, false, true}}},
        {"ignore-antialiasing", {Looks, "Excuse anti-aliased edges"}},
        {"ignore-hidden", {Looks, "Excuse colour that is fully transparent"}},
        {"samples-only", {Looks, "Excuse changed scales, units and timing"}},
        {"channel", {.group = Place, .title = "Only the channels", .hint = "All. Or names: R; G"}},
        {"roi",
         {.group = Place, .title = "Only inside", .hint = "Draw with W, or x,y,width,height"}},
        {"ignore",
         {.group = Place, .title = "Not inside", .hint = "Draw with I, or x,y,width,height"}},
        {"mask", {.group = Place, .title = "Mask file", .hint = "None"}},
        {"span", {.group = Place, .title = "Only from:to", .hint = "All. Or such as 0.5:2"}},
        {"also-accept", {.group = Place, .title = "Also accept", .hint = "No other file"}},
        {"map", {.group = Place, .title = "Pair the names", .hint = "Such as vout=V_out; *=top.*"}},
        {"time-tol",
         {Axis, "Early or late by", Unit::Own, "axis units", {1e-6, 100, true}, "the span"}},
        {"max-delay",
         {Axis, "Take out a delay up to", Unit::Own, "axis units", {1e-6, 100, true}, "the span"}},
        {"from-start", {Axis, "Count each axis from its first row"}},
        {"convert-units", {Axis, "Convert the test to the reference's units"}},
        {"align", {Axis, "Compare at the times of"}},
        {"interpolate", {Axis, "Between samples"}},
        {"axis", {.group = Reading, .title = "Axis column", .hint = "A name, a number or none"}},
        {"raw", {.group = Reading, .title = "Raw sample type", .hint = "Such as 16s or 32f"}},
        {"encoding", {.group = Reading, .title = "Text encoding", .hint = "Such as windows-1252"}},
        {"decimal", {Reading, "Decimal sign"}},
        {"date-order", {Reading, "Order of day and month"}},
        {"table",
         {.group = Reading, .title = "Table in the file", .hint = "Such as AC, or a number"}},
    };
    return table;
}

} // namespace

OptionWords wordsFor(const core::OptionSpec& spec)
{
    if (const auto row = wordsByOption().find(spec.name); row != wordsByOption().end())
        return row->second;
    for (const core::Metric& metric : core::allMetrics()) {
        if (metric.limitOption != spec.name)
            continue;
        const QString title = metric.worse == core::Metric::Worse::Lower
                                  ? QObject::tr("%1 at least")
                                  : QObject::tr("%1 at most");
        return {OptionWords::Group::Looks,
                title.arg(toQt(metric.label)),
                metric.percent ? OptionWords::Unit::AlwaysPercent : OptionWords::Unit::Own,
                metric.percent ? "%" : QObject::tr("0 to %1").arg(metric.highest),
                {metric.highest / 100, metric.highest}};
    }
    const QString name = toQt(spec.name).replace('-', ' ');
    return {.title = name.left(1).toUpper() + name.mid(1)};
}

QString titleOf(OptionWords::Group group)
{
    return QStringList{QObject::tr("Allow in every sample"),
                       QObject::tr("Limits for the pair"),
                       QObject::tr("Judge by looks"),
                       QObject::tr("What to compare"),
                       QObject::tr("Along the axis"),
                       QObject::tr("Reading the files"),
                       QObject::tr("More")}
        .at(static_cast<int>(group));
}

QString fieldText(const OptionWords& words, const std::string& value)
{
    if (words.unit == OptionWords::Unit::AlwaysPercent)
        return toQt(value).remove('%');
    return words.unit == OptionWords::Unit::Percent
               ? QString::number(toQt(value).toDouble() * 100, 'g', 14)
               : toQt(value);
}

std::string optionValue(const OptionWords& words, const QString& text)
{
    if (words.unit == OptionWords::Unit::AlwaysPercent && !text.endsWith('%'))
        return text.toStdString() + '%';
    if (words.unit != OptionWords::Unit::Percent)
        return text.toStdString();
    const double percent = core::parseAmount(text.toStdString(), {}).value;
    return QString::number(percent / 100, 'g', 15).toStdString();
}

QString settingInWords(const core::Setting& setting)
{
    const OptionWords words = wordsFor(*core::optionNamed(setting.name));
    return words.title + (setting.value.empty() ? "" : ": ") + fieldText(words, setting.value) +
           (words.suffix.startsWith('%') ? "%" : "");
}

QString withTitles(QString message)
{
    static const QRegularExpression option(R"((?<![\w/.-])--([a-z-]+)(?![\w.]\w))");
    for (const QRegularExpressionMatch& match : option.globalMatch(QString(message))) {
        if (const core::OptionSpec* spec = core::optionNamed(match.captured(1).toStdString()))
            message.replace(message.indexOf(match.captured()), match.capturedLength(),
                            "“" + wordsFor(*spec).title + "”");
    }
    return message;
}

} // namespace deltascope::ui
