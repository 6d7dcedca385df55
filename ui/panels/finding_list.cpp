#include "ui/panels/finding_list.h"

#include "ui/session/text.h"
#include "ui/viewer/annotations.h"

#include <QHeaderView>
#include <QPainter>

namespace deltascope::ui {

namespace {

QIcon dotOf(Finding::Kind kind)
{
    QPixmap dot(32, 32);
    dot.fill(Qt::transparent);
    QPainter painter(&dot);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colourOf(kind), 5));
    const double radius =
        kind == Finding::Kind::NonFinite || kind == Finding::Kind::Firefly ? 10 : 1;
    painter.drawRoundedRect(QRectF(6, 6, 20, 20), radius, radius);
    return dot;
}

} // namespace

FindingList::FindingList() : RowList(2, 12)
{
    setIconSize({14, 14});
    setCursor(Qt::PointingHandCursor);
}

void FindingList::setFindings(std::vector<Finding> findings)
{
    if (findings == m_findings && topLevelItemCount() > 0)
        return;
    m_findings = std::move(findings);
    setRowCount(static_cast<int>(m_findings.size()));
    clearSelection();
    std::map<Finding::Kind, QIcon> dots;
    int widest = 0;
    for (int row = 0; const Finding& finding : m_findings) {
        QIcon& dot = dots[finding.kind];
        dot = dot.isNull() ? dotOf(finding.kind) : dot;
        QTreeWidgetItem& item = *topLevelItem(row++);
        item.setIcon(0, dot);
        item.setText(0, finding.title);
        item.setText(1, finding.detail);
        for (const int column : {0, 1})
            item.setToolTip(column, plainToolTip(finding.title + '\n' + finding.detail));
        widest = std::max(widest, fontMetrics().horizontalAdvance(finding.title));
    }
    header()->resizeSection(0, std::min(widest + 36, 24 * fontMetrics().averageCharWidth()));
}

} // namespace deltascope::ui
