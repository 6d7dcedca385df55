#pragma once

#include "core/trace/plot/plot_model.h"

/// A signal for which PlotModel::hasSpectrum() holds, over frequency. Levels are in dB, and 0 dB is
/// a sine whose peak is full scale or one unit. Both functions may throw Cancelled.
namespace deltascope::core {

struct FrequencyScale {
    Axis axis;
    AxisWindow range{};
    std::string level; ///< Such as "dB of full scale".
};

/// Of the reference, the test and the error, averaged over the compared part of a range.
struct Spectra {
    FrequencyScale scale;
    PlotFrame frame{};    ///< Empty if the range has too few rows.
    bool sampled = false; ///< The range is so long that only stretches spread over it are taken.
};

[[nodiscard]] Spectra spectraOf(const PlottedSignal& signal, AxisRange range, bool logarithmic,
                                int width, const std::stop_token& stop = {});

/// Of the error. A cell has the highest level in it, so that a click shows however long the range.
struct Spectrogram {
    static constexpr int bands = 96;

    FrequencyScale scale;
    AxisRange along{};
    std::vector<std::array<float, bands>> columns{}; ///< From the lowest frequency on.
    Bounds levels{};                                 ///< Worth showing. Empty without an error.
};

[[nodiscard]] Spectrogram spectrogramOf(const PlottedSignal& signal, AxisRange range,
                                        bool logarithmic, int width,
                                        const std::stop_token& stop = {});

} // namespace deltascope::core
