#pragma once

#include "core/image/explain/evidence.h"
#include "core/image/explain/heat_scale.h"
#include "core/model/result.h"

namespace deltascope::core {

/// A channel's figures over its finite errors alone, in the units of reported errors.
struct FiniteFigures {
    double maxError = 0;
    Point at; ///< The first position of maxError.
    double sumErrors = 0;
    double sumSquaredErrors = 0;
    Index nonFinite = 0; ///< The samples that these figures leave out.
};

/// A lone test pixel that is far brighter than its reference and its neighbours.
struct Firefly {
    Point at;
    double value = 0;
};

/// What a closer look at the errors of one layer finds. No tolerance changes any of it.
struct LayerSurvey {
    static constexpr std::size_t mostFireflies = 12;

    std::size_t page = 0;
    std::size_t layer = 0;
    std::array<FiniteFigures, kernels::maxChannels> channels{};
    ErrorSpread errors{};             ///< Each unequal pixel's largest finite error.
    ErrorSpread relativeErrors{};     ///< The same over its own reference, where that is not 0.
    std::vector<Region> nonFinite{};  ///< Around the pixels where NaN or Inf came, went or changed.
    std::vector<Firefly> fireflies{}; ///< The brightest first.
    Index fireflyCount = 0;           ///< Of all, listed or not.
};

/// Of each layer that has an error, in the order of the result's channels.
using Survey = std::vector<LayerSurvey>;

/// Throws Cancelled.
[[nodiscard]] Survey surveyOf(const PairResult& result, const EvidenceOf& evidenceOf,
                              const std::stop_token& stop);

/// Null for a layer with no error.
[[nodiscard]] const LayerSurvey* findLayer(const Survey& survey, std::size_t page,
                                           std::size_t layer);

/// The result's channels, where those that hold a NaN have the figures of their other pixels.
[[nodiscard]] std::vector<ChannelResult> finiteChannels(const PairResult& result,
                                                        const Survey& survey);

} // namespace deltascope::core
