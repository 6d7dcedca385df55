#include "ui/panels/banner.h"

#include "ui/style/widgets.h"

#include <QAccessible>
#include <QHBoxLayout>

namespace deltascope::ui {

Banner::Banner() : m_message(makeParagraph())
{
    setObjectName("banner");

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 6, 6, 6);
    layout->addWidget(m_message, 1);
    layout->addWidget(makeCloseButton(tr("Dismiss the message"), [this] { hide(); }));
    hide();
}

void Banner::announce(const QString& message)
{
    m_message->setText(message);
    show();
    QAccessibleEvent alert(m_message, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

} // namespace deltascope::ui
