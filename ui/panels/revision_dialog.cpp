#include "ui/panels/revision_dialog.h"

#include "ui/session/text.h"
#include "ui/style/widgets.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

namespace deltascope::ui {

RevisionDialog::RevisionDialog(const QString& path, QWidget& parent)
    : QDialog(&parent), m_list(named(new QTreeWidget, tr("Revisions"))),
      m_revision(named(new QLineEdit("HEAD"), tr("Revision"))),
      m_problem(makeParagraph({}, Look::Problem))
{
    static constexpr std::size_t mostListed = 200;
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Compare with a Git revision"));
    resize(720, 440);
    m_list->setHeaderLabels({tr("Revision"), tr("Date"), tr("Subject"), tr("Author")});
    m_list->setRootIsDecorated(false);
    m_list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_list->header()->setSectionResizeMode(2, QHeaderView::Stretch);
    m_list->header()->setStretchLastSection(false);
    m_problem->hide();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(tr("Compare"), QDialogButtonBox::AcceptRole)->setDefault(true);
    auto* layout = new QVBoxLayout(this);
    auto* typed = new QFormLayout;
    typed->addRow(tr("Revision"), m_revision);
    layout->addWidget(makeParagraph(tr("Compare %1 with its state in:").arg(path)));
    layout->addWidget(m_list, 1);
    layout->addWidget(m_problem);
    layout->addLayout(typed);
    layout->addWidget(buttons);

    connect(m_list, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* row) {
        if (row)
            m_revision->setText(row->data(0, Qt::UserRole).toString());
    });
    connect(m_list, &QTreeWidget::itemDoubleClicked, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, [this] {
        if (const QString revision = m_revision->text().trimmed(); !revision.isEmpty())
            emit chosen(revision);
    });
    connect(&m_lane, &Lane::failed, this,
            [this](const QString& message) { showText(*m_problem, message); });
    m_lane.run([this, place = toPath(path)](const Lane::Job& job) {
        job.reply([this, commits = core::git().history(place, mostListed)] { list(commits); });
        std::vector<core::Commit> labels = core::git().branchesAndTags(place);
        labels.resize(std::min(labels.size(), mostListed));
        job.reply([this, labels] { list(labels); });
    });
}

void RevisionDialog::list(const std::vector<core::Commit>& commits)
{
    for (const core::Commit& commit : commits) {
        const QString name = toQt(commit.name.empty() ? commit.id.substr(0, 10) : commit.name);
        auto* row = new QTreeWidgetItem(
            m_list, {name, toQt(commit.date), toQt(commit.subject), toQt(commit.author)});
        row->setData(0, Qt::UserRole, name);
    }
}

} // namespace deltascope::ui
