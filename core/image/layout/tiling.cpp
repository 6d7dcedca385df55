#include "core/image/layout/tiling.h"

#include "core/base/machine.h"
#include "core/image/layout/seeds.h"

namespace deltascope::core::layout {

namespace {

/// Extends the seeds for as far as they match and meet no other.
class Grower {
public:
    Grower(const Matcher& matcher, std::vector<Block>& blocks)
        : m_matcher(matcher), m_blocks(blocks)
    {
    }

    /// Blank areas match under any shift, so the order matters. A block first takes in what needs
    /// explaining beside it. It then runs along its way up to what was inserted or removed, and
    /// only then spreads over the background.
    void growAll()
    {
        for (Block& block : m_blocks) {
            for (const Edge edge : edgesOf(block, Way::Beside))
                growOverDifferences(block, edge);
        }
        for (const Way way : {Way::Along, Way::Beside}) {
            for (Block& block : m_blocks) {
                for (const Edge edge : edgesOf(block, way))
                    block.box = extended(block.box, edge, reach(block, edge));
            }
        }
    }

    /// A gap in a blank area could lie anywhere in it. Moves it on to the last strong border, such
    /// as the rule between two rows of a table. It leaves the seed whole.
    void settleGap(Block& block, const Block& seed) const
    {
        const Edge edge = edgesOf(block, Way::Along).front();
        const Index distance = runsAcross(edge) ? block.shift.y : block.shift.x;
        const auto startsFirst = distance > 0 ? block.source() : block.box;
        const auto lineOf = [&](Index number) {
            return beyond(extended(startsFirst, edge, -number - 1), edge, 1);
        };
        const Rect gap =
            beyond(distance > 0 ? block.box : block.source(), edge, std::abs(distance));
        const auto fillsGap = [&](const Block& other) {
            return meet(distance > 0 ? other.box : other.source(), gap);
        };
        if (std::ranges::any_of(m_blocks, fillsGap))
            return;

        const Sheet& sheet = distance > 0 ? m_matcher.reference() : m_matcher.test();
        const Index most = runsAcross(edge) ? seed.box.y - block.box.y : seed.box.x - block.box.x;
        Index best = 0;
        for (Index number = 0, strongest = 0; number <= most; ++number) {
            if (const Index strength = borderBefore(sheet, lineOf(number), edge);
                strength >= strongest) {
                strongest = strength;
                best = number;
            }
            if (!m_matcher.isUnchanged(lineOf(number)))
                break;
        }
        block.box = extended(block.box, edge, -best);
    }

private:
    enum class Way { Along, Beside };

    static std::array<Edge, 2> edgesOf(const Block& block, Way way)
    {
        const bool vertical = std::abs(block.shift.y) >= std::abs(block.shift.x);
        return vertical == (way == Way::Along) ? std::array{Edge::Top, Edge::Bottom}
                                               : std::array{Edge::Left, Edge::Right};
    }

    /// Of some places along a line, how many differ from the line before. The image's own border
    /// is the strongest.
    static Index borderBefore(const Sheet& sheet, Rect line, Edge edge)
    {
        constexpr Index places = 16;
        const Rect before = beyond(line, edge, 1);
        if (!meet(before, sheet.bounds()))
            return places;
        Index count = 0;
        for (Index i = 0; i < places; ++i) {
            const Point along{line.width * i / places, line.height * i / places};
            count += sheet.equals({line.x + along.x, line.y + along.y}, sheet,
                                  {before.x + along.x, before.y + along.y})
                         ? 0
                         : 1;
        }
        return count;
    }

    [[nodiscard]] Index reach(const Block& block, Edge edge) const
    {
        Index most = std::min(
            linesUpTo(block.box, edge, beyond(m_matcher.test().bounds(), edge, 1)),
            linesUpTo(block.source(), edge, beyond(m_matcher.reference().bounds(), edge, 1)));
        for (const Block& other : m_blocks)
            most = std::min({most, linesUpTo(block.box, edge, other.box),
                             linesUpTo(block.source(), edge, other.source())});
        return m_matcher.reach(block, edge, most);
    }

    void growOverDifferences(Block& block, Edge edge) const
    {
        const Rect matching = beyond(block.box, edge, reach(block, edge));
        block.box =
            boundingBox(block.box, trimmedByStrips(matching, std::array{edge}, [&](Rect strip) {
                            return m_matcher.isUnchanged(
                                intersection(strip, rectOf(m_matcher.evidence().size())));
                        }));
    }

    const Matcher& m_matcher;
    std::vector<Block>& m_blocks;
};

void claim(Tiling& tiling, const Block& block)
{
    tiling.blocks.push_back(block);
    subtract(tiling.onlyInTest, block.box);
    subtract(tiling.onlyInReference, block.source());
}

/// Pairs what the grown blocks have left of both images, the best fit first.
class GapPairer {
public:
    GapPairer(const Matcher& matcher, Tiling& tiling) : m_matcher(matcher), m_tiling(tiling) {}

    /// A gap may have stayed, or moved with a block beside it, and may have changed as well.
    void pairWithNeighbours(const std::stop_token& stop)
    {
        // Each round takes all that fit, so that the rounds are few however many gaps there are.
        while (takeBest())
            throwIfStopped(stop);
    }

    /// Blocks that trade places can each take the other's frame, and leave the same strip over in
    /// both images. Such strips are paired if they match throughout.
    void pairTwins()
    {
        for (const Rect gap : Area(m_tiling.onlyInTest)) {
            for (const Rect twin : Area(m_tiling.onlyInReference)) {
                for (const Point shift :
                     {Point{0, gap.y - twin.y}, Point{0, bottomOf(gap) - bottomOf(twin)},
                      Point{gap.x - twin.x, 0}, Point{rightOf(gap) - rightOf(twin), 0}}) {
                    const Block block{intersection(gap, moved(twin, shift)), shift};
                    if (!isEmpty(block.box) && isOpen(block) && m_matcher.isUnchanged(block.box) &&
                        m_matcher.isUnchanged(block.source()) && m_matcher.holds(block))
                        claim(m_tiling, block);
                }
            }
        }
    }

private:
    [[nodiscard]] std::vector<Point> shiftsAround(Rect gap) const
    {
        std::vector shifts{Point()};
        for (const Block& block : m_tiling.blocks) {
            if (meet(block.box, grown(gap, 1)) && std::ranges::count(shifts, block.shift) == 0)
                shifts.push_back(block.shift);
        }
        return shifts;
    }

    [[nodiscard]] bool isOpen(const Block& block) const
    {
        return std::ranges::none_of(m_tiling.blocks, [&](const Block& other) {
            return meet(other.box, block.box) || meet(other.source(), block.source());
        });
    }

    /// The greater, the better.
    using Fit = std::tuple<Index, bool, Index, Index>;

    /// Large blocks that nearly match come first. Of those that do not, one that `fillsBoth` its
    /// gaps is a single change, where any other would leave an insertion and a removal too.
    [[nodiscard]] Fit fitOf(const Block& block, bool fillsBoth) const
    {
        // One wrong pixel outweighs this many that merely agree in being blank.
        constexpr Index mismatchWeight = 50;
        constexpr Index shareSteps = 16;
        const Index area = block.box.size().area();
        const Index mismatches = m_matcher.estimateMismatches(block);
        return {std::max<Index>(0, area - mismatchWeight * mismatches), fillsBoth,
                -shareSteps * mismatches / area, area};
    }

    bool takeBest()
    {
        coalesce(m_tiling.onlyInTest);
        coalesce(m_tiling.onlyInReference);
        struct Offer {
            Block block;
            bool fillsBoth = false;
            Fit fit{};
        };
        std::vector<Offer> offers;
        for (const Rect gap : m_tiling.onlyInTest) {
            for (const Point shift : shiftsAround(gap)) {
                for (const Rect other : m_tiling.onlyInReference) {
                    if (const Block block{intersection(gap, moved(other, shift)), shift};
                        !isEmpty(block.box))
                        offers.push_back({block, block.box == gap && block.source() == other});
                }
            }
        }
        parallelFor(std::ssize(offers),
                    [&](Index i) { offers[i].fit = fitOf(offers[i].block, offers[i].fillsBoth); });
        std::ranges::stable_sort(offers, std::greater(), &Offer::fit);
        for (const Offer& offer : offers) {
            if (isOpen(offer.block))
                claim(m_tiling, offer.block);
        }
        return !offers.empty();
    }

    const Matcher& m_matcher;
    Tiling& m_tiling;
};

/// Stripes have no corners. Where the page grew or shrank in one direction, its end is tried.
std::optional<Block> seedAtTheEnd(const Matcher& matcher)
{
    const Rect test = matcher.test().bounds();
    const Rect reference = matcher.reference().bounds();
    const Point growth{test.width - reference.width, test.height - reference.height};
    if ((growth.x == 0) == (growth.y == 0))
        return std::nullopt;
    const Edge start = growth.x == 0 ? Edge::Top : Edge::Left;
    Block block{beyond({growth.x == 0 ? 0 : test.width, growth.x == 0 ? test.height : 0, test.width,
                        test.height},
                       start, 0),
                growth};
    const Index shorter = growth.x == 0 ? std::min(test.height, reference.height)
                                        : std::min(test.width, reference.width);
    const Rect matching = extended(block.box, start, matcher.reach(block, start, shorter));
    block.box = intersection(extended(block.box, start, 1), matching);
    return isEmpty(matching) || matcher.test().isUniform(matching) ? std::nullopt
                                                                   : std::optional(block);
}

std::vector<Block> findSeeds(const Matcher& matcher)
{
    Anchors anchors = findAnchors(matcher);
    std::vector<Block> seeds = seedsFrom(matcher, std::move(anchors.unique));
    if (const std::optional<Block> end = seeds.empty() ? seedAtTheEnd(matcher) : std::nullopt)
        return {*end};
    return seeds.empty() ? seedsFrom(matcher, std::move(anchors.repeated)) : seeds;
}

} // namespace

Tiling tilingInPlace(const Matcher& matcher)
{
    Tiling tiling{{}, {}, {matcher.test().bounds()}, {matcher.reference().bounds()}};
    claim(tiling, {rectOf(matcher.evidence().size()), {}});
    return tiling;
}

std::optional<Tiling> tilingWithMoves(const Matcher& matcher, const std::stop_token& stop)
{
    const Evidence& evidence = matcher.evidence();
    // An envelope of accepted images has a value for each place, and so cannot move.
    if (evidence.rules.empty() || !evidence.page->layers.front().nearest.empty() ||
        matcher.isUnchanged(rectOf(evidence.size())))
        return std::nullopt;
    Tiling tiling{
        {}, findSeeds(matcher), {matcher.test().bounds()}, {matcher.reference().bounds()}};
    throwIfStopped(stop);
    if (tiling.seeds.empty())
        return std::nullopt;

    std::vector<Block> blocks = tiling.seeds;
    Grower grower(matcher, blocks);
    grower.growAll();
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        grower.settleGap(blocks[i], tiling.seeds[i]);
        claim(tiling, blocks[i]);
    }
    GapPairer pairer(matcher, tiling);
    pairer.pairWithNeighbours(stop);
    pairer.pairTwins();
    coalesce(tiling.onlyInTest);
    coalesce(tiling.onlyInReference);
    return tiling;
}

} // namespace deltascope::core::layout
