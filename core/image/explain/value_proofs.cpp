#include "core/base/text.h"
#include "core/image/explain/proofs.h"
#include "kernels/math/pixel_rules.h"

#include <fmt/core.h>

#include <functional>

namespace deltascope::core::proofs {

namespace {

using Kind = Diagnosis::Kind;
using kernels::math::infinity;

/// Remembers most of the pairs of samples that it was shown lately.
template <class T>
class SeenPairs {
public:
    /// Whether the pair is not remembered. From now on it is.
    bool add(T reference, T test)
    {
        std::uint64_t bits = 0;
        std::memcpy(&bits, &reference, sizeof reference);
        constexpr std::uint64_t scatter = 0x9E3779B97F4A7C15;
        std::optional<std::pair<T, T>>& slot = m_slots[bits * scatter >> (64 - slotBits)];
        const std::pair pair(reference, test);
        return std::exchange(slot, pair) != pair;
    }

private:
    static constexpr int slotBits = 10;
    std::array<std::optional<std::pair<T, T>>, 1 << slotBits> m_slots{};
};

/// Whether `holds(reference, test)` for every compared sample of two channels of a layer. It is
/// not always asked again about a pair of values.
bool allSamples(const Case& subject, const Layer& layer, int inReference, int inTest,
                const std::function<bool(double, double)>& holds)
{
    const Evidence& evidence = subject.evidence;
    const auto holdsEverywhere = [&]<class T>(kernels::HostView<const T> reference) {
        const auto test = std::get<kernels::HostView<const T>>(layer.test.view());
        SeenPairs<T> seen;
        const auto holdsAlong = [&](Point first, Index count) {
            const T* from = reference.pixel(first.x, first.y) + inReference;
            const T* to = test.pixel(first.x, first.y) + inTest;
            for (Index x = 0; x < count; ++x, from += test.channels, to += test.channels) {
                if (evidence.isCompared({first.x + x, first.y}) && seen.add(*from, *to) &&
                    !holds(*from, *to))
                    return false;
            }
            return true;
        };
        // A wrong idea fails soonest where the images differ.
        bool all = holdsAlong(subject.changed.front().at, 1);
        const Size size = evidence.size();
        for (Index row = 0; all && row < size.height; ++row)
            all = holdsAlong({0, (subject.bounds.y + row) % size.height}, size.width);
        return all;
    };
    return std::visit(holdsEverywhere, layer.reference.view());
}

/// The colour layer, if no other has changed.
const Layer* onlyColourChanged(const Case& subject)
{
    const auto isColour = [&](const ChannelResult& channel) {
        return subject.layerOf(channel).colour;
    };
    return std::ranges::all_of(subject.changed, isColour)
               ? &subject.layerOf(subject.changed.front())
               : nullptr;
}

/// The values that an offset or a gain can have, given the samples so far.
struct Candidates {
    double low = -infinity;
    double high = infinity;

    [[nodiscard]] bool holds(double value) const { return low <= value && value <= high; }

    /// False once no value is left.
    bool narrow(Candidates other)
    {
        low = std::max(low, other.low);
        high = std::min(high, other.high);
        return low <= high;
    }

    /// The value in it with the fewest digits.
    [[nodiscard]] double simplest() const
    {
        const double middle = (low + high) / 2;
        for (int digits = 1; digits < 10; ++digits) {
            const double rounded = std::copysign(
                parseAmount(fmt::format("{:.{}g}", std::abs(middle), digits), "").value, middle);
            if (holds(rounded))
                return rounded;
        }
        return middle;
    }
};

/// What a test sample can have been before it was rounded and clipped to its type.
Candidates beforeStoring(const Layer& layer, double test, bool rounded)
{
    const SampleType type = layer.testType;
    if (!isInteger(type)) {
        const int bits = type == SampleType::Half ? 10 : type == SampleType::Float ? 22 : 51;
        const double slack = std::ldexp(std::abs(test), -bits);
        return {test - slack, test + slack};
    }
    const double level = rounded ? layer.white / fullScale(type) : 0;
    return {test == 0 ? -infinity : test - level / 2,
            test == layer.white ? infinity : test + level};
}

/// One constant for each changed channel, in words, if `fit` finds them all.
std::optional<std::string>
constantsOf(const Case& subject, const std::function<std::optional<Candidates>(ChannelResult)>& fit,
            const std::function<std::string(double, const Layer&)>& spell)
{
    std::vector<std::string> names;
    std::vector<std::string> each;
    Candidates shared;
    bool isShared = true;
    const Layer& first = subject.layerOf(subject.changed.front());
    for (const ChannelResult& channel : subject.changed) {
        const std::optional<Candidates> values = fit(channel);
        if (!values || !std::isfinite(values->low + values->high))
            return std::nullopt;
        const Layer& layer = subject.layerOf(channel);
        names.push_back(channel.name);
        each.push_back(fmt::format("{} in {}", spell(values->simplest(), layer), channel.name));
        isShared = isShared && shared.narrow(*values) && layer.white == first.white;
    }
    return isShared ? fmt::format("{} in {}", spell(shared.simplest(), first), joined(names))
                    : joined(each);
}

bool isSameNonFinite(double reference, double test)
{
    return !std::isfinite(reference) && kernels::math::sampleError(reference, test) == 0;
}

} // namespace

Finding hiddenColour(const Case& subject)
{
    const Layer* layer = onlyColourChanged(subject);
    if (!layer || !layer->alpha || !subject.evidence.allUnequal([&](Point at) {
            return layer->reference.sample(at, *layer->alpha) == 0 &&
                   layer->test.sample(at, *layer->alpha) == 0;
        }))
        return std::nullopt;
    return Diagnosis{Kind::HiddenColour, "Only the colour of fully transparent pixels differs."};
}

Finding alphaOnly(const Case& subject)
{
    const ChannelResult& channel = subject.changed.front();
    const bool colourIsCompared = subject.evidence.channels[channel.layer].count() > 1;
    if (subject.changed.size() > 1 || channel.name != "A" || !colourIsCompared)
        return std::nullopt;
    return Diagnosis{Kind::AlphaOnly, "Only alpha differs."};
}

Finding channelsSwapped(const Case& subject)
{
    std::vector<const ChannelResult*> unused;
    unused.reserve(subject.changed.size());
    for (const ChannelResult& channel : subject.changed)
        unused.push_back(&channel);
    std::vector<std::string> moves;
    for (const ChannelResult& channel : subject.changed) {
        const auto source = std::ranges::find_if(unused, [&](const ChannelResult* other) {
            return other->layer == channel.layer && other != &channel &&
                   allSamples(subject, subject.layerOf(channel), other->channel, channel.channel,
                              [](double a, double b) { return a == b || isSameNonFinite(a, b); });
        });
        if (source == unused.end())
            return std::nullopt;
        moves.push_back(fmt::format("{} holds {}", channel.name, (*source)->name));
        unused.erase(source);
    }
    if (moves.size() == 2)
        return Diagnosis{Kind::ChannelsSwapped,
                         fmt::format("The channels {} and {} are swapped.", subject.changed[0].name,
                                     subject.changed[1].name)};
    return Diagnosis{Kind::ChannelsSwapped,
                     fmt::format("The channels are swapped: {}.", joined(moves))};
}

Finding offset(const Case& subject)
{
    // With clipping allowed, any change to one dot on white would pass for an offset.
    if (subject.unequal < 2 || 2 * subject.unequal < subject.compared)
        return std::nullopt;
    const auto fit = [&](const ChannelResult& channel) -> std::optional<Candidates> {
        const Layer& layer = subject.layerOf(channel);
        Candidates offsets;
        const bool fits = allSamples(
            subject, layer, channel.channel, channel.channel, [&](double reference, double test) {
                const Candidates sum = beforeStoring(layer, test, false);
                return isSameNonFinite(reference, test) ||
                       offsets.narrow({sum.low - reference, sum.high - reference});
            });
        return fits && !offsets.holds(0) ? std::optional(offsets) : std::nullopt;
    };
    const auto words = constantsOf(subject, fit, [](double value, const Layer& layer) {
        return (value > 0 ? "+" : "") + figureText(layer.reported(value));
    });
    if (!words)
        return std::nullopt;
    return Diagnosis{Kind::Offset, fmt::format("The test has a constant offset of {}.", *words)};
}

Finding rounding(const Case& subject)
{
    const auto isRounded = [&](const ChannelResult& channel) {
        const Layer& layer = subject.layerOf(channel);
        const SampleType coarser = std::min(layer.referenceType, layer.testType);
        if (isInteger(coarser))
            return channel.maxError <= layer.errorWhite / fullScale(coarser);
        const int bits = coarser == SampleType::Half ? 10 : coarser == SampleType::Float ? 23 : 52;
        return allSamples(subject, layer, channel.channel, channel.channel,
                          [&](double a, double b) {
                              return kernels::math::sampleError(a, b) <=
                                         std::ldexp(std::max(std::abs(a), std::abs(b)), -bits) ||
                                     isSameNonFinite(a, b);
                          });
    };
    // Neighbouring 32-bit integers are identifiers, not levels.
    const auto isIdentifier = [&](const ChannelResult& channel) {
        return subject.layerOf(channel).testType == SampleType::UInt32;
    };
    if (std::ranges::any_of(subject.changed, isIdentifier) ||
        !std::ranges::all_of(subject.changed, isRounded))
        return std::nullopt;
    return Diagnosis{Kind::Rounding,
                     "Only rounding differs: no sample is off by more than one level."};
}

Finding gain(const Case& subject)
{
    const auto fit = [&](const ChannelResult& channel) -> std::optional<Candidates> {
        const Layer& layer = subject.layerOf(channel);
        Candidates gains;
        Candidates seen{infinity, -infinity};
        const bool fits = allSamples(
            subject, layer, channel.channel, channel.channel, [&](double reference, double test) {
                if (reference == 0 || !std::isfinite(reference))
                    return kernels::math::sampleError(reference, test) == 0;
                if (reference != test)
                    seen = {std::min(seen.low, reference), std::max(seen.high, reference)};
                const Candidates product = beforeStoring(layer, test, true);
                const double a = product.low / reference;
                const double b = product.high / reference;
                return gains.narrow({std::min(a, b), std::max(a, b)});
            });
        // One changed value alone proves nothing: some gain always fits it.
        return fits && !gains.holds(1) && seen.low < seen.high ? std::optional(gains)
                                                               : std::nullopt;
    };
    double share = 0;
    const auto words = constantsOf(subject, fit, [&](double value, const Layer&) {
        share = std::max(share, std::abs(value - 1));
        return fmt::format("{:.7g}", value);
    });
    if (!words)
        return std::nullopt;
    return Diagnosis{Kind::Gain, fmt::format("The test has a constant gain of {}.", *words), share};
}

Finding antialiasing(const Case& subject)
{
    const Layer* layer = onlyColourChanged(subject);
    const auto allOnEdges = [&]<class Typed>(Typed reference) {
        const auto test = std::get<Typed>(layer->test.view());
        return subject.evidence.allUnequal([&](Point at) {
            return kernels::math::isAntialiasedInEither(reference, test, test.size(), at,
                                                        layer->white);
        });
    };
    if (!layer || !std::visit(allOnEdges, layer->reference.view()))
        return std::nullopt;
    return Diagnosis{Kind::Antialiasing, "Only anti-aliased edges differ."};
}

} // namespace deltascope::core::proofs
