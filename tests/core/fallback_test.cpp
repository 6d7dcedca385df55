#include "core/base/file.h"
#include "core/engine/compare_files.h"
#include "core/image/write/write_image.h"
#include "core/report/report.h"
#include "tests/core/images.h"

#include <QTemporaryDir>

#include <cuda_runtime_api.h>

using namespace deltascope;
using namespace deltascope::testing;

namespace {

/// Lets a number of calls through, and fails every one after them.
struct Fuse {
    int callsLeft = std::numeric_limits<int>::max();

    [[nodiscard]] bool blows() { return callsLeft-- <= 0; }
};

Fuse allocations;
Fuse waits;

} // namespace

// The linker's --wrap sends the product's calls here, and the __real_ names to CUDA.
extern "C" {
cudaError_t realMalloc(void** memory, std::size_t bytes) asm("__real_cudaMalloc");
cudaError_t fusedMalloc(void** memory, std::size_t bytes) asm("__wrap_cudaMalloc");
cudaError_t realWait(cudaStream_t stream) asm("__real_cudaStreamSynchronize");
cudaError_t fusedWait(cudaStream_t stream) asm("__wrap_cudaStreamSynchronize");

cudaError_t fusedMalloc(void** memory, std::size_t bytes)
{
    return allocations.blows() ? cudaErrorMemoryAllocation : realMalloc(memory, bytes);
}

cudaError_t fusedWait(cudaStream_t stream)
{
    const cudaError_t status = realWait(stream);
    return waits.blows() ? cudaErrorLaunchFailure : status;
}
}

/// Fails the device at each of its steps in turn.
class FallbackTest : public QObject {
    Q_OBJECT

    /// Everything but the back end and the notes.
    static std::string figuresOf(PairResult result)
    {
        result.backend = Memory::Host;
        result.notes.clear();
        return jsonReport({&result, 1}, {});
    }

private slots:
    void initTestCase()
    {
        if (const std::string why = whyNoDevice(); !why.empty())
            QSKIP(why.c_str());
        qputenv("SOURCE_DATE_EPOCH", "0");
        QDir::setCurrent(m_folder.path());
        writeImage("a.png", paint({300, 200}, 3, noise(1)));
        writeImage("b.png", paint({300, 200}, 3, except(noise(1), {7, 9}, 1, 0)));
        writeFile("a.csv", "time,volts\n0,1\n1,2\n2,3\n");
        writeFile("b.csv", "time,volts\n0,1\n1,4\n2,3\n");
    }

    void theCpuTakesOver_data()
    {
        QTest::addColumn<QString>("extension");
        QTest::addColumn<bool>("outOfMemory");
        for (const char* extension : {".png", ".csv"}) {
            QTest::addRow("%s, out of memory", extension) << extension << true;
            QTest::addRow("%s, midway", extension) << extension << false;
        }
    }

    void theCpuTakesOver()
    {
        QFETCH(const QString, extension);
        QFETCH(const bool, outOfMemory);
        CompareRequest job{"a" + extension.toStdString(),
                           "b" + extension.toStdString(),
                           {},
                           Backend::Cpu,
                           {{Extra::Regions, Extra::Diagnosis}}};
        const PairResult expected = compareFiles(job);
        QCOMPARE(expected.differing, 1);

        job.backend = Backend::Cuda;
        Fuse& fuse = outOfMemory ? allocations : waits;
        for (int calls = 0;; ++calls) {
            fuse = {calls};
            const PairResult result = compareFiles(job);
            const bool blown = std::exchange(fuse, {}).callsLeft < 0;
            QCOMPARE(figuresOf(result), figuresOf(expected));
            QCOMPARE(result.backend, blown ? Memory::Host : Memory::Device);
            QCOMPARE(result.notes.size(), blown ? 1U : 0U);
            if (!blown) {
                QVERIFY(calls > 0);
                break;
            }
            const QString note = QString::fromStdString(result.notes.front());
            QVERIFY2(note.startsWith("The CPU took over") &&
                         note.contains(outOfMemory ? "out of memory" : "launch failure"),
                     qPrintable(note));
        }
    }

private:
    QTemporaryDir m_folder;
};

QTEST_GUILESS_MAIN(FallbackTest)
#include "fallback_test.moc"
