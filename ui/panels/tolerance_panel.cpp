#include "ui/panels/tolerance_panel.h"

#include "core/base/error.h"
#include "ui/session/text.h"
#include "ui/style/icons.h"
#include "ui/style/widgets.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QScrollArea>

namespace deltascope::ui {
namespace {

QString titleOf(const core::OptionSpec& spec)
{
    static const QHash<QString, QString> titles{
        {"abs", QObject::tr("Absolute")},
        {"rel", QObject::tr("Relative")},
        {"rel-inf", QObject::tr("Relative ∞-norm")},
        {"channel", QObject::tr("Channels")},
        {"roi", QObject::tr("Only inside")},
        {"ignore", QObject::tr("Ignore boxes")},
        {"yiq", QObject::tr("Perceptual (YIQ)")},

        {"ignore-hidden", QObject::tr("Ignore colour under alpha 0")},
        {"time-tol", QObject::tr("Along the axis")},
        {"range-tol", QObject::tr("Share of range")}};
    QString words = toQt(spec.name).replace('-', ' ');
    for (const core::Metric& metric : core::allMetrics())
        words.replace(toQt(metric.name), toQt(metric.label));
    return titles.value(toQt(spec.name), words.left(1).toUpper() + words.mid(1));
}

QStringList valuesIn(const core::OptionSpec& spec, const QString& text)
{
    QStringList values = spec.repeatable ? text.split(';') : QStringList{text};
    for (QString& value : values)
        value = value.trimmed();
    values.removeAll(QString());
    return values;
}

} // namespace

TolerancePanel::TolerancePanel(CriteriaModel& criteria)
    : m_criteria(criteria), m_typing(criteria.newGesture()), m_form(new QFormLayout),
      m_problem(makeParagraph({}, Look::Problem))
{
    setAccessibleName(tr("Tolerances"));
    m_problem->setObjectName("toleranceProblem");
    m_form->setVerticalSpacing(4);
    auto* content = new QWidget;
    content->setLayout(m_form);
    auto* scroller = new QScrollArea;
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidget(content);
    scroller->setWidgetResizable(true);
    m_problem->setMargin(8);
    stack(*this, {scroller, m_problem}, scroller);
    connect(&criteria, &CriteriaModel::changed, this, &TolerancePanel::refresh);
}

void TolerancePanel::addFields()
{
    if (!m_fields.empty())
        return;
    for (const core::OptionSpec& spec : core::optionSpecs())
        addField(spec);
    setFocusProxy(m_fields.front().text);
    refresh();
}

void TolerancePanel::setKind(core::PairKind kind)
{
    if (std::exchange(m_kind, kind) != kind)
        refresh();
}

void TolerancePanel::addField(const core::OptionSpec& spec)
{
    Field& field = m_fields.emplace_back(Field{&spec, nullptr, nullptr});
    QWidget* editor = nullptr;
    if (spec.valueName.empty()) {
        editor = field.flag = new QCheckBox(titleOf(spec));
        connect(field.flag, &QCheckBox::clicked, this, [this, &spec](bool on) {
            apply(spec, on ? QStringList{""} : QStringList());
            m_typing = m_criteria.newGesture();
        });
        m_form->addRow(editor);
    } else {
        QLineEdit* text = field.text = new QLineEdit;
        editor = text;
        text->setPlaceholderText(toQt(spec.valueName) + (spec.repeatable ? "; …" : ""));
        const auto read = [this, &spec, text] { apply(spec, valuesIn(spec, text->text())); };
        // Half the name of a file or an encoding is no use, so those wait for Enter.
        const bool namesFiles = spec.valueName == "FILE";
        if (!namesFiles && !spec.affectsReading)
            connect(text, &QLineEdit::textEdited, this, read);
        connect(text, &QLineEdit::editingFinished, this, [this, read, text] {
            if (text->isModified())
                read();
            m_typing = m_criteria.newGesture();
        });
        if (namesFiles)
            addBrowseButton(spec, *text);
        m_form->addRow(titleOf(spec), text);
    }
    editor->setObjectName("--" + toQt(spec.name));
    editor->setAccessibleName(titleOf(spec));
    editor->setToolTip(plainToolTip(editor->objectName() + '\n' + toQt(spec.help)));
}

void TolerancePanel::addBrowseButton(const core::OptionSpec& spec, QLineEdit& text)
{
    QAction* browse = text.addAction(icon(Glyph::Open), QLineEdit::TrailingPosition);
    browse->setText(tr("Choose a file for %1").arg(titleOf(spec)));
    connect(browse, &QAction::triggered, this, [this, &spec] {
        askForFiles(*this,
                    {titleOf(spec),
                     spec.repeatable ? QFileDialog::ExistingFiles : QFileDialog::ExistingFile},
                    [this, &spec](const QStringList& files) {
                        apply(spec, files);
                        refresh();
                    });
    });
}

void TolerancePanel::apply(const core::OptionSpec& edited, const QStringList& values)
{
    std::vector<core::Setting> settings = core::settingsOf(m_criteria.options());
    std::erase_if(settings, [&](const core::Setting& old) { return old.name == edited.name; });
    for (const QString& value : values)
        settings.push_back({std::string(edited.name), value.toStdString()});
    core::Options options;
    try {
        core::applySettings(options, settings);
    } catch (const core::Error& error) {
        showText(*m_problem, toQt(error.what()));
        return;
    }
    m_problem->hide();
    const QScopedValueRollback applying(m_applying, true);
    m_criteria.editOptions(tr("Change %1").arg(titleOf(edited)), std::move(options), m_typing);
}

void TolerancePanel::refresh()
{
    if (m_applying)
        return;
    m_problem->hide();
    for (const auto& [spec, flag, text] : m_fields) {
        const std::vector<std::string> values = spec->values(m_criteria.options());
        m_form->setRowVisible(flag ? static_cast<QWidget*>(flag) : text,
                              spec->fits(m_kind) || !values.empty());
        if (flag)
            flag->setChecked(!values.empty());
        else
            text->setText(toQt(core::joined(values, "; ")));
    }
}

} // namespace deltascope::ui
