#include "ui/panels/banner.h"

#include "ui/style/icons.h"
#include "ui/style/widgets.h"

#include <QAccessible>
#include <QHBoxLayout>
#include <QToolButton>

namespace deltascope::ui {

Banner::Banner() : m_message(makeParagraph())
{
    setObjectName("banner");
    auto* dismiss = new QToolButton;
    dismiss->setIcon(icon(Glyph::Close));
    dismiss->setAccessibleName(tr("Dismiss the message"));
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 6, 6, 6);
    layout->addWidget(m_message, 1);
    layout->addWidget(dismiss);
    hide();
}

void Banner::announce(const QString& message)
{
    m_message->setText(message);
    show();
    QAccessibleEvent alert(m_message, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

QString Banner::message() const
{
    return isHidden() ? QString() : m_message->text();
}

} // namespace deltascope::ui
