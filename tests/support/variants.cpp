#include "tests/support/variants.h"

#include "deltascope/kernels/norms.h"
#include "kernels/sample_lists.h"
#include "tests/support/oracle.h"

#include <sstream>

namespace deltascope::testing {

using namespace kernels;

namespace {

template <class T>
void addFurther(std::vector<Variant>& variants, const std::string& type)
{
    const auto add = [&](const char* name, Kind kind, npp::Layout layout) {
        const char* prefix = layout.alpha == Alpha::Keep ? " AC" : " C";
        variants.push_back({name + (" " + type) + prefix + std::to_string(layout.channels), kind,
                            std::type_identity<T>{}, layout});
    };
    add("maximumError", Kind::MaximumError, {2});
    for (int channels = 1; channels <= (ImageSample<T> ? maxChannels : 1); ++channels)
        add("minMaxIndex", Kind::MinMaxIndx, {channels});
    for (int channels = 1; NormSample<T> && channels <= maxChannels; ++channels)
        add("normRelInf", Kind::MaskedNorm, {channels});
    if (!ImageSample<T>)
        return;
    for (const npp::Layout layout : {npp::Layout{2}, npp::layoutAC4}) {
        add("minEvery", Kind::MinEvery, layout);
        add("maxEvery", Kind::MaxEvery, layout);
        add("divRound", Kind::Div, layout);
    }
}

Answer normAnswer(const Variant& variant, int channel, const PerChannel<double>& norms)
{
    if (variant.kind == Kind::ChannelNorm)
        return {norms.at(channel)};
    return {norms.begin(), norms.begin() + variant.layout.computed()};
}

Answer extremesAnswer(const Variant& variant, const PerChannel<Extremes<Number>>& channels)
{
    Answer answer;
    for (const auto& found : std::span(channels.data(), variant.layout.channels)) {
        if (variant.kind == Kind::MinMax)
            answer.insert(answer.end(), {found.min, found.max});
        else
            answer.insert(answer.end(), {found.min, static_cast<Number>(found.minIndex), found.max,
                                         static_cast<Number>(found.maxIndex)});
    }
    return answer;
}

template <class T>
Extremes<Number> widened(Extremes<T> found)
{
    return {static_cast<Number>(found.min), found.minIndex, static_cast<Number>(found.max),
            found.maxIndex};
}

template <class T, Memory M>
struct Views {
    Views(const Variant& variant, const Arguments& arguments)
        : first(arguments.first.view<const T, M>(arguments.size, variant.layout.channels)),
          second(arguments.second.view<const T, M>(arguments.size, variant.layout.channels)),
          target((variant.kind == Kind::Div ? arguments.target : arguments.second)
                     .view<T, M>(arguments.size, variant.layout.channels)),
          mask((variant.isMasked() ? arguments.mask : Plane{})
                   .view<const std::uint8_t, M>(arguments.size, 1))
    {
    }

    View<const T, M> first;
    View<const T, M> second;
    View<T, M> target;
    MaskView<M> mask;
};

template <class T, Memory M>
Answer typedAnswer(Context<M>& context, const Variant& variant, const Arguments& arguments)
{
    const auto [first, second, target, mask] = Views<T, M>(variant, arguments);
    if (variant.kind == Kind::MaximumError)
        return {maximumError(context, second, first)};
    if constexpr (NormSample<T>) {
        if (variant.isNorm()) {
            PerChannel<double> norms;
            std::ranges::transform(normRelInf(context, second, first, mask), norms.begin(),
                                   &RelativeError::norm);
            return normAnswer(variant, arguments.channel, norms);
        }
    }
    if constexpr (RealSample<T>) {
        PerChannel<Extremes<Number>> found;
        if (variant.kind == Kind::MinMax) {
            const Range<T> range = minMax(context, first)[0];
            return {static_cast<Number>(range.min), static_cast<Number>(range.max)};
        }
        if (variant.kind == Kind::MinMaxIndx) {
            std::ranges::transform(minMaxIndex(context, first), found.begin(), widened<T>);
            return extremesAnswer(variant, found);
        }
    }
    if constexpr (ImageSample<T>) {
        if (variant.divides())
            divRound(context, second, first, target, arguments.scaling, variant.layout.alpha);
        else if (variant.kind == Kind::MinEvery)
            minEvery(context, first, target, variant.layout.alpha);
        else
            maxEvery(context, first, target, variant.layout.alpha);
    }
    return {};
}

template <class T>
void writeByOracle(const Variant& variant, const Views<T, Memory::Host>& views, Scaling scaling)
{
    for (Index y = 0; y < views.target.height; ++y) {
        for (Index i = 0; i < views.target.rowSamples(); ++i) {
            const T first = views.first.row(y)[i];
            const T second = views.second.row(y)[i];
            if (i % variant.layout.channels < variant.layout.computed())
                views.target.row(y)[i] =
                    variant.divides()
                        ? oracle::quotient(second, first, scaling)
                        : oracle::every(variant.kind == Kind::MinEvery, first, second);
        }
    }
}

template <class T>
Answer oracleAnswer(const Variant& variant, const Arguments& arguments)
{
    const Views<T, Memory::Host> views(variant, arguments);
    if (variant.kind == Kind::MaximumError)
        return {oracle::maximumError(views.second, views.first)};
    if constexpr (NormSample<T>) {
        if (variant.isNorm()) {
            const Figures figures =
                oracle::compare(views.second, views.first, views.mask, allChannels,
                                {0, 0, arguments.size.width, arguments.size.height});
            PerChannel<double> norms;
            std::ranges::transform(
                figures.channels, norms.begin(), [](const ChannelFigures& channel) {
                    return channel.maxError == 0 ? 0 : channel.maxError / channel.maxReference;
                });
            return normAnswer(variant, arguments.channel, norms);
        }
    }
    if constexpr (RealSample<T>) {
        if (variant.findsExtremes()) {
            PerChannel<Extremes<Number>> found;
            for (int channel = 0; channel < variant.layout.channels; ++channel)
                found[channel] = widened(oracle::extremes(views.first, channel));
            return extremesAnswer(variant, found);
        }
    }
    if constexpr (ImageSample<T>)
        writeByOracle(variant, views, arguments.scaling);
    return {};
}

} // namespace

Index Variant::sampleBytes() const
{
    return visit([]<class T>(std::type_identity<T>) { return Index{sizeof(T)}; });
}

const std::vector<Variant>& nppVariants()
{
#define QUOTE(name) #name
#define NAME(name) QUOTE(name)
#define ROW(K, t, l)                                                                               \
    {NAME(DELTASCOPE_NPP_NAME_##K(t, l, )), Kind::K, std::type_identity<npp::Npp##t>{},            \
     npp::layout##l},
    static const std::vector<Variant> variants{DELTASCOPE_NPP_VARIANTS(ROW)};
    return variants;
}

const std::vector<Variant>& furtherVariants()
{
    static const std::vector<Variant> variants = [] {
        std::vector<Variant> further;
#define ADD(T, list) addFurther<T>(list, #T);
        DELTASCOPE_EACH_REAL_SAMPLE(ADD, further)
        return further;
    }();
    return variants;
}

template <Memory M>
Answer callTyped(Context<M>& context, const Variant& variant, const Arguments& arguments)
{
    return variant.visit([&]<class T>(std::type_identity<T>) {
        return typedAnswer<T>(context, variant, arguments);
    });
}

template Answer callTyped(CpuContext&, const Variant&, const Arguments&);
#if DELTASCOPE_HAS_CUDA
template Answer callTyped(CudaContext&, const Variant&, const Arguments&);
#endif

Answer callOracle(const Variant& variant, const Arguments& arguments)
{
    return variant.visit(
        [&]<class T>(std::type_identity<T>) { return oracleAnswer<T>(variant, arguments); });
}

std::string mismatch(const Answer& actual, const Answer& expected, double tolerance)
{
    const auto agree = [tolerance](Number a, Number b) {
        if (a == b)
            return tolerance > 0 || std::signbit(a) == std::signbit(b);
        return (std::isnan(a) && std::isnan(b)) ||
               (std::isfinite(b) && std::abs(a - b) <= tolerance * std::abs(b));
    };
    if (actual.size() != expected.size())
        return std::to_string(actual.size()) + " numbers, not " + std::to_string(expected.size());
    const auto [a, b] = std::ranges::mismatch(actual, expected, agree);
    if (a == actual.end())
        return {};
    std::ostringstream words;
    words.precision(20);
    words << "number " << a - actual.begin() << " is " << *a << ", not " << *b;
    return words.str();
}

} // namespace deltascope::testing
