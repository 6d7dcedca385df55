#pragma once

#include "core/image/explain/survey.h"
#include "core/model/result.h"

#include <QString>

namespace deltascope::ui {

class Inspection;

/// A place that is worth a look: a row of the result panel, and a mark on the picture.
struct Finding {
    enum class Kind { NonFinite, Firefly, Region, Interval, Inserted, Removed, Moved, Changed };

    Kind kind = Kind::Region;
    std::size_t number = 0; ///< From 1, among those of its kind and layer.
    QString title;
    QString detail;
    std::size_t page = 0;
    std::optional<std::size_t> layer{}; ///< Nothing if it is about all layers.
    core::Rect box{};
    core::Point at{};
    /// For a change, where it lies in the reference. `box` is then in the test. The side that lacks
    /// the content has a line.
    std::optional<core::Rect> inReference{};

    [[nodiscard]] core::Rect boxIn(bool reference) const
    {
        return reference ? inReference.value_or(box) : box;
    }

    friend bool operator==(const Finding&, const Finding&) = default;
};

/// What the panel shows of a channel or signal beside its figures.
struct ChannelFacts {
    std::string layer;  ///< Empty for a signal.
    double allowed = 0; ///< The error that its tolerances allow in every sample.
    double fullScale = 1;
    bool whole = false; ///< Its errors are whole numbers.
};

/// What a changed layer would get if it alone were compared.
struct LayerVerdict {
    std::size_t page = 0;
    std::size_t layer = 0;
    core::Verdict verdict = core::Verdict::Fail;
    core::Index differing = 0;
    std::vector<core::Region> regions;
};

/// What the pair gets with all its channels, where only some are compared.
struct WholePair {
    core::Verdict verdict = core::Verdict::Error;
    std::size_t channels = 0;
};

/// A comparison as far as it has come. The verdict arrives first and the costly parts follow.
struct Outcome {
    enum class Stage { Figures, Regions, Complete };

    core::PairResult result;
    std::optional<core::PairResult> unmasked{}; ///< Where something is masked.
    Stage stage = Stage::Complete;
    double milliseconds = 0; ///< How long the figures took.

    std::vector<ChannelFacts> facts{}; ///< One for each of the result's channels, or none.
    /// At Stage::Figures it may be from before the last edit, so that colours do not flicker.
    std::shared_ptr<const core::Survey> survey{};
    std::vector<LayerVerdict> layers{}; ///< Empty unless a page has several layers.
    std::vector<Finding> findings{};
    std::optional<WholePair> whole{};

    /// The pair with its moves undone, and what still differs then.
    struct Realigned {
        std::shared_ptr<Inspection> inspection;
        std::shared_ptr<const Outcome> outcome;
    };
    /// Where content moved. Like the survey, it may be from before the last edit.
    std::optional<Realigned> realigned{};

    /// Null for a layer with no error, and before there is a survey.
    [[nodiscard]] const core::LayerSurvey* surveyed(std::size_t page, std::size_t layer) const
    {
        return survey ? core::findLayer(*survey, page, layer) : nullptr;
    }

    /// See core::finiteChannels().
    [[nodiscard]] std::vector<core::ChannelResult> finiteChannels() const
    {
        return survey ? core::finiteChannels(result, *survey) : result.channels;
    }
};

/// The outcome of a pair that could not be compared.
[[nodiscard]] Outcome failedOutcome(std::string reason);

/// From a comparison of all channels, which may throw core::Error.
[[nodiscard]] WholePair wholePairOf(const std::function<core::PairResult()>& compare);

/// `images` is null for traces.
[[nodiscard]] std::vector<ChannelFacts> factsOf(const core::PairResult& result,
                                                const core::AlignedPair* images);

/// NaN first, then fireflies, then regions or intervals, each kind worst first. Where content
/// moved, came or went, the changes in reading order take the place of the regions.
[[nodiscard]] std::vector<Finding> findingsOf(const Outcome& outcome);

} // namespace deltascope::ui
