#pragma once

#include "ui/session/outcome.h"

namespace deltascope::ui {

/// Without figures, whatChanged() gives the reasons.
[[nodiscard]] inline bool hasFigures(const core::PairResult& result)
{
    return result.compared > 0 && result.kind != core::PairKind::FileBytes;
}

/// What changed, as plain text. Empty if there is nothing to say yet.
[[nodiscard]] QString whatChanged(const Outcome& outcome);

/// For a verdict that covers only some channels: "in 1 of 12 channels; the pair fails".
[[nodiscard]] QString verdictScope(const Outcome& outcome);

/// A channel's place of largest error and its other figures, in a line.
[[nodiscard]] QString channelDetails(const Outcome& outcome, std::size_t channel);

/// Plain text as markup, with each pixel or row that it names as a link.
[[nodiscard]] QString withLinks(const QString& text);

/// Where such a link leads. A row of a trace is in x, and for a row of an image x is -1.
[[nodiscard]] core::Point linkTarget(const QString& link);

} // namespace deltascope::ui
