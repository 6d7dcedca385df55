#pragma once

#include "core/image/compare/aligned_pair.h"

#include <QString>

namespace deltascope::ui {

/// One channel of one pixel, in the units of its file. A side that does not reach there is empty.
struct SampleValues {
    QString channel;
    QString reference;
    QString test;
    QString error;
    bool unequal = false;
};

/// `digits` limits floats; by default they get as many as tell them from their neighbours.
[[nodiscard]] std::vector<SampleValues> valuesAt(const core::Layer& layer, core::Point at,
                                                 std::optional<int> digits = {});

/// The same as tab-separated lines, for the clipboard.
[[nodiscard]] QString valuesAsText(const core::Layer& layer, core::Point at);

} // namespace deltascope::ui
