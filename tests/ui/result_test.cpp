#include "core/engine/comparison.h"
#include "tests/ui/window_driver.h"
#include "ui/panels/channel_bars.h"
#include "ui/panels/histogram_view.h"

#include <QApplication>
#include <QContextMenuEvent>
#include <QJsonDocument>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QScrollBar>
#include <QSlider>
#include <QTreeWidget>

using namespace deltascope;

/// What the picture and the result panel say of renders, and that neither can fake a pass.
class ResultTest : public testing::WindowDriver {
    Q_OBJECT

    static constexpr QPoint firefly{30, 20};
    static constexpr QPoint notANumber{90, 60};

    const core::Options& options() { return window().criteria().options(); }

    /// Dark on the left and bright on the right. The test has noise, a firefly and a NaN in R.
    void openNoisyRender()
    {
        const std::vector<std::string> channels{"R", "G", "B", "A"};
        const auto scene = [](QPoint at, const std::string& channel) {
            return channel == "A" ? 1 : at.x() < 60 ? 0.05F : 0.8F;
        };
        const auto noisy = [&](QPoint at, const std::string& channel) {
            if (channel == "R" && (at == firefly || at == notANumber))
                return at == firefly ? 900.05F : std::nanf("");
            const float noise = static_cast<float>(1 + (7 * at.x() + 13 * at.y()) % 10) / 1000;
            return scene(at, channel) + (channel == "A" ? 0 : noise);
        };
        open(writeChannels("a.exr", channels, scene), writeChannels("b.exr", channels, noisy));
    }

    /// Twelve channels, of which diffuse.G and Z change, each in a box of its own.
    void openLayers()
    {
        const std::vector<std::string> channels{"R",         "G",         "B",         "A",
                                                "diffuse.R", "diffuse.G", "diffuse.B", "N.X",
                                                "N.Y",       "N.Z",       "Z",         "id"};
        const auto scene = [](QPoint at, const std::string& channel) {
            const auto x = static_cast<float>(at.x());
            const std::map<std::string, float> data{{"Z", 100 + x},
                                                    {"id", std::floor(x / 40) + 5},
                                                    {"N.X", -1},
                                                    {"N.Y", 0},
                                                    {"N.Z", 1}};
            return data.contains(channel) ? data.at(channel) : 0.5F;
        };
        const auto edited = [&](QPoint at, const std::string& channel) {
            return scene(at, channel) +
                   (channel == "Z" && QRect(10, 10, 4, 4).contains(at) ? 2.0F : 0) +
                   (channel == "diffuse.G" && QRect(80, 50, 5, 5).contains(at) ? 0.25F : 0);
        };
        open(writeChannels("a.exr", channels, scene), writeChannels("b.exr", channels, edited));
    }

private slots:
    void aPercentageIsValidAndBadTextAppliesNothing()
    {
        open(writeFloats("a.pfm", 1), writeFloats("b.pfm", 1, {3}));
        press(Qt::ALT | Qt::Key_4);
        type("--rel", "99%");
        QCOMPARE(options().rel, 0.99);
        QCOMPARE(text("verdict"), "FAIL");
        type("--abs", "99x");
        QVERIFY(text("absProblem").startsWith("Not applied"));
        QCOMPARE(text("verdict"), "FAIL");
        press(Qt::CTRL | Qt::SHIFT | Qt::Key_S);
        QVERIFY(read("deltascope.toml").contains("rel = 0.99") &&
                !read("deltascope.toml").contains("abs"));
    }

    void lookingAtAChannelChangesNoVerdictAndNoExport()
    {
        openNoisyRender();
        press(Qt::SHIFT | Qt::Key_C);
        QCOMPARE(window().imageScreen().display().current().channel, 3);
        QCOMPARE(text("verdict"), "FAIL");
        QCOMPARE(options(), core::Options());
        press(Qt::CTRL | Qt::Key_E);
        chooseFile(path("report.json"));
        QCOMPARE(QJsonDocument::fromJson(read("report.json"))["pairs"][0]["verdict"].toString(),
                 "fail");
    }

    void aVerdictOfSomeChannelsSaysSo()
    {
        openLayers();
        press(Qt::ALT | Qt::Key_4);
        type("--channel", "A");
        QCOMPARE(text("verdict"), "PASS");
        QCOMPARE(text("verdictScope"), "in 1 of 12 channels; the pair fails");
    }

    void aFireflyDoesNotFlattenTheHeatMap()
    {
        openNoisyRender();
        press(Qt::Key_L);
        QVERIFY(viewer().frame().range < 0.05);
        QCOMPARE(colourAt(firefly), kernels::outlierColour);
        QCOMPARE(colourAt(notANumber), kernels::nonFiniteColour);
        QVERIFY(!alike(colourAt({10, 10}), colourAt({11, 10})));
        // The same error lets the dark half and the bright half show through.
        QVERIFY(qGray(colourAt({70, 10})) > qGray(colourAt({10, 10})) + 40);
    }

    void nanAndFirefliesAreCountedApartMarkedAndVisited()
    {
        openNoisyRender();
        QCOMPARE(text("maxError"), "900");
        QCOMPARE(text("nonFinite"), "1 pixel with NaN or Inf, left out of these errors");
        QVERIFY2(text("sentence").endsWith("A firefly appeared at (30, 20)."),
                 qPrintable(text("sentence")));
        const QImage shown = screen();
        const QPoint centre = spot(firefly + QPointF(0.5, 0.5)).toPoint();
        QVERIFY(std::ranges::any_of(std::array{9, 10, 11}, [&](int radius) {
            return shown.pixel(centre + QPoint(0, radius)) == kernels::outlierColour;
        }));
        press(Qt::Key_N);
        QVERIFY(viewer().cursorPixel() == (core::Point{90, 60}));
        press(Qt::Key_N);
        QVERIFY(viewer().cursorPixel() == (core::Point{30, 20}));
    }

    void theSentenceSaysWhatChangedAndLinksToIt()
    {
        openUsualPair();
        QCOMPARE(text("sentence"), "0.135% of the picture changed, in 2 regions. The largest error "
                                   "is 40, in R at (10, 20).");
        QVERIFY(find<QLabel>("sentence").text().contains("href=\"10,20\""));
        emit find<QLabel>("sentence").linkActivated("10,20");
        QVERIFY(viewer().cursorPixel() == (core::Point{10, 20}));
    }

    void changedLayersComeFirstWithTheirOwnVerdictsAndRegions()
    {
        openLayers();
        QCOMPARE(row("Channels", 0).first(2), (QStringList{"diffuse", "fail"}));
        QCOMPARE(row("Channels", 1), (QStringList{"diffuse.G", "0.25", "0.5"}));
        QCOMPARE(row("Channels", 3).first(2), (QStringList{"Z", "2"}));
        QCOMPARE(row("Channels", 4).front(), "▸ 10 equal channels");
        QCOMPARE(find<QTreeWidget>("Places").topLevelItemCount(), 2);
        const std::size_t first = viewer().frame().order.layer;
        press(Qt::Key_Q);
        QVERIFY(viewer().frame().order.layer != first);
        press(Qt::Key_Q);
        QCOMPARE(viewer().frame().order.layer, first);

        auto& bars = find<ui::ChannelBars>();
        QContextMenuEvent rightClick(QContextMenuEvent::Mouse,
                                     bars.visualItemRect(bars.topLevelItem(3)).center(), {});
        QCoreApplication::sendEvent(bars.viewport(), &rightClick);
        find<QMenu>("Channel menu").actions().front()->trigger();
        find<QMenu>("Channel menu").close();
        type("--abs", "2");
        QCOMPARE(options().channelRules, (std::vector<core::ChannelRule>{{"Z", "abs", "2"}}));
        QCOMPARE(row("Channels", 2).at(1), "pass");
        QCOMPARE(text("verdict"), "FAIL");
    }

    void depthNormalsAndIdentifiersAreReadable()
    {
        openLayers();
        const auto look = [this](const std::string& name) {
            const auto channel =
                std::ranges::find(result().channels, name, &core::ChannelResult::name);
            ui::Display display{
                .view = ui::View::Reference, .layer = channel->layer, .outlines = false};
            display.channel = name == "N.X" ? std::nullopt : std::optional(channel->channel);
            window().imageScreen().display().set(display);
            settle();
        };
        look("Z");
        QVERIFY(qGray(colourAt({2, 40})) < 40 && qGray(colourAt({117, 40})) > 215);
        look("N.X");
        QCOMPARE(colourAt({60, 40}), qRgb(0, 128, 255));
        look("id");
        QCOMPARE(colourAt({2, 40}), colourAt({38, 40}));
        QVERIFY(QColor(colourAt({38, 40})).saturation() > 0 &&
                !alike(colourAt({38, 40}), colourAt({42, 40})));
    }

    void barsStandAgainstTheToleranceAndTheUnmaskedError()
    {
        openUsualPair();
        core::Options lenient;
        lenient.abs.value = 10;
        lenient.ignore = {{10, 20, 4, 3}};
        window().criteria().editOptions("", lenient);
        settle();
        const auto& rows = find<ui::ChannelBars>().rows();
        QCOMPARE(rows.at(0).bars[0].text, "0 (40)");
        QCOMPARE(rows.at(0).bars[0].unmasked, 1.0);
        QCOMPARE(rows.at(1).bars[0].length, 0.25);
        QCOMPARE(rows.at(1).bars[0].tolerance, 0.25);
        QVERIFY(rows.at(1).bars[0].within);
    }

    void theToleranceIsDraggedOnTheHistogramOrBySlider()
    {
        openUsualPair();
        auto& histogram = find<ui::HistogramView>();
        QCOMPARE(histogram.positionOf(20) - histogram.positionOf(10),
                 histogram.positionOf(4) - histogram.positionOf(2));
        click(histogram, QPoint(qRound(histogram.positionOf(12)), 40));
        QCOMPARE(options().abs.value, 12);
        QCOMPARE(text("differing"), "12");
        press(Qt::ALT | Qt::Key_4);
        QTest::keyClick(&find<QSlider>("Error up to, slider"), Qt::Key_End);
        settle();
        QCOMPARE(options().abs.value, 255);
    }

    void aSignedMetricHasADivergingMapAndAPercentage()
    {
        open(writeFloats("a.pfm", 0.5F), writeFloats("b.pfm", 0.4F));
        press(QKeySequence("Alt+Shift+B"));
        QVERIFY(qBlue(colourAt({60, 40})) > qRed(colourAt({60, 40})) + 50);
        press(Qt::ALT | Qt::Key_4);
        type("--max-bias", "2");
        QCOMPARE(options().limits.at("bias"), 2);
    }

    void nothingIsCutOffAtTheSideOfASmallScreen()
    {
        window().resize(1366, 768);
        openLayers();
        for (const char* tab : {"Alt+1", "Alt+4"}) {
            press(QKeySequence(tab));
            QCOMPARE(window().size(), QSize(1366, 768));
            for (const QAbstractScrollArea* area : window().findChildren<QAbstractScrollArea*>())
                QVERIFY(!area->isVisible() || area->horizontalScrollBar()->maximum() == 0);
        }
    }

    void reportsUseTheWindowsColours()
    {
        openNoisyRender();
        press(Qt::CTRL | Qt::Key_E);
        chooseFile(path("report.html"));
        for (const QRgb colour : {kernels::nonFiniteColour, kernels::outlierColour,
                                  kernels::excusedColour, kernels::unpairedColour})
            QVERIFY(read("report.html").contains(QColor(colour).name().toLatin1()));

        core::Comparison comparison(*window().workspace().pair().files);
        core::PairResult compared = comparison.evaluate({});
        comparison.explain(compared, {{core::Extra::Difference}});
        const QImage difference =
            QImage::fromData(QByteArray::fromStdString(compared.image().difference));
        QCOMPARE(difference.pixel(firefly), kernels::outlierColour);
        QCOMPARE(difference.pixel(notANumber), kernels::nonFiniteColour);
    }

    void cropsOfADepthRegionShowItsRange()
    {
        openLayers();
        core::Comparison comparison(*window().workspace().pair().files);
        core::PairResult compared = comparison.evaluate({});
        comparison.explain(compared, {{core::Extra::Regions, core::Extra::Pictures}});
        const QImage crop =
            QImage::fromData(QByteArray::fromStdString(compared.image().pictures.at(1).test));
        QVERIFY(qGray(crop.pixel(0, 0)) < 40 && qGray(crop.pixel(crop.width() - 1, 0)) > 215);
    }
};

QTEST_MAIN(ResultTest)
#include "result_test.moc"
