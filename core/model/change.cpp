#include "core/model/change.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace deltascope::core {

namespace {

using ChangeList = std::vector<const Change*>;

ChangeList changesWhere(std::span<const Change> changes, const auto& holds)
{
    ChangeList found;
    for (const Change& change : changes) {
        if (holds(change))
            found.push_back(&change);
    }
    return found;
}

std::string asSentence(std::string text)
{
    text.front() = static_cast<char>(std::toupper(text.front()));
    return text + '.';
}

bool isGap(const Change& change)
{
    return change.kind == Change::Kind::Inserted || change.kind == Change::Kind::Removed;
}

/// An insertion or a removal that did not merely cross the page's edge.
bool isCause(const Change& change)
{
    return isGap(change) && !change.pushed;
}

/// "down", or nothing if the moves go different ways.
std::string directionOf(const ChangeList& moves)
{
    const auto wordOf = [](const Change* move) {
        const std::string text = shiftText(move->shift());
        return text.substr(0, text.find("by"));
    };
    const std::string first = wordOf(moves.front());
    const bool shared =
        std::ranges::all_of(moves, [&](const Change* move) { return wordOf(move) == first; });
    return shared && !first.empty() ? ' ' + first.substr(0, first.size() - 1) : "";
}

/// The insertions, the removals and the moves.
std::string layoutSentence(const ChangeList& gaps, const ChangeList& moves)
{
    constexpr std::size_t mostNamed = 3;
    std::vector<std::string> clauses;
    const ChangeList& causes = gaps.empty() ? moves : gaps;
    if (gaps.empty() && moves.size() > mostNamed) {
        Index farthest = 0;
        for (const Change* move : moves)
            farthest = std::max({farthest, std::abs(move->shift().x), std::abs(move->shift().y)});
        return fmt::format("{} blocks moved{}, by up to {}.", moves.size(), directionOf(moves),
                           countText(farthest, "pixel"));
    }
    for (const Change* cause : std::span(causes).first(std::min(causes.size(), mostNamed)))
        clauses.push_back(cause->description);
    if (gaps.size() > mostNamed)
        clauses.push_back(countText(static_cast<Index>(gaps.size() - mostNamed), "more place") +
                          " gained or lost lines");
    if (!gaps.empty() && !moves.empty())
        clauses.push_back(moves.size() > gaps.size()
                              ? fmt::format("{} blocks moved{}", moves.size(), directionOf(moves))
                              : "the rest moved" + directionOf(moves));
    if (clauses.size() > 1)
        clauses.back().insert(0, "and ");
    return asSentence(joined(clauses));
}

std::string editsSentence(const ChangeList& edits, std::string_view noun)
{
    const std::string count = countText(std::ssize(edits), noun);
    if (edits.size() > 2)
        return fmt::format("{}. The largest: {}.", count,
                           (*std::ranges::max_element(edits, {}, &Change::differing))->description);
    return fmt::format("{}: {}{}.", count, edits.front()->description,
                       edits.size() > 1 ? "; and " + edits.back()->description : "");
}

std::string faintSentence(const ChangeList& faint)
{
    if (faint.size() == 1)
        return asSentence("there is " + faint.front()->description);
    return fmt::format(
        "{} places differ faintly, by at most {}.", faint.size(),
        figureText((*std::ranges::max_element(faint, {}, &Change::maxError))->maxError));
}

} // namespace

std::string_view nameOf(Change::Kind kind)
{
    constexpr std::array words{"inserted", "removed", "moved", "changed"};
    return words.at(static_cast<std::size_t>(kind));
}

std::string shiftText(Point shift)
{
    if (shift.x != 0 && shift.y != 0)
        return "by " + toText(shift);
    return fmt::format("{} by {}",
                       shift.y > 0   ? "down"
                       : shift.y < 0 ? "up"
                       : shift.x > 0 ? "right"
                                     : "left",
                       std::abs(shift.x + shift.y));
}

bool hasMoves(std::span<const Change> changes)
{
    return std::ranges::count(changes, Change::Kind::Moved, &Change::kind) > 0;
}

bool changesLayout(std::span<const Change> changes)
{
    return std::ranges::count(changes, Change::Kind::Changed, &Change::kind) < std::ssize(changes);
}

std::span<const Change> changesOn(std::size_t page, std::span<const Change> changes)
{
    return std::ranges::equal_range(changes, page, {}, &Change::page);
}

std::string sentenceOf(const Change& change)
{
    return change.description.empty() ? "" : asSentence(change.description);
}

std::vector<Change> withMovesJoined(std::span<const Change> changes)
{
    std::vector<Change> listed;
    for (const Change& change : changes) {
        const auto isSameMove = [&](const Change& other) {
            return other.kind == Change::Kind::Moved && other.page == change.page &&
                   other.shift() == change.shift();
        };
        const auto first = change.kind == Change::Kind::Moved
                               ? std::ranges::find_if(listed, isSameMove)
                               : listed.end();
        if (first == listed.end()) {
            listed.push_back(change);
            continue;
        }
        first->reference = boundingBox(first->reference, change.reference);
        first->test = boundingBox(first->test, change.test);
        first->description = fmt::format(
            "the content from {} to {} moved {}",
            toText(Point{first->reference.x, first->reference.y}),
            toText(Point{rightOf(first->reference) - 1, bottomOf(first->reference) - 1}),
            shiftText(first->shift()));
    }
    return listed;
}

std::string summaryOf(std::span<const Change> changes)
{
    const std::vector<Change> listed = withMovesJoined(changes);
    // Slivers beside a large insertion are no more than edits, unless they have pushed the rest.
    constexpr Index sliverShare = 10;
    Index largestGap = 0;
    for (const Change* gap : changesWhere(listed, isCause))
        largestGap = std::max(largestGap, gap->differing);
    const auto isSliver = [&](const Change& c) {
        const auto followsIt = [&](const Change& move) {
            return move.kind == Change::Kind::Moved && move.pushed && c.blank &&
                   (std::abs(move.shift().y) == c.box().height ||
                    std::abs(move.shift().x) == c.box().width);
        };
        return isCause(c) && c.differing * sliverShare < largestGap &&
               std::ranges::none_of(listed, followsIt);
    };
    const ChangeList gaps =
        changesWhere(listed, [&](const Change& c) { return isCause(c) && !isSliver(c); });
    const ChangeList moves =
        changesWhere(listed, [](const Change& c) { return c.kind == Change::Kind::Moved; });
    const ChangeList faint = changesWhere(listed, [](const Change& c) { return c.faint; });
    const ChangeList edits = changesWhere(listed, [&](const Change& c) {
        return (c.kind == Change::Kind::Changed && !c.faint) || isSliver(c);
    });

    std::vector<std::string> sentences;
    if (!gaps.empty() || !moves.empty())
        sentences.push_back(layoutSentence(gaps, moves));
    for (const Change* crossed :
         changesWhere(listed, [](const Change& c) { return isGap(c) && c.pushed; }))
        addOnce(sentences, sentenceOf(*crossed));
    if (!edits.empty())
        sentences.push_back(editsSentence(edits, sentences.empty() ? "change" : "other change"));
    if (!faint.empty())
        sentences.push_back(faintSentence(faint));
    if (edits.empty() && faint.empty() && !moves.empty())
        sentences.emplace_back("Nothing else changed.");
    return joined(sentences, " ");
}

} // namespace deltascope::core
