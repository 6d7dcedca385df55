#include "ui/panels/status_bar.h"

#include "ui/session/text.h"
#include "ui/style/widgets.h"

#include <QHBoxLayout>
#include <QProgressBar>

namespace deltascope::ui {

StatusBar::StatusBar()
    : m_activity(makeLabel()), m_progress(new QWidget), m_path(makeLabel({}, Look::Secondary))
{
    auto* bar = new QProgressBar;
    bar->setRange(0, 0);
    bar->setFixedSize(100, 8);
    bar->setAccessibleName(tr("Work in progress"));
    QToolButton* cancel = makeCloseButton(tr("Cancel"), [this] { emit cancelled(); });
    cancel->setFixedSize(18, 18);

    cancel->setToolTip(tr("Cancel (Esc)"));

    auto* layout = new QHBoxLayout(m_progress);
    layout->setContentsMargins({});
    layout->addWidget(m_activity);
    layout->addWidget(bar);
    layout->addWidget(cancel);

    m_progress->setObjectName("progress");
    m_path->setObjectName("path");
    m_path->setMinimumHeight(18);
    setSizeGripEnabled(false);
    addPermanentWidget(m_progress);
    addPermanentWidget(m_path);
    m_progress->hide();
    m_delay.setSingleShot(true);
    m_delay.setInterval(200);
    connect(&m_delay, &QTimer::timeout, m_progress, &QWidget::show);
}

void StatusBar::setActivity(const QString& activity)
{
    m_activity->setText(activity);
    if (activity.isEmpty()) {
        m_delay.stop();
        m_progress->hide();
    } else if (!m_delay.isActive()) {
        m_delay.start();
    }
}

void StatusBar::setPath(const QString& path, const QString& detail)
{
    m_path->setText(path);
    m_path->setToolTip(plainToolTip(detail));
}

} // namespace deltascope::ui
