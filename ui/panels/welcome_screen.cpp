#include "ui/panels/welcome_screen.h"

#include "core/base/error.h"
#include "core/base/file.h"
#include "core/base/process.h"
#include "ui/session/text.h"
#include "ui/style/icons.h"
#include "ui/style/widgets.h"

#include <QDir>
#include <QPushButton>
#include <QStandardPaths>
#include <QVBoxLayout>

namespace deltascope::ui {
namespace {

PairPaths samplePair(const QString& extension)
{
    const QString folder =
        fromPath(core::installedFolder().parent_path() / "share/deltascope/samples");
    return {folder + "/reference." + extension, folder + "/test." + extension};
}

/// A fresh copy in the cache each time, since approving changes it. Throws core::Error.
PairPaths makeSampleSuite()
{
    const QString home =
        QStandardPaths::writableLocation(QStandardPaths::CacheLocation) + "/sample-suite";
    QDir(home).removeRecursively();
    const PairPaths folders{home + "/reference", home + "/test"};
    const PairPaths page = samplePair("png");
    const std::vector<std::pair<QString, PairPaths>> pairs{
        {"pages/overview.png", page},
        {"pages/overview-signed-in.png", page},
        {"pages/unchanged.png", {page.reference, page.reference}},
        {"pages/added.png", {{}, page.test}},
        {"renders/spheres.pfm", samplePair("pfm")},
        {"traces/motor.csv", samplePair("csv")}};
    for (const auto& [name, sources] : pairs) {
        for (const Side side : {Side::Reference, Side::Test}) {
            if (!sources[side].isEmpty())
                core::writeFile(toPath(folders[side] + '/' + name),
                                core::readFile(toPath(sources[side])));
        }
    }
    return folders;
}

} // namespace

void WelcomeScreen::openSampleSuite()
{
    try {
        emit pairChosen(makeSampleSuite());
    } catch (const core::Error& error) {
        emit failed(toQt(error.what()));
    }
}

WelcomeScreen::WelcomeScreen() : m_recent(new QVBoxLayout)
{
    QPixmap emblem = QPixmap::fromImage(logo(qRound(72 * devicePixelRatioF())));
    emblem.setDevicePixelRatio(devicePixelRatioF());
    auto* picture = new QLabel;
    picture->setPixmap(emblem);

    auto* zones = new QHBoxLayout;
    zones->setSpacing(16);
    zones->addStretch();
    zones->addWidget(makeDropZone(Side::Reference, tr("Reference\n\nwhat it should look like")));
    zones->addWidget(makeDropZone(Side::Test, tr("Test\n\nwhat it looks like now")));
    zones->addStretch();

    auto* samples = new QHBoxLayout;
    samples->addStretch();
    samples->addWidget(makeLabel(tr("Try a sample:"), Look::Secondary));
    samples->addWidget(makeLink(tr("Screenshots"), samplePair("png")));
    samples->addWidget(makeLink(tr("HDR renders"), samplePair("pfm")));
    samples->addWidget(makeLink(tr("Motor traces"), samplePair("csv")));
    auto* suite = named(new QPushButton(tr("A suite to review")), tr("Sample suite"));
    suite->setFlat(true);
    suite->setCursor(Qt::PointingHandCursor);
    connect(suite, &QPushButton::clicked, this, &WelcomeScreen::openSampleSuite);
    samples->addWidget(suite);
    samples->addStretch();

    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->addStretch(2);
    layout->addWidget(picture, 0, Qt::AlignHCenter);
    layout->addWidget(makeLabel(tr("Drop two images, traces or folders here"), Look::Heading), 0,
                      Qt::AlignHCenter);
    layout->addWidget(
        makeLabel(
            tr("Or drop one on each side, click a side to choose its file, or paste with Ctrl+V."),
            Look::Secondary),
        0, Qt::AlignHCenter);
    layout->addSpacing(16);
    layout->addLayout(zones);
    layout->addSpacing(12);
    layout->addLayout(samples);
    layout->addSpacing(12);
    layout->addLayout(m_recent);
    layout->addStretch(3);
    m_recent->setSpacing(0);
    setWidget(content);
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
}

QWidget* WelcomeScreen::makeDropZone(Side side, const QString& text)
{
    auto* zone = new QPushButton(text);
    zone->setObjectName("dropZone");
    zone->setFixedSize(280, 150);
    zone->setCursor(Qt::PointingHandCursor);
    connect(zone, &QPushButton::clicked, this, [this, side] { emit sideChosen(side); });
    return zone;
}

QWidget* WelcomeScreen::makeLink(const QString& text, const PairPaths& paths)
{
    auto* link = new QPushButton(plainCaption(text));
    link->setFlat(true);
    link->setCursor(Qt::PointingHandCursor);
    link->setToolTip(plainToolTip(paths.reference + '\n' + paths.test));
    connect(link, &QPushButton::clicked, this, [this, paths] { emit pairChosen(paths); });
    return link;
}

void WelcomeScreen::showEvent(QShowEvent* event)
{
    QScrollArea::showEvent(event);
    while (const std::unique_ptr<QLayoutItem> item{m_recent->takeAt(0)})
        delete item->widget();
    for (const PairPaths& paths : recentPairs()) {
        if (m_recent->count() == 0)
            m_recent->addWidget(makeLabel(tr("Recent"), Look::Secondary), 0, Qt::AlignHCenter);
        if (m_recent->count() <= 5)
            m_recent->addWidget(makeLink(titleOf(paths), paths), 0, Qt::AlignHCenter);
    }
}

} // namespace deltascope::ui
