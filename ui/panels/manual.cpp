#include "ui/panels/manual.h"

#include "ui/style/widgets.h"

#include <QDesktopServices>
#include <QDialog>
#include <QFile>
#include <QHBoxLayout>
#include <QListWidget>
#include <QScreen>
#include <QTextBrowser>
#include <QTextTable>

namespace deltascope::ui {

namespace {

void showChapter(QTextBrowser& page, const QString& name)
{
    QFile file(":/docs/" + name);
    file.open(QFile::ReadOnly);
    // Qt would show the backslash of a bar that is escaped in a table.
    page.setMarkdown(QString::fromUtf8(file.readAll()).replace("\\|", "∣"));
    for (QTextFrame* frame : page.document()->rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorderCollapse(true);
            format.setBorderBrush(page.palette().mid());
            format.setCellPadding(4);
            format.setTopMargin(8);
            format.setBottomMargin(12);
            table->setFormat(format);
        }
    }
}

} // namespace

void showManual(QWidget& parent)
{
    static const QList<std::pair<QString, QString>> chapters{
        {"window.md", QObject::tr("The window")},
        {"tolerances.md", QObject::tr("Tolerances")},
        {"changes.md", QObject::tr("What changed")},
        {"renders.md", QObject::tr("Renders")},
        {"suites.md", QObject::tr("Suites")},
        {"frameworks.md", QObject::tr("Test frameworks")},
        {"traces.md", QObject::tr("Traces")},
        {"trace-files.md", QObject::tr("Trace files")},
        {"formats.md", QObject::tr("Formats")},
        {"reports.md", QObject::tr("Reports")},
        {"command-line.md", QObject::tr("Command line")},
        {"ci.md", QObject::tr("In CI")}};

    auto* dialog = new QDialog(&parent);
    dialog->setWindowTitle(QObject::tr("Manual"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->resize(QSize(1000, 700).boundedTo(parent.screen()->availableSize() * 0.9));
    auto* contents = named(new QListWidget, QObject::tr("Chapters"));
    auto* page = named(new QTextBrowser, QObject::tr("Manual"));
    page->setOpenLinks(false);
    page->document()->setDocumentMargin(16);
    for (const auto& [file, title] : chapters)
        contents->addItem(title);
    contents->setSpacing(3);
    contents->setFixedWidth(contents->sizeHintForColumn(0) + 40);
    auto* layout = new QHBoxLayout(dialog);
    layout->addWidget(contents);
    layout->addWidget(page, 1);

    QObject::connect(contents, &QListWidget::currentRowChanged, page,
                     [page](int row) { showChapter(*page, chapters.value(row).first); });
    QObject::connect(page, &QTextBrowser::anchorClicked, contents, [contents](const QUrl& link) {
        const auto chapter =
            std::ranges::find(chapters, link.fileName(), &std::pair<QString, QString>::first);
        if (link.scheme() == "https")
            QDesktopServices::openUrl(link);
        else if (chapter != chapters.end())
            contents->setCurrentRow(static_cast<int>(chapter - chapters.begin()));
    });
    contents->setCurrentRow(0);
    dialog->show();
}

} // namespace deltascope::ui
