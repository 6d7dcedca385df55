#pragma once

#include "core/model/metrics.h"
#include "core/model/name_map.h"
#include "deltascope/kernels/flip.h"

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <span>

namespace deltascope::core {

/// A plain number, or a percentage of some whole.
struct Amount {
    double value = 0;
    bool percent = false;

    [[nodiscard]] double of(double whole) const { return percent ? value * whole / 100 : value; }
    friend bool operator==(const Amount&, const Amount&) = default;
};

/// A distance along a trace's axis, or a percentage of the reference's span.
struct AxisAmount {
    double value = 0;
    bool percent = false;
    std::string unit{}; ///< Such as "ms". Empty for the axis' own.

    friend bool operator==(const AxisAmount&, const AxisAmount&) = default;
};

/// One byte a pixel; 0 leaves the pixel out.
using Mask = kernels::HostBuffer<std::uint8_t>;

/// FileBytes is for files that no reader takes, which pass only if they are identical.
enum class PairKind { Image, Trace, FileBytes };

/// What a kind of pair and its parts are called.
struct KindWords {
    std::string_view name;    ///< As in the JSON result.
    std::string_view counted; ///< What PairResult::compared counts.
    std::string_view channel;
    std::string_view place; ///< A stretch of neighbouring differences.
};

inline constexpr std::array allKinds{PairKind::Image, PairKind::Trace, PairKind::FileBytes};
[[nodiscard]] const KindWords& wordsOf(PairKind kind);

/// What Options::raw takes, in NPP's spelling.
inline constexpr auto rawTypeNames =
    std::to_array<std::string_view>({"8u", "8s", "16u", "16s", "32u", "32s", "64u", "64s", "32f",
                                     "64f", "16sc", "32sc", "64sc", "32fc", "64fc"});

/// At which times traces with different axes are compared.
enum class Alignment { Union, Reference, Test };
enum class Interpolation { Linear, Hold };
/// The decimal sign of numbers in text.
enum class Decimal { Auto, Point, Comma };
/// Which comes first in a date such as 03/04/2025.
enum class DateOrder { Auto, DayFirst, MonthFirst };

/// One option's value for the channels or signals whose names match a glob.
struct ChannelRule {
    std::string channel;
    std::string option; ///< Its name in optionSpecs().
    std::string value;

    friend bool operator==(const ChannelRule&, const ChannelRule&) = default;
};

/// Everything that can change a verdict. The defaults compare exactly.
struct Options {
    /// In the units of the errors, or a percentage of full scale. From 1 on, a plain number is in
    /// the reference's levels if that holds integers.
    Amount abs;
    double rel = 0;    ///< Times each |reference| sample.
    double relInf = 0; ///< Times the channel's largest |reference|.
    /// Pixels or rows, or a percentage of the compared ones. Without it none may differ, unless
    /// `limits` or a rule by channel allow them.
    std::optional<Amount> maxDiffering;
    std::optional<Amount> maxError; ///< In the units of `abs`. Nothing excuses a larger error.

    std::vector<std::string> channels; ///< Empty for all.
    std::vector<NameMap> map;
    std::filesystem::path mask;
    /// A painted mask, used in place of the file. Only its address is compared, so an edit in place
    /// must be announced with ImageComparer::maskPixelsChanged().
    std::shared_ptr<const Mask> maskPixels;
    std::vector<Rect> roi;
    std::vector<Rect> ignore;

    bool samplesOnly = false; ///< See compareAttributes().
    bool ignoreHidden = false;
    std::optional<double> yiq;
    std::optional<double> deltaE;
    bool ignoreAntialiasing = false;
    /// If there are any, any number of pixels may differ by default in the channels that they
    /// cover.
    MetricValues limits;
    /// In a group's options: the families of metrics whose limit came from a rule by channel.
    std::set<std::string_view> ruledFamilies;
    double pixelsPerDegree = kernels::defaultPixelsPerDegree;
    kernels::ToneMapper toneMapper = kernels::ToneMapper::Aces;
    int shift = 0;
    bool allowMoves = false;
    bool allowFlaky = false;
    Index sizeSlack = 0;
    std::vector<std::filesystem::path> alsoAccept;

    std::string axis; ///< A column's name, its number from 1, or "none". Empty to detect it.
    std::string span; ///< "A:B", where either end may be left out. Empty for everything.
    Alignment align = Alignment::Union;
    Interpolation interpolate = Interpolation::Linear;
    AxisAmount timeTol;
    AxisAmount maxDelay;
    bool fromStart = false;
    bool convertUnits = false;
    std::optional<double> minSnr; ///< In dB. It judges numbers in place of the differing count.
    double rangeTol = 0;          ///< Times the reference signal's max - min.
    std::string table; ///< Of a file with several: the start of its name, or its number from 1.
    std::string raw;   ///< The type of headerless samples, such as "16sc".
    std::string encoding;
    Decimal decimal = Decimal::Auto;
    DateOrder dateOrder = DateOrder::Auto;

    std::vector<ChannelRule> channelRules; ///< See groupsOfChannels().

    friend bool operator==(const Options&, const Options&) = default;
};

inline constexpr int maxShift = 64;

enum class AppliesTo { Both, Images, Traces };

/// One member of Options as users spell it. Whatever parses or prints options works from these.
struct OptionSpec {
    std::string_view name;      ///< Without dashes.
    std::string_view valueName; ///< Empty for a flag.
    std::string_view help;
    bool repeatable = false;
    /// Sets or appends a value; a flag ignores the text. Throws Error.
    std::function<void(Options& options, std::string_view text)> apply;
    /// Nothing at the default, and one empty string for a flag that is set.
    std::function<std::vector<std::string>(const Options& options)> values;
    AppliesTo appliesTo = AppliesTo::Both;
    bool affectsReading = false; ///< It changes what is read from a file.

    [[nodiscard]] bool canDifferByChannel() const;
    [[nodiscard]] bool fits(PairKind kind) const
    {
        return appliesTo != (kind == PairKind::Image ? AppliesTo::Traces : AppliesTo::Images);
    }
};

[[nodiscard]] std::span<const OptionSpec> optionSpecs();
/// Null if there is no such option.
[[nodiscard]] const OptionSpec* optionNamed(std::string_view name);

/// One value of one option, by its name in optionSpecs().
struct Setting {
    std::string name;
    std::string value;
};

[[nodiscard]] std::vector<Setting> settingsOf(const Options& options);
/// Later settings replace earlier ones, or add to them where the option is repeatable.
void applySettings(Options& options, std::span<const Setting> settings);

/// Whether files read under `before` must be read again for `after`.
[[nodiscard]] bool needsRereading(const Options& before, const Options& after);

/// A note for each given option that pairs of this kind have no use for. Ignoring one is mostly
/// safe, as it makes the comparison stricter. The exception is an option that selects a part,
/// beside a tolerance that is a share of that part: that throws Error, which names `subject`.
[[nodiscard]] std::vector<std::string> unusedOptions(const Options& options, PairKind kind,
                                                     std::string_view subject);

/// The arguments that give these options, such as {"--abs", "5%"}. Painted maskPixels have no
/// spelling: save them and set `mask`.
[[nodiscard]] std::vector<std::string> toArguments(const Options& options);

/// "2" or "5%", finite and not negative. Throws Error, which names `option`.
[[nodiscard]] Amount parseAmount(std::string_view text, std::string_view option);
/// "X,Y,W,H", with X and Y from 0, and W and H from 1. Throws Error, which names `option`.
[[nodiscard]] Rect parseBox(std::string_view text, std::string_view option);

[[nodiscard]] std::string toText(Amount amount);
[[nodiscard]] std::string toText(const AxisAmount& amount);
[[nodiscard]] std::string toText(Rect box);

/// The least number of three significant digits that is not below `value`; whole numbers stay.
[[nodiscard]] double roundedUp(double value);

} // namespace deltascope::core
