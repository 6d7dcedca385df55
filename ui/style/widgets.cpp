#include "ui/style/widgets.h"

#include "ui/style/icons.h"

#include <QApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QRegularExpression>
#include <QScrollArea>
#include <QSettings>
#include <QToolBar>
#include <QVBoxLayout>

namespace deltascope::ui {

namespace {

class WheelPasser final : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        if (event->type() != QEvent::Wheel)
            return false;
        event->ignore();
        return true;
    }
};

class ShortcutKeeper final : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        if (event->type() != QEvent::ShortcutOverride)
            return false;
        const auto& press = static_cast<const QKeyEvent&>(*event);
        return press.modifiers() == Qt::ControlModifier &&
               QList<int>{Qt::Key_E, Qt::Key_H, Qt::Key_K}.contains(press.key());
    }
};

} // namespace

void leaveWheelToPanel(QWidget& control)
{
    control.setFocusPolicy(Qt::StrongFocus);
    control.installEventFilter(new WheelPasser(&control));
}

void keepShortcutsFromTextFields(QWidget& window)
{
    qApp->installEventFilter(new ShortcutKeeper(&window));
}

QWidget* makeScrolling(QWidget* content)
{
    auto* area = new QScrollArea;
    area->setFocusPolicy(Qt::NoFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setWidgetResizable(true);
    area->setWidget(content);
    return area;
}

void setLook(QLabel& label, Look look)
{
    constexpr std::array names{"plain",   "secondary", "heading", "figure",
                               "problem", "section",   "lead"};
    label.setProperty("look", names.at(static_cast<std::size_t>(look)));
}

QLabel* makeLabel(const QString& text, Look look)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    setLook(*label, look);
    return label;
}

QLabel* makeParagraph(const QString& text, Look look)
{
    QLabel* label = makeLabel(text, look);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(40); // Or a long path, which cannot wrap, would widen its panel.
    return label;
}

void showText(QLabel& label, const QString& text)
{
    label.setText(text);
    label.setVisible(!text.isEmpty());
}

void stack(QWidget& parent, const QList<QWidget*>& parts, QWidget* stretching, int spacing)
{
    auto* layout = new QVBoxLayout(&parent);
    layout->setContentsMargins({});
    layout->setSpacing(spacing);
    for (QWidget* part : parts)
        layout->addWidget(part, part == stretching ? 1 : 0);
}

QToolButton* makeCloseButton(const QString& name, std::function<void()> close)
{
    QToolButton* button = named(new QToolButton, name);
    button->setIcon(icon(Glyph::Close));
    QObject::connect(button, &QToolButton::clicked, button, std::move(close));
    return button;
}

QToolBar* makeToolBar(const QString& name, Qt::Orientation orientation)
{
    QToolBar* bar = named(new QToolBar(name), name);
    bar->setOrientation(orientation);
    bar->setMovable(false);
    bar->setIconSize({18, 18});
    bar->toggleViewAction()->setVisible(false);
    return bar;
}

void addStretch(QToolBar& bar)
{
    auto* stretch = new QWidget;
    stretch->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    bar.addWidget(stretch);
}

QAction* addCommand(QMenu& menu, const QString& text, const QKeySequence& key,
                    std::function<void()> run, const QIcon& icon)
{
    QAction* action = menu.addAction(icon, text);
    action->setShortcut(key);
    action->setIconVisibleInMenu(false);
    if (!key.isEmpty())
        action->setToolTip(
            QString("%1 (%2)").arg(action->iconText(), key.toString(QKeySequence::NativeText)));
    QObject::connect(action, &QAction::triggered, &menu, std::move(run));
    return action;
}

QAction* addToggle(QMenu& menu, const QString& text, const QKeySequence& key, bool checked,
                   std::function<void(bool)> set)
{
    QAction* action = addCommand(menu, text, key, [] {});
    action->setCheckable(true);
    action->setChecked(checked);
    QObject::connect(action, &QAction::triggered, &menu, std::move(set));
    return action;
}

void askForFiles(QWidget& parent, const FileQuestion& question,
                 std::function<void(const QStringList&)> chosen)
{
    auto* dialog =
        new QFileDialog(&parent, question.title, QSettings().value("lastFolder").toString());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(question.mode);
    dialog->setNameFilters(question.filters);
    if (question.mode == QFileDialog::AnyFile) {
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->selectFile(question.suggestedName);
        const auto useSuffixOf = [dialog](const QString& filter) {
            static const QRegularExpression suffix(R"(\*\.(\w+))");
            dialog->setDefaultSuffix(suffix.match(filter).captured(1));
        };
        useSuffixOf(question.filters.value(0));
        QObject::connect(dialog, &QFileDialog::filterSelected, dialog, useSuffixOf);
    }
    QObject::connect(dialog, &QDialog::accepted, &parent, [dialog, chosen = std::move(chosen)] {
        QSettings().setValue("lastFolder", dialog->directory().absolutePath());
        chosen(dialog->selectedFiles());
    });
    dialog->open();
}

} // namespace deltascope::ui
