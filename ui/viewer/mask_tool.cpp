#include "ui/viewer/mask_tool.h"

#include "ui/viewer/viewport.h"

#include <QLineF>
#include <QScopedValueRollback>

#include <cmath>

namespace deltascope::ui {

MaskTool::MaskTool(CriteriaModel& criteria) : m_criteria(criteria)
{
    // Any other change ends the drag. It edits a copy of the criteria from its start, and would
    // otherwise undo that change.
    connect(&criteria, &CriteriaModel::changed, this, [this] {
        if (!m_editing)
            release();
    });
}

void MaskTool::setTool(Tool tool)
{
    m_tool = tool;
    m_selection.reset();
    m_drag.reset();
    emit changed();
}

void MaskTool::setBrushSize(int diameter)
{
    m_brushSize = std::clamp(diameter, 1, largestBrush);
    emit changed();
}

void MaskTool::press(QPointF at, double reach)
{
    m_drag = Drag{m_criteria.current(), m_criteria.newGesture(), at, false,
                  Stroke{m_tool == Tool::Eraser, m_brushSize / 2.0, {}}};
    if (paints()) {
        drag(at);
        return;
    }
    m_selection = boxAt(at, reach);
    if (const auto box = selectedBox()) {
        const QRectF area = toQt(*box);
        const QPointF nearest(at.x() < area.center().x() ? area.left() : area.right(),
                              at.y() < area.center().y() ? area.top() : area.bottom());
        m_drag->moves = QLineF(at, nearest).length() > reach;
        if (!m_drag->moves)
            m_drag->anchor = 2 * area.center() - nearest;
    } else {
        const BoxList list =
            m_tool == Tool::IgnoreBox ? &core::Options::ignore : &core::Options::roi;
        m_selection = Selection{list, (m_criteria.options().*list).size()};
    }
    emit changed();
}

void MaskTool::drag(QPointF to)
{
    if (!m_drag)
        return;
    const QScopedValueRollback editing(m_editing, true);
    Criteria next = m_drag->before;
    if (paints()) {
        m_drag->stroke.points.push_back(to);
        next.maskEdits.emplace_back(m_drag->stroke);
        m_criteria.edit(m_tool == Tool::Brush ? tr("Paint the mask") : tr("Erase the mask"),
                        std::move(next), m_drag->gesture);
    } else if (const core::Rect box = draggedBox(to); !core::isEmpty(box)) {
        std::vector<core::Rect>& boxes = next.options.*m_selection->list;
        const bool isNew = m_selection->index == boxes.size();
        (isNew ? boxes.emplace_back() : boxes[m_selection->index]) = box;
        m_criteria.edit(isNew ? tr("Draw a box") : tr("Change a box"), std::move(next),
                        m_drag->gesture);
    }
}

core::Rect MaskTool::draggedBox(QPointF to) const
{
    if (m_drag->moves) {
        core::Rect box = (m_drag->before.options.*m_selection->list)[m_selection->index];
        const auto moved = [](core::Index from, double by, core::Index room) {
            return std::clamp<core::Index>(from + std::llround(by), 0,
                                           std::max<core::Index>(room, 0));
        };
        box.x = moved(box.x, to.x() - m_drag->anchor.x(), m_image.width - box.width);
        box.y = moved(box.y, to.y() - m_drag->anchor.y(), m_image.height - box.height);
        return box;
    }
    const QRect touched = QRectF(m_drag->anchor, to).normalized().toAlignedRect();
    return core::intersection({touched.x(), touched.y(), touched.width(), touched.height()},
                              m_image);
}

std::optional<core::Rect> MaskTool::selectedBox() const
{
    if (!m_selection || m_selection->index >= (m_criteria.options().*m_selection->list).size())
        return {};
    return (m_criteria.options().*m_selection->list)[m_selection->index];
}

void MaskTool::deleteBox(QPointF at)
{
    const std::optional<Selection> doomed = selectedBox() ? m_selection : boxAt(at, 0);
    if (!doomed || m_drag)
        return;
    core::Options options = m_criteria.options();
    std::vector<core::Rect>& boxes = options.*doomed->list;
    boxes.erase(boxes.begin() + static_cast<std::ptrdiff_t>(doomed->index));
    m_selection.reset();
    m_criteria.editOptions(tr("Delete a box"), std::move(options));
}

std::optional<MaskTool::Selection> MaskTool::boxAt(QPointF at, double reach) const
{
    for (const BoxList list : {&core::Options::ignore, &core::Options::roi}) {
        // A box tool keeps to its own kind, so that a box can be drawn inside one of the other.
        if (m_tool == (list == &core::Options::roi ? Tool::IgnoreBox : Tool::RegionOfInterest))
            continue;
        const std::vector<core::Rect>& boxes = m_criteria.options().*list;
        for (std::size_t i = boxes.size(); i-- > 0;) {
            if (toQt(boxes[i]).adjusted(-reach, -reach, reach, reach).contains(at))
                return Selection{list, i};
        }
    }
    return {};
}

} // namespace deltascope::ui
