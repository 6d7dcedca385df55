#include "core/image/compare/same_bytes.h"

#include "core/image/compare/masking.h"
#include "core/image/compare/verdict.h"
#include "core/image/read/png/reader.h"

namespace deltascope::core {

namespace {

/// Only the options can still be wrong, and only a mask leaves anything to count.
class SameBytesComparer final : public Comparer {
public:
    explicit SameBytesComparer(AlignedPair names) : m_names(std::move(names)) {}

    PairResult compare(const Options& options, const std::stop_token& /*stop*/) override
    {
        checkChannels(m_names, options);
        const AlignedPage& page = m_names.pages.front();
        kernels::CpuContext context;

        m_mask.update(context, options);
        const auto mask = m_compared =
            withBoxes(context, m_mask.viewFor(page), options, page.overlap(), m_boxes);

        PairResult result =
            resultFor(PairKind::Image, m_names.reference.name, m_names.test.name, options);
        result.pages = {{{}, page.referenceSize, page.testSize, 0}};
        result.compared = page.overlap().area();
        for (Index y = 0; y < mask.height; ++y)
            result.compared -= std::count(mask.row(y), mask.row(y) + mask.width, 0);
        addChannels(result, m_names, 0, 0, {});
        for (const Metric* metric : metricsOf(options))
            addIdeal(*metric, result);
        judge(m_names, result);
        return result;
    }

    void explain(PairResult& result, const Extras& extras, const Trial& /*passes*/,
                 const std::stop_token& /*stop*/) override
    {
        for (const Metric* metric : extras.metrics) {
            if (metric->covers != Metric::Covers::Signals)
                addIdeal(*metric, result);
        }
    }

    GroupResult compareGroup(std::size_t /*number*/, const Options& group,
                             std::span<const Options> /*shiftedWith*/,
                             const std::stop_token& stop) override
    {
        PairResult result = compare(group, stop);
        return {std::move(result), {gradesOf(m_names.pages.front().overlap(), {}, m_compared)}};
    }

    void joinGroups(std::size_t /*leading*/) override {}

private:
    void addIdeal(const Metric& metric, PairResult& result) const
    {
        const Size size = result.pages.front().testSize;
        const kernels::ChannelSet covered =
            coveredChannels(metric, m_names.pages[0].layers[0], result.options);
        for (ChannelResult& channel : result.channels) {
            if (covered[channel.channel] &&
                std::min(size.width, size.height) >= metric.smallestSide)
                channel.metrics.merge(idealFigures(metric));
        }
        setWorstOfChannels(metric, result);
    }

    AlignedPair m_names; ///< Of the files and channels, with their sizes. It holds no pixels.
    ResidentMask<Memory::Host> m_mask;
    Mask m_boxes;
    kernels::MaskView<Memory::Host>
        m_compared; ///< The mask and the boxes of the latest comparison.
};

} // namespace

std::optional<SameBytes> SameBytes::of(const Input& reference, const Input& test)
{
    const auto header = asText(reference.bytes()) == asText(test.bytes())
                            ? png::checkedHeader(reference.bytes())
                            : std::nullopt;
    if (!header)
        return std::nullopt;
    return SameBytes{header->size, header->channels()};
}

std::unique_ptr<Comparer> makeSameBytesComparer(SameBytes files, const std::string& reference,
                                                const std::string& test)
{
    AlignedPair names;
    names.reference.name = reference;
    names.test.name = test;
    names.pages = {{{}, files.size, files.size, {Layer()}, {}, {}}};
    Layer& layer = names.pages[0].layers[0];
    layer.channels = usualChannelNames(files.channels);
    layer.colour = true;
    if (files.channels % 2 == 0)
        layer.alpha = files.channels - 1;
    layer.white = layer.errorWhite = fullScale(layer.referenceType);
    return std::make_unique<SameBytesComparer>(std::move(names));
}

} // namespace deltascope::core
