#include "ui/panels/linked_label.h"

#include "ui/panels/option_words.h"
#include "ui/panels/sentences.h"

#include <QEvent>

namespace deltascope::ui {

LinkedLabel::LinkedLabel(const QString& name, Look look)
{
    setObjectName(name);
    setLook(*this, look);
    setWordWrap(true);
    setMinimumWidth(40);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::LinksAccessibleByMouse);
    setFocusPolicy(Qt::NoFocus);
    hide();
    connect(this, &QLabel::linkActivated, this,
            [this](const QString& link) { emit placePicked(linkTarget(link)); });
}

void LinkedLabel::showSentences(const QString& text)
{
    // Markup only where there is a link, since laying it out takes far longer.
    const QString plain = withTitles(text);
    const QString markup = withLinks(plain);
    const bool linked = markup.contains("<a ");
    setTextFormat(linked ? Qt::RichText : Qt::PlainText);
    setAccessibleDescription(plain);
    showText(*this, linked ? markup : plain);
}

void LinkedLabel::changeEvent(QEvent* event)
{
    QLabel::changeEvent(event);
    // Links keep the colour that they were laid out with.
    if (event->type() == QEvent::PaletteChange && textFormat() == Qt::RichText) {
        const QString markup = text();
        clear();
        setText(markup);
    }
}

} // namespace deltascope::ui
