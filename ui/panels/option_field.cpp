#include "ui/panels/option_field.h"

#include "core/base/error.h"
#include "ui/session/text.h"
#include "ui/style/icons.h"
#include "ui/style/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QSlider>

#include <cmath>

namespace deltascope::ui {

namespace {

constexpr int sliderSteps = 200; ///< Step 0 switches the option off.
constexpr int optionTitleCharacters = 23;

double sliderValue(const OptionWords::Slider& range, int step)
{
    const double share = (step - 1.0) / (sliderSteps - 1);
    const double value = range.logarithmic ? range.least * std::pow(range.most / range.least, share)
                                           : std::lerp(range.least, range.most, share);
    return range.whole ? std::round(value) : QString::number(value, 'g', 2).toDouble();
}

/// The words of an option that takes one of a few, such as "linear|hold".
QStringList choicesOf(const core::OptionSpec& spec)
{
    const QString name = toQt(spec.valueName);
    return name.contains('|') && name.isLower() ? name.split('|') : QStringList();
}

} // namespace

OptionField::OptionField(const core::OptionSpec& spec)
    : m_spec(spec), m_words(wordsFor(spec)), m_problem(makeParagraph({}, Look::Problem))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    QWidget* editor = nullptr;
    if (spec.valueName.empty()) {
        layout->addWidget(editor = m_flag = new QCheckBox(m_words.title));
        connect(m_flag, &QCheckBox::clicked, this, [this](bool on) {
            emit edited(m_values = std::vector<std::string>(on ? 1 : 0));
            endEdit();
        });
    } else if (const QStringList choices = choicesOf(spec); !choices.empty()) {
        auto* row = new QHBoxLayout;
        row->addWidget(makeLabel(m_words.title), 1);
        row->addWidget(editor = m_choice = new QComboBox, 1);
        layout->addLayout(row);
        m_choice->addItems(choices);
        connect(m_choice, &QComboBox::textActivated, this, [this](const QString& word) {
            emit edited(m_values = {word.toStdString()});
            endEdit();
        });
    } else {
        layout->addLayout(makeTextRow());
        editor = m_text;
    }
    if (m_slider)
        layout->addWidget(m_slider);
    layout->addWidget(m_problem);
    m_problem->setObjectName(toQt(spec.name) + "Problem");
    m_problem->hide();
    editor->setObjectName("--" + toQt(spec.name));
    editor->setAccessibleName(m_words.title);
    setToolTip(plainToolTip(
        tr("%1.\nOn the command line: %2").arg(toQt(spec.help), editor->objectName())));
    setFocusProxy(editor);
    for (QComboBox* box : findChildren<QComboBox*>())
        leaveWheelToPanel(*box);
}

QLayout* OptionField::makeTextRow()
{
    const bool numeric = m_words.slider.most > 0;
    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    QLabel* title = makeLabel(m_words.title);
    title->setMinimumWidth(fontMetrics().averageCharWidth() *
                           (numeric ? optionTitleCharacters : 16));
    row->addWidget(title);
    row->addWidget(m_text = new QLineEdit, 1);
    m_text->setPlaceholderText(m_words.hint.isEmpty() ? tr("Off") : m_words.hint);

    // Half the name of a file or an encoding is no use, so those wait for Enter.
    const bool namesFiles = m_spec.valueName == "FILE";
    if (!namesFiles && !m_spec.affectsReading)
        connect(m_text, &QLineEdit::textEdited, this, &OptionField::readText);
    connect(m_text, &QLineEdit::editingFinished, this, [this] {
        if (m_text->isModified())
            readText();
        m_text->setModified(false);
        endEdit();
    });
    if (namesFiles)
        addBrowseButton();
    if (!numeric)
        return row;

    m_text->setAlignment(Qt::AlignRight);
    addUnit(*row);
    m_slider = named(new QSlider(Qt::Horizontal), tr("%1, slider").arg(m_words.title));
    m_slider->setRange(0, sliderSteps);
    leaveWheelToPanel(*m_slider);
    connect(m_slider, &QSlider::valueChanged, this, [this](int step) {
        m_text->setText(step == 0 ? QString()
                                  : QString::number(sliderValue(range(), step), 'g', 9));
        readText();
    });
    connect(m_slider, &QSlider::sliderReleased, this, &OptionField::endEdit);
    return row;
}

void OptionField::addUnit(QLayout& row)
{
    QWidget* unit = nullptr;
    if (m_words.whole.isEmpty()) {
        unit = makeLabel(m_words.suffix, Look::Secondary);
    } else {
        unit = m_unit = named(new QComboBox, tr("%1, unit").arg(m_words.title));
        m_unit->addItems({m_words.suffix, tr("% of %1").arg(m_words.whole)});
        connect(m_unit, &QComboBox::activated, this, [this] {
            m_text->setText(m_text->text().remove('%'));
            readText();
            endEdit();
        });
    }
    unit->setFixedWidth(fontMetrics().horizontalAdvance(tr("% of full scale")) + 32);
    row.addWidget(unit);
}

void OptionField::addBrowseButton()
{
    QAction* browse = m_text->addAction(icon(Glyph::Open), QLineEdit::TrailingPosition);
    browse->setText(tr("Choose a file"));
    connect(browse, &QAction::triggered, this, [this] {
        askForFiles(*this,
                    {m_words.title,
                     m_spec.repeatable ? QFileDialog::ExistingFiles : QFileDialog::ExistingFile},
                    [this](const QStringList& files) {
                        m_text->setText(files.join("; "));
                        readText();
                        endEdit();
                    });
    });
}

void OptionField::readText()
{
    const QString text = m_text->text();
    m_values.clear();
    try {
        core::Options trial;
        for (QString part : m_spec.repeatable ? text.split(';') : QStringList{text}) {
            part = part.trimmed();
            if (part.isEmpty())
                continue;
            m_values.push_back(
                optionValue(m_words, inPercent() && !part.endsWith('%') ? part + '%' : part));
            m_spec.apply(trial, m_values.back());
        }
        m_problem->hide();
    } catch (const core::Error& error) {
        // The valid start of the text was applied as it was typed, and must not stay in force.
        m_values = m_beforeEdit;
        showText(*m_problem,
                 tr("Not applied%1").arg(toQt(error.what()).remove("--" + toQt(m_spec.name))));
    }
    showSlider();
    emit edited(m_values);
}

void OptionField::endEdit()
{
    if (m_problem->isHidden())
        setValues(std::vector(m_values));
    emit editEnded();
}

void OptionField::setValues(const std::vector<std::string>& values)
{
    m_values = m_beforeEdit = values;
    m_problem->hide();
    if (m_flag)
        m_flag->setChecked(!values.empty());
    if (m_choice)
        m_choice->setCurrentIndex(values.empty() ? 0 : m_choice->findText(toQt(values.front())));
    if (!m_text)
        return;
    QStringList texts;
    for (const std::string& value : values)
        texts << fieldText(m_words, value);
    if (m_unit && !texts.empty()) {
        m_unit->setCurrentIndex(texts.front().endsWith('%') ? 1 : 0);
        texts.front().remove('%');
    }
    m_text->setText(texts.join("; "));
    showSlider();
}

void OptionField::setUnits(const PairUnits& units)
{
    m_units = units;
    if (m_words.unit == OptionWords::Unit::Error)
        m_unit->setItemText(0, units.levels ? tr("levels") : tr("sample units"));
    if (m_words.unit == OptionWords::Unit::Counted)
        m_unit->setItemText(0, toQt(core::wordsOf(units.kind).counted) + 's');
    showSlider();
}

bool OptionField::inPercent() const
{
    return m_unit && m_unit->currentIndex() == 1;
}

OptionWords::Slider OptionField::range() const
{
    if (inPercent() || m_text->text().endsWith('%'))
        return {0.001, 100, true};
    if (m_words.unit == OptionWords::Unit::Error)
        return {m_units.levels ? 1 : m_units.largest / 1e6, m_units.largest, true, m_units.levels};
    return m_words.slider;
}

void OptionField::showSlider()
{
    if (!m_slider || m_slider->isSliderDown() || m_slider->hasFocus())
        return;
    const double value = m_problem->isHidden() ? m_text->text().remove('%').toDouble() : 0;
    int step = value > 0 ? 1 : 0;
    while (step > 0 && step < sliderSteps && sliderValue(range(), step) < value)
        ++step;
    const QSignalBlocker quiet(m_slider);
    m_slider->setValue(step);
}

} // namespace deltascope::ui
