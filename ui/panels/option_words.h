#pragma once

#include "core/model/options.h"

#include <QString>

namespace deltascope::ui {

/// How the window presents one row of core::optionSpecs().
struct OptionWords {
    enum class Group { Error, Count, Looks, Place, Axis, Reading, Other };

    /// What a plain number in its field means.
    enum class Unit {
        Own,           ///< OptionWords::suffix.
        Percent,       ///< The option is a fraction, and its field a percentage.
        AlwaysPercent, ///< The option takes only a percentage, whose sign the field leaves out.
        Error,         ///< The units of the pair's errors, which also give the slider its range.
        Counted,       ///< Pixels or rows.
    };

    struct Slider {
        double least = 0;
        double most = 0; ///< 0 for no slider.
        bool logarithmic = false;
        bool whole = false;
    };

    Group group = Group::Other;
    QString title;
    Unit unit = Unit::Own;
    QString suffix{};
    Slider slider{};
    QString whole{}; ///< What a percentage is of, if the option takes one.
    QString hint{};  ///< In the empty field.
};

/// An option with no row in the table gets words made from its name.
[[nodiscard]] OptionWords wordsFor(const core::OptionSpec& spec);

[[nodiscard]] QString titleOf(OptionWords::Group group);

/// An option's value as its field shows it, and the other way round.
[[nodiscard]] QString fieldText(const OptionWords& words, const std::string& value);
/// Throws core::Error.
[[nodiscard]] std::string optionValue(const OptionWords& words, const QString& text);

/// "Any error up to 3".
[[nodiscard]] QString settingInWords(const core::Setting& setting);

/// A message of the command line's, with the titles of controls in place of options' names.
[[nodiscard]] QString withTitles(QString message);

} // namespace deltascope::ui
