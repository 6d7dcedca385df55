#include "core/base/dates.h"
#include "core/base/exact.h"

#include <QTest>

#include <random>

using namespace deltascope::core;

class ExactTest : public QObject {
    Q_OBJECT

    /// The ends of the type, and numbers of every length.
    template <class Integer>
    static std::vector<Integer> integers()
    {
        using Limits = std::numeric_limits<Integer>;
        std::vector<Integer> all{Limits::min(), Limits::min() + 1, Limits::max() - 1,
                                 Limits::max()};
        std::mt19937_64 random(1);
        for (int i = 0; i < 256; ++i)
            all.push_back(static_cast<Integer>(random()) >> i % 64);
        return all;
    }

    template <class Integer>
    static void checkIntegers()
    {
        const std::vector<Integer> all = integers<Integer>();
        for (const Integer a : all) {
            QCOMPARE(static_cast<Integer>(Exact(a)), a);
            QCOMPARE(Exact(a).text(), std::to_string(a));
            for (const Integer b : all) {
                QVERIFY((Exact(a) <=> Exact(b)) == (a <=> b));
                const std::uint64_t distance = static_cast<std::uint64_t>(std::max(a, b)) -
                                               static_cast<std::uint64_t>(std::min(a, b));
                QCOMPARE(static_cast<std::uint64_t>((Exact(a) - b).magnitude()), distance);
            }
        }
    }

private slots:
    void everyIntegerIsHeldOrderedAndSubtracted()
    {
        checkIntegers<std::int64_t>();
        checkIntegers<std::uint64_t>();
    }

    void integersMeetDoubles()
    {
        constexpr std::int64_t odd = (std::int64_t{1} << 60) + 1;
        QVERIFY(Exact(odd) > 0x1p60 && Exact(odd) - 0x1p60 == 1);
        QVERIFY(!(Exact(odd) + 0.5).isWhole());
        QVERIFY((Exact(odd) + 0.5).rounded() == odd + 1 &&
                (Exact(-odd) - 0.25).floor() == -odd - 1);
        QCOMPARE(Exact(0.1).text(), "0.1");
        QCOMPARE(Exact(1e300).text(), "1e+300");
    }

    void infinityAndNanActAsInDoubles()
    {
        constexpr double infinity = std::numeric_limits<double>::infinity();
        QVERIFY(Exact(infinity) + 1 == infinity && Exact(1e308) * 10 == infinity);
        QVERIFY(!Exact(infinity).isWhole());
        const Exact nan = Exact(infinity) - infinity;
        QVERIFY(nan.isNan() && (nan <=> 0) == std::partial_ordering::unordered);
    }

    void everyMomentSplitsIntoSecondsAndNanoseconds()
    {
        constexpr std::int64_t billion = 1'000'000'000;
        std::vector<std::int64_t> moments = integers<std::int64_t>();
        moments.insert(moments.end(), {1'800'000'000 * billion - 1, 1'800'000'000 * billion, -1});
        for (const std::int64_t moment : moments) {
            const std::int64_t borrowed = moment % billion < 0 ? 1 : 0;
            QVERIFY(splitMoment(moment) ==
                    std::pair(moment / billion - borrowed, moment % billion + borrowed * billion));
        }
    }
};

QTEST_APPLESS_MAIN(ExactTest)
#include "exact_test.moc"
