#include "ui/panels/file_bar.h"

#include "core/model/input.h"
#include "ui/session/text.h"
#include "ui/style/widgets.h"

namespace deltascope::ui {

FileBar::FileBar(QToolBar& bar, QAction& open, QAction& swap, QAction& exportReport) : QObject(&bar)
{
    bar.setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar.addAction(&open);
    bar.addSeparator();
    m_sides[0] = addSide(bar, Side::Reference, tr("Reference"));
    bar.addAction(&swap);
    static_cast<QToolButton*>(bar.widgetForAction(&swap))
        ->setToolButtonStyle(Qt::ToolButtonIconOnly);
    m_sides[1] = addSide(bar, Side::Test, tr("Test"));
    addStretch(bar);
    bar.addAction(&exportReport);
    setPaths({});
}

QToolButton* FileBar::addSide(QToolBar& bar, Side side, const QString& title)
{
    QToolButton* button = named(new QToolButton, tr("%1 file").arg(title));
    button->setProperty("look", "file");
    connect(button, &QToolButton::clicked, this, [this, side] { emit sideChosen(side); });
    bar.addWidget(makeLabel(title, Look::Secondary));
    bar.addWidget(button);
    return button;
}

void FileBar::setPaths(const PairPaths& paths)
{
    constexpr int widest = 360;
    const PairPaths names = shortNames(paths);
    for (const Side side : {Side::Reference, Side::Test}) {
        QToolButton& button = *m_sides.at(static_cast<std::size_t>(side));
        const QString name = paths[side] == core::noFileName ? tr("None") : names[side];
        button.setText(name.isEmpty() ? tr("Choose…")
                                      : plainCaption(button.fontMetrics().elidedText(
                                            name, Qt::ElideMiddle, widest)));
        button.setToolTip(name.isEmpty() ? QString() : plainToolTip(paths[side]));
        button.setAccessibleDescription(paths[side]);
    }
}

} // namespace deltascope::ui
