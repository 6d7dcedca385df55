#include "core/image/layout/seeds.h"

#include <cmath>
#include <map>
#include <optional>
#include <utility>

namespace deltascope::core::layout {

namespace {

using AnchorGroup = std::span<Anchor>;

auto shiftOf(const Anchor& anchor)
{
    return std::pair(anchor.shift.y, anchor.shift.x);
}

Block hullOf(AnchorGroup group)
{
    Block hull{{}, group.front().shift};
    for (const Anchor& anchor : group)
        hull.box = boundingBox(hull.box, {anchor.at.x, anchor.at.y, 1, 1});
    return hull;
}

Rect sharedUnder(const Matcher& matcher, Point shift)
{
    return intersection(matcher.test().bounds(), moved(matcher.reference().bounds(), shift));
}

/// A shift that many anchors propose is believed, and a few hundred of them are kept. The anchors
/// of a rare shift may be chance, so the pixels around each are compared.
void keepCredible(const Matcher& matcher, std::vector<Anchor>& anchors)
{
    constexpr Index manyVotes = 32;
    constexpr Size cell{64, 8};
    const auto cellOf = [&](const Anchor& anchor) {
        return std::tuple(shiftOf(anchor), anchor.at.y / cell.height, anchor.at.x / cell.width);
    };
    std::ranges::stable_sort(anchors, {}, cellOf);
    std::vector<Anchor> kept;
    for (auto first = anchors.begin(); first != anchors.end();) {
        const auto last =
            std::ranges::upper_bound(first, anchors.end(), shiftOf(*first), {}, shiftOf);
        if (last - first >= manyVotes) {
            std::ranges::unique_copy(first, last, std::back_inserter(kept), {}, cellOf);
        } else {
            std::copy_if(first, last, std::back_inserter(kept), [&](const Anchor& anchor) {
                const Rect around{anchor.at.x - 4, anchor.at.y - 1, 12, 8};
                return matcher.holds(
                    {intersection(around, sharedUnder(matcher, anchor.shift)), anchor.shift});
            });
        }
        first = last;
    }
    anchors = std::move(kept);
}

/// A straight cut through a group of anchors, before the anchor `at` in the order of `coordinate`.
struct Cut {
    Index Point::* coordinate = &Point::y;
    Index at = 0;
    double cost = std::numeric_limits<double>::infinity();
};

void sortAlong(AnchorGroup group, Index Point::* coordinate)
{
    std::ranges::sort(group, {}, [=](const Anchor& anchor) {
        return std::tuple(anchor.at.*coordinate, anchor.at.y, anchor.at.x, shiftOf(anchor));
    });
}

/// The cut of least cost. `costsOf` gives the cost of a cut before each anchor of the sorted group.
std::array<AnchorGroup, 2> cutAtBest(AnchorGroup group, const auto& costsOf)
{
    Cut best;
    for (const auto coordinate : {&Point::y, &Point::x}) {
        sortAlong(group, coordinate);
        const std::vector<double> costs = costsOf(coordinate);
        for (Index i = 1; i < std::ssize(group); ++i) {
            if (group[i].at.*coordinate != group[i - 1].at.*coordinate && costs[i] < best.cost)
                best = {coordinate, i, costs[i]};
        }
    }
    sortAlong(group, best.coordinate);
    // Anchors that all lie on one point cannot be parted, and are given up.
    return best.at == 0 ? std::array<AnchorGroup, 2>()
                        : std::array{group.first(best.at), group.subspan(best.at)};
}

/// For each i, the entropy of the shifts of the first i anchors, times i.
std::vector<double> disorderOf(auto first, const auto& last)
{
    const auto weighted = [](Index count) { return count > 0 ? count * std::log(count) : 0.0; };
    std::map<std::pair<Index, Index>, Index> counts;
    std::vector<double> disorder{0};
    double sum = 0;
    for (; first != last; ++first) {
        const Index count = ++counts[shiftOf(*first)];
        sum += weighted(count) - weighted(count - 1);
        disorder.push_back(weighted(std::ssize(disorder)) - sum);
    }
    return disorder;
}

/// Cuts the page, as a decision tree does, until the anchors of each part agree.
std::vector<AnchorGroup> agreeingGroups(AnchorGroup anchors)
{
    std::vector<AnchorGroup> groups;
    for (std::vector open{anchors}; !open.empty();) {
        const AnchorGroup group = open.back();
        open.pop_back();
        if (std::ranges::adjacent_find(group, std::not_equal_to(), &Anchor::shift) == group.end()) {
            if (!group.empty() && group.front().shift != Point())
                groups.push_back(group);
            continue;
        }
        const auto halves = cutAtBest(group, [&](Index Point::*) {
            std::vector<double> costs = disorderOf(group.begin(), group.end());
            const std::vector<double> after = disorderOf(group.rbegin(), group.rend());
            std::transform(costs.begin(), costs.end(), after.rbegin(), costs.begin(), std::plus());
            return costs;
        });
        open.insert(open.end(), halves.begin(), halves.end());
    }
    std::ranges::stable_sort(groups, std::greater(), &AnchorGroup::size);
    return groups;
}

std::array<AnchorGroup, 2> cutAtWidestGap(AnchorGroup group)
{
    return cutAtBest(group, [&](Index Point::* coordinate) {
        std::vector<double> costs(group.size());
        // Weighted toward the middle, so that evenly spread anchors are halved.
        for (Index i = 1; i < std::ssize(group); ++i)
            costs[i] = (group[i - 1].at.*coordinate - group[i].at.*coordinate) *
                       std::sqrt(std::min(i, std::ssize(group) - i));
        return costs;
    });
}

/// Grows a block until plain background lies all around it. Nothing unless all of that matches: a
/// word that flowed to another place within a paragraph is then no move of its own.
std::optional<Block> wholeObjectAround(const Matcher& matcher, Block block)
{
    constexpr Size margin{7, 2};
    constexpr Index smallestSide = 4;
    const Rect shared = sharedUnder(matcher, block.shift);
    if (!matcher.holds(block))
        return std::nullopt;
    for (bool grew = true; std::exchange(grew, false);) {
        for (const Edge edge : allEdges) {
            // A strip includes the corners, or an outline could leave the box unseen.
            const Rect around = grown(block.box, 1);
            const Rect strip = intersection(beyond(extended(around, edge, -1), edge,
                                                   runsAcross(edge) ? margin.height : margin.width),
                                            shared);
            if (!matcher.holds({strip, block.shift}))
                return std::nullopt;
            if (!isEmpty(strip) && !matcher.test().isUniform(strip)) {
                block.box = extended(block.box, edge, 1);
                grew = true;
            }
        }
    }
    const bool isCopy =
        matcher.isUnchanged(intersection(grown(block.source(), 1), matcher.reference().bounds()));
    return std::min(block.box.width, block.box.height) < smallestSide || isCopy
               ? std::nullopt
               : std::optional(block);
}

class Seeder {
public:
    explicit Seeder(const Matcher& matcher) : m_matcher(matcher) {}

    /// Takes the group's hull if nearly all of it matches, and otherwise tries its parts.
    void tryGroup(AnchorGroup group)
    {
        constexpr Index pixelsPerMismatch = 40;
        if (group.empty())
            return;
        const Block hull = hullOf(group);
        if (!isFree(hull) ||
            m_matcher.estimateMismatches(hull) * pixelsPerMismatch > hull.box.size().area()) {
            for (const AnchorGroup half : cutAtWidestGap(group))
                tryGroup(half);
        } else if (isLarge(group.size(), hull.box.size())) {
            m_seeds.push_back(hull);
        } else {
            m_small.push_back(hull);
        }
    }

    /// A small block counts if a large one moved with it, or if it is an object of its own.
    [[nodiscard]] std::vector<Block> finish()
    {
        const std::vector<Block> large = m_seeds;
        for (const Block& block : m_small) {
            if (!isFree(block))
                continue;
            if (std::ranges::count(large, block.shift, &Block::shift) > 0)
                m_seeds.push_back(block);
            else if (const auto object = wholeObjectAround(m_matcher, block);
                     object && isFree(*object))
                m_seeds.push_back(*object);
        }
        std::vector<Block> kept;
        std::ranges::remove_copy_if(m_seeds, std::back_inserter(kept),
                                    [&](const Block& seed) { return isChance(seed); });
        return kept;
    }

private:
    /// Several lines of text, or a long one.
    [[nodiscard]] bool isLarge(std::size_t anchors, Size hull) const
    {
        return anchors >= 6 &&
               (hull.height >= 32 ||
                hull.width >= std::min<Index>(400, m_matcher.test().bounds().width / 2));
    }

    /// Whether it lies amid content that changed, as a word does that two texts have in common.
    [[nodiscard]] bool isChance(const Block& seed) const
    {
        constexpr Index margin = 32;
        constexpr Index pixelsPerStranger = 8;
        // What spans a good part of the page may well lie next to an insertion.
        const Rect page = m_matcher.test().bounds();
        if (std::min(seed.box.width, seed.box.height) > 3 * margin ||
            3 * seed.box.width > page.width)
            return false;
        Area around{
            intersection(intersection(grown(seed.box, margin), sharedUnder(m_matcher, seed.shift)),
                         rectOf(m_matcher.evidence().size()))};
        for (const Block& other : m_seeds) {
            subtract(around, other.box);
            subtract(around, other.source());
        }
        // The flat edge of a bar that grew around the block is no content.
        const auto isFlat = [](const Sheet& sheet, Point at) {
            return at.x == 0 || sheet.equals(at, sheet, {at.x - 1, at.y});
        };
        Index strangers = 0;
        const auto addStrangers = [&](Rect stretch) {
            for (Point at{stretch.x, stretch.y}; at.x < rightOf(stretch); ++at.x) {
                const Point from{at.x - seed.shift.x, at.y - seed.shift.y};
                const bool isDetail =
                    !isFlat(m_matcher.test(), at) || !isFlat(m_matcher.reference(), from);
                strangers += isDetail && !m_matcher.isUnchanged({at.x, at.y, 1, 1}) ? 1 : 0;
            }
        };
        for (const Rect box : around)
            m_matcher.forMismatches({box, seed.shift}, addStrangers);
        return strangers * pixelsPerStranger > seed.box.size().area();
    }

    [[nodiscard]] bool isFree(const Block& block) const
    {
        return m_seeds.size() < mostSeeds && std::ranges::none_of(
                                                 m_seeds,
                                                 [&](const Block& seed) {
                                                     return meet(seed.box, block.box) ||
                                                            meet(seed.source(), block.source());
                                                 });
    }

    const Matcher& m_matcher;
    std::vector<Block> m_seeds;
    std::vector<Block> m_small;
};

} // namespace

std::vector<Block> seedsFrom(const Matcher& matcher, std::vector<Anchor> anchors)
{
    if (std::ranges::all_of(anchors, [](const Anchor& anchor) { return anchor.shift == Point(); }))
        return {};
    keepCredible(matcher, anchors);
    Seeder seeder(matcher);
    for (const AnchorGroup group : agreeingGroups(anchors))
        seeder.tryGroup(group);
    return seeder.finish();
}

} // namespace deltascope::core::layout
