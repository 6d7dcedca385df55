#include "ui/panels/tolerance_panel.h"

#include "ui/session/text.h"
#include "ui/style/widgets.h"

#include <set>

#include <QComboBox>
#include <QHBoxLayout>
#include <QPushButton>
#include <QScopedValueRollback>

namespace deltascope::ui {

namespace {

/// Its values are rules by channel, which the other controls make.
constexpr std::string_view rulesOption = "per-channel";

} // namespace

TolerancePanel::TolerancePanel(CriteriaModel& criteria)
    : m_criteria(criteria), m_typing(criteria.newGesture()),
      m_channels(named(new QComboBox, tr("Channels that the tolerances are for"))),
      m_reach(named(new QComboBox, tr("Pairs that the tolerances are for"))),
      m_form(new QVBoxLayout), m_rules(new QVBoxLayout)
{
    setAccessibleName(tr("Tolerances"));
    m_reach->addItems({tr("in this pair"), tr("in the selected pairs"), tr("in all pairs")});
    m_reach->hide();
    m_channels->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* scope = new QHBoxLayout;
    scope->setSpacing(6);
    scope->setContentsMargins(12, 8, 12, 4);
    scope->addWidget(makeLabel(tr("For"), Look::Secondary));
    scope->addWidget(m_channels, 1);
    scope->addWidget(m_reach);

    auto* content = new QWidget;
    content->setLayout(m_form);
    m_form->setContentsMargins(12, 0, 12, 8);
    m_form->setSpacing(5);
    m_form->addLayout(m_rules);
    m_rules->setSpacing(0);

    auto* save = named(new QPushButton(tr("Save")), tr("Save the tolerances"));
    save->setProperty("look", "primary");
    auto* footer = new QFrame;
    footer->setObjectName("footer");
    auto* buttons = new QHBoxLayout(footer);
    buttons->setContentsMargins(12, 6, 12, 6);
    buttons->addWidget(
        makeParagraph(
            tr("Saving writes a rule to deltascope.toml, which the command line obeys too."),
            Look::Secondary),
        1);
    buttons->addWidget(save);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(scope);
    layout->addWidget(makeScrolling(content), 1);
    layout->addWidget(footer);

    connect(save, &QPushButton::clicked, this, &TolerancePanel::saveAsked);
    connect(m_reach, &QComboBox::activated, this,
            [this](int index) { emit reachChosen(static_cast<Reach>(index)); });
    connect(m_channels, &QComboBox::activated, this,
            [this](int index) { editChannel(m_channels->itemData(index).toString()); });
    connect(&criteria, &CriteriaModel::changed, this, &TolerancePanel::refresh);
}

void TolerancePanel::showEvent(QShowEvent* /*event*/)
{
    if (m_fields.empty())
        addFields();
}

void TolerancePanel::addFields()
{
    for (const core::OptionSpec& spec : core::optionSpecs()) {
        if (spec.name != rulesOption)
            m_fields.push_back(new OptionField(spec));
    }
    std::ranges::stable_sort(m_fields, {},
                             [](const OptionField* field) { return field->words().group; });
    for (OptionField* field : m_fields) {
        if (QLabel*& heading = m_headings[field->words().group]; !heading)
            m_form->addWidget(heading = makeLabel(titleOf(field->words().group), Look::Section));
        m_form->addWidget(field);
        connect(field, &OptionField::edited, this,
                [this, field](const std::vector<std::string>& values) { apply(*field, values); });
        connect(field, &OptionField::editEnded, this, [this] {
            m_typing = m_criteria.newGesture();
            emit editEnded();
        });
    }
    m_form->addStretch();
    setFocusProxy(m_fields.front());
    refresh();
}

void TolerancePanel::setUnits(const PairUnits& units)
{
    const bool otherKind = std::exchange(m_units, units).kind != units.kind;
    for (OptionField* field : m_fields)
        field->setUnits(units);
    if (otherKind)
        refresh();
}

void TolerancePanel::setChannels(const QStringList& names)
{
    if (std::exchange(m_names, names) == names)
        return;
    if (!m_channel.empty() && !names.contains(toQt(m_channel)))
        editChannel({});
    showChannels();
}

void TolerancePanel::editChannel(const QString& name)
{
    m_channel = name.toStdString();
    refresh();
}

void TolerancePanel::setReach(std::optional<Reach> reach)
{
    m_reach->setVisible(reach.has_value());
    m_reach->setCurrentIndex(static_cast<int>(reach.value_or(Reach::ThisPair)));
}

void TolerancePanel::apply(const OptionField& field, const std::vector<std::string>& values)
{
    const QScopedValueRollback applying(m_applying, true);
    m_criteria.editOptions(tr("Change “%1”").arg(field.words().title),
                           withValues(m_criteria.options(), field.spec(), values, m_channel),
                           m_typing);
}

void TolerancePanel::showChannels()
{
    constexpr qsizetype mostListed = 200; // A right click reaches the rest.
    QStringList names = m_names.mid(0, mostListed);
    if (!m_channel.empty() && !names.contains(toQt(m_channel)))
        names << toQt(m_channel);
    m_channels->clear();
    m_channels->addItem(tr("all %1s").arg(toQt(core::wordsOf(m_units.kind).channel)), QString());
    for (const QString& name : std::as_const(names))
        m_channels->addItem(tr("only %1").arg(name), name);
    m_channels->setCurrentIndex(static_cast<int>(names.indexOf(toQt(m_channel)) + 1));
}

void TolerancePanel::showRules()
{
    while (const std::unique_ptr<QLayoutItem> item{m_rules->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater(); // Its button may be what has led here.
    }
    for (const core::ChannelRule& rule : m_criteria.options().channelRules) {
        if (!m_channel.empty())
            break;
        const QString words = toQt(rule.channel) + ": " + settingInWords({rule.option, rule.value});
        auto* row = new QWidget;
        auto* layout = new QHBoxLayout(row);
        layout->setContentsMargins({});
        layout->addWidget(makeParagraph(words), 1);
        layout->addWidget(makeCloseButton(tr("Remove %1").arg(words), [this, rule] {
            core::Options options = m_criteria.options();
            std::erase(options.channelRules, rule);
            m_criteria.editOptions(tr("Remove a channel's tolerance"), std::move(options));
        }));
        m_rules->addWidget(row);
    }
}

void TolerancePanel::refresh()
{
    if (m_applying || m_fields.empty())
        return;
    showChannels();
    showRules();
    std::set<OptionWords::Group> used;
    for (OptionField* field : m_fields) {
        const core::OptionSpec& spec = field->spec();
        std::vector<std::string> values;
        if (m_channel.empty())
            values = spec.values(m_criteria.options());
        for (const core::ChannelRule& rule : m_criteria.options().channelRules) {
            if (rule.channel == m_channel && rule.option == spec.name)
                values.push_back(rule.value);
        }
        field->setUnits(m_units);
        field->setValues(values);
        const bool offered =
            spec.fits(m_units.kind) && (m_channel.empty() || spec.canDifferByChannel());
        field->setVisible(offered || !values.empty());
        if (!field->isHidden())
            used.insert(field->words().group);
    }
    for (const auto& [group, heading] : m_headings)
        heading->setVisible(used.contains(group));
}

} // namespace deltascope::ui
