#include "ui/session/criteria.h"

#include "core/base/text.h"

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

Criteria Criteria::withChannels(std::vector<std::string> channels) const
{
    Criteria narrowed = *this;
    narrowed.options.channels = std::move(channels);
    return narrowed;
}

Criteria Criteria::inverted() const
{
    Criteria opposite = *this;
    opposite.maskEdits.emplace_back(Inversion{std::exchange(opposite.options.roi, {}),
                                              std::exchange(opposite.options.ignore, {})});
    return opposite;
}

core::Options withValues(const core::Options& options, const core::OptionSpec& spec,
                         const std::vector<std::string>& values, const std::string& channel)
{
    const std::string name(spec.name);
    if (!channel.empty()) {
        core::Options ruled = options;
        std::erase_if(ruled.channelRules, [&](const core::ChannelRule& rule) {
            return rule.channel == channel && rule.option == name;
        });
        for (const std::string& value : values)
            ruled.channelRules.push_back({channel, name, value});
        return ruled;
    }
    std::vector<core::Setting> settings = core::settingsOf(options);
    std::erase_if(settings, [&](const core::Setting& old) { return old.name == name; });
    for (const std::string& value : values)
        settings.push_back({name, value});
    core::Options changed;
    core::applySettings(changed, settings);
    return changed;
}

core::Options withSameEdit(const core::Options& options, const core::Options& before,
                           const core::Options& after)
{
    core::Options edited = options;
    for (const core::OptionSpec& spec : core::optionSpecs()) {
        const std::vector<std::string> old = spec.values(before);
        const std::vector<std::string> now = spec.values(after);
        if (old == now)
            continue;
        std::vector<std::string> values = spec.repeatable ? spec.values(edited) : old;
        std::erase_if(values, [&](const std::string& value) {
            return std::ranges::count(old, value) > std::ranges::count(now, value);
        });
        for (const std::string& value : now) {
            if (std::ranges::count(old, value) == 0)
                core::addOnce(values, value);
        }
        edited = withValues(edited, spec, values);
    }
    return edited;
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
