#pragma once

#include "core/base/file.h"
#include "core/suite/stored_results.h"
#include "tests/core/images.h"

#include <QDir>
#include <QTemporaryDir>

/// Folders of files, and the real programs run on them.
namespace deltascope::testing {

/// An empty folder that is the current one while it lives, with the programs on the PATH.
class Project {
public:
    Project();
    ~Project();
    Project(const Project&) = delete;
    Project& operator=(const Project&) = delete;

private:
    QTemporaryDir m_folder;
};

/// Each test function starts in a Project of its own, after writeEveryVerdict().
class ProjectTest : public QObject {
    Q_OBJECT

protected slots:
    void init();
    void cleanup() { m_project.reset(); }

private:
    std::optional<Project> m_project;
};

struct Outcome {
    int exit = -1;
    QString text; ///< Standard output and standard error.
};

[[nodiscard]] Outcome shell(const QString& script);

/// Checks a script's exit code and a part of what it prints.
#define EXPECT_SHELL(script, code, part)                                                           \
    do {                                                                                           \
        const Outcome outcome = shell(script);                                                     \
        QVERIFY2(outcome.exit == (code) && outcome.text.contains(part), qPrintable(outcome.text)); \
    } while (false)

/// A flat grey PNG of 40x30, but for `changed` pixels in its second row whose green is 20 less.
void writePicture(const std::filesystem::path& path, Index changed = 0);

/// ref/ and out/, with pairs named after their verdicts and a file that is skipped.
void writeEveryVerdict();

[[nodiscard]] QString contentOf(const std::filesystem::path& path);

/// The path of a file of the source tree.
[[nodiscard]] QString sourceFile(const QString& path);

/// The result of `deltascope compare ARGUMENTS`.
[[nodiscard]] RunResult resultOf(const QString& arguments);

/// "a.png:pass b.png:fail".
[[nodiscard]] QString verdictsOf(const QString& arguments);

[[nodiscard]] bool hasWindowProgram();

} // namespace deltascope::testing
