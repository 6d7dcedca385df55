#pragma once

#include "core/image/layout/matcher.h"
#include "core/model/result.h"

namespace deltascope::core::layout {

/// For Change::faint.
[[nodiscard]] bool isFaint(const Matcher& matcher, const Change& change);

/// The text for Change::description.
[[nodiscard]] std::string describe(const Matcher& matcher, const Change& change);

/// The text for Change::fingerprint.
[[nodiscard]] std::string fingerprintOf(const Matcher& matcher, const Change& change);

} // namespace deltascope::core::layout
