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
    /// With these channels in place of the chosen ones. None stands for all.
    [[nodiscard]] Criteria withChannels(std::vector<std::string> channels) const;
    [[nodiscard]] bool masksAnything() const { return *this != unmasked(); }
    friend bool operator==(const Criteria&, const Criteria&) = default;
};

/// Which pairs of a suite an edit of the criteria is for.
enum class Reach { ThisPair, Selected, All };

/// The options with these values for one option: for the whole pair, or as the rule of a channel.
[[nodiscard]] core::Options withValues(const core::Options& options, const core::OptionSpec& spec,
                                       const std::vector<std::string>& values,
                                       const std::string& channel = {});

/// `options`, changed in the way that `before` became `after`. A value that was added to a list or
/// taken from it leaves the rest of that list alone.
[[nodiscard]] core::Options withSameEdit(const core::Options& options, const core::Options& before,
                                         const core::Options& after);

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
