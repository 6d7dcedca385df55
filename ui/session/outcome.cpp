#include "ui/session/outcome.h"

#include "core/image/compare/verdict.h"
#include "core/model/verdict.h"
#include "core/report/wording.h"
#include "ui/session/text.h"

#include <QRegularExpression>

namespace deltascope::ui {

namespace {

ChannelFacts factsOfChannel(const core::ChannelResult& channel, const core::Layer& layer,
                            const core::Options& options)
{
    kernels::Figures figures;
    figures.channels.at(channel.channel).maxReference = channel.maxReference / layer.errorScale();
    return {layer.name,
            layer.reported(core::rulesFor(layer, figures, options).limits.at(channel.channel)),
            layer.errorWhite, layer.integer && layer.errorWhite > 1};
}

ChannelFacts factsOfSignal(const core::ChannelResult& signal, const core::Options& options)
{
    if (signal.signal->words)
        return {};
    const double range = signal.signal->referenceMax.value - signal.signal->referenceMin.value;
    return {{},
            std::max({options.abs.percent ? 0 : options.abs.value,
                      options.relInf * signal.maxReference, options.rangeTol * range})};
}

/// "2 ms" or "2 ms to 3 ms". A day is named once.
QString stretchText(const std::string& from, const std::string& to)
{
    static const QRegularExpression repeatedDay(R"(^(\d{4}-\d\d-\d\d )(.* )\1)");
    return from == to
               ? toQt(from)
               : QObject::tr("%1 to %2").arg(toQt(from), toQt(to)).replace(repeatedDay, R"(\1\2)");
}

/// A few words for a narrow list. The picture shows where it is.
QString briefly(const core::Change& change)
{
    if (change.kind == core::Change::Kind::Moved)
        return toQt(core::shiftText(change.shift()));
    static const QRegularExpression filler(
        R"(^a colour, from | (were|was) (inserted|removed)| \(. = .*|,? in an? .*)");
    return toQt(change.description).remove(filler);
}

/// Collects the findings of images, named by their page and layer where there are several.
struct FindingCollector {
    const Outcome& outcome;
    std::vector<Finding> findings{};

    void add(Finding finding)
    {
        const core::PairResult& result = outcome.result;
        if (outcome.layers.empty())
            finding.layer.reset();
        const auto channel = std::ranges::find_if(result.channels, [&](const auto& each) {
            return each.page == finding.page && each.layer == finding.layer;
        });
        if (channel != result.channels.end())
            finding.title += QObject::tr(" in %1").arg(
                toQt(outcome.facts.at(channel - result.channels.begin()).layer));
        if (result.pages.size() > 1)
            finding.title += ", " + toQt(result.pages.at(finding.page).name);
        findings.push_back(std::move(finding));
    }

    void addRegions(Finding::Kind kind, std::span<const core::Region> regions,
                    std::optional<std::size_t> layer)
    {
        for (std::size_t number = 0; const core::Region& region : regions) {
            const QString pixels = counted(region.differing, "pixel");
            ++number;
            add({kind, number,
                 kind == Finding::Kind::Region ? QObject::tr("Region %1").arg(number)
                                               : QObject::tr("NaN or Inf"),
                 std::isfinite(region.maxError)
                     ? QObject::tr("%1, error %2").arg(pixels, figure(region.maxError))
                     : QObject::tr("%1 at %2")
                           .arg(pixels,
                                toQt(core::toText(core::Point{region.box.x, region.box.y}))),
                 region.page, layer, region.box, region.at});
        }
    }

    void addChanges(std::span<const core::Change> changes)
    {
        using enum Finding::Kind;
        // In the order of core::Change::Kind.
        const std::array<std::pair<Finding::Kind, QString>, 4> kinds{
            {{Inserted, QObject::tr("Inserted")},
             {Removed, QObject::tr("Removed")},
             {Moved, QObject::tr("Moved")},
             {Changed, QObject::tr("Changed")}}};
        for (std::size_t number = 0; const core::Change& change : core::withMovesJoined(changes)) {
            const auto& [kind, title] = kinds.at(static_cast<std::size_t>(change.kind));
            const core::Rect named = kind == Moved ? change.reference : change.box();
            ++number;
            add({kind,
                 number,
                 QString("%1  %2").arg(number).arg(title),
                 briefly(change),
                 change.page,
                 {},
                 change.test,
                 {named.x, named.y},
                 change.reference});
        }
    }

    void addMarkers(const core::Survey& survey)
    {
        for (const core::LayerSurvey& layer : survey)
            addRegions(Finding::Kind::NonFinite, layer.nonFinite, layer.layer);
        for (const core::LayerSurvey& layer : survey) {
            for (std::size_t number = 0; const auto& [at, value] : layer.fireflies)
                add({Finding::Kind::Firefly,
                     ++number,
                     QObject::tr("Firefly"),
                     QObject::tr("%1 at %2").arg(figure(value), toQt(core::toText(at))),
                     layer.page,
                     layer.layer,
                     {at.x, at.y, 1, 1},
                     at});
        }
    }
};

} // namespace

Outcome failedOutcome(std::string reason)
{
    Outcome outcome;
    outcome.result.reasons.push_back(std::move(reason));
    return outcome;
}

WholePair wholePairOf(const std::function<core::PairResult()>& compare)
try {
    const core::PairResult whole = compare();
    return {whole.verdict, whole.channels.size()};
} catch (const core::Error&) {
    return {};
}

std::vector<ChannelFacts> factsOf(const core::PairResult& result, const core::AlignedPair* images)
{
    std::vector<ChannelFacts> facts;
    for (const core::ChannelResult& channel : result.channels) {
        const core::Options own = core::optionsOfChannel(result.options, channel.name);
        facts.push_back(
            images ? factsOfChannel(channel, images->pages[channel.page].layers[channel.layer], own)
                   : factsOfSignal(channel, own));
    }
    return facts;
}

std::vector<Finding> findingsOf(const Outcome& outcome)
{
    const core::PairResult& result = outcome.result;
    FindingCollector list{outcome};
    if (outcome.survey && result.verdict == core::Verdict::Fail)
        list.addMarkers(*outcome.survey);
    if (core::showsChanges(result)) {
        list.addChanges(result.image().changes);
        return list.findings;
    }
    if (outcome.layers.empty())
        list.addRegions(Finding::Kind::Region, result.image().regions, {});
    for (const LayerVerdict& layer : outcome.layers)
        list.addRegions(Finding::Kind::Region, layer.regions, layer.layer);
    for (std::size_t number = 0; const core::Interval& interval : result.trace().merged) {
        const std::vector<std::string> cells = core::intervalCells(result, interval);
        list.findings.push_back(
            {Finding::Kind::Interval, ++number, toQt(cells[0]),
             QObject::tr("%1, error %2%3")
                 .arg(stretchText(cells[1], cells[2]), toQt(cells[4]),
                      interval.parts > 1 ? ", " + counted(interval.parts, "part") : QString())});
    }
    return list.findings;
}

} // namespace deltascope::ui
