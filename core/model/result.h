#pragma once

#include "core/model/axis.h"
#include "core/model/change.h"
#include "core/model/options.h"

#include <array>
#include <limits>
#include <set>

namespace deltascope::core {

enum class Verdict { Pass, Fail, New, Missing, Error };
inline constexpr std::array allVerdicts{Verdict::Pass, Verdict::Fail, Verdict::New,
                                        Verdict::Missing, Verdict::Error};

/// The words of the JSON result: "pass", "image", "cpu" and so on.
[[nodiscard]] std::string_view nameOf(Verdict verdict);
[[nodiscard]] std::string_view nameOf(PairKind kind);
[[nodiscard]] std::string_view nameOf(Memory backend);

/// A row of the compared grid, from 0, and its position on TraceDetails::axis.
struct Place {
    Index row = 0;
    double position = 0;

    friend bool operator==(const Place&, const Place&) = default;
};

/// The first place of a signal's least or greatest compared sample; for complex ones, by magnitude.
struct Extreme {
    double value = 0; ///< NaN if there is nothing else.
    Place at;
};

/// What a trace's signal has beyond the figures of any channel.
struct SignalFigures {
    std::string unit;
    bool complex = false;
    Index differing = 0;
    Place worst; ///< The first place of the largest error.
    Extreme referenceMin;
    Extreme referenceMax;
    Extreme testMin;
    Extreme testMax;
    /// Its samples are words. Their error is 1 where they differ, and their extremes mean nothing.
    bool words = false;
    bool dates = false; ///< Its samples and errors are nanoseconds, the samples since 1970.
    /// What it is allowed, for people: "exact", or "50 mV, 2 ms early or late".
    std::string limit{};
    bool passes = true; ///< Whether it would pass if it alone were compared.
};

/// Consecutive rows in which one signal is outside its tolerance.
struct Interval {
    std::size_t channel = 0; ///< An index into PairResult::channels.
    Place first;
    Place last; ///< Included.
    double maxError = 0;
    Place worst;
    Index parts = 1; ///< More if it stands for several intervals and the rows between them.
};

inline constexpr std::size_t maxIntervals = 1000;

/// A signal as a picture: SVG Tiny with no XML declaration, which HTML can inline.
struct Plot {
    std::size_t channel = 0;
    std::string caption; ///< Plain text, not escaped.
    Size size;
    std::string svg;
};

/// Errors are in reported units, and no tolerance reduces them.
struct ChannelResult {
    std::string name;
    std::size_t page = 0; ///< Where the channel is in the AlignedPair.
    std::size_t layer = 0;
    int channel = 0;

    double maxError = 0;
    Point at; ///< The first position of maxError. For a signal, x is its row.
    double maxReference = 0;
    double relativeInfNorm = 0;
    double meanError = 0;
    double rmsError = 0;
    double psnr = 0; ///< In dB against full scale; infinite with no error.
    MetricValues metrics;
    std::optional<SignalFigures> signal; ///< For traces only.
    /// The least --max-error that covers this channel, in the units of maxError.
    double errorLimit = std::numeric_limits<double>::infinity();
};

/// A box around differing pixels that lie close together.
struct Region {
    Rect box;
    std::size_t page = 0;
    Index differing = 0;
    double maxError = 0;
    Point at; ///< A position of maxError.
};

/// What the samples prove about a difference. It never changes a verdict.
struct Diagnosis {
    enum class Kind {
        NonFinite,
        RowsInserted,
        RowsRemoved,
        SizeChange,
        HiddenColour,
        AlphaOnly,
        Offset,
        Rounding,
        Gain,
        ChannelsSwapped,
        Flipped,
        Moved,
        Antialiasing,
        Delay,
        SignFlip,
        EndedEarly,
        Noise,
        Bias,
        Noisier,
        Layout,
        Units,
        Renamed,
    };

    Kind kind = Kind::NonFinite;
    std::string sentence;
    /// For a gain, the most that it changes a sample by, as a share of that sample.
    double share = 0;
};

/// A part of a page as three files of one size, for reports: PNG, or JPEG where room is short.
struct Pictures {
    std::size_t page = 0;
    Rect area;
    Size size; ///< Smaller than the area if it had to be scaled down.
    std::string reference;
    std::string test;
    std::string difference;
    std::size_t number = 0; ///< For a crop, that of its region or its listed change, from 1.
    std::string layer{};    ///< Its name, if the page has several.
    bool toneMapped = false;
    Point shift{}; ///< How far the content of `reference` has moved to lie at `area`.
};

/// Whether three of them side by side would be too small to read, so that they go one below
/// another.
[[nodiscard]] inline bool isWide(const Pictures& crop)
{
    return crop.area.width > 480 && crop.area.width > 3 * crop.area.height;
}

/// Reports list so many crops. Any more only sharpen a reduced overview.
inline constexpr std::size_t listedCrops = 6;

/// Whether the crop is of the overview's picture, and of most of it.
[[nodiscard]] inline bool coversMost(const Pictures& crop, const Pictures& overview)
{
    return crop.page == overview.page && crop.layer == overview.layer &&
           10 * crop.area.size().area() >= 7 * overview.area.size().area();
}

[[nodiscard]] inline bool isJpeg(std::string_view picture)
{
    return picture.starts_with("\xff\xd8");
}

/// The bytes that all pictures of a report may take together. Base64 adds a third, and with the
/// rows of 5,000 pairs the report then stays under 20 MB.
inline constexpr Index reportPictureBytes = 12'000'000;

struct PageSummary {
    std::string name;
    Size referenceSize;
    Size testSize;
    Index differing = 0;
};

enum class Decision { Undecided, Approved, Rejected };

/// The words of the JSON result: "undecided", "approved" and "rejected".
[[nodiscard]] std::string_view nameOf(Decision decision);

/// What a person made of a result. It never changes a verdict.
struct Review {
    Decision decision = Decision::Undecided;
    std::string comment;
    std::string reviewer{}; ///< Who decided. Empty if that is not known.
    std::string time{};     ///< When, as timestamp() writes it.
    /// On the equal files that an approval has left: the hash of the reference that it replaced,
    /// which is empty if the pair was new.
    std::optional<std::string> replaced{};

    [[nodiscard]] bool isEmpty() const
    {
        return decision == Decision::Undecided && comment.empty();
    }
    friend bool operator==(const Review&, const Review&) = default;
};

/// A pair's two headline errors, had more of it been compared.
struct Norms {
    double maxError = 0;
    double relativeInfNorm = 0;
};

/// What only a pair of images has. Each is present if its Extra was asked for.
struct ImageDetails {
    std::vector<Region> regions; ///< Worst first.
    std::vector<Change> changes; ///< Of a failing pair, with Extra::Regions. In reading order.

    std::vector<Pictures> pictures;   ///< The worst page, then crops of the worst regions.
    std::string difference;           ///< A PNG file of the worst page at full size.
    std::optional<Norms> unmasked;    ///< Only if something is masked.
    std::optional<Norms> allChannels; ///< Only if there are channels of interest.
};

/// What only a pair of traces has.
struct TraceDetails {
    Axis axis;
    std::vector<Interval> intervals; ///< The worst maxIntervals, worst first.
    Index intervalCount = 0;         ///< Of all intervals, listed or not.
    /// All intervals, with those that lie close together merged until each signal has only a few.
    /// Worst first. These are the ones to show to people.
    std::vector<Interval> merged;
    std::vector<Plot> plots; ///< For Extra::Pictures: the worst signals, and a close-up.
};

/// A header attribute or title line that differs. A side that lacks it has no value.
struct MetadataChange {
    std::string name;
    std::optional<std::string> reference;
    std::optional<std::string> test;
};

/// The outcome for one pair of files: a plain value that refers to no pixels.
struct PairResult {
    std::string name;
    std::string reference; ///< Empty for a new pair.
    std::string test;      ///< Empty for a missing one.
    PairKind kind = PairKind::Image;
    Memory backend = Memory::Host;
    Options options;

    // Empty for an absent file and for a pipe, and unless hashes were asked for.
    std::string referenceHash;
    std::string testHash;
    std::string baseline; ///< See Entry::baseline.
    Review review;

    std::string label;          ///< The test and project that a framework made it in. May be empty.
    bool flaky = false;         ///< It failed, and then passed on a retry.
    std::vector<Rect> unsteady; ///< Where its retries differ from each other.
    bool tied = false;          ///< As many retries show another picture as show this one.

    Verdict verdict = Verdict::Error;
    std::vector<std::string> reasons; ///< Why it did not pass, in sentences.
    std::vector<std::string> notes;
    std::vector<MetadataChange> metadata;

    Index compared = 0;
    Index differing = 0; ///< Includes the non-finite pixels and not the excused ones.
    Index excused = 0;
    Index nonFinite = 0;
    /// Where limits on metrics judge the pair: the pixels that differ in channels that none covers.
    Index uncovered = 0;
    double maxError = 0;
    double relativeInfNorm = 0;
    std::vector<PageSummary> pages; ///< Traces have one, of rows by signals.
    std::vector<ChannelResult> channels;

    std::variant<ImageDetails, TraceDetails> details;

    // Present only where Extras or a limit asked for them.
    MetricValues metrics; ///< Each is its worst channel's.
    std::optional<Diagnosis> diagnosis;
    std::optional<Options> suggestion; ///< Options that pass, with a rule for the cause.

    // The details of the other kind read as empty.
    [[nodiscard]] const ImageDetails& image() const;
    [[nodiscard]] const TraceDetails& trace() const;
};

/// A result with no figures yet. A side that has no file has an empty path.
[[nodiscard]] PairResult resultFor(PairKind kind, const std::string& reference,
                                   const std::string& test, const Options& options);

/// What is drawn of a sample. Phase is in degrees, from -180 to 180, and Decibels is 20 log10 of
/// the magnitude.
enum class Component { Real, Imaginary, Magnitude, Phase, Decibels };

/// How a user looks at a pair of traces.
struct TraceView {
    /// Stacked and Overlaid show all of `shown` above the current signal's error. The others show
    /// the current signal above its spectra, or above the spectrogram of its error.
    enum class Style { Stacked, Overlaid, Spectrum, Spectrogram };

    Style style = Style::Stacked;
    std::vector<std::size_t> shown{};      ///< Signals as PlotModel numbers them.
    std::size_t current = 0;               ///< The one whose error is plotted.
    Component component = Component::Real; ///< A real signal has only Real and Decibels.
    AxisRange range{};
    bool logarithmic = false; ///< Of the axis, or in a spectrum of its frequencies.
    std::array<std::optional<Place>, 2> cursors{};

    friend bool operator==(const TraceView&, const TraceView&) = default;
};

/// The costly parts of a result, each computed only on request.
enum class Extra { Regions, Diagnosis, Suggestion, Pictures, Difference, Norms };

struct Extras {
    std::set<Extra> parts;
    std::vector<const Metric*> metrics{};
    Index pictureBytes = reportPictureBytes; ///< About how much Extra::Pictures may take.
    std::optional<TraceView> view{};         ///< Extra::Pictures of traces then start with it.
};

/// Whether its test file may be a glitch, so that it is never approved along with others.
[[nodiscard]] inline bool isDoubtful(const PairResult& result)
{
    return result.flaky || result.tied;
}

/// Whether the pair passes because a change was approved.
[[nodiscard]] inline bool isApprovedChange(const PairResult& result)
{
    return result.verdict == Verdict::Pass && result.review.decision == Decision::Approved &&
           result.review.replaced;
}

/// 0 if all passed, 2 if any could not be compared, and 1 otherwise.
[[nodiscard]] int exitCode(std::span<const PairResult> results);

/// The device if any pair was compared on it.
[[nodiscard]] Memory backendOf(std::span<const PairResult> results);

/// The index of the first page with the most differing pixels.
[[nodiscard]] std::size_t worstPage(const PairResult& result);

/// Whether content moved, came or went, so that the changes say more than the regions do.
[[nodiscard]] bool showsChanges(const PairResult& result);

/// The diagnosis, or else the summary of the changes. May be empty.
[[nodiscard]] std::string whatChangedText(const PairResult& result);

/// The boxes to outline in a picture of a page, each with its number in the reports' list.
[[nodiscard]] std::vector<std::pair<std::size_t, Rect>> numberedBoxes(const PairResult& result,
                                                                      std::size_t page);

/// "pixel" or "row".
[[nodiscard]] std::string_view countedNoun(const PairResult& result);

/// Where a channel's largest error is: "(3, 1)", "row 40" or "row 40, 125 ms".
[[nodiscard]] std::string worstPlaceText(const PairResult& result, const ChannelResult& channel);

/// An error of a channel or signal, with its unit: "3", "500 mV" or "another word".
[[nodiscard]] std::string errorText(const ChannelResult& channel, double error);
/// PairResult::maxError, and for traces the signal that has it: "500 mV in ramp".
[[nodiscard]] std::string largestErrorText(const PairResult& result);
/// The indices of a trace's channels: those that fail first, then by relative infinity norm.
[[nodiscard]] std::vector<std::size_t> signalsWorstFirst(const PairResult& result);

/// A channel's name for tables, led by its page's if there are several.
[[nodiscard]] std::string labelOf(const PairResult& result, const ChannelResult& channel);

} // namespace deltascope::core
