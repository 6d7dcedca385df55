#pragma once

#include "core/model/options.h"

#include <QObject>
#include <QPointF>
#include <QUndoStack>

namespace deltascope::ui {

struct Stroke {
    bool erases = false; ///< Brings pixels back into the comparison.
    double radius = 1;   ///< In image pixels, as the points are.
    std::vector<QPointF> points;
    friend bool operator==(const Stroke&, const Stroke&) = default;
};

/// Swaps what is compared with what is left out, the boxes of that moment included.
struct Inversion {
    std::vector<core::Rect> roi;
    std::vector<core::Rect> ignore;
    friend bool operator==(const Inversion&, const Inversion&) = default;
};

using MaskEdit = std::variant<Stroke, Inversion>;

/// What the user judges a pair by. Painting is kept as edits on top of the mask file, not as
/// pixels, so that a copy is cheap whatever the image's size.
struct Criteria {
    core::Options options;
    std::vector<MaskEdit> maskEdits;

    [[nodiscard]] Criteria unmasked() const;
    [[nodiscard]] Criteria inverted() const;
    [[nodiscard]] bool masksAnything() const { return *this != unmasked(); }
    friend bool operator==(const Criteria&, const Criteria&) = default;
};

/// The current criteria, with undo and redo.
class CriteriaModel final : public QObject {
    Q_OBJECT
public:
    /// Successive edits of one gesture are undone together.
    enum class Gesture : int { None = -1 };

    [[nodiscard]] const Criteria& current() const { return m_current; }
    [[nodiscard]] const core::Options& options() const { return m_current.options; }
    [[nodiscard]] QUndoStack& history() { return m_history; }
    [[nodiscard]] Gesture newGesture() { return Gesture{m_gestures++}; }

    void edit(const QString& description, Criteria next, Gesture gesture = Gesture::None);
    void editOptions(const QString& description, core::Options options,
                     Gesture gesture = Gesture::None);
    /// Also forgets the history.
    void reset(const Criteria& criteria);

signals:
    void changed();

private:
    void assign(const Criteria& criteria);

    Criteria m_current;
    int m_gestures = 0;
    QUndoStack m_history;
};

} // namespace deltascope::ui
