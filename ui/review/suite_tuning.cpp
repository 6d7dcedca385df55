#include "ui/review/suite_tuning.h"

#include <numeric>

namespace deltascope::ui {

SuiteTuning::SuiteTuning(SuiteReview& review) : m_review(review)
{
    m_pause.setSingleShot(true);
    m_pause.setInterval(120);
    connect(&m_pause, &QTimer::timeout, this, &SuiteTuning::compareAgain);
    // The items are about to stand for other pairs.
    connect(&review, &SuiteReview::closing, this, [this] {
        m_stale.clear();
        m_selection.clear();
        end();
    });
}

void SuiteTuning::begin(Item item)
{
    m_item = item;
    m_opened = m_edited = m_review.criteriaOf(item);
}

void SuiteTuning::end()
{
    m_item.reset();
    m_reach = Reach::ThisPair;
    m_reached.clear();
}

void SuiteTuning::follow(const Criteria& criteria)
{
    m_edited = criteria;
    spread();
}

void SuiteTuning::setReach(Reach reach)
{
    m_reach = reach;
    spread();
}

void SuiteTuning::setSelection(std::vector<Item> items)
{
    m_selection = std::move(items);
    // A selection without the open pair is on its way to another one, and takes no edit back.
    if (m_reach == Reach::Selected && m_item && std::ranges::count(m_selection, *m_item) > 0)
        spread();
}

void SuiteTuning::spread()
{
    if (!m_item)
        return;
    const auto give = [this](Item item, const Criteria& criteria) {
        if (m_review.tune(item, criteria))
            m_stale.insert(item);
    };
    give(*m_item, m_edited);

    std::vector<Item> others = m_reach == Reach::Selected ? m_selection : std::vector<Item>();
    if (m_reach == Reach::All) {
        others.resize(m_review.model().expected());
        std::iota(others.begin(), others.end(), 0);
    }
    std::map<Item, Criteria> left = std::exchange(m_reached, {});
    // Most pairs of a suite start from the same options, so the last answer is kept.
    std::optional<std::pair<core::Options, core::Options>> last;
    for (const Item item : others) {
        if (item == *m_item)
            continue;
        const auto earlier = left.extract(item);
        const Criteria& own = m_reached[item] =
            earlier ? earlier.mapped() : m_review.criteriaOf(item);
        if (!last || last->first != own.options)
            last.emplace(own.options,
                         withSameEdit(own.options, m_opened.options, m_edited.options));
        core::Options options = last->second;
        // An image's boxes mean nothing to a trace, and the other way round.
        for (const core::OptionSpec& spec : core::optionSpecs()) {
            if (!spec.fits(m_review.suite()->entries[item].kind) &&
                spec.values(options) != spec.values(own.options))
                options = withValues(options, spec, spec.values(own.options));
        }
        give(item, {std::move(options), own.maskEdits});
    }
    for (const auto& [item, criteria] : left)
        give(item, criteria);
    m_pause.start();
    emit busyChanged();
}

void SuiteTuning::compareAgain()
{
    if (!m_stale.empty())
        m_review.refresh({m_stale.begin(), m_stale.end()});
    m_stale.clear();
    emit busyChanged();
}

std::vector<core::Entry> SuiteTuning::reachedEntries() const
{
    std::vector<core::Entry> entries;
    for (const auto& [item, before] : m_reached) {
        if (core::Entry entry = m_review.entry(item); entry.options != before.options)
            entries.push_back(std::move(entry));
    }
    return entries;
}

} // namespace deltascope::ui
