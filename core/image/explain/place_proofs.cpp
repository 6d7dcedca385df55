#include "core/base/text.h"
#include "core/image/explain/proofs.h"

#include <fmt/core.h>

namespace deltascope::core::proofs {

namespace {

using Kind = Diagnosis::Kind;

/// Compares runs of pixels at different places, bit for bit and in all layers.
class Matcher {
public:
    /// With `swapped`, the reference and the test change roles.
    explicit Matcher(const AlignedPage& page, bool swapped = false)
    {
        for (const Layer& layer : page.layers) {
            const Pixels& first = swapped ? layer.test : layer.reference;
            const Pixels& second = swapped ? layer.reference : layer.test;
            m_layers.push_back(
                {first.bytes(), second.bytes(), first.bytes().width / first.size().width});
        }
    }

    [[nodiscard]] bool equal(Point inReference, Point inTest, Index pixels = 1) const
    {
        return std::ranges::all_of(m_layers, [&](const Sides& layer) {
            const std::byte* first =
                layer.reference.row(inReference.y) + inReference.x * layer.pixelBytes;
            const std::byte* second = layer.test.row(inTest.y) + inTest.x * layer.pixelBytes;
            return *first == *second && std::memcmp(first, second, pixels * layer.pixelBytes) == 0;
        });
    }

    [[nodiscard]] bool equalRows(Index inReference, Index inTest) const
    {
        const Sides& first = m_layers.front();
        return equal({0, inReference}, {0, inTest}, first.test.width / first.pixelBytes);
    }

    [[nodiscard]] bool referenceRepeatsRow(Index y) const
    {
        return y > 0 && std::ranges::all_of(m_layers, [&](const Sides& layer) {
                   return std::memcmp(layer.reference.row(y - 1), layer.reference.row(y),
                                      layer.reference.width) == 0;
               });
    }

private:
    struct Sides {
        kernels::HostView<const std::byte> reference;
        kernels::HostView<const std::byte> test;
        Index pixelBytes = 0;
    };

    std::vector<Sides> m_layers;
};

/// Tests whether what lies in the bounds of the difference has moved by some step.
class MoveSearch {
public:
    explicit MoveSearch(const Case& subject) : m_subject(subject), m_matcher(*subject.evidence.page)
    {
        constexpr Index probeRows = 32;
        const Rect& bounds = subject.bounds;
        const Index step = std::max<Index>(1, bounds.height / probeRows);
        for (Index y = bounds.y; y < bounds.y + bounds.height; y += step) {
            std::vector<Point> row;
            subject.evidence.forUnequal(y, [&](Point at, PixelState) { row.push_back(at); });
            for (std::size_t i = 0; i < row.size(); i += row.size() / 4 + 1)
                m_probes.push_back(row[i]);
        }
    }

    /// Whether a sample of the unequal pixels agrees, and is mostly explained by the step.
    [[nodiscard]] bool isPlausible(Point step) const
    {
        const auto explained = [&](Point at) {
            return isKnown(at, step, 1) && isKnown(at, step, -1);
        };
        return std::ranges::all_of(m_probes, [&](Point at) { return agrees(at, step); }) &&
               2 * std::ranges::count_if(m_probes, explained) > std::ssize(m_probes);
    }

    [[nodiscard]] bool isProven(Point step) const
    {
        const Rect& bounds = m_subject.bounds;
        for (Index y = bounds.y; y < bounds.y + bounds.height; ++y) {
            for (Index x = bounds.x; x < bounds.x + bounds.width; ++x) {
                if (m_subject.evidence.isCompared({x, y}) && !agrees({x, y}, step))
                    return false;
            }
        }
        return true;
    }

private:
    [[nodiscard]] static Point stepped(Point at, Point step, int sign)
    {
        return {at.x + sign * step.x, at.y + sign * step.y};
    }

    [[nodiscard]] bool isKnown(Point at, Point step, int sign) const
    {
        const Point other = stepped(at, step, sign);
        return contains(rectOf(m_subject.evidence.size()), other) &&
               m_subject.evidence.isCompared(other);
    }

    /// The reference's pixel has gone one step on, and the test's has come from one step back.
    [[nodiscard]] bool agrees(Point at, Point step) const
    {
        return (!isKnown(at, step, 1) || m_matcher.equal(at, stepped(at, step, 1))) &&
               (!isKnown(at, step, -1) || m_matcher.equal(stepped(at, step, -1), at));
    }

    const Case& m_subject;
    Matcher m_matcher;
    std::vector<Point> m_probes;
};

Diagnosis rowChange(bool inserted, Index count, Index y)
{
    return {inserted ? Kind::RowsInserted : Kind::RowsRemoved,
            fmt::format("{} {} {} at y = {}.", countText(count, "row"), count == 1 ? "was" : "were",
                        inserted ? "inserted" : "removed", y)};
}

/// How far the reference's rows from the top of `changed` on lie further down in the test, if they
/// all do. Some of them must land within `changed`. Otherwise all rows below the supposed new ones
/// are as they were, as on a plain or striped background, and nothing shows that they moved.
std::optional<Index> pushedDownBy(const Matcher& matcher, Rect changed, Index height)
{
    const Index top = changed.y;
    constexpr int mostAttempts = 4;
    // Rows of plain background fit any distance, so one with an edge must be among those that fit.
    Index probe = top;
    while (probe < height && matcher.referenceRepeatsRow(probe))
        ++probe;
    int attempts = 0;
    for (Index by = 1; by < changed.height && 2 * by <= height - top && probe + by < height; ++by) {
        if (!matcher.equalRows(probe, probe + by))
            continue;
        Index y = top;
        while (y + by < height && matcher.equalRows(y, y + by))
            ++y;
        if (y + by == height)
            return by;
        if (++attempts == mostAttempts)
            break;
    }
    return std::nullopt;
}

} // namespace

Finding moved(const Case& subject)
{
    constexpr Index farthest = 64;
    constexpr std::size_t mostAttempts = 8;
    const MoveSearch search(subject);
    // What moves marks both its old and its new place, so the step fits in the bounds.
    const Point reach{std::min(farthest, subject.bounds.width - 1),
                      std::min(farthest, subject.bounds.height - 1)};
    std::vector<Point> steps;
    for (Index y = -reach.y; y <= reach.y; ++y) {
        for (Index x = -reach.x; x <= reach.x; ++x) {
            if (search.isPlausible({x, y}))
                steps.push_back({x, y});
        }
    }
    std::ranges::sort(steps, {},
                      [](Point by) { return std::tuple(by.x * by.x + by.y * by.y, by.y, by.x); });
    steps.resize(std::min(steps.size(), mostAttempts));
    const auto step = std::ranges::find_if(steps, [&](Point by) { return search.isProven(by); });
    if (step == steps.end())
        return std::nullopt;
    const bool whole = subject.bounds == rectOf(subject.evidence.size());
    return Diagnosis{Kind::Moved, whole ? fmt::format("The image moved by {}.", toText(*step))
                                        : fmt::format("The content of the box {} moved by {}.",
                                                      toText(subject.bounds), toText(*step))};
}

Finding flipped(const Case& subject)
{
    struct Flip {
        bool x;
        bool y;
        const char* sentence;
    };
    const Evidence& evidence = subject.evidence;
    const Size size = evidence.size();
    const Matcher matcher(*evidence.page);
    for (const Flip& flip : {Flip{false, true, "The image is flipped top to bottom."},
                             Flip{true, false, "The image is flipped left to right."},
                             Flip{true, true, "The image is flipped both ways: a half turn."}}) {
        const auto fits = [&](Point at) {
            return matcher.equal(
                {flip.x ? size.width - 1 - at.x : at.x, flip.y ? size.height - 1 - at.y : at.y},
                at);
        };
        bool all = evidence.allUnequal(fits);
        for (Point at; all && at.y < size.height; ++at.y) {
            for (at.x = 0; all && at.x < size.width; ++at.x)
                all = !evidence.isCompared(at) || fits(at);
        }
        if (all)
            return Diagnosis{Kind::Flipped, flip.sentence};
    }
    return std::nullopt;
}

Finding rowsPushed(const Case& subject)
{
    for (const bool inserted : {true, false}) {
        if (const auto count = pushedDownBy(Matcher(*subject.evidence.page, !inserted),
                                            subject.bounds, subject.evidence.size().height))
            return rowChange(inserted, *count, subject.bounds.y);
    }
    return std::nullopt;
}

Finding rowsSpliced(const AlignedPage& page)
{
    if (page.referenceSize.width != page.testSize.width)
        return std::nullopt;
    const Index growth = page.testSize.height - page.referenceSize.height;
    const Index height = page.overlap().height;
    const Matcher matcher(page, growth < 0);
    Index top = 0;
    while (top < height && matcher.equalRows(top, top))
        ++top;
    for (Index y = top; y < height; ++y) {
        if (!matcher.equalRows(y, y + std::abs(growth)))
            return std::nullopt;
    }
    return rowChange(growth > 0, std::abs(growth), top);
}

} // namespace deltascope::core::proofs
