#include "tests/core/images.h"

#include <QDir>
#include <QProcess>

using namespace deltascope::testing;

/// Runs the command line on the file pairs with known answers that lie beside the checkout.
class CasesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (!m_shared.exists("tools/check-cases"))
            QSKIP("the shared cases are absent");
        if (const std::string obstacle = whyNoDevice(); !obstacle.empty())
            QSKIP(obstacle.c_str());
    }

    void casesHold_data()
    {
        QTest::addColumn<QString>("folder");
        for (const char* folder :
             {"layout", "made", "pngsuite", "renders", "screenshots", "traces"})
            QTest::newRow(folder) << folder;
    }

    void casesHold()
    {
        QFETCH(QString, folder);
        check("check-cases", {m_shared.filePath("cases/" + folder + "/cases.json"), "--backend",
                              onCuda() ? "cuda" : "cpu"});
    }

    void aPassAccountsForBothFiles()
    {
        // The two files of avif_animation have the same bytes, and yet that case expects a failure.
        check("check-cases",
              {m_shared.filePath("cases/field/cases.json"), "--only",
               "^account/(?!avif_animation$)", "--backend", onCuda() ? "cuda" : "cpu"});
    }

    void frameworksLayoutsHold()
    {
        check("check-cases",
              {m_shared.filePath("cases/field/cases.json"), "--only", "^framework/"});
    }

    void benchTracesHold()
    {
        check("check-cases", {m_shared.filePath("cases/field/cases.json"), "--only", "^bench/",
                              "--backend", onCuda() ? "cuda" : "cpu"});
    }

    void theReleasedPromisesHold() { check("check-released", {}); }

private:
    void check(const QString& tool, const QStringList& arguments) const
    {
        QProcess checker;
        checker.setProcessChannelMode(QProcess::MergedChannels);
        checker.start("python3",
                      QStringList{m_shared.filePath("tools/" + tool),
                                  QCoreApplication::applicationDirPath() + "/deltascope"} +
                          arguments);
        QVERIFY(checker.waitForFinished(-1));
        const QByteArray output = checker.readAll();
        QVERIFY2(checker.exitCode() == 0 && output.contains(" hold"), output.constData());
    }

    QDir m_shared{qEnvironmentVariable("DELTASCOPE_SHARED_DIR")};
};

QTEST_GUILESS_MAIN(CasesTest)
#include "cases_test.moc"
