#pragma once

#include <QStringList>

#include <optional>
#include <vector>

namespace deltascope::ui {

enum class Side { Reference, Test };

/// The two files of a comparison. A side is empty until the user gives it.
struct PairPaths {
    QString reference;
    QString test;

    [[nodiscard]] const QString& operator[](Side side) const
    {
        return side == Side::Reference ? reference : test;
    }
    [[nodiscard]] bool complete() const { return !reference.isEmpty() && !test.isEmpty(); }
    /// The sides that name a file: neither empty, nor core::noFileName for a new or deleted one.
    [[nodiscard]] QStringList files() const;
    /// The side that names a file, if the other does not.
    [[nodiscard]] std::optional<Side> onlySide() const;
    [[nodiscard]] PairPaths with(Side side, const QString& path) const;
    [[nodiscard]] PairPaths swapped() const { return {test, reference}; }
    friend bool operator==(const PairPaths&, const PairPaths&) = default;
};

/// For two files that arrive together in no particular order: words such as "expected" and "actual"
/// decide which is the reference, and failing those it is the first.
[[nodiscard]] PairPaths guessSides(const QString& first, const QString& second);

/// Among more files, the one whose name alone sounds like a reference. Empty if there is none.
[[nodiscard]] QString referenceAmong(const QStringList& paths);

/// The shortest endings that tell the two apart, such as "old/a.png" and "new/a.png".
[[nodiscard]] PairPaths shortNames(const PairPaths& paths);

/// "old/a.png ↔ new/a.png".
[[nodiscard]] QString titleOf(const PairPaths& paths);

/// The pairs that were opened last, newest first, without those whose files are gone.
[[nodiscard]] std::vector<PairPaths> recentPairs();
void rememberPair(const PairPaths& paths);

} // namespace deltascope::ui
