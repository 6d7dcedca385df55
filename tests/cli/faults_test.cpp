#include "core/image/read/read_image.h"
#include "core/trace/read/read_trace.h"
#include "core/trace/tools.h"
#include "tests/suite/project.h"

#include <sys/stat.h>
#include <unistd.h>

using namespace deltascope::testing;

namespace {

/// Commands that write kept/FILE, where FILE is the row's name.
void addOutputRows()
{
    QTest::addColumn<QString>("command");
    const QString pair = "deltascope compare ref/fail.png out/fail.png ";
    QTest::newRow("result.json") << pair + "--json kept/result.json";
    for (const QString extension : {"html", "xml", "md", "csv", "pdf"}) {
        if (extension != "pdf" || hasWindowProgram())
            QTest::newRow(qPrintable("r." + extension)) << pair + "--report kept/r." + extension;
    }
    QTest::newRow("diff.png") << pair + "--diff kept/diff.png";
    QTest::newRow("fail.png") << "rm */error.png; deltascope compare ref out --diff kept";
    QTest::newRow("merged.json") << "deltascope merge result.json --json kept/merged.json";
    QTest::newRow("stats.json") << "deltascope stats ref/fail.png --json kept/stats.json";
    QTest::newRow("max.png") << "deltascope composite max {ref,out}/fail.png -o kept/max.png";
    QTest::newRow("max.npy") << "deltascope composite max {ref,out}/scope.csv -o kept/max.npy";
}

QString outputPath()
{
    return QString("kept/") + QTest::currentDataTag();
}

/// Root may write anywhere, so it runs a copy of the programs as nobody.
Outcome shellWithoutPrivileges(const QString& script)
{
    if (::geteuid() != 0)
        return shell(script);
    writeFile("script", script.toStdString());
    return shell("mkdir -p copy/bin; from=$(dirname \"$(command -v deltascope)\");"
                 "cp -r \"$from/../lib\" copy; cp \"$from\"/deltascope{,-gui} copy/bin 2>/dev/null;"
                 "chown -R 65534 .; PATH=$PWD/copy/bin:$PATH "
                 "setpriv --reuid=65534 --regid=65534 --clear-groups bash script");
}

void expectError(const Outcome& outcome, const QString& message)
{
    QVERIFY2(outcome.exit == 2 && outcome.text.contains(message), qPrintable(outcome.text));
}

void expectEarlierOutputAlone()
{
    QCOMPARE(shell("find kept -type f | xargs grep -H ''").text, outputPath() + ":earlier\n");
}

/// Unless empty, the file that loses its second half once its size has been asked for.
std::filesystem::path shrinking;

} // namespace

// The linker sends the core's calls of fstat() here.
extern "C" int __real_fstat(int file, struct stat* status);
extern "C" int __wrap_fstat(int file, struct stat* status)
{
    const int result = __real_fstat(file, status);
    if (!shrinking.empty())
        resize_file(std::exchange(shrinking, {}), status->st_size / 2);
    return result;
}

/// Whatever goes wrong around the program gives exit code 2 and a message with the file and the
/// cause, and harms nothing that was there.
class FaultsTest : public ProjectTest {
    Q_OBJECT

    static void writeEarlierOutput()
    {
        std::ignore = resultOf("ref/fail.png out/fail.png");
        writeFile(outputPath().toStdString(), "earlier\n");
    }

private slots:
    void aFullDevice_data() { addOutputRows(); }
    void aFullDevice()
    {
        QFETCH(QString, command);
        writeEarlierOutput();
        expectError(shell("ln -sf /dev/full " + outputPath() + ';' + command),
                    outputPath() + ": cannot be written: No space left");
    }

    void aLimitOnFileSizes_data() { addOutputRows(); }
    void aLimitOnFileSizes()
    {
        QFETCH(QString, command);
        writeEarlierOutput();
        // A PDF meets the limit earlier, on its way to the program that draws it.
        const QString subject =
            command.endsWith(".pdf") ? "" : outputPath() + ": cannot be written";
        expectError(shell("prlimit --pid $$ --fsize=20;" + command), subject + ": File too large");
        expectEarlierOutputAlone();
    }

    void aReadOnlyFolder_data() { addOutputRows(); }
    void aReadOnlyFolder()
    {
        QFETCH(QString, command);
        writeEarlierOutput();
        expectError(shellWithoutPrivileges("chmod a-w kept;" + command),
                    outputPath() + ": cannot be written: Permission denied");
        expectEarlierOutputAlone();
    }

    void anOutputThatIsALinkLoop_data() { addOutputRows(); }
    void anOutputThatIsALinkLoop()
    {
        QFETCH(QString, command);
        writeEarlierOutput();
        expectError(shell(QString("rm %1; ln -s \"$PWD/%1\" %1; %2").arg(outputPath(), command)),
                    outputPath() + ": cannot be written: Too many levels of symbolic links");
    }

    void anApprovalThatCannotBeWritten()
    {
        const QString approve = "; deltascope approve ref out deep/worse.png";
        EXPECT_SHELL("cp -r ref before", 0, "");
        expectError(shellWithoutPrivileges("chmod a-w ref" + approve),
                    "ref/.deltascope/.gitignore: cannot be written: Permission denied");
        expectError(shellWithoutPrivileges("chmod u+w ref; chmod a-w ref/deep" + approve),
                    "ref/deep/worse.png: cannot be written: Permission denied");
        expectError(shell("chmod u+w ref/deep; prlimit --pid $$ --fsize=20" + approve),
                    "cannot be written: File too large");
        EXPECT_SHELL("diff -r -x .deltascope before ref", 0, "");
        EXPECT_SHELL("deltascope approve ref out --undo", 2, "no approval to undo");
    }

    void standardOutputThatFails_data()
    {
        QTest::addColumn<int>("unused");
        for (const char* arguments :
             {"compare {ref,out}/pass.png", "compare {ref,out}/pass.png --json -",
              "compare ref ref", "stats ref/scope.csv", "approve ref out fail.png", "info",
              "--help"})
            QTest::newRow(arguments) << 0;
    }

    void standardOutputThatFails()
    {
        const QString command = QString("deltascope ") + QTest::currentDataTag();
        const QString message = "standard output: cannot be written: ";
        // The pipe's only reader is gone before the program starts.
        expectError(shell("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-;" + command + " >&4"),
                    message + "Broken pipe");
        expectError(shell(command + " >/dev/full"), message + "No space left");
        expectError(shell("head -c 9999 /dev/zero >log; prlimit --pid $$ --fsize=9999;" + command +
                          " >>log"),
                    message + "File too large");
    }

    void aFileThatShrinks_data()
    {
        QTest::addColumn<int>("lostBytes");
        QTest::newRow("a.png") << 20;
        QTest::newRow("a.npy") << 16;
        QTest::newRow("a.csv") << 4;
    }

    /// The program opens the reference and then the test, a pipe, at which it waits for us.
    void aFileThatShrinks()
    {
        QFETCH(int, lostBytes);
        writePicture("a.png");
        for (const char* name : {"a.npy", "a.csv"})
            writeTrace(name, readTrace("ref/scope.csv"));
        expectError(shell(QString("cp %1 whole; mkfifo pipe; deltascope compare %1 pipe &"
                                  "{ truncate -s -%2 %1; cat whole; } >pipe; wait $!")
                              .arg(QTest::currentDataTag())
                              .arg(lostBytes)),
                    QTest::currentDataTag() + QString(": the file became shorter"));
    }

    void aFileThatShrinksWhileItIsReadWhole()
    {
        // Its first half is a sound file of one page.
        writeFile("a.pbm", "P1 1 1 0\nP1 1 1 1\n");
        shrinking = "a.pbm";
        const QString message = errorOf([] { std::ignore = readImage("a.pbm"); });
        QVERIFY2(message.startsWith("a.pbm: the file became shorter"), qPrintable(message));
    }

    void anInputThatIsALinkLoop_data()
    {
        QTest::addColumn<QString>("file");
        QTest::newRow("compare loop loop") << "loop";
        QTest::newRow("compare ref loop") << "loop";
        QTest::newRow("compare {ref,out}/pass.png --mask loop") << "loop";
        QTest::newRow("compare {ref,out}/pass.png --config loop") << "loop";
        QTest::newRow("compare a b") << "b/shots";
        QTest::newRow("compare b") << "b/shots";
        QTest::newRow("stats loop") << "loop";
        QTest::newRow("merge loop") << "loop";
        QTest::newRow("composite min ref/pass.png loop -o c.png") << "loop";
    }

    void anInputThatIsALinkLoop()
    {
        QFETCH(QString, file);
        const Outcome outcome = shell("ln -s loop loop; mkdir a b; cp ref/pass.png a;"
                                      "cp ref/pass.png b; ln -s shots b/shots; deltascope " +
                                      QString(QTest::currentDataTag()));
        expectError(outcome, "deltascope: " + file + ": ");
        expectError(outcome, "Too many levels of symbolic links");
    }

    void whatCannotBeReadInAFolderIsNotSkipped()
    {
        EXPECT_SHELL("mkdir a b; cp ref/pass.png a; cp ref/pass.png b; ln -s gone a/notes.md;"
                     "ln -s gone a/.lock; deltascope compare a b",
                     0, "2 files skipped");
        EXPECT_SHELL("ln -s gone a/shots; deltascope compare a b", 2,
                     "a/shots: it cannot be reached");
        for (const char* hide : {"echo 1 >a/x.dat; chmod 0 a/x.dat", "mkdir -m 0 a/x.d",
                                 "mkdir a/x.d; cp a/pass.png a/x.d; chmod 444 a/x.d"}) {
            const QString script = "rm -f a/shots; %1; deltascope compare a b; code=$?;"
                                   "chmod 700 a/x.*; rm -r a/x.*; exit $code";
            expectError(shellWithoutPrivileges(script.arg(hide)), "Permission denied");
        }
    }
};

QTEST_GUILESS_MAIN(FaultsTest)
#include "faults_test.moc"
