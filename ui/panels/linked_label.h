#pragma once

#include "core/base/geometry.h"
#include "ui/style/widgets.h"

namespace deltascope::ui {

/// A paragraph of plain text in which every place that is named is a link.
class LinkedLabel final : public QLabel {
    Q_OBJECT

public:
    LinkedLabel(const QString& name, Look look);

    /// Empty text hides it.
    void showSentences(const QString& text);

signals:
    /// See linkTarget().
    void placePicked(core::Point place);

protected:
    void changeEvent(QEvent* event) override;
};

} // namespace deltascope::ui
