#include "ui/panels/sentences.h"

#include "core/report/wording.h"
#include "ui/session/text.h"

#include <QRegularExpression>

namespace deltascope::ui {

namespace {

QString largestErrorSentence(const Outcome& outcome)
{
    const std::vector<core::ChannelResult> channels = outcome.finiteChannels();
    const auto worst = std::ranges::max_element(channels, {}, &core::ChannelResult::maxError);
    if (worst == channels.end() || worst->maxError == 0 || std::isinf(worst->maxError))
        return {};
    const std::vector<std::string> cells = core::channelCells(outcome.result, *worst);
    return QObject::tr("The largest error is %1, in %2 at %3.")
        .arg(toQt(cells[1]), toQt(cells[0]), toQt(cells[2]));
}

QString extentSentence(const Outcome& outcome)
{
    const core::PairResult& result = outcome.result;

    if (result.kind == core::PairKind::Trace) {
        std::vector<std::string> names;
        for (const std::size_t i : core::signalsWorstFirst(result)) {
            if (result.channels[i].signal->differing > 0)
                names.push_back(result.channels[i].name);
        }
        return QObject::tr("%1 changed in %2: %3.")
            .arg(counted(std::ssize(names), "signal"),
                 counted(result.trace().intervalCount, "interval"),
                 toQt(core::namesText(names, 3)));
    }
    std::vector<std::string> layers;
    for (std::size_t i = 0; i < outcome.facts.size(); ++i) {
        const core::ChannelResult& channel = result.channels[i];
        if (std::ranges::any_of(outcome.layers, [&](const LayerVerdict& layer) {
                return layer.page == channel.page && layer.layer == channel.layer &&
                       layer.differing > 0;
            }))
            core::addOnce(layers, outcome.facts[i].layer);
    }
    QString share = toQt(core::shareText(result.differing, result.compared));
    share[0] = share[0].toUpper(); // It may be "over 99.9%".
    if (!layers.empty())
        return QObject::tr("%1 of the picture changed, in %2.")
            .arg(share, toQt(core::namesText(layers, 4)));
    const core::Index regions = std::ssize(result.image().regions);
    return regions == 0 || 2 * result.differing > result.compared
               ? QObject::tr("%1 of the picture changed.").arg(share)
               : QObject::tr("%1 of the picture changed, in %2.")
                     .arg(share, counted(regions, "region"));
}

QString fireflySentence(const Outcome& outcome)
{
    const auto first = std::ranges::find(outcome.findings, Finding::Kind::Firefly, &Finding::kind);
    if (first == outcome.findings.end())
        return {};
    core::Index count = 0;
    for (const core::LayerSurvey& layer : *outcome.survey)
        count += layer.fireflyCount;
    const QString place = toQt(core::toText(first->at));
    return count == 1 ? QObject::tr("A firefly appeared at %1.").arg(place)
                      : QObject::tr("%1 fireflies appeared, the brightest at %2.")
                            .arg(counted(count), place);
}

} // namespace

QString whatChanged(const Outcome& outcome)
{
    const core::PairResult& result = outcome.result;
    if (!hasFigures(result))
        return result.reasons.empty() && result.verdict != core::Verdict::Pass
                   ? QString()
                   : toQt(core::gistOf(result));
    if (result.maxError == 0 && result.verdict == core::Verdict::Pass)
        return result.options == core::Options()
                   ? QObject::tr("Nothing changed.")
                   : QObject::tr("Nothing changed in what is compared.");
    QStringList sentences;
    // Changes in place are told only where they are few, and plain colours.
    const std::vector<core::Change>& changes = result.image().changes;
    const auto isRecolouring = [](const core::Change& change) {
        return change.description.starts_with("a colour") && change.differing > 16;
    };
    const bool told = core::showsChanges(result) ||
                      (changes.size() <= 2 && std::ranges::any_of(changes, isRecolouring));
    if (result.diagnosis || told)
        sentences << toQt(core::whatChangedText(result));
    // A diagnosis of NaN may say nothing about the other pixels.
    const bool explained =
        result.diagnosis ? result.diagnosis->kind != core::Diagnosis::Kind::NonFinite ||
                               result.diagnosis->sentence.find("Apart from") != std::string::npos
                         : told;
    if (result.verdict == core::Verdict::Pass)
        sentences << QObject::tr("All changes are within tolerance.");
    else if (!explained && result.differing > result.nonFinite)
        sentences << extentSentence(outcome);
    if (const QString fireflies = fireflySentence(outcome); !fireflies.isEmpty())
        sentences << fireflies;
    else if (!explained)
        sentences << largestErrorSentence(outcome);
    // A pair may fail with equal samples, as by a changed size or unit.
    const QString text = sentences.join(' ').trimmed();
    return text.isEmpty() ? toQt(core::gistOf(result)) : text;
}

QString verdictScope(const Outcome& outcome)
{
    const core::PairResult& result = outcome.result;
    if (result.options.channels.empty() || result.channels.empty())
        return {};
    const std::string_view noun = core::wordsOf(result.kind).channel;
    if (!outcome.whole || outcome.whole->channels == 0)
        return QObject::tr("in only %1").arg(counted(std::ssize(result.channels), noun));
    return QObject::tr("in %1 of %2; the pair %3")
        .arg(counted(std::ssize(result.channels)),
             counted(static_cast<core::Index>(outcome.whole->channels), noun),
             outcome.whole->verdict == core::Verdict::Pass ? QObject::tr("passes")
                                                           : QObject::tr("fails"));
}

QString channelDetails(const Outcome& outcome, std::size_t channel)
{
    const core::ChannelResult shown = outcome.finiteChannels().at(channel);
    const std::vector<std::string> cells = core::channelCells(outcome.result, shown);
    if (shown.maxError == 0)
        return {};
    QString line = QObject::tr("%1: worst at %2, mean error %3, RMS %4")
                       .arg(toQt(cells[0]), toQt(cells[2]), toQt(cells[4]), toQt(cells[5]));
    if (shown.signal)
        line += QObject::tr(", %1 failing").arg(counted(shown.signal->differing, "row"));
    else if (std::isfinite(shown.psnr))
        line += QObject::tr(", PSNR %1 dB").arg(toQt(cells[6]));
    return line;
}

QString withLinks(const QString& text)
{
    static const QRegularExpression pixel(R"((?<=at )\((\d+), (\d+)\))");
    static const QRegularExpression box(R"((?<=box )(\d+),(\d+),(\d+,\d+))");
    static const QRegularExpression height(R"((?<=at )y = (\d+))");
    static const QRegularExpression column(R"((?<=at )x = (\d+))");
    static const QRegularExpression row(R"((?<=at )row (\d+))");
    return "<span>" +
           text.toHtmlEscaped()
               .replace(pixel, R"(<a href="\1,\2">(\1,&nbsp;\2)</a>)")
               .replace(box, R"(<a href="\1,\2">\1,\2,\3</a>)")
               .replace(height, R"(<a href="-1,\1">y&nbsp;=&nbsp;\1</a>)")
               .replace(column, R"(<a href="\1,-1">x&nbsp;=&nbsp;\1</a>)")
               .replace(row, R"(<a href="\1,0">row&nbsp;\1</a>)")
               .replace('\n', "<br>") +
           "</span>";
}

core::Point linkTarget(const QString& link)
{
    return {link.section(',', 0, 0).toLongLong(), link.section(',', 1).toLongLong()};
}

} // namespace deltascope::ui
