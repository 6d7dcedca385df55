#pragma once

#include <QAction>
#include <QFileDialog>
#include <QLabel>
#include <QToolButton>

#include <functional>

class QMenu;
class QToolBar;

/// The small parts that panels are made of.
namespace deltascope::ui {

/// The name of a rule in the style sheet.
enum class Look { Plain, Secondary, Heading, Figure, Problem, Section, Lead };

void setLook(QLabel& label, Look look);

/// Shows its text as text, never as markup.
[[nodiscard]] QLabel* makeLabel(const QString& text = {}, Look look = Look::Plain);

/// The same over several lines, and selectable.
[[nodiscard]] QLabel* makeParagraph(const QString& text = {}, Look look = Look::Plain);

/// Hides the label if the text is empty.
void showText(QLabel& label, const QString& text);

/// Gives a widget the name that screen readers say, and that tests find it by.
template <std::derived_from<QWidget> Widget>
Widget* named(Widget* widget, const QString& name)
{
    widget->setObjectName(name);
    widget->setAccessibleName(name);
    return widget;
}

/// Puts the parts below one another in `parent`, with no margin. Spare height goes to `stretching`.
void stack(QWidget& parent, const QList<QWidget*>& parts, QWidget* stretching, int spacing = 0);

/// For a control in a panel that scrolls: the wheel moves the panel, and never changes a value.
void leaveWheelToPanel(QWidget& control);

/// Under X11 a text field would take Ctrl+E, Ctrl+H and Ctrl+K for editing, as a shell does.
void keepShortcutsFromTextFields(QWidget& window);

/// Scrolls up and down only, so its content must fit its width.
[[nodiscard]] QWidget* makeScrolling(QWidget* content);

[[nodiscard]] QToolButton* makeCloseButton(const QString& name, std::function<void()> close);
[[nodiscard]] QToolBar* makeToolBar(const QString& name,
                                    Qt::Orientation orientation = Qt::Horizontal);
void addStretch(QToolBar& bar);

/// Adds an action to a menu, with a tool tip that names its key.
QAction* addCommand(QMenu& menu, const QString& text, const QKeySequence& key,
                    std::function<void()> run, const QIcon& icon = {});
QAction* addToggle(QMenu& menu, const QString& text, const QKeySequence& key, bool checked,
                   std::function<void(bool)> set);

struct FileQuestion {
    QString title;
    QFileDialog::FileMode mode = QFileDialog::ExistingFile; ///< AnyFile asks where to save.
    QStringList filters{};
    QString suggestedName{};
};

/// Opens a file dialog, in the folder of the last one, and returns at once.
void askForFiles(QWidget& parent, const FileQuestion& question,
                 std::function<void(const QStringList&)> chosen);

} // namespace deltascope::ui
