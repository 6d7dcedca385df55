#pragma once

#include "core/model/git.h"
#include "ui/session/lane.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QTreeWidget;

namespace deltascope::ui {

/// Offers the branches, the tags and the commits that changed a file or folder. Any other revision
/// can be typed. It deletes itself when it closes.
class RevisionDialog final : public QDialog {
    Q_OBJECT
public:
    RevisionDialog(const QString& path, QWidget& parent);

signals:
    void chosen(const QString& revision);

private:
    void list(const std::vector<core::Commit>& commits);

    QTreeWidget* m_list;
    QLineEdit* m_revision;
    QLabel* m_problem;
    Lane m_lane{Lane::Policy::Restart};
};

} // namespace deltascope::ui
