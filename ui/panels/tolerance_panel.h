#pragma once

#include "ui/panels/option_field.h"
#include "ui/session/criteria.h"

class QPushButton;
class QVBoxLayout;

namespace deltascope::ui {

/// A control for each option, applied as it is changed, for all channels or for one.
class TolerancePanel final : public QWidget {
    Q_OBJECT

public:
    explicit TolerancePanel(CriteriaModel& criteria);

    /// Options that this kind of pair has no use for are hidden, unless they are set.
    void setUnits(const PairUnits& units);
    /// The channels or signals that can be given tolerances of their own.
    void setChannels(const QStringList& names);
    /// The controls then show and edit that channel's own tolerances. Empty for all channels.
    void editChannel(const QString& name);
    /// Nothing outside a suite.
    void setReach(std::optional<Reach> reach);

signals:
    void reachChosen(Reach reach);
    void saveAsked();
    void editEnded();

protected:
    /// The controls are made here, since the panel starts behind another tab.
    void showEvent(QShowEvent* event) override;

private:
    void addFields();
    void apply(const OptionField& field, const std::vector<std::string>& values);
    void refresh();
    void showChannels();
    void showRules();

    CriteriaModel& m_criteria;
    CriteriaModel::Gesture m_typing;
    PairUnits m_units;
    QStringList m_names;
    std::string m_channel;
    bool m_applying = false;
    std::vector<OptionField*> m_fields;
    std::map<OptionWords::Group, QLabel*> m_headings;
    QComboBox* m_channels;
    QComboBox* m_reach;
    QVBoxLayout* m_form;
    QVBoxLayout* m_rules;
};

} // namespace deltascope::ui
