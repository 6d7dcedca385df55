#include "core/image/layout/matcher.h"

#include "core/base/bytes.h"
#include "kernels/math/pixel_rules.h"

namespace deltascope::core::layout {

namespace {

bool excusesSomething(const kernels::PixelRules& rules)
{
    return std::ranges::max(rules.limits) > 0 || rules.relative > 0 || rules.perceptual ||
           rules.ignoreHidden || rules.deltaE >= 0;
}

/// The part of a layer that both images have under a shift, so that the rules for one place apply.
kernels::AnyComparedLayer<Memory::Host>
shiftedLayer(const Layer& layer, const kernels::PixelRules& rules, const Block& shared)
{
    return std::visit(
        [&]<class T>(
            kernels::HostView<const T> reference) -> kernels::AnyComparedLayer<Memory::Host> {
            const auto test = std::get<kernels::HostView<const T>>(layer.test.view());
            return kernels::ComparedLayer<T, Memory::Host>{
                reference.region(shared.source()), test.region(shared.box), {}, {}, rules};
        },
        layer.reference.view());
}

} // namespace

Sheet::Sheet(const Evidence& evidence, Pixels Layer::* side)
    : m_bounds(rectOf((evidence.page->layers.front().*side).size()))
{
    for (const Layer& layer : evidence.page->layers) {
        const auto isThisLayer = [&](const LayerRules& rules) {
            return &evidence.page->layers[rules.layer] == &layer;
        };
        const auto bytes = (layer.*side).bytes();
        if (std::ranges::any_of(evidence.rules, isThisLayer))
            m_layers.push_back({bytes, bytes.width / m_bounds.width});
    }
}

bool Sheet::isFilled(Rect box, Point like) const
{
    for (Index y = box.y; y < bottomOf(box); ++y) {
        if (!equals({box.x, y}, *this, like) ||
            !equals({box.x + 1, y}, *this, {box.x, y}, box.width - 1))
            return false;
    }
    return true;
}

std::string Sheet::hashOf(Rect box) const
{
    Index row = 0;
    return hashOfPieces([&] {
        if (isEmpty(box) || row == box.height * std::ssize(m_layers))
            return Bytes();
        const LayerBytes& layer = m_layers[row / box.height];
        const std::byte* first = layer.at({box.x, box.y + row++ % box.height});
        return Bytes(reinterpret_cast<const std::uint8_t*>(first), box.width * layer.pixelBytes);
    });
}

Matcher::Matcher(const Evidence& evidence)
    : m_evidence(evidence), m_reference(evidence, &Layer::reference),
      m_test(evidence, &Layer::test), m_overlap(rectOf(evidence.size())),
      m_tolerant(evidence.shift > 0)
{
    for (const auto& [index, rules] : evidence.rules) {
        const Layer& layer = evidence.page->layers[index];
        m_tolerant |= excusesSomething(rules);
        m_bytesDecide &=
            layer.integer && std::ranges::count(rules.compared, true) == std::ssize(layer.channels);
    }
    m_bytesDecide &= !m_tolerant;
}

bool Matcher::matchesByRules(Point at, Point shift) const
{
    namespace math = kernels::math;
    const Block shared{intersection(m_test.bounds(), moved(m_reference.bounds(), shift)), shift};
    const Point within{at.x - shared.box.x, at.y - shared.box.y};
    const auto layerOf = [&](const LayerRules& own) {
        return shiftedLayer(m_evidence.page->layers[own.layer], own.rules, shared);
    };
    const auto stateIn = [&](const auto& layer) {
        const PixelState state = math::stateOf<true>(layer, within);
        return state == PixelState::Differs && layer.rules.ignoreAntialiasing
                   ? math::stateByEdge(layer, shared.box.size(), within)
                   : state;
    };
    PixelState gravest = PixelState::Same;
    for (const LayerRules& rules : m_evidence.rules)
        gravest = std::max(gravest, std::visit(stateIn, layerOf(rules)));
    if (gravest != PixelState::Differs || m_evidence.shift == 0)
        return gravest < PixelState::Differs;
    std::vector<kernels::AnyComparedLayer<Memory::Host>> layers;
    std::ranges::transform(m_evidence.rules, std::back_inserter(layers), layerOf);
    // A move has found its place already, so only what rounding leaves is searched.
    constexpr int jitter = 2;
    return math::isShifted<Memory::Host>(
        layers, within, shift == Point() ? m_evidence.shift : std::min(m_evidence.shift, jitter));
}

Index Matcher::nextMismatch(Point at, Index end, Point shift, Index run) const
{
    const bool statesTell = shift == Point() && !m_evidence.movesAreExcused;
    const auto areEqual = [&](Index x, Index count) {
        if (!statesTell)
            return m_test.equals({x, at.y}, m_reference, {x - shift.x, at.y - shift.y}, count);
        const PixelState* states = m_evidence.states.pixel(x, at.y);
        return *states < PixelState::Differs &&
               (count == 1 || std::memcmp(states, states + 1, count - 1) == 0);
    };
    const auto isExcused = [&](Point place) {
        return !statesTell &&
               ((isMasked(place) && isMasked({place.x - shift.x, place.y - shift.y})) ||
                (!m_bytesDecide && matchesByRules(place, shift)));
    };
    // Runs grow while they are equal, so that long ones cost few calls and a near mismatch little.
    while (at.x < end) {
        const Index count = std::min(run, end - at.x);
        if (areEqual(at.x, count)) {
            at.x += count;
            run *= 8;
        } else if (count > 1) {
            run = std::max<Index>(1, count / 8);
        } else if (isExcused(at)) {
            ++at.x;
        } else {
            break;
        }
    }
    return at.x;
}

double Matcher::errorAt(Point at, Point shift) const
{
    double largest = 0;
    for (const LayerRules& own : m_evidence.rules) {
        const Layer& layer = m_evidence.page->layers[own.layer];
        const auto errorIn = [&]<class T>(kernels::HostView<const T> reference) {
            const T* before = reference.pixel(at.x - shift.x, at.y - shift.y);
            const T* after =
                std::get<kernels::HostView<const T>>(layer.test.view()).pixel(at.x, at.y);
            double error = 0;
            for (int c = 0; c < reference.channels; ++c)
                error = std::max(error, own.rules.compared[c]
                                            ? kernels::math::sampleError(before[c], after[c])
                                            : 0);
            return error;
        };
        largest = std::max(largest, layer.reported(std::visit(errorIn, layer.reference.view())));
    }
    return largest;
}

bool Matcher::looksFilled(const Sheet& sheet, Rect box, Point like) const
{
    const auto isAlikeIn = [&](const LayerRules& own) {
        const Layer& layer = m_evidence.page->layers[own.layer];
        const auto isAlike = [&]<class T>(kernels::HostView<const T> image) {
            bool alike = true;
            for (Index i = 0; alike && i < box.size().area(); ++i) {
                const kernels::ComparedLayer<T, Memory::Host> two{
                    image.region({like.x, like.y, 1, 1}),
                    image.region({box.x + i % box.width, box.y + i / box.width, 1, 1}),
                    {},
                    {},
                    own.rules};
                alike = kernels::math::stateOf<true>(two, {}) < PixelState::Differs;
            }
            return alike;
        };
        return std::visit(isAlike, (&sheet == &m_test ? layer.test : layer.reference).view());
    };
    return sheet.isFilled(box, like) ||
           (m_tolerant && std::ranges::all_of(m_evidence.rules, isAlikeIn));
}

bool Matcher::holds(const Block& block) const
{
    const Index end = rightOf(block.box);
    for (Index y = block.box.y; y < bottomOf(block.box); ++y) {
        if (nextMismatch({block.box.x, y}, end, block.shift, block.box.width) < end)
            return false;
    }
    return true;
}

Index Matcher::estimateMismatches(const Block& block) const
{
    constexpr Index mostPixels = 1 << 15;
    constexpr Index fewestRows = 8;
    // An odd step does not fall in with the even line heights of most pages.
    const Index step =
        std::min(block.box.size().area() / mostPixels, block.box.height / fewestRows) | 1;
    Index count = 0;
    for (Index y = block.box.y + step / 2; y < bottomOf(block.box); y += step)
        forMismatches(block, y, [&](Point) { count += step; });
    return count;
}

Index Matcher::reach(const Block& block, Edge edge, Index most) const
{
    if (runsAcross(edge)) {
        Index rows = 0;
        while (rows < most &&
               holds({beyond(extended(block.box, edge, rows), edge, 1), block.shift}))
            ++rows;
        return rows;
    }
    for (Index y = block.box.y; y < bottomOf(block.box) && most > 0; ++y)
        forMismatches({beyond(block.box, edge, most), block.shift}, y, [&](Point at) {
            most = std::min(most, linesUpTo(block.box, edge, {at.x, y, 1, 1}));
        });
    return most;
}

} // namespace deltascope::core::layout
