#pragma once

#include "core/base/geometry.h"

#include <array>
#include <span>
#include <string>
#include <vector>

namespace deltascope::core {

/// One thing that happened to a picture, as a hunk of a text diff is for a text.
struct Change {
    enum class Kind { Inserted, Removed, Moved, Changed };

    Kind kind = Kind::Changed;
    // The side that lacks the content has a box of no height or no width, where it would lie.
    Rect reference;
    Rect test;
    std::size_t page = 0;
    Index differing = 0; ///< Pixels that do not match, and all of an insertion or a removal.
    double maxError = 0; ///< Of a change in content, as errors are reported.
    bool faint = false;  ///< No pixel is off by more than about 1 % of white.
    bool blank = false;  ///< What was inserted or removed is only background.
    /// It follows from a change before it: content that was pushed on up to the page's far edge,
    /// or across it.
    bool pushed = false;
    std::string description{}; ///< In lower case and with no full stop, to be part of a sentence.
    /// The same for the same change, wherever it lies. Empty if it says nothing of its own.
    std::string fingerprint{};

    /// In the test, unless only the reference has it.
    [[nodiscard]] Rect box() const { return isEmpty(test) ? reference : test; }
    [[nodiscard]] Point shift() const { return {test.x - reference.x, test.y - reference.y}; }
    /// Whether content differs, and not only its place.
    [[nodiscard]] bool isEdit() const { return kind != Kind::Moved && !blank; }
};

inline constexpr std::array allChangeKinds{Change::Kind::Inserted, Change::Kind::Removed,
                                           Change::Kind::Moved, Change::Kind::Changed};
/// Change::fingerprint of a change that is too large to have one.
inline constexpr const char* unknownFingerprint = "unknown";

/// The words of the JSON result: "inserted" and so on.
[[nodiscard]] std::string_view nameOf(Change::Kind kind);

/// "down by 48", or "by (3, -1)".
[[nodiscard]] std::string shiftText(Point shift);

[[nodiscard]] bool hasMoves(std::span<const Change> changes);

/// Whether content moved, came or went, so that the changes say more than regions do.
[[nodiscard]] bool changesLayout(std::span<const Change> changes);

/// The part of a list that is on one page.
[[nodiscard]] std::span<const Change> changesOn(std::size_t page, std::span<const Change> changes);

/// All changes in a few sentences.
[[nodiscard]] std::string summaryOf(std::span<const Change> changes);

/// The description as a sentence of its own.
[[nodiscard]] std::string sentenceOf(const Change& change);

/// What a list shows: the same changes, with the pieces of one move joined around the edits in it.
[[nodiscard]] std::vector<Change> withMovesJoined(std::span<const Change> changes);

} // namespace deltascope::core
