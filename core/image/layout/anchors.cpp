#include "core/image/layout/anchors.h"

#include "core/base/machine.h"
#include "kernels/shapes.h"

#include <bit>
#include <map>

namespace deltascope::core::layout {

namespace {

using Word = std::uint64_t;
constexpr Index wordBits = 64;
/// Rows are looked at, or left out, in bands of this height.
constexpr Index bandRows = 16;

/// What makes the pattern around a corner.
struct PatternKind {
    double leastStep = 0;        ///< As a share of white. A smaller rise in brightness is no edge.
    Index width = 0;             ///< In pixels, a quarter of them before the corner.
    std::array<Index, 3> rows{}; ///< Counted from the corner's.
};

constexpr PatternKind exactPattern{0, 64, {0, 2, 5}};
/// Smaller and blind to faint edges, so that many survive noise and new anti-aliasing.
constexpr PatternKind coarsePattern{0.2, 48, {0, 0, 3}};

/// For each of up to 64 pixels, whether it is brighter than the one before by more than `step`.
/// Transparent counts as bright.
template <int Channels, class T>
Word risesOf(const T* pixels, Index count, double step)
{
    using Level = std::conditional_t<std::is_integral_v<T>, int, T>;
    const auto level = [=](Index x) -> Level {
        const T* pixel = pixels + x * Channels;
        return pixel[Channels < 3 ? 0 : 1] - (Channels % 2 == 0 ? pixel[Channels - 1] : 0);
    };
    const auto least = static_cast<Level>(step);
    std::array<std::uint8_t, wordBits> rises{};
#pragma omp simd
    for (Index x = 0; x < count; ++x)
        rises[x] = level(x) - level(x - 1) > least ? 1 : 0;
    Word bits = 0;
    for (Index x = 0; x < wordBits; x += 8) {
        // The product gathers the lowest bits of eight bytes in the highest byte.
        Word eight = 0;
        std::memcpy(&eight, &rises[x], sizeof eight);
        bits |= (eight * 0x0102040810204080 >> 56) << x;
    }
    return bits;
}

struct Corner {
    Word pattern = 0;
    std::int32_t y = 0;
    std::int32_t x = 0;

    auto operator<=>(const Corner&) const = default;
};

/// A bit for each pixel of some rows, set where brightness rises from the left.
class EdgeRows {
public:
    EdgeRows(const Pixels& pixels, double step, Index top, Index rows)
        : m_top(top), m_words(pixels.size().width / wordBits + 3), m_bits(m_words * rows)
    {
        std::visit(
            [&](auto view) {
                kernels::withChannels(view.channels,
                                      [&]<int Channels>(kernels::ChannelCount<Channels>) {
                                          for (Index y = std::max<Index>(top, 0);
                                               y < std::min(top + rows, view.height); ++y)
                                              fillRow<Channels>(view, y, step);
                                      });
            },
            pixels.view());
    }

    /// Adds the places where an edge begins, with none just above or before it.
    void addCorners(Index y, const PatternKind& kind, std::vector<Corner>& corners) const
    {
        for (Index x = 0; x < (m_words - 2) * wordBits; x += wordBits) {
            Word found = from(x, y);
            if (found != 0)
                found &= ~(from(x - 1, y) | from(x - 2, y) | from(x - 1, y - 1) | from(x, y - 1) |
                           from(x + 1, y - 1));
            for (; found != 0; found &= found - 1) {
                const Index column = x + std::countr_zero(found);
                Word pattern = 0;
                for (const Index row : kind.rows) {
                    pattern ^= from(column - kind.width / 4, y + row) << (wordBits - kind.width);
                    pattern = (pattern ^ pattern >> 32) * 0x9E3779B97F4A7C15;
                }
                corners.push_back(
                    {pattern, static_cast<std::int32_t>(y), static_cast<std::int32_t>(column)});
            }
        }
    }

private:
    template <int Channels, class T>
    void fillRow(kernels::HostView<const T> view, Index y, double step)
    {
        Word* words = &m_bits[(y - m_top) * m_words + 1];
        if (y > std::max<Index>(m_top, 0) &&
            std::memcmp(view.row(y), view.row(y - 1), view.rowBytes()) == 0) {
            std::copy_n(words - m_words, m_words - 1, words);
            return;
        }
        for (Index x = 0; x < view.width; x += wordBits) {
            const Index first = std::max<Index>(x, 1);
            const Index count = std::min(x + wordBits, view.width) - first;
            const T* pixels = view.pixel(first, y);
            if (std::memcmp(pixels, pixels - Channels, count * Channels * sizeof(T)) != 0)
                words[x / wordBits] = risesOf<Channels>(pixels, count, step) << (first - x);
        }
    }

    /// The bits of 64 pixels. Each row has a word of zeros at either end.
    [[nodiscard]] Word from(Index x, Index y) const
    {
        const Word* words = &m_bits[(y - m_top) * m_words + (x + wordBits) / wordBits];
        const Index skipped = (x + wordBits) % wordBits;
        return skipped == 0 ? words[0] : words[0] >> skipped | words[1] << (wordBits - skipped);
    }

    Index m_top;
    Index m_words;
    std::vector<Word> m_bits;
};

/// The bands that differ, joined into strips that are each one task.
std::vector<Rect> stripsToSearch(const Matcher& matcher)
{
    constexpr Index tallestStrip = 8 * bandRows;
    const Rect extent = matcher.evidence().page->extent();
    std::vector<std::uint8_t> differs((extent.height + bandRows - 1) / bandRows);
    parallelRows({extent.width * bandRows, std::ssize(differs)}, [&](Index band) {
        // A pattern reaches a few rows down.
        const Rect rows{0, band * bandRows, extent.width, bandRows + exactPattern.rows.back()};
        differs[band] = matcher.isUnchanged(intersection(rows, extent)) ? 0 : 1;
    });
    std::vector<Rect> strips;
    for (Index y = 0; y < extent.height; y += bandRows) {
        if (differs[y / bandRows] == 0)
            continue;
        if (strips.empty() || bottomOf(strips.back()) != y || strips.back().height == tallestStrip)
            strips.push_back({0, y, extent.width, 0});
        strips.back().height += bandRows;
    }
    return strips;
}

/// In the order of their patterns, and then in reading order.
std::array<std::vector<Corner>, 2> cornersOf(const Matcher& matcher, std::span<const Rect> strips,
                                             const PatternKind& kind)
{
    constexpr Index mostCorners = 1 << 15;
    const Layer& layer = matcher.evidence().page->layers[matcher.evidence().rules.front().layer];
    std::vector<std::vector<Corner>> found(2 * strips.size());
    parallelFor(std::ssize(found), [&](Index task) {
        const Pixels& pixels = task % 2 == 0 ? layer.reference : layer.test;
        const Rect strip = intersection(strips[task / 2], rectOf(pixels.size()));
        const EdgeRows edges(pixels, kind.leastStep * layer.white, strip.y - 1,
                             strip.height + 1 + kind.rows.back());
        for (Index y = strip.y; y < bottomOf(strip); ++y)
            edges.addCorners(y, kind, found[task]);
    });

    // Both images keep the same share of all patterns, so those that they have in common remain.
    Index total = 0;
    for (const std::vector<Corner>& corners : found)
        total += std::ssize(corners);
    const Word largest = ~Word() / (1 + total / (2 * mostCorners));
    std::array<std::vector<Corner>, 2> sides;
    parallelFor(2, [&](Index side) {
        for (std::size_t task = side; task < found.size(); task += 2)
            std::ranges::copy_if(
                found[task], std::back_inserter(sides[side]), [&](const Corner& corner) {
                    return corner.pattern <= largest && !matcher.isMasked({corner.x, corner.y});
                });
        std::ranges::sort(sides[side]);
    });
    return sides;
}

void pairCorners(std::span<const Corner> reference, std::span<const Corner> test, Anchors& anchors)
{
    const auto anchorOf = [](const Corner& from, const Corner& to) {
        return Anchor{{to.x, to.y}, {to.x - from.x, to.y - from.y}};
    };
    const auto take = [](std::span<const Corner>& corners, Word pattern) {
        const auto end = std::ranges::find_if(
            corners, [=](const Corner& next) { return next.pattern != pattern; });
        const std::span<const Corner> alike(corners.begin(), end);
        corners = corners.subspan(alike.size());
        return alike;
    };
    while (!reference.empty() && !test.empty()) {
        const Word pattern = std::min(reference.front().pattern, test.front().pattern);
        const auto from = take(reference, pattern);
        const auto to = take(test, pattern);
        if (from.size() == 1 && to.size() == 1)
            anchors.unique.push_back(anchorOf(from.front(), to.front()));
        else if (!from.empty() && !to.empty())
            anchors.repeated.insert(anchors.repeated.end(), {anchorOf(from.front(), to.front()),
                                                             anchorOf(from.back(), to.back())});
    }
}

void keepCommonestShift(std::vector<Anchor>& anchors)
{
    std::map<std::pair<Index, Index>, Index> votes;
    // First and last places alternate. The end of a page may be cut off, so the first weigh more.
    for (bool first = false; const Anchor& anchor : anchors) {
        first = !first;
        votes[{anchor.shift.x, anchor.shift.y}] += anchor.shift == Point() ? 0 : first ? 3 : 2;
    }
    const auto winner =
        std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; });
    std::erase_if(anchors, [&](const Anchor& anchor) {
        return std::pair(anchor.shift.x, anchor.shift.y) != winner->first;
    });
}

} // namespace

Anchors findAnchors(const Matcher& matcher)
{
    const std::vector<Rect> strips = stripsToSearch(matcher);
    Anchors anchors;
    for (const PatternKind& kind : {exactPattern, coarsePattern}) {
        const auto [reference, test] = cornersOf(matcher, strips, kind);
        pairCorners(reference, test, anchors);
        if (!matcher.isTolerant())
            break;
    }
    keepCommonestShift(anchors.repeated);
    return anchors;
}

} // namespace deltascope::core::layout
