#include "core/trace/tools.h"

#include "core/base/dates.h"
#include "core/trace/compare/reducer.h"
#include "core/trace/compare/signal_rows.h"
#include "core/trace/words.h"

#include <cmath>

namespace deltascope::core {

namespace {

using Operation = Compositing::Operation;

template <class T, Memory M>
Samples combine(kernels::Context<M>& context, std::span<const T> first, std::span<const T> second,
                const Compositing& how)
{
    const Size size{std::ssize(first), 1};
    kernels::Buffer<T, M> target(size);
    kernels::Buffer<T, M> source(size);
    copy(context, kernels::signalView<Memory::Host>(first.data(), size.width), target.view());
    copy(context, kernels::signalView<Memory::Host>(second.data(), size.width), source.view());
    how.apply(context, source.view(), target.view());
    std::vector<T> values(size.width);
    copy(context, target.view(), kernels::signalView<Memory::Host>(values.data(), size.width));
    return Samples(values);
}

/// Types that the primitives do not take are combined as doubles.
Samples combine(const AlignedSignal& signal, const Compositing& how)
{
    const Index rows = signal.reference.size();
    const bool native =
        signal.reference.type() == signal.test.type() &&
        std::visit([]<class T>(TypeTag<T>) { return kernels::ImageSample<T>; }, signal.test.type());
    const auto held = [&](const Samples& own) {
        return native ? own : Samples(valuesOf(own, Part::Real, rows));
    };
    const std::array sides{held(signal.reference), held(signal.test)};
    std::array<Samples::Scratch, 2> scratch;
    return runOn(how.backend == Backend::Cuda, [&](auto& context) {
        return std::visit(
            [&]<class T>(std::span<const T> first) {
                if constexpr (kernels::ImageSample<T>)
                    return combine(context, first,
                                   std::get<ConstSpan<T>>(sides[1].block(0, rows, scratch[1])),
                                   how);
                else
                    return Samples();
            },
            sides[0].block(0, rows, scratch[0]));
    });
}

Signal axisColumnOf(const AlignedTraces& traces)
{
    const Axis& axis = traces.axis;
    const bool dates = axis.kind == Axis::Kind::Date;
    const bool integers = dates || axis.origin != 0;
    const std::int64_t perUnit = dates ? 1'000'000'000 : 1;
    std::vector<std::int64_t> stamps;
    Values positions;
    for (Index row = 0; row < traces.grid.size(); ++row) {
        if (integers)
            stamps.push_back(
                axis.origin * perUnit +
                static_cast<std::int64_t>(
                    (Exact{traces.grid[row]} * static_cast<double>(perUnit)).rounded()));
        else
            positions.push_back(traces.grid[row]);
    }
    return {axis.name, axis.unit, integers ? Samples(stamps) : Samples(positions), dates};
}

Trace combine(const Trace& first, const Trace& second, const Compositing& how)
{
    const AlignedTraces traces = alignTraces(first, second, {});
    if (!traces.faults.empty())
        throw Error(second.name, "it does not match " + first.name + ", taken as the reference",
                    traces.faults.front() + " Combine traces of the same signals and span");
    Trace result;
    result.name = first.name;
    result.named = first.named || second.named || traces.axis.kind != Axis::Kind::Rows;
    result.audio =
        first.audio && second.audio && first.audio != second.audio ? AudioCoding{} : first.audio;
    if (traces.axis.kind != Axis::Kind::Rows) {
        result.axisColumn = 0;
        result.columns.push_back(axisColumnOf(traces));
    }
    for (const AlignedSignal& signal : traces.channels) {
        if (signal.parts() > 1 || signal.words || exceedsDoubles(signal.reference) ||
            exceedsDoubles(signal.test))
            throw Error(second.name,
                        signal.name + " is complex, or holds words or integers beyond 2^53",
                        "Combine real signals that a double holds");
        result.columns.push_back({signal.name, how.operation == Operation::Ratio ? "" : signal.unit,
                                  combine(signal, how)});
    }
    return result;
}

} // namespace

std::vector<ChannelStatistics> statisticsOf(const Trace& trace, Backend backend)
{
    constexpr Index rows = 16 * blockRows;
    Reducer reducer(backend == Backend::Cuda ? Memory::Device : Memory::Host);
    Samples::Scratch scratch;
    std::vector<ChannelStatistics> channels;
    for (const Signal& signal : trace.signalColumns()) {
        kernels::Extremes<Exact> all = noExtremes;
        for (Index first = 0; first < trace.rows(); first += rows) {
            const Index count = std::min(rows, trace.rows() - first);
            mergeExtremes(all,
                          signal.samples.isRounded()
                              ? exactExtremes(signal.samples, first, count)
                              : reducer.extremes(signal.samples.block(first, count, scratch)),
                          first);
        }
        channels.push_back({signal.name,
                            {},
                            trace.rows(),
                            all.min,
                            {all.minIndex},
                            all.max,
                            {all.maxIndex},
                            true});
        const auto textOf = [&](Exact value) {
            return signal.words   ? wordText(*signal.words, static_cast<double>(value))
                   : signal.dates ? momentText(value)
                                  : "";
        };
        channels.back().minText = textOf(all.min);
        channels.back().maxText = textOf(all.max);
    }
    return channels;
}

Trace composite(std::span<const Trace> traces, const Compositing& how)
{
    Trace result = traces.front();
    for (const Trace& trace : traces.subspan(1))
        result = combine(result, trace, how);
    return result;
}

} // namespace deltascope::core
