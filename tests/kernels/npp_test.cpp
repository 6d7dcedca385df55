// What the NPP-style calls promise beyond their results: status codes, streams and scratch memory.

#include "tests/support/backend.h"
#include "tests/support/npp_caller.h"
#include "tests/support/problem.h"

#include <QTest>

#include <cuda_runtime_api.h>

using namespace deltascope;
using namespace deltascope::npp;
using namespace deltascope::testing;

/// Faulty arguments are refused before the device is touched, so these need none.
class NppStatusTest : public QObject {
    Q_OBJECT

    std::array<Npp16u, 64> m_samples{};
    Npp16u* m_image = m_samples.data();
    Npp8u m_byte = 0;
    Npp64f m_norm = 0;

private slots:
    void namesTheFaultOfAnImage()
    {
        auto* odd = reinterpret_cast<Npp16u*>(reinterpret_cast<std::byte*>(m_image) + 1);
        QCOMPARE(nppiMinEvery_16u_C3IR(nullptr, 12, m_image, 12, {2, 2}), NPP_NULL_POINTER_ERROR);
        QCOMPARE(nppiMinEvery_16u_C3IR(m_image, 12, m_image, 12, {-1, 2}), NPP_SIZE_ERROR);
        QCOMPARE(nppiMinEvery_16u_C3IR(m_image, 12, m_image, 10, {2, 2}), NPP_STEP_ERROR);
        QCOMPARE(nppiMinEvery_16u_C3IR(m_image, -12, m_image, 12, {2, 2}), NPP_STEP_ERROR);
        QCOMPARE(nppiMinEvery_16u_C3IR(m_image, 13, m_image, 12, {2, 2}), NPP_NOT_EVEN_STEP_ERROR);
        QCOMPARE(nppiMinEvery_16u_C3IR(m_image, 12, odd, 12, {2, 2}), NPP_ALIGNMENT_ERROR);
        QCOMPARE(nppiMinEvery_16u_C3IR(m_image, 12, m_image, 12, {0, 2}), NPP_SUCCESS);
    }

    void namesTheFaultOfASetting()
    {
        const auto norm = [&](const Npp8u* mask, int channel, Npp8u* buffer) {
            return nppiNormRel_Inf_16u_C3CMR(m_image, 12, m_image, 12, mask, 2, {2, 2}, channel,
                                             &m_norm, buffer);
        };
        QCOMPARE(norm(&m_byte, 0, &m_byte), NPP_COI_ERROR);
        QCOMPARE(norm(&m_byte, 4, &m_byte), NPP_COI_ERROR);
        QCOMPARE(norm(nullptr, 1, &m_byte), NPP_NULL_POINTER_ERROR);
        QCOMPARE(norm(&m_byte, 1, nullptr), NPP_NULL_POINTER_ERROR);

        const auto divide = [&](int mode, int scale) {
            return nppiDiv_Round_16u_C1IRSfs(m_image, 4, m_image, 4, {2, 2}, NppRoundMode{mode},
                                             scale);
        };
        QCOMPARE(divide(3, 0), NPP_ROUND_MODE_NOT_SUPPORTED_ERROR);
        QCOMPARE(divide(0, -32), NPP_SCALE_RANGE_ERROR);
    }

    void namesTheFaultOfASignal()
    {
        int index = 0;
        QCOMPARE(nppsMaximumError_16u(m_image, m_image, -1, &m_norm, &m_byte), NPP_SIZE_ERROR);
        QCOMPARE(nppsMaximumError_16u(m_image, m_image, 0, &m_norm, &m_byte), NPP_SUCCESS);
        QCOMPARE(nppsMinMax_16u(m_image, 4, m_image, nullptr, &m_byte), NPP_NULL_POINTER_ERROR);
        QCOMPARE(
            nppsMinMaxIndx_16u(m_image, Length{1} << 32, m_image, &index, m_image, &index, &m_byte),
            NPP_SIZE_ERROR);
    }

    void givesBufferSizesInBothTypes()
    {
        int narrow = 0;
        std::size_t wide = 0;
        QCOMPARE(nppiNormRelInfGetBufferHostSize_8s_C3CMR({64, 64}, &narrow), NPP_SUCCESS);
        QCOMPARE(nppsMaximumErrorGetBufferSize_64fc_Ctx(1000, &wide, {}), NPP_SUCCESS);
        QVERIFY(narrow > 0);
        QCOMPARE(wide, static_cast<std::size_t>(narrow));
        QCOMPARE(nppsMinMaxGetBufferSize_8u(1, static_cast<int*>(nullptr)), NPP_NULL_POINTER_ERROR);
        QCOMPARE(nppsMinMaxIndxGetBufferSize_8u(-1, &narrow), NPP_SIZE_ERROR);
    }
};

class NppStreamTest : public QObject {
    Q_OBJECT

    /// A problem on a stream of its own.
    struct Lane {
        Lane(const Variant& variant, Random& random)
            : problem(variant, variant.isSignal() ? Size{200003, 1} : Size{601, 101},
                      Margins::Style::Aligned, random)
        {
            problem.randomize(Content::Wide, random);
            arguments = problem.arguments(context);
            kernels::CpuContext host;
            Problem solved = problem;
            expected = solved.outcome(host, callOracle(variant, solved.arguments(host)));
        }

        QString fault()
        {
            return mismatch(problem.outcome(context, caller.answer(problem.variant)), expected,
                            5e-16)
                .c_str();
        }

        kernels::CudaContext context;
        NppCaller caller{context};
        Problem problem;
        Arguments arguments;
        Answer expected;
    };

    Random m_random;

private slots:
    void initTestCase()
    {
        if (const std::string reason = whyNoDevice(); !reason.empty())
            QSKIP(reason.c_str());
    }

    void twoStreamsDoNotDisturbEachOther()
    {
        for (const Variant& variant : nppVariants()) {
            Lane one(variant, m_random);
            Lane other(variant, m_random);
            for (int i = 0; i < (variant.kind == Kind::DivInPlace ? 1 : 20); ++i) {
                QCOMPARE(one.caller.call(variant, one.arguments), NPP_SUCCESS);
                QCOMPARE(other.caller.call(variant, other.arguments), NPP_SUCCESS);
            }
            QCOMPARE(one.fault(), QString());
            QCOMPARE(other.fault(), QString());
        }
    }

    /// Capture fails if a call synchronises or allocates, and misses work on any other stream.
    void callsCanBeCapturedInAGraph()
    {
        for (const Variant& variant : nppVariants()) {
            Lane lane(variant, m_random);
            cudaGraph_t graph = nullptr;
            cudaGraphExec_t executable = nullptr;
            std::size_t nodes = 0;
            QCOMPARE(cudaStreamBeginCapture(lane.context.stream(), cudaStreamCaptureModeGlobal),
                     cudaSuccess);
            QCOMPARE(lane.caller.call(variant, lane.arguments, NppCaller::Form::Plain),
                     NPP_SUCCESS);
            QCOMPARE(cudaStreamEndCapture(lane.context.stream(), &graph), cudaSuccess);
            QCOMPARE(cudaGraphGetNodes(graph, nullptr, &nodes), cudaSuccess);
            QCOMPARE(nodes, variant.writesImage() ? 1U : 2U);
            QCOMPARE(cudaGraphInstantiate(&executable, graph, 0), cudaSuccess);
            QCOMPARE(cudaGraphLaunch(executable, lane.context.stream()), cudaSuccess);
            QCOMPARE(lane.fault(), QString());
            cudaGraphExecDestroy(executable);
            cudaGraphDestroy(graph);
        }
    }
};

int main(int argc, char** argv)
{
    NppStatusTest statuses;
    NppStreamTest streams;
    return QTest::qExec(onCuda() ? static_cast<QObject*>(&streams) : &statuses, argc, argv);
}

#include "npp_test.moc"
