#include "core/model/git.h"
#include "tests/suite/project.h"

using namespace deltascope::testing;

/// A checkout against its own past, with real commits.
class GitTest : public ProjectTest {
    Q_OBJECT

private slots:
    void init()
    {
        ProjectTest::init();
        EXPECT_SHELL("git init -q -b main; git config user.name test; git config user.email "
                     "test@example.com;"
                     "mkdir shots; cp ref/pass.png shots/a.png; cp out/fail.png shots/b.png; cp "
                     "out/deep/worse.png shots/c.png;"
                     "cp ref/scope.csv ref/README.txt shots; printf "
                     "'/ref\\n/out\\n*.json\\nscratch*\\n' >.gitignore;"
                     "git add .; git commit -qm First; git tag -am One v1",
                     0, "");
    }

    void comparesWithoutCheckingAnythingOut()
    {
        EXPECT_SHELL(
            "deltascope compare . --since HEAD && git status --porcelain | wc -l | sed s/^/dirty/",
            0, "4 pass; 2 files skipped\ndirty0");
        writePicture("shots/a.png", 5);
        writePicture("shots/deep/d.png", 6);
        writePicture("shots/scratch.png");
        EXPECT_SHELL("rm shots/c.png; cp out/scope.csv shots; echo more >>shots/README.txt", 0, "");
        QCOMPARE(verdictsOf("shots --since v1"),
                 "a.png:fail b.png:pass c.png:missing deep/d.png:new scope.csv:fail");
        QCOMPARE(resultOf("shots --since v1").info.skippedDiffering,
                 std::vector<std::string>{"README.txt"});
        EXPECT_SHELL("deltascope merge result.json --report r.html; grep -c 'class=.viewer' r.html",
                     0, "\n3\n");
        EXPECT_SHELL("cd shots; deltascope compare a.png --since main", 1,
                     "5 of 1,200 pixels differ");
        EXPECT_SHELL("deltascope compare shots/c.png --since main", 1, "MISSING");
        EXPECT_SHELL("deltascope approve result.json --all", 2, "by committing it");
        EXPECT_SHELL("deltascope reject shots --since v1 a.png", 0, "REJECTED");
    }

    void saysWhatIsWrong()
    {
        EXPECT_SHELL("deltascope compare shots --since v2", 2,
                     "shots: its checkout has no commit \"v2\"");
        EXPECT_SHELL("deltascope compare shot --since v1", 2, "nothing to compare");
        EXPECT_SHELL("deltascope compare shots/x.png --since v1", 2, "nothing to compare");
        EXPECT_SHELL("deltascope compare shots out --since v1", 2, "Name only one");
        EXPECT_SHELL("git commit -qm Second --allow-empty; git clone -q --depth 1 file://$PWD copy;"
                     "deltascope compare copy --since HEAD~1",
                     2, "shallow");
        EXPECT_SHELL("rm -rf .git; deltascope compare shots --since v1", 2,
                     "not in a Git checkout");
    }

    void followsRenames()
    {
        EXPECT_SHELL("git mv shots/a.png shots/a2.png; git commit -qm Rename; mkdir new; git mv "
                     "shots/a2.png new/a3.png; git commit -qm Move",
                     0, "");
        writePicture("new/a3.png", 4);
        EXPECT_SHELL(
            "git commit -qam Edit; git mv shots/b.png shots/b2.png; mv shots/c.png shots/c2.png", 0,
            "");
        writePicture("shots/b2.png", 1);
        QCOMPARE(verdictsOf(". --since v1"),
                 "new/a3.png:fail shots/b2.png:fail shots/c2.png:pass shots/scope.csv:pass");
        EXPECT_SHELL("deltascope compare shots/c2.png --since v1", 0,
                     "It was renamed from shots/c.png");
        QCOMPARE(verdictsOf("new --since v1"), "a3.png:fail");

        writePicture("new/a3.png", 8);
        QStringList steps;
        for (const Entry& entry : discover({.paths = {"new/a3.png"}, .history = true}).entries) {
            const std::optional<GitFile> before = gitFileOf(entry.reference);
            steps << QString::fromStdString(entry.name.substr(entry.name.rfind(' ') + 1) + ':' +
                                            (before ? before->file.string() : ""));
        }
        QCOMPARE(
            steps.join(' '),
            "committed:new/a3.png Edit:new/a3.png Move:shots/a2.png Rename:shots/a.png First:");
    }

    void readsLinksLineEndsAndLargeFiles()
    {
        EXPECT_SHELL(
            "git lfs install --local >/dev/null; git lfs track '*.png'; echo '*.txt eol=crlf' "
            ">>.gitattributes;"
            "ln -s b.png shots/link.png; git add --renormalize .; git add .; git commit -qm Large;"
            "rm shots/README.txt; git checkout shots; git cat-file -p HEAD:shots/b.png",
            0, "oid sha256:");
        EXPECT_SHELL("deltascope compare shots --since HEAD --all-files", 0, "6 pass");
        writePicture("shots/b.png", 3);
        EXPECT_SHELL("deltascope compare shots/link.png --since HEAD", 1, "1 of 1,200");
        EXPECT_SHELL("rm -r .git/lfs/objects; deltascope compare shots/b.png --since HEAD", 2,
                     "git lfs fetch");
    }
};

QTEST_GUILESS_MAIN(GitTest)
#include "git_test.moc"
