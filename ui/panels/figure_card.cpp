#include "ui/panels/figure_card.h"

#include "ui/panels/sentences.h"
#include "ui/session/text.h"
#include "ui/style/widgets.h"

#include <QGridLayout>

namespace deltascope::ui {

namespace {

QString summaryOf(const core::PairResult& result)
{
    QStringList parts{
        QObject::tr("%1 compared").arg(counted(result.compared, core::countedNoun(result)))};
    if (result.excused > 0)
        parts << QObject::tr("%1 excused").arg(counted(result.excused));
    if (result.kind == core::PairKind::Trace && result.maxError > 0)
        parts << QObject::tr("max error %1").arg(toQt(core::largestErrorText(result)));
    if (const auto delay = result.metrics.find("delay"); delay != result.metrics.end())
        parts << QObject::tr("delay %1")
                     .arg(toQt(core::distanceText(result.trace().axis, delay->second)));
    for (const auto& [metric, value] : core::listed(result.metrics)) {
        // Of each family, its first figure and those that judge the pair.
        if ((result.nonFinite == 0 && !metric->view.empty()) ||
            result.options.limits.contains(metric->name) ||
            metric->covers == core::Metric::Covers::Signals)
            parts << QString(toQt(metric->label) + ' ' + toQt(metric->text(value)))
                         .replace(' ', QChar::Nbsp);
    }
    return parts.join(", ");
}

} // namespace

FigureCard::FigureCard()
    : m_nonFinite(makeParagraph({}, Look::Problem)), m_summary(makeParagraph({}, Look::Secondary))
{
    setObjectName("card");
    m_nonFinite->setObjectName("nonFinite");
    m_summary->setObjectName("summary");
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(10, 6, 10, 6);
    grid->setVerticalSpacing(1);
    const QStringList titles{tr("Differing"), tr("Max error"), tr("Relative ∞-norm")};
    const QStringList names{"differing", "maxError", "relativeNorm"};
    for (int column = 0; column < titles.size(); ++column)
        grid->addWidget(makeLabel(titles[column], Look::Secondary), 0, column);
    int row = 1;
    for (const auto& [line, suffix] :
         {std::pair(&m_compared, ""), {&m_unmasked, "Unmasked"}, {&m_allChannels, "AllChannels"}}) {
        line->heading = makeLabel({}, Look::Secondary);
        line->heading->setObjectName(QString("heading") + suffix);
        line->heading->hide();
        grid->addWidget(line->heading, row++, 0, 1, 3);
        for (int column = 0; column < titles.size(); ++column) {
            QLabel* label = line->figures.at(column) =
                makeLabel({}, line == &m_compared ? Look::Figure : Look::Plain);
            label->setObjectName(names[column] + suffix);
            label->setAccessibleDescription(titles[column]);
            label->setVisible(false);
            grid->addWidget(label, row, column);
        }
        ++row;
    }
    grid->addWidget(m_nonFinite, row++, 0, 1, 3);
    grid->addWidget(m_summary, row, 0, 1, 3);
}

void FigureCard::Line::show(const QString& title, const core::PairResult* counts,
                            std::optional<core::Norms> norms) const
{
    showText(*heading, norms ? title : QString());
    showText(*figures[0], counts ? counted(counts->differing) : QString());
    showText(*figures[1], norms ? figure(norms->maxError) : QString());
    showText(*figures[2], norms ? figure(norms->relativeInfNorm) : QString());
}

void FigureCard::showOutcome(const Outcome& outcome)
{
    const core::PairResult& result = outcome.result;
    setVisible(hasFigures(result));
    core::Norms finite;
    for (const core::ChannelResult& channel : outcome.finiteChannels())
        finite = {std::max(finite.maxError, channel.maxError),
                  std::max(finite.relativeInfNorm, channel.relativeInfNorm)};
    m_compared.show({}, &result, finite);
    m_summary->setText(summaryOf(result));
    showText(*m_nonFinite, result.nonFinite > 0 && std::isfinite(finite.maxError)
                               ? tr("%1 with NaN or Inf, left out of these errors")
                                     .arg(counted(result.nonFinite, core::countedNoun(result)))
                               : QString());
    if (outcome.stage != Outcome::Stage::Complete)
        return;
    const core::PairResult* unmasked = outcome.unmasked ? &*outcome.unmasked : nullptr;
    m_unmasked.show(unmasked ? tr("Without the mask: %1").arg(toQt(core::nameOf(unmasked->verdict)))
                             : QString(),
                    unmasked, unmasked ? result.image().unmasked : std::nullopt);
    m_allChannels.show(tr("With all channels"), nullptr, result.image().allChannels);
}

} // namespace deltascope::ui
