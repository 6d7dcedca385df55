#include "ui/session/criteria.h"

namespace deltascope::ui {
namespace {

class Change final : public QUndoCommand {
public:
    Change(const QString& description, Criteria before, Criteria after,
           CriteriaModel::Gesture gesture, std::function<void(const Criteria&)> assign)
        : QUndoCommand(description), m_before(std::move(before)), m_after(std::move(after)),
          m_gesture(gesture), m_assign(std::move(assign))
    {
    }

    void undo() override { m_assign(m_before); }
    void redo() override { m_assign(m_after); }
    [[nodiscard]] int id() const override { return static_cast<int>(m_gesture); }

    bool mergeWith(const QUndoCommand* next) override
    {
        m_after = static_cast<const Change*>(next)->m_after;
        setObsolete(m_after == m_before);
        return true;
    }

private:
    Criteria m_before;
    Criteria m_after;
    CriteriaModel::Gesture m_gesture;
    std::function<void(const Criteria&)> m_assign;
};

} // namespace

Criteria Criteria::unmasked() const
{
    Criteria plain{options, {}};
    plain.options.mask.clear();
    plain.options.roi.clear();
    plain.options.ignore.clear();
    plain.options.span.clear();
    return plain;
}

Criteria Criteria::inverted() const
{
    Criteria opposite = *this;
    opposite.maskEdits.emplace_back(Inversion{std::exchange(opposite.options.roi, {}),
                                              std::exchange(opposite.options.ignore, {})});
    return opposite;
}

void CriteriaModel::edit(const QString& description, Criteria next, Gesture gesture)
{
    if (next != m_current) {
        m_history.push(new Change(description, m_current, std::move(next), gesture,
                                  [this](const Criteria& criteria) { assign(criteria); }));
    }
}

void CriteriaModel::editOptions(const QString& description, core::Options options, Gesture gesture)
{
    edit(description, {std::move(options), m_current.maskEdits}, gesture);
}

void CriteriaModel::reset(const Criteria& criteria)
{
    m_history.clear();
    if (criteria != m_current)
        assign(criteria);
}

void CriteriaModel::assign(const Criteria& criteria)
{
    m_current = criteria;
    emit changed();
}

} // namespace deltascope::ui
