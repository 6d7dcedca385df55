#include "core/image/layout/matcher.h"

#include "core/base/bytes.h"
#include "kernels/math/pixel_rules.h"

namespace deltascope::core::layout {

namespace {

/// For so few bytes, a call to memcmp() would take longer than the comparison.
bool isSamePixel(const std::byte* a, const std::byte* b, Index bytes)
{
    return bytes == 4 ? std::memcmp(a, b, 4) == 0
                      : std::mismatch(a, a + bytes, b).first == a + bytes;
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
    return std::ranges::all_of(m_layers, [&](const LayerBytes& layer) {
        const std::byte* colour = layer.at(like);
        const Index rest = (box.width - 1) * layer.pixelBytes;
        for (Index y = box.y; y < bottomOf(box); ++y) {
            const std::byte* first = layer.at({box.x, y});
            if (!isSamePixel(first, colour, layer.pixelBytes) ||
                (rest > 0 && std::memcmp(first + layer.pixelBytes, first, rest) != 0))
                return false;
        }
        return true;
    });
}

Index Sheet::countUnlike(Point at, const Sheet& other, Point otherAt, Index most) const
{
    const Index bytes = m_layers.front().pixelBytes;
    const std::byte* own = m_layers.front().at(at);
    const std::byte* theirs = other.m_layers.front().at(otherAt);
    Index count = 0;
    while (count < most && !isSamePixel(own + count * bytes, theirs + count * bytes, bytes))
        ++count;
    return count;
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
        m_tolerant |= kernels::math::excusesSomething(rules);
        m_bytesDecide &=
            layer.integer && std::ranges::count(rules.compared, true) == std::ssize(layer.channels);
    }
    m_bytesDecide &= !m_tolerant;
}

/// Looks for mismatches under one shift, on one thread.
class Matcher::Scan {
public:
    Scan(const Matcher& matcher, Point shift)
        : m_matcher(matcher), m_evidence(matcher.m_evidence), m_shift(shift),
          m_statesTell(shift == Point() && !m_evidence.movesAreExcused)
    {
    }

    /// The first x from `at` on, and before `end`, whose pixel does not match. Else `end`.
    /// `run` is how many pixels are likely to match.
    [[nodiscard]] Index nextMismatch(Point at, Index end, Index run)
    {
        if (m_statesTell)
            return m_evidence.nextWhere(true, at, end);
        // Runs grow while they are equal, so that long ones cost few calls and a near mismatch
        // little.
        while (at.x < end) {
            const Index count = std::min(run, end - at.x);
            if (m_matcher.m_test.equals(at, m_matcher.m_reference, sourceOf(at), count)) {
                at.x += count;
                run *= 8;
            } else if (count > 1) {
                run = std::max<Index>(1, count / 8);
            } else {
                for (const Index last = endOfUnlike(at, end); at.x < last; ++at.x) {
                    if (!isExcused(at))
                        return at.x;
                }
            }
        }
        return at.x;
    }

    void forMismatches(Rect line, const std::function<void(Rect)>& visit)
    {
        const Index end = rightOf(line);
        for (Point at{nextMismatch({line.x, line.y}, end, line.width), line.y}; at.x < end;) {
            const Index last = endOfMismatch(at, end);
            visit({at.x, at.y, last - at.x, 1});
            at.x = nextMismatch({last, at.y}, end, 1);
        }
    }

private:
    [[nodiscard]] Point sourceOf(Point at) const { return {at.x - m_shift.x, at.y - m_shift.y}; }

    /// Of a stretch of unequal pixels that begins with `at`. It looks only a little ahead.
    [[nodiscard]] Index endOfUnlike(Point at, Index end) const
    {
        constexpr Index ahead = 64;
        return at.x + std::max<Index>(1, m_matcher.m_test.countUnlike(at, m_matcher.m_reference,
                                                                      sourceOf(at),
                                                                      std::min(ahead, end - at.x)));
    }

    /// The same for mismatches.
    [[nodiscard]] Index endOfMismatch(Point at, Index end)
    {
        if (m_statesTell)
            return m_evidence.nextWhere(false, at, end);
        const Index last = endOfUnlike(at, end);
        if (m_matcher.m_bytesDecide && m_evidence.mask.empty())
            return last;
        ++at.x;
        while (at.x < last && !isExcused(at))
            ++at.x;
        return at.x;
    }

    [[nodiscard]] bool isExcused(Point at)
    {
        return (m_matcher.isMasked(at) && m_matcher.isMasked(sourceOf(at))) ||
               (!m_matcher.m_bytesDecide && matchesByRules(at));
    }

    [[nodiscard]] bool matchesByRules(Point at)
    {
        if (m_layers.empty()) {
            m_shared = intersection(m_matcher.m_test.bounds(),
                                    moved(m_matcher.m_reference.bounds(), m_shift));
            for (const auto& [layer, rules] : m_evidence.rules)
                m_judges.push_back(kernels::cpu::judgeOf(m_layers.emplace_back(
                    shiftedLayer(m_evidence.page->layers[layer], rules, {m_shared, m_shift}))));
        }
        const Point within{at.x - m_shared.x, at.y - m_shared.y};
        PixelState gravest = PixelState::Same;
        for (const kernels::cpu::PixelJudge& judge : m_judges)
            gravest = std::max(gravest, judge(within));
        if (gravest != PixelState::Differs || m_evidence.shift == 0)
            return gravest < PixelState::Differs;
        // A move has found its place already, so only what rounding leaves is searched.
        constexpr int jitter = 2;
        return kernels::math::isShifted<Memory::Host>(
            m_layers, within,
            m_shift == Point() ? m_evidence.shift : std::min(m_evidence.shift, jitter));
    }

    const Matcher& m_matcher;
    const Evidence& m_evidence;
    Point m_shift;
    bool m_statesTell;

    // Made on first need: the part that both images have under the shift, and its rules.
    Rect m_shared;
    std::vector<kernels::AnyComparedLayer<Memory::Host>> m_layers;
    std::vector<kernels::cpu::PixelJudge> m_judges;
};

void Matcher::forMismatches(const Block& block, const std::function<void(Rect)>& visit) const
{
    Scan scan(*this, block.shift);
    for (Index y = block.box.y; y < bottomOf(block.box); ++y)
        scan.forMismatches({block.box.x, y, block.box.width, 1}, visit);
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
    Scan scan(*this, block.shift);
    const Index end = rightOf(block.box);
    for (Index y = block.box.y; y < bottomOf(block.box); ++y) {
        if (scan.nextMismatch({block.box.x, y}, end, block.box.width) < end)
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
    Scan scan(*this, block.shift);
    Index count = 0;
    for (Index y = block.box.y + step / 2; y < bottomOf(block.box); y += step)
        scan.forMismatches({block.box.x, y, block.box.width, 1},
                           [&](Rect stretch) { count += step * stretch.width; });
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
    Scan scan(*this, block.shift);
    for (Index y = block.box.y; y < bottomOf(block.box) && most > 0; ++y) {
        const Rect line = beyond({block.box.x, y, block.box.width, 1}, edge, most);
        if (edge == Edge::Right)
            most = scan.nextMismatch({line.x, y}, rightOf(line), most) - line.x;
        else
            scan.forMismatches(line,
                               [&](Rect stretch) { most = linesUpTo(block.box, edge, stretch); });
    }
    return most;
}

} // namespace deltascope::core::layout
