#include "tests/fuzz/target.h"

#include <QTest>

using namespace deltascope::fuzz;

Q_DECLARE_METATYPE(Target)

/// Keeps the fuzzers' targets working in every build, with the same few changes on each run.
class FuzzTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<Target>("target");
        QTest::newRow("config") << configTarget;
        QTest::newRow("decisions") << decisionsTarget;
        QTest::newRow("labview") << labviewTarget;
        QTest::newRow("modelica") << modelicaTarget;
        QTest::newRow("netpbm") << netpbmTarget;
        QTest::newRow("npy") << npyTarget;
        QTest::newRow("png") << pngTarget;
        QTest::newRow("result") << resultTarget;
        QTest::newRow("spice") << spiceTarget;
        QTest::newRow("text") << textTarget;
        QTest::newRow("touchstone") << touchstoneTarget;
        QTest::newRow("vcd") << vcdTarget;
    }

    void seedsAreRead()
    {
        QFETCH_GLOBAL(Target, target);
        for (const std::string& seed : target.seeds())
            QVERIFY2(target.check(seed), seed.c_str());
    }

    void changedSeedsAreReadOrRefused()
    {
        QFETCH_GLOBAL(Target, target);
        const Texts seeds = target.seeds();
        std::minstd_rand random;
        int refused = 0;
        for (std::size_t turn = 0; turn < 200; ++turn) {
            std::string input = seeds[turn % seeds.size()];
            if (target.words.empty())
                input[random() % input.size()] ^= 1;
            else
                input = swapWord(input, target.words, random);
            QVERIFY_THROWS_NO_EXCEPTION(refused += target.check(input) ? 0 : 1);
        }
        QVERIFY(refused > 0 && refused < 200);
    }
};

QTEST_APPLESS_MAIN(FuzzTest)
#include "fuzz_test.moc"
