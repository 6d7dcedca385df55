#include "core/image/layout/changes.h"

#include "core/base/machine.h"
#include "core/image/explain/explain.h"
#include "core/image/layout/describe.h"
#include "core/image/layout/gaps.h"
#include "kernels/math/pixel_rules.h"

namespace deltascope::core::layout {

namespace {

/// The parts of the test that have one shift.
struct ShiftedArea {
    Point shift;
    Area area;
};

std::vector<ShiftedArea> areasByShift(const Tiling& tiling)
{
    std::vector<ShiftedArea> areas;
    for (const Block& block : tiling.blocks) {
        auto found = std::ranges::find(areas, block.shift, &ShiftedArea::shift);
        if (found == areas.end())
            found = areas.insert(found, {block.shift, {}});
        found->area.push_back(block.box);
    }
    for (ShiftedArea& part : areas)
        coalesce(part.area);
    return areas;
}

/// Compares all that a tiling pairs, and lists what does not match.
class Auditor {
public:
    Auditor(const Matcher& matcher, const Tiling& tiling) : m_matcher(matcher), m_tiling(tiling) {}

    /// Calls `visit` for the stretches of a block that do not match. A mask moves with the content
    /// around it, so within a seed or beside it, it is enough that one of a pixel's places is
    /// masked.
    void forEdits(const Block& block, const std::function<void(Rect)>& visit) const
    {
        if (m_matcher.evidence().mask.empty())
            return m_matcher.forMismatches(block, visit);
        m_matcher.forMismatches(block, [&](Rect stretch) {
            for (Point at{stretch.x, stretch.y}; at.x < rightOf(stretch); ++at.x) {
                const auto encloses = [&](const Block& seed) {
                    const bool alike = seed.shift == block.shift;
                    return contains(seed.box, {alike && seed.shift.x == 0 ? seed.box.x : at.x,
                                               alike && seed.shift.y == 0 ? seed.box.y : at.y});
                };
                const bool masked =
                    m_matcher.isMasked(at) ||
                    m_matcher.isMasked({at.x - block.shift.x, at.y - block.shift.y});
                if (!masked || std::ranges::none_of(m_tiling.seeds, encloses))
                    visit({at.x, at.y, 1, 1});
            }
        });
    }

    /// Boxes around the pixels that do not match.
    [[nodiscard]] std::vector<Region> mismatchesIn(const ShiftedArea& part) const
    {
        return gatherRegions(
            part.area, m_matcher.test().bounds().size(), [&](Rect band, const StretchTaker& take) {
                forEdits({band, part.shift}, [&](Rect stretch) {
                    take(stretch, m_matcher.evidence().largestError(stretch, part.shift));
                });
            });
    }

    /// The same for what stayed in place, where the page's `regions` have done most of the work.
    [[nodiscard]] std::vector<Region> mismatchesAmong(std::span<const Region> regions,
                                                      const Area& stayed) const
    {
        std::vector<Region> whole;
        ShiftedArea cut;
        for (const Region& region : regions) {
            Area parts;
            Index pixels = 0;
            for (const Rect box : stayed) {
                if (meet(box, region.box))
                    pixels += parts.emplace_back(intersection(box, region.box)).size().area();
            }
            if (pixels == region.box.size().area())
                whole.push_back(region);
            else
                cut.area.insert(cut.area.end(), parts.begin(), parts.end());
        }
        std::ranges::copy(mismatchesIn(cut), std::back_inserter(whole));
        return whole;
    }

    /// A mismatch is no edit where something stayed in its place while the rest moved past it.
    [[nodiscard]] bool hasStayed(const Block& mismatch) const
    {
        constexpr Index margin = 2;
        const auto isUnchangedAround = [&](Rect box) {
            const Rect around =
                intersection(grown(box, margin), rectOf(m_matcher.evidence().size()));
            return m_matcher.isUnchanged(boundingBox(box, around));
        };
        return isUnchangedAround(mismatch.box) && isUnchangedAround(mismatch.source());
    }

    /// Few boxes that hold what moved, and none of the `holes`.
    void addMoves(ShiftedArea part, std::span<const Region> holes,
                  std::vector<Change>& changes) const
    {
        const auto isNeedless = [&](Rect box) {
            const Rect source = Block{box, part.shift}.source();
            const auto isUncovered = [&](Rect gap) { return meet(gap, source); };
            return m_matcher.isUnchanged(box) &&
                   ((m_matcher.test().isUniform(box) &&
                     std::ranges::none_of(m_tiling.onlyInTest, isUncovered)) ||
                    m_matcher.isUnchanged(source));
        };
        const bool pushed = std::ranges::any_of(
            part.area, [&](Rect box) { return reachesFarEdge(m_matcher, {box, part.shift}); });
        for (const Region& hole : holes)
            subtract(part.area, hole.box);
        for (const Rect box : fewBoxesOver(part.area, std::not_fn(isNeedless))) {
            const bool isObject = !pushed && holes.empty();
            // Beside a sidebar that stays, its blank part has not moved either.
            const bool isColumn =
                part.shift.x == 0 && holes.empty() && box.width < m_matcher.test().bounds().width;
            const Rect tight =
                isObject   ? trimmedByStrips(box, allEdges, isNeedless)
                : isColumn ? trimmedByStrips(box, std::array{Edge::Left, Edge::Right}, isNeedless)
                           : box;
            if (isEmpty(tight))
                continue;
            const Block block{isObject ? objectIn(tight) : tight, part.shift};
            Change& move =
                changes.emplace_back(Change{Change::Kind::Moved, block.source(), block.box});
            move.pushed = pushed;
        }
    }

private:
    /// Without the background that a block has taken along, if all its corners show the same.
    [[nodiscard]] Rect objectIn(Rect box) const
    {
        const Sheet& test = m_matcher.test();
        const Point last{rightOf(box) - 1, bottomOf(box) - 1};
        if (!contains(rectOf(m_matcher.evidence().size()), last) ||
            !test.equals(last, test, {box.x, last.y}) || !test.equals(last, test, {last.x, box.y}))
            return box;
        const Rect object =
            trimmedByStrips(box, allEdges, [&](Rect strip) { return test.isFilled(strip, last); });
        return isEmpty(object) ? box : object;
    }

    const Matcher& m_matcher;
    const Tiling& m_tiling;
};

/// The letters of a word and the lines of a paragraph are one change.
void joinClose(std::vector<Region>& regions)
{
    const auto areClose = [](const Region& a, const Region& b) {
        constexpr Size reach{20, 12};
        const Rect around{a.box.x - reach.width, a.box.y - reach.height,
                          a.box.width + 2 * reach.width, a.box.height + 2 * reach.height};
        return meet(a.box, b.box) || (meet(around, b.box) && looseness(a.box, b.box) <= 2.5);
    };
    joinAll(regions, areClose, [](Region& region, const Region& other) {
        region.box = boundingBox(region.box, other.box);
        region.differing += other.differing;
        region.maxError = std::max(region.maxError, other.maxError);
    });
}

Change editOf(const Region& mismatch, Point shift)
{
    Change change{Change::Kind::Changed, Block{mismatch.box, shift}.source(), mismatch.box};
    change.differing = mismatch.differing;
    change.maxError = mismatch.maxError;
    return change;
}

/// `regions` are the differences in place, or empty if they are not known.
std::vector<Change> changesUnder(const Matcher& matcher, const Tiling& tiling,
                                 std::span<const Region> regions, const std::stop_token& stop)
{
    const Auditor auditor(matcher, tiling);
    std::vector<Change> changes;
    for (const ShiftedArea& part : areasByShift(tiling)) {
        throwIfStopped(stop);
        std::vector<Region> mismatches = part.shift == Point() && !regions.empty()
                                             ? auditor.mismatchesAmong(regions, part.area)
                                             : auditor.mismatchesIn(part);
        joinClose(mismatches);
        for (const Region& mismatch : mismatches) {
            if (!auditor.hasStayed({mismatch.box, part.shift}))
                changes.push_back(editOf(mismatch, part.shift));
        }
        if (part.shift != Point())
            auditor.addMoves(part, mismatches, changes);
    }
    addGaps(matcher, tiling, changes);
    return changes;
}

/// Moves help a reader if they leave fewer edits, or clearly fewer changed pixels. Parts that two
/// different pages happen to share do neither.
bool explainsBetter(std::span<const Change> withMoves, std::span<const Change> inPlace)
{
    const auto changedPixels = [](std::span<const Change> changes) {
        Index sum = 0;
        for (const Change& change : changes)
            sum += change.kind == Change::Kind::Changed ? change.differing : 0;
        return sum;
    };
    return std::ranges::count_if(withMoves, &Change::isEdit) <=
               std::ranges::count_if(inPlace, &Change::isEdit) ||
           4 * changedPixels(withMoves) < 3 * changedPixels(inPlace);
}

} // namespace

std::vector<Change> changesOf(const Evidence& evidence, std::size_t page,
                              std::span<const Region> regions, const std::stop_token& stop)
{
    const Matcher matcher(evidence);
    std::vector<Region> own(regions.begin(), regions.end());
    joinClose(own);
    std::vector<Change> changes;
    changes.reserve(own.size());
    for (const Region& region : own)
        changes.push_back(editOf(region, {}));
    addGaps(matcher, tilingInPlace(matcher), changes);
    if (const std::optional<Tiling> tiling = tilingWithMoves(matcher, stop)) {
        std::vector<Change> withMoves = changesUnder(
            matcher, *tiling, evidence.movesAreExcused ? std::vector<Region>() : own, stop);
        if (evidence.movesAreExcused || explainsBetter(withMoves, changes))
            changes = std::move(withMoves);
    }
    std::ranges::stable_sort(changes, {}, [](const Change& change) {
        return std::tuple(change.test.y, change.kind == Change::Kind::Moved, change.test.x);
    });
    parallelFor(std::ssize(changes), [&](Index i) {
        Change& change = changes[i];
        change.page = page;
        change.faint = isFaint(matcher, change);
        change.description = describe(matcher, change);
        change.fingerprint = fingerprintOf(matcher, change);
    });
    return changes;
}

Index countBeyondOverlap(const Evidence& evidence)
{
    if (evidence.rules.empty())
        return 0;
    const Matcher matcher(evidence);
    std::vector<Change> gaps;
    addGaps(matcher, tilingInPlace(matcher), gaps);
    Index count = 0;
    for (const Change& gap : gaps)
        count += gap.isEdit() ? gap.differing : 0;
    return count;
}

std::optional<StatesAfterMoves> excuseMoves(const Evidence& evidence, const std::stop_token& stop)
{
    const Matcher matcher(evidence);
    const std::optional<Tiling> tiling = tilingWithMoves(matcher, stop);
    if (!tiling)
        return std::nullopt;

    const Rect overlap = rectOf(evidence.size());
    StatesAfterMoves after{kernels::HostBuffer<PixelState>(overlap.size()), {}};
    const auto states = after.states.view();
    const auto set = [&](Point at, PixelState state) {
        kernels::math::change(*states.pixel(at.x, at.y), state, after.counts);
    };
    for (Index y = 0; y < overlap.height; ++y)
        evidence.forUnequal(y, [&](Point at, PixelState state) {
            set(at, state == PixelState::Differs ? PixelState::Excused : state);
        });
    const auto mark = [&](Point at) {
        if (contains(overlap, at))
            set(at, std::max(*states.pixel(at.x, at.y), PixelState::Differs));
        else
            ++after.counts.differs;
    };
    const Auditor auditor(matcher, *tiling);
    for (const Change& change : changesUnder(matcher, *tiling, {}, stop)) {
        const Rect box = change.box();
        if (change.kind == Change::Kind::Changed) {
            auditor.forEdits({box, change.shift()}, [&](Rect stretch) {
                for (Index x = stretch.x; x < rightOf(stretch); ++x)
                    mark({x, stretch.y});
            });
            continue;
        }
        for (Index y = box.y; change.isEdit() && y < bottomOf(box); ++y) {
            for (Index x = box.x; x < rightOf(box); ++x) {
                if (!matcher.isMasked({x, y}))
                    mark({x, y});
            }
        }
    }

    return after;
}

} // namespace deltascope::core::layout
