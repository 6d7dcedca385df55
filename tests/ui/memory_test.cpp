#include "tests/support/backend.h"
#include "tests/ui/window_driver.h"

#include <QApplication>

#if DELTASCOPE_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

#include <unistd.h>

#include <fstream>

using namespace deltascope;

namespace {

qint64 hostBytes()
{
    qint64 mapped = 0;
    qint64 resident = 0;
    std::ifstream("/proc/self/statm") >> mapped >> resident;
    return resident * sysconf(_SC_PAGESIZE);
}

qint64 deviceBytes()
{
    std::size_t free = 0;
    std::size_t total = 0;
#if DELTASCOPE_HAS_CUDA
    if (testing::onCuda() && cudaMemGetInfo(&free, &total) != cudaSuccess)
        qFatal("The device's memory cannot be measured");
#endif
    return static_cast<qint64>(total - free);
}

} // namespace

class MemoryTest : public testing::WindowDriver {
    Q_OBJECT
private slots:
    void aThousandLoadsLeaveMemoryFlat()
    {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("AddressSanitizer holds on to freed memory");
#endif
        const QString reference = write("a.png", flat({400, 300}));
        const std::array tests{write("b.png", flat({400, 300}, qRgb(101, 150, 200))),
                               write("c.png", flat({410, 290}))};
        const auto load = [&](int times) {
            for (int round = 0; round < times; ++round) {
                window().open({reference, tests.at(round % 2)});
                while (!window().idle())
                    QApplication::processEvents(QEventLoop::WaitForMoreEvents);
                QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
            }
            settle();
        };
        load(100);
        const qint64 host = hostBytes();
        const qint64 device = deviceBytes();
        load(900);
        QCOMPARE(text("verdict"), "FAIL");
        // Keeping even the smallest of a load's buffers would cost over 100 MB.
        qInfo("Growth: %lld kB on the host, %lld kB on the device", (hostBytes() - host) / 1000,
              (deviceBytes() - device) / 1000);
        QVERIFY(hostBytes() - host < 30'000'000);
        QVERIFY(deviceBytes() - device < 10'000'000);
    }
};

QTEST_MAIN(MemoryTest)
#include "memory_test.moc"
