#pragma once

#include <QFrame>
#include <QLabel>

namespace deltascope::ui {

/// The latest problem, in place above the picture. A new one replaces the last.
class Banner final : public QFrame {
    Q_OBJECT
public:
    Banner();

    void announce(const QString& message);
    /// Empty once dismissed.
    [[nodiscard]] QString message() const { return isHidden() ? QString() : m_message->text(); }

private:
    QLabel* m_message;
};

} // namespace deltascope::ui
