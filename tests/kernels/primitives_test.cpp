#include "deltascope/kernels/norms.h"
#include "kernels/math/quotient.h"
#include "tests/support/backend.h"
#include "tests/support/npp_caller.h"
#include "tests/support/oracle.h"
#include "tests/support/problem.h"

#include <QTest>

using namespace deltascope;
using namespace deltascope::kernels;
using namespace deltascope::testing;

namespace {

constexpr std::array styles{Margins::Style::None, Margins::Style::Aligned, Margins::Style::Odd};
constexpr std::array roundings{Rounding::NearestEven, Rounding::NearestAway, Rounding::TowardZero};

/// Checks problems on the back end of this run: on every SIMD target, or on the device through the
/// typed call and both NPP-style ones.
class Checker {
public:
    /// The first disagreement with the oracle, in words; empty if there is none.
    std::string faultIn(const Problem& problem)
    {
        Problem solved = problem;
        const Answer expected =
            solved.outcome(m_host, callOracle(solved.variant, solved.arguments(m_host)));
        const bool modulus = problem.variant.name.ends_with('c');
        std::string fault;
        const auto check = [&](const std::string& way, auto& context, auto call) {
            Problem tried = problem;
            const Answer actual =
                tried.outcome(context, call(context, tried.variant, tried.arguments(context)));
            std::string found = mismatch(actual, expected, modulus ? 5e-16 : 0);
            if (!tried.written().hasMarginsOf(solved.written()))
                found = "bytes outside the region were written";
            if (fault.empty() && !found.empty())
                fault = way + ", " + std::to_string(problem.size.width) + "x" +
                        std::to_string(problem.size.height) + ": " + found;
        };
        if (!onCuda())
            forEachSimdTarget([&] { check(simdTarget(), m_host, callTyped<Memory::Host>); });
#if DELTASCOPE_HAS_CUDA
        if (onCuda())
            checkOnDevice(problem.variant, check);
#endif
        return fault;
    }

private:
    CpuContext m_host;

#if DELTASCOPE_HAS_CUDA
    template <class Check>
    void checkOnDevice(const Variant& variant, Check check)
    {
        if (!m_device)
            m_caller.emplace(m_device.emplace());
        check("typed", *m_device, callTyped<Memory::Device>);
        if (!variant.isNpp())
            return;
        m_plain = !m_plain;
        check("NPP style", *m_device,
              [&](CudaContext&, const Variant&, const Arguments& arguments) {
                  const NppCaller::Form form =
                      m_plain ? NppCaller::Form::Plain : NppCaller::Form::WithContext;
                  const int status = m_caller->call(variant, arguments, form);
                  return status == 0 ? m_caller->answer(variant)
                                     : throw CudaError(std::to_string(status));
              });
    }

    std::optional<CudaContext> m_device;
    std::optional<NppCaller> m_caller;
    bool m_plain = false;
#endif
};

const Variant& variantNamed(const std::string& name)
{
    const auto& variants = name.starts_with("npp") ? nppVariants() : furtherVariants();
    return variants.at(std::ranges::find(variants, name, &Variant::name) - variants.begin());
}

/// NPP's signals have one row.
Size sizeFor(const Variant& variant, Size size)
{
    return variant.isSignal() && variant.isNpp() ? Size{size.area(), 1} : size;
}

/// The GPU's rule for quotients, which is also compiled for the host.
template <class T>
bool ruleMatchesOracle(const Answer& dividends, const Answer& divisors, Scaling scaling)
{
    const math::Quotient<T> rule(scaling);
    return std::ranges::equal(dividends, divisors, [&](Number dividend, Number divisor) {
        return rule(static_cast<T>(dividend), static_cast<T>(divisor)) ==
               oracle::quotient(static_cast<T>(dividend), static_cast<T>(divisor), scaling);
    });
}

} // namespace

#define VERIFY_SOLVED(problem)                                                                     \
    QCOMPARE(QString::fromStdString(m_checker.faultIn(problem)), QString())

class PrimitivesTest : public QObject {
    Q_OBJECT

    Checker m_checker;
    Random m_random;

    static void addVariantRows()
    {
        QTest::addColumn<QString>("name");
        for (const auto* variants : {&nppVariants(), &furtherVariants()}) {
            for (const Variant& variant : *variants)
                QTest::newRow(variant.name.c_str()) << QString::fromStdString(variant.name);
        }
    }

    static const Variant& variantOfRow()
    {
        QFETCH(QString, name);
        return variantNamed(name.toStdString());
    }

    Problem randomProblem(const Variant& variant, Size size, Margins::Style style, Content content)
    {
        Problem problem(variant, sizeFor(variant, size), style, m_random);
        problem.randomize(content, m_random);
        return problem;
    }

    template <class T>
    void checkQuotients(const char* name, const Answer& dividends, const Answer& divisors,
                        int scale)
    {
        Problem problem(variantNamed(name), {std::ssize(dividends), 1}, Margins::Style::None,
                        m_random);
        problem.store(problem.first, divisors);
        problem.store(problem.second, dividends);
        for (const Rounding rounding : roundings) {
            problem.scaling = {rounding, scale};
            VERIFY_SOLVED(problem);
            QVERIFY(ruleMatchesOracle<T>(dividends, divisors, problem.scaling));
        }
    }

    /// Pairs whose quotient is on, or as near as can be to, a whole or a half.
    template <class T>
    void checkNearBoundaries(const char* name)
    {
        using Limits = std::numeric_limits<T>;
        for (int scale = -maxScale; scale <= maxScale; ++scale) {
            Answer dividends;
            Answer divisors;
            for (int i = 0; i < 6000; ++i) {
                const Number divisor = randomSample<T>(Content::Special, m_random);
                const Number halves = randomSample<T>(Content::Wide, m_random) * 2.0L + i % 2;
                const Number dividend =
                    std::round(std::ldexp(halves * divisor, scale - 1)) + i % 3 - 1;
                dividends.push_back(std::clamp<Number>(dividend, Limits::min(), Limits::max()));
                divisors.push_back(divisor);
            }
            checkQuotients<T>(name, dividends, divisors, scale);
        }
    }

private slots:
    void initTestCase()
    {
        if (const std::string reason = whyNoDevice(); !reason.empty())
            QSKIP(reason.c_str());
        QCOMPARE(nppVariants().size(), 108U);
    }

    void init() { m_random.seed(qHash(QByteArray(QTest::currentDataTag()), 0)); }

    void matchesTheOracleAroundEveryBoundary_data() { addVariantRows(); }
    void matchesTheOracleAroundEveryBoundary()
    {
        int turn = 0;
        for (Index boundary = 2; boundary <= 4096; boundary *= 2) {
            for (const Index width : {boundary - 1, boundary, boundary + 1}) {
                for (const Margins::Style style : styles) {
                    const Index height = boundary > 256 ? 1 + turn % 2 : 1 + m_random() % 5;
                    VERIFY_SOLVED(randomProblem(variantOfRow(), {width, height}, style,
                                                contents[turn++ % contents.size()]));
                }
            }
        }
    }

    /// Few enough calls to run under a slow checker such as racecheck.
    void matchesTheOracleOnOddSizes_data() { addVariantRows(); }
    void matchesTheOracleOnOddSizes()
    {
        for (const Margins::Style style : styles)
            VERIFY_SOLVED(randomProblem(variantOfRow(), {1237, 7}, style, Content::Special));
    }

    /// Large enough to be shared among threads, and on a GPU for each thread to loop.
    void matchesTheOracleOnLargeImages_data() { addVariantRows(); }
    void matchesTheOracleOnLargeImages()
    {
        const Variant& variant = variantOfRow();
        const Index bytes =
            (onCuda() && !variant.writesImage() ? (variant.findsExtremes() ? 9 : 5) : 1) *
            Index{1100000};
        const Size size{1001, bytes / 1001 / variant.pixelBytes()};
        VERIFY_SOLVED(
            randomProblem(variant, size, styles[m_random() % styles.size()], Content::Wide));
    }

    void findsTheFirstOfTiesFarApart()
    {
        for (const char* name : {"nppsMinMaxIndx_8u", "nppsMinMaxIndx_16s", "nppsMinMaxIndx_64f"}) {
            Answer samples(3000017, 5);
            for (const Index place : {700001, 700002, 1500000, 3000016})
                samples[place] = 9;
            for (const Index place : {1048575, 1048576, 2999999})
                samples[place] = 1;
            Problem problem(variantNamed(name), {std::ssize(samples), 1}, Margins::Style::None,
                            m_random);
            problem.store(problem.first, samples);
            VERIFY_SOLVED(problem);
        }
    }

    /// On a GPU these have kernels of their own.
    void findsExtremesOfShortAlignedSignals()
    {
        for (const Variant& variant : nppVariants()) {
            for (const Index length : {16, 4096 + 16, 70000}) {
                for (const Content content : {Content::Wide, Content::Special}) {
                    if (variant.findsExtremes())
                        VERIFY_SOLVED(
                            randomProblem(variant, {length, 1}, Margins::Style::None, content));
                }
            }
        }
        const Number nan = std::numeric_limits<Number>::quiet_NaN();
        for (const char* name : {"nppsMinMaxIndx_32f", "nppsMinMaxIndx_64f"}) {
            for (const Number first : {nan, -0.0L, 0.0L, -3.0L}) {
                Answer samples(20000, nan);
                samples[9001] = first;
                samples[9002] = samples[19999] = -first;
                Problem problem(variantNamed(name), {std::ssize(samples), 1}, Margins::Style::None,
                                m_random);
                problem.store(problem.first, samples);
                VERIFY_SOLVED(problem);
            }
        }
    }

    void findsExtremesAmongNanAndInf()
    {
        const Number nan = std::numeric_limits<Number>::quiet_NaN();
        const Number inf = std::numeric_limits<Number>::infinity();
        for (const Number last : {nan, inf, -inf, -0.0L}) {
            Answer samples(300000, nan);
            samples[200001] = samples.back() = last;
            Problem problem(variantNamed("nppsMinMaxIndx_32f"), {std::ssize(samples), 1},
                            Margins::Style::Odd, m_random);
            problem.store(problem.first, samples);
            VERIFY_SOLVED(problem);
        }
    }

    void takesModuliOfAnyMagnitude()
    {
        for (const Number unit : {1e-320L, 1e-200L, 1e-151L, 1e151L, 1e200L, 1e307L}) {
            Problem problem(variantNamed("nppsMaximumError_64fc"), {2, 1}, Margins::Style::Odd,
                            m_random);
            problem.store(problem.first, {unit, unit, 3 * unit, 4 * unit});
            problem.store(problem.second, {0, 0, 0, 0});
            VERIFY_SOLVED(problem);
        }
    }

    void dividesAllBytesInEveryMode()
    {
        Answer dividends;
        Answer divisors;
        for (int pair = 0; pair < 256 * 256; ++pair) {
            dividends.push_back(pair >> 8);
            divisors.push_back(pair & 255);
        }
        for (int scale = -maxScale; scale <= maxScale; ++scale)
            checkQuotients<std::uint8_t>("nppiDiv_Round_8u_C1RSfs", dividends, divisors, scale);
    }

    void dividesWordsNearEveryBoundary()
    {
        checkNearBoundaries<std::uint16_t>("nppiDiv_Round_16u_C1RSfs");
        checkNearBoundaries<std::int16_t>("nppiDiv_Round_16s_C1IRSfs");
    }

    void dividesInPlaceAndKeepsAlphaInNarrowTallImages()
    {
        VERIFY_SOLVED(randomProblem(variantNamed("nppiDiv_Round_8u_AC4IRSfs"), {1, 70001},
                                    Margins::Style::Odd, Content::Wide));
    }

    void acceptsEmptyViews()
    {
        forEachBackend([]<Memory M>(Context<M>& context) {
            const View<float, M> none{nullptr, 0, 3, 1, 0};
            QCOMPARE(maximumError(context, none.readOnly(), none), 0.0);
            QCOMPARE(normRelInf(context, none.readOnly(), none)[0].norm(), 0.0);
            minEvery(context, none, none);
            divRound(context, none, none, none);
            QVERIFY_THROWS_EXCEPTION(ShapeError, std::ignore = minMax(context, none.readOnly()));
        });
    }

    void refusesViewsThatDoNotFit()
    {
        forEachBackend([]<Memory M>(Context<M>& context) {
            Buffer<std::uint8_t, M> buffer({8, 4}, 3);
            const auto image = buffer.view();
            const auto part = image.region({0, 0, 7, 4});
            const View<std::uint8_t, M> shortSteps{image.data, 8, 4, 3, 23};
            QVERIFY_THROWS_EXCEPTION(ShapeError, maxEvery(context, part, image));
            QVERIFY_THROWS_EXCEPTION(ShapeError, maxEvery(context, shortSteps, image));
            QVERIFY_THROWS_EXCEPTION(ShapeError, minEvery(context, image, image, Alpha::Keep));
            QVERIFY_THROWS_EXCEPTION(
                ShapeError, std::ignore = normRelInf(context, image.readOnly(), image, image));
            QVERIFY_THROWS_EXCEPTION(std::invalid_argument,
                                     divRound(context, image, image, image, {.scale = 32}));
        });
    }

    void indexesMoreThanTwoBillionSamples()
    {
        static constexpr Index length = (Index{1} << 31) + 100003;
        forEachBackend([]<Memory M>(Context<M>& context) {
            // Fresh host memory is zero, and costs nothing until it is written.
            Buffer<std::int8_t, M> signal({length, 1});
            Buffer<std::int8_t, M> zeros({length, 1});
            if constexpr (M == Memory::Device) {
                fill(context, signal.view(), 0);
                fill(context, zeros.view(), 0);
            }
            fill(context, signal.view().region({length - 70000, 0, 2, 1}), -7);
            fill(context, signal.view().region({length - 1, 0, 1, 1}), 9);
            const Extremes<std::int8_t> found = minMaxIndex(context, signal.view().readOnly())[0];
            QCOMPARE(found.minIndex, length - 70000);
            QCOMPARE(found.maxIndex, length - 1);
            QCOMPARE(maximumError(context, zeros.view().readOnly(), signal.view()), 9.0);
        });
    }
};

QTEST_APPLESS_MAIN(PrimitivesTest)
#include "primitives_test.moc"
