#pragma once

#include "ui/session/criteria.h"

#include <QWidget>

class QCheckBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace deltascope::ui {

/// A field for each of the command line's options, in the same spelling, applied as it is typed.
class TolerancePanel final : public QWidget {
    Q_OBJECT
public:
    explicit TolerancePanel(CriteriaModel& criteria);

    /// The panel is empty until this is first called, since it starts behind another tab.
    void addFields();
    /// Hides the options that this kind has no use for, unless they are set.
    void setKind(core::PairKind kind);

private:
    struct Field {
        const core::OptionSpec* spec;
        QCheckBox* flag;
        QLineEdit* text;
    };

    void addField(const core::OptionSpec& spec);
    void addBrowseButton(const core::OptionSpec& spec, QLineEdit& text);
    void apply(const core::OptionSpec& edited, const QStringList& values);
    void refresh();

    CriteriaModel& m_criteria;
    CriteriaModel::Gesture m_typing;
    core::PairKind m_kind = core::PairKind::Image;
    bool m_applying = false;
    std::vector<Field> m_fields;
    QFormLayout* m_form;
    QLabel* m_problem;
};

} // namespace deltascope::ui
