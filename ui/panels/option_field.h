#pragma once

#include "ui/panels/option_words.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QSlider;

namespace deltascope::ui {

/// What gives the numbers of a pair's tolerances their meaning.
struct PairUnits {
    core::PairKind kind = core::PairKind::Image;
    bool levels = false; ///< Errors are whole numbers.
    double largest = 1;  ///< The largest error that a slider should reach.

    friend bool operator==(const PairUnits&, const PairUnits&) = default;
};

/// The control of one option: a check box, a choice, or a field with its unit and slider.
class OptionField final : public QWidget {
    Q_OBJECT

public:
    explicit OptionField(const core::OptionSpec& spec);

    [[nodiscard]] const core::OptionSpec& spec() const { return m_spec; }
    [[nodiscard]] const OptionWords& words() const { return m_words; }

    /// As core::OptionSpec::values gives them.
    void setValues(const std::vector<std::string>& values);
    void setUnits(const PairUnits& units);

signals:
    /// The values are valid. While the text is not, they are those from before the edit began.
    void edited(const std::vector<std::string>& values);
    void editEnded();

private:
    [[nodiscard]] QLayout* makeTextRow();
    void addUnit(QLayout& row);
    void addBrowseButton();
    void readText();
    void endEdit();
    void showSlider();
    [[nodiscard]] bool inPercent() const;
    [[nodiscard]] OptionWords::Slider range() const;

    const core::OptionSpec& m_spec;
    OptionWords m_words;
    PairUnits m_units;
    std::vector<std::string> m_values;
    std::vector<std::string> m_beforeEdit;
    QCheckBox* m_flag = nullptr;
    QComboBox* m_choice = nullptr;
    QLineEdit* m_text = nullptr;
    QComboBox* m_unit = nullptr; ///< Plain or percent, where the option takes both.
    QSlider* m_slider = nullptr;
    QLabel* m_problem;
};

} // namespace deltascope::ui
