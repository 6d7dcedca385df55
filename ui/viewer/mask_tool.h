#pragma once

#include "ui/session/criteria.h"

#include <QRectF>

namespace deltascope::ui {

enum class Tool { Pan, IgnoreBox, RegionOfInterest, Brush, Eraser };

/// Turns presses and drags, in image coordinates, into edits of the criteria. Each drag is live,
/// and is one step to undo.
class MaskTool final : public QObject {
    Q_OBJECT
public:
    static constexpr int largestBrush = 2000;

    explicit MaskTool(CriteriaModel& criteria);

    [[nodiscard]] Tool tool() const { return m_tool; }
    void setTool(Tool tool);
    [[nodiscard]] bool paints() const { return m_tool == Tool::Brush || m_tool == Tool::Eraser; }
    /// In image pixels.
    [[nodiscard]] int brushSize() const { return m_brushSize; }
    void setBrushSize(int diameter);
    void setImageSize(core::Size size) { m_image = core::rectOf(size); }

    /// With a box tool, a press within `reach` of a corner resizes that box, one inside a box moves
    /// it, and any other starts a new one.
    void press(QPointF at, double reach);
    void drag(QPointF to);
    void release() { m_drag.reset(); }
    [[nodiscard]] bool dragging() const { return m_drag.has_value(); }

    [[nodiscard]] std::optional<core::Rect> selectedBox() const;
    /// The selected box, or failing that the one under `at`.
    void deleteBox(QPointF at);

signals:
    void changed();

private:
    using BoxList = std::vector<core::Rect> core::Options::*;

    struct Selection {
        BoxList list;
        std::size_t index; ///< One past the end while a new box has no area yet.
    };

    struct Drag {
        Criteria before;
        CriteriaModel::Gesture gesture;
        QPointF anchor; ///< The corner that stays, or where a moved box was grabbed.
        bool moves = false;
        Stroke stroke;
    };

    [[nodiscard]] std::optional<Selection> boxAt(QPointF at, double reach) const;
    [[nodiscard]] core::Rect draggedBox(QPointF to) const;

    CriteriaModel& m_criteria;
    Tool m_tool = Tool::Pan;
    int m_brushSize = 32;
    core::Rect m_image;
    std::optional<Selection> m_selection;
    std::optional<Drag> m_drag;
    bool m_editing = false; ///< The criteria are changing because of that drag.
};

} // namespace deltascope::ui
