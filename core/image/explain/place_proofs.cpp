#include "core/base/text.h"
#include "core/image/explain/proofs.h"
#include "core/image/layout/matcher.h"

#include <fmt/core.h>

namespace deltascope::core::proofs {

namespace {

using Kind = Diagnosis::Kind;

bool areEqual(const layout::Matcher& matcher, Point inReference, Point inTest)
{
    return matcher.reference().equals(inReference, matcher.test(), inTest);
}

/// Tests whether what lies in the bounds of the difference has moved by some step.
class MoveSearch {
public:
    explicit MoveSearch(const Case& subject) : m_subject(subject), m_matcher(subject.evidence)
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
        return (!isKnown(at, step, 1) || areEqual(m_matcher, at, stepped(at, step, 1))) &&
               (!isKnown(at, step, -1) || areEqual(m_matcher, stepped(at, step, -1), at));
    }

    const Case& m_subject;
    layout::Matcher m_matcher;
    std::vector<Point> m_probes;
};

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
    const layout::Matcher matcher(evidence);
    for (const Flip& flip : {Flip{false, true, "The image is flipped top to bottom."},
                             Flip{true, false, "The image is flipped left to right."},
                             Flip{true, true, "The image is flipped both ways: a half turn."}}) {
        const auto fits = [&](Point at) {
            return areEqual(
                matcher,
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

} // namespace deltascope::core::proofs
