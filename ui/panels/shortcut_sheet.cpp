#include "ui/panels/shortcut_sheet.h"

#include "ui/style/widgets.h"

#include <QGridLayout>
#include <QMenuBar>

namespace deltascope::ui {

void showShortcutSheet(const QMenuBar& menus, const Gestures& gestures, QWidget& parent)
{
    auto* sheet = new QDialog(&parent);
    sheet->setWindowTitle(QObject::tr("Keys"));
    sheet->setAttribute(Qt::WA_DeleteOnClose);
    std::vector<std::pair<QString, Gestures>> sections;
    for (const QAction* title : menus.actions()) {
        Gestures keys;
        for (const QAction* action : title->menu()->actions()) {
            if (!action->shortcut().isEmpty())
                keys.emplace_back(action->shortcut().toString(QKeySequence::NativeText),
                                  action->iconText());
        }
        if (title->isVisible() && !keys.empty())
            sections.emplace_back(title->iconText(), keys);
    }
    if (!gestures.empty())
        sections.emplace_back(QObject::tr("In the viewer"), gestures);

    constexpr std::size_t rowsPerColumn = 34;
    auto* grid = new QGridLayout(sheet);
    grid->setContentsMargins(20, 12, 0, 20);
    grid->setVerticalSpacing(2);
    int row = 0;
    int column = 0;
    for (const auto& [title, keys] : sections) {
        if (row > 0 && row + keys.size() >= rowsPerColumn) {
            row = 0;
            column += 2;
        }
        grid->addWidget(makeLabel(title, Look::Figure), row++, column, 1, 2, Qt::AlignBottom);
        for (const auto& [key, meaning] : keys) {
            QLabel* explanation = makeLabel(meaning, Look::Secondary);
            explanation->setContentsMargins(6, 0, 24, 0);
            grid->addWidget(makeLabel(key), row, column);
            grid->addWidget(explanation, row++, column + 1);
        }
        ++row;
    }
    sheet->show();
}

} // namespace deltascope::ui
