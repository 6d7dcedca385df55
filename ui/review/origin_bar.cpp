#include "ui/review/origin_bar.h"

#include "ui/session/text.h"
#include "ui/style/widgets.h"

#include <QHBoxLayout>
#include <QPushButton>

namespace deltascope::ui {

OriginBar::OriginBar()
    : m_text(makeParagraph()),
      m_show(named(new QPushButton(tr("Show where")), tr("Show where the retries differ"))),
      m_ignore(named(new QPushButton(tr("Ignore it")), tr("Ignore where the retries differ")))
{
    setObjectName("origin");
    m_text->setObjectName("originText");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 4, 8, 4);
    layout->addWidget(m_text, 1);
    for (QPushButton* button : {m_show, m_ignore}) {
        button->setFocusPolicy(Qt::TabFocus);
        layout->addWidget(button);
    }
    connect(m_show, &QPushButton::clicked, this,
            [this] { emit boxPicked(m_boxes.at(m_shown++ % m_boxes.size())); });
    connect(m_ignore, &QPushButton::clicked, this,
            [this] { emit ignoreAsked(std::vector(m_boxes)); });
    hide();
}

void OriginBar::showPair(const core::PairResult& row, const core::Origin& origin)
{
    QStringList lines{toQt(row.label)};
    if (row.flaky && row.verdict == core::Verdict::Fail)
        lines << tr("Flaky: it passed on a retry. Approving would make this glitch the baseline.");
    else if (row.tied)
        lines << tr("No picture has a majority among the retries, so this one may be a glitch.");
    if (!row.unsteady.empty())
        lines << tr("The retries differ from each other. You can ignore that part here, but "
                    "Playwright will not obey it: mask it in the test too.");
    for (const std::string& note : origin.notes)
        lines << toQt(note);
    lines.removeAll(QString());
    m_boxes = row.unsteady;
    m_text->setText(lines.join('\n'));
    m_show->setVisible(!m_boxes.empty());
    m_ignore->setVisible(!m_boxes.empty());
    setVisible(!lines.empty());
}

} // namespace deltascope::ui
