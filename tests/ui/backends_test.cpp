#include "tests/support/backend.h"
#include "tests/ui/window_driver.h"

#include <QRandomGenerator>
#include <QSignalSpy>

using namespace deltascope;
using kernels::Memory;

namespace {

/// Stands for a device that works until its first frame.
class FailingDevice final : public ui::Inspection {
public:
    explicit FailingDevice(core::LoadedPair pair)
        : m_host(Inspection::create(std::move(pair), Memory::Host))
    {
    }

    [[nodiscard]] const core::LoadedPair& pair() const override { return m_host->pair(); }
    [[nodiscard]] Memory backend() const override { return Memory::Device; }
    core::PairResult compare(const ui::Criteria& criteria, const std::stop_token& stop) override
    {
        return m_host->compare(criteria, stop);
    }
    void explain(core::PairResult& result, const core::Extras& extras,
                 const std::stop_token& stop) override
    {
        m_host->explain(result, extras, stop);
    }
    core::Survey survey(const core::PairResult& result, const std::stop_token& stop) override
    {
        return m_host->survey(result, stop);
    }
    void showMarks(std::size_t page) override { m_host->showMarks(page); }
    void hideMarks() override { m_host->hideMarks(); }
    ui::Frame render(const ui::FrameOrder& /*order*/) override
    {
        throw kernels::CudaError("the device fell off the bus");
    }

private:
    std::shared_ptr<Inspection> m_host;
};

} // namespace

/// The paths that a frame can take to the screen.
class BackendsTest : public testing::WindowDriver {
    Q_OBJECT

    void openNoisyPair()
    {
        QImage image(1501, 1003, QImage::Format_ARGB32);
        QRandomGenerator(5).fillRange(reinterpret_cast<quint32*>(image.bits()),
                                      image.sizeInBytes() / 4);
        write("a.png", image);
        for (int i = 0; i < 3000; ++i)
            image.setPixel(i * 37 % 700, i * 11 % 500, i * 0x01030507U);
        open(path("a.png"), write("b.png", image));
    }

private slots:
    void theStatusBarNamesThePath()
    {
        openUsualPair();
        const bool openGl = defaultOptions().presenter == ui::PresenterKind::OpenGl;
        const QString expected = testing::onCuda() ? "CUDA-GL interop"
                                 : openGl          ? "CPU renderer, OpenGL"
                                                   : "CPU renderer, raster";
        QVERIFY2(text("path").endsWith(expected), qPrintable(text("path")));
        QCOMPARE(viewer().frame().host == nullptr, testing::onCuda());
        QCOMPARE(result().backend, testing::onCuda() ? Memory::Device : Memory::Host);
    }

    void theScreenMatchesTheCpuRenderer()
    {
        openNoisyPair();
        press(Qt::Key_L);
        const auto cpu = ui::Inspection::create(*window().workspace().pair().files, Memory::Host);
        QCOMPARE(cpu->compare({}, {}).differing, result().differing);
        cpu->showMarks(0);
        for (const char* zoomKey : {"F", "Z", "+"}) {
            press(QKeySequence(zoomKey));
            for (const char* viewKey :
                 {"2", "6", "7", "8", "9", "0", "[", "]", "/", "Alt+Shift+S"}) {
                press(QKeySequence(viewKey));
                const ui::Frame expected = cpu->render(viewer().frame().order);
                // Leaves out the caption and the line around the picture.
                const QRectF picture = viewer().panes().front().toWidget(QRectF(0, 0, 1501, 1003));
                const QRect inside =
                    picture.toRect() & expected.image().rect().adjusted(0, 70, 0, 0);
                QImage shown = screen().copy(inside);
                shown.setDevicePixelRatio(1);
                QVERIFY2(shown == expected.image().copy(inside), viewKey);
                QCOMPARE(viewer().frame().device != nullptr, testing::onCuda());
            }
        }
    }

    void aFailingDeviceHandsOverToTheCpu_data()
    {
        QTest::addColumn<bool>("atUpload");
        QTest::newRow("out of memory") << true;
        QTest::newRow("midway") << false;
    }

    void aFailingDeviceHandsOverToTheCpu()
    {
        QFETCH(bool, atUpload);
        const ui::CriteriaModel criteria;
        ui::BackendChoice backend(core::Backend::Cuda, false,
                                  [] { return kernels::DeviceInfo{"Mock"}; });
        QTRY_COMPARE(backend.current(), Memory::Device);
        const QSignalSpy notices(&backend, &ui::BackendChoice::notice);
        ui::ImageController controller(
            criteria, backend, [atUpload](core::LoadedPair pair, Memory where) {
                if (where == Memory::Device && atUpload)
                    throw kernels::CudaError("out of memory");
                return where == Memory::Host ? ui::Inspection::create(std::move(pair), where)
                                             : std::make_shared<FailingDevice>(std::move(pair));
            });
        bool drawn = false;
        connect(&controller, &ui::ImageController::marksChanged, this,
                [&] { controller.draw({0, 0, {}, {8, 8}, false}, {}); });
        connect(&controller, &ui::ImageController::frameReady, this, [&] { drawn = true; });

        controller.setPair(std::make_shared<core::LoadedPair>(
            ui::loadFiles({write("a.png", flat()), write("b.png", changed())}, {})));
        QTRY_VERIFY(drawn);
        QCOMPARE(controller.backend(), Memory::Host);
        QCOMPARE(controller.outcome().result.differing, 13);
        QVERIFY(notices.value(0).value(0).toString().contains("The CPU has taken over"));
    }
};

QTEST_MAIN(BackendsTest)
#include "backends_test.moc"
