#include "ui/panels/view_bar.h"

#include "ui/style/widgets.h"

#include <QBoxLayout>
#include <QEvent>
#include <QMenu>

namespace deltascope::ui {

namespace {

QString groupTitle(ViewGroup group)
{
    return QStringList{QObject::tr("Both pictures"), QObject::tr("The error"),
                       QObject::tr("Composites")}
        .at(static_cast<int>(group));
}

} // namespace

ViewBar::ViewBar(const QList<QAction*>& actions, const DisplayModel& display) : m_display(display)
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(2, 0, 0, 1);
    layout->setSpacing(14);
    std::map<ViewGroup, QHBoxLayout*> rows;
    for (const ViewGroup group : {ViewGroup::Pictures, ViewGroup::Error, ViewGroup::Composites}) {
        QLabel* line = m_lines[group] = makeLabel({}, Look::Secondary);
        line->setObjectName(groupTitle(group));
        line->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        auto* segments = new QFrame;
        segments->setObjectName("segments");
        QHBoxLayout* row = rows[group] = new QHBoxLayout(segments);
        row->setContentsMargins(1, 1, 1, 1);
        row->setSpacing(0);
        auto* column = new QVBoxLayout;
        column->setSpacing(2);
        column->addWidget(line);
        column->addWidget(segments, 0, Qt::AlignLeft);
        layout->addLayout(column, group == ViewGroup::Composites ? 1 : 0);
    }
    for (const ViewInfo& info : allViews()) {
        QAction* action = actions.at(static_cast<int>(info.view));
        if (info.metric && m_maps) {
            if (!m_maps->menu()) {
                m_maps->setMenu(new QMenu(this));
                m_maps->menu()->addAction(m_maps->defaultAction());
                m_maps->setPopupMode(QToolButton::MenuButtonPopup);
            }
            m_maps->menu()->addAction(action);
            continue;
        }
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setFocusPolicy(Qt::TabFocus);
        button->installEventFilter(this);
        rows[info.group]->addWidget(button);
        m_maps = info.metric ? button : m_maps;
    }
    const auto follow = [this, actions] {
        const View view = m_display.current().view;
        if (infoOf(view).metric && m_maps->defaultAction() != actions.at(static_cast<int>(view)))
            m_maps->setDefaultAction(actions.at(static_cast<int>(view)));
        explain(view);
    };
    connect(&display, &DisplayModel::changed, this, follow);
    follow();
}

void ViewBar::explain(View view)
{
    const ViewInfo& info = infoOf(view);
    for (const auto& [group, line] : m_lines)
        line->setText(group == info.group ? groupTitle(group) + ": " + info.help
                                          : groupTitle(group));
}

bool ViewBar::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Enter)
        explain(
            static_cast<View>(static_cast<QToolButton*>(watched)->defaultAction()->data().toInt()));
    else if (event->type() == QEvent::Leave)
        explain(m_display.current().view);
    return false;
}

} // namespace deltascope::ui
