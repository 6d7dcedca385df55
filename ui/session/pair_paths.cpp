#include "ui/session/pair_paths.h"

#include "core/model/git.h"
#include "core/model/input.h"
#include "ui/session/text.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QSettings>

namespace deltascope::ui {
namespace {

/// Positive for a name that sounds like a reference, and negative for one like a test.
qsizetype referenceLikeness(const QString& name)
{
    static const QRegularExpression reference(
        "(?<![a-z])(ref|reference|expected|baseline|golden|master|before|old)s?(?![a-z])");
    static const QRegularExpression test(
        "(?<![a-z])(test|actual|received|current|output|out|after|new)(?![a-z])");
    return name.toLower().count(reference) - name.toLower().count(test);
}

} // namespace

QStringList PairPaths::files() const
{
    QStringList named{reference, test};
    named.removeIf([](const QString& path) { return path.isEmpty() || path == core::noFileName; });
    return named;
}

std::optional<Side> PairPaths::onlySide() const
{
    if (files().size() != 1)
        return {};
    return files().front() == test ? Side::Test : Side::Reference;
}

PairPaths PairPaths::with(Side side, const QString& path) const
{
    return side == Side::Reference ? PairPaths{path, test} : PairPaths{reference, path};
}

PairPaths guessSides(const QString& first, const QString& second)
{
    const PairPaths given{first, second};
    const PairPaths names = shortNames(given);
    return referenceLikeness(names.test) > referenceLikeness(names.reference) ? given.swapped()
                                                                              : given;
}

QString referenceAmong(const QStringList& paths)
{
    const auto likeness = [](const QString& path) {
        return referenceLikeness(path.section('/', -1));
    };
    const auto likest = std::ranges::max_element(paths, {}, likeness);
    const bool standsOut =
        likest != paths.end() && std::ranges::count(paths, likeness(*likest), likeness) == 1;
    return standsOut ? *likest : QString();
}

PairPaths shortNames(const PairPaths& paths)
{
    if (core::gitFileOf(toPath(paths.reference)) || core::gitFileOf(toPath(paths.test))) {
        const auto nameOf = [](const QString& path) {
            const std::optional<core::GitFile> stored = core::gitFileOf(toPath(path));
            return stored ? QObject::tr("%1 in %2")
                                .arg(fromPath(stored->file.filename()), path.left(7))
                          : path.section('/', -1);
        };
        return {nameOf(paths.reference), nameOf(paths.test)};
    }
    const auto ending = [&](qsizetype parts) {
        return PairPaths{paths.reference.section('/', -parts), paths.test.section('/', -parts)};
    };
    qsizetype parts = 1;
    while (paths.reference != paths.test && ending(parts).reference == ending(parts).test &&
           parts <= paths.reference.count('/'))
        ++parts;
    return ending(parts);
}

QString titleOf(const PairPaths& paths)
{
    const PairPaths names = shortNames(paths);
    return paths.complete() ? names.reference + " ↔ " + names.test : names.reference + names.test;
}

std::vector<PairPaths> recentPairs()
{
    const QStringList stored = QSettings().value("recentPairs").toStringList();
    std::vector<PairPaths> pairs;
    for (qsizetype i = 0; i + 1 < stored.size(); i += 2) {
        if (QFileInfo::exists(stored[i]) && QFileInfo::exists(stored[i + 1]))
            pairs.push_back({stored[i], stored[i + 1]});
    }
    return pairs;
}

void rememberPair(const PairPaths& paths)
{
    constexpr qsizetype mostPairs = 10;
    const PairPaths newest{QFileInfo(paths.reference).absoluteFilePath(),
                           QFileInfo(paths.test).absoluteFilePath()};
    QStringList stored{newest.reference, newest.test};
    for (const PairPaths& pair : recentPairs()) {
        if (pair != newest && stored.size() < 2 * mostPairs)
            stored << pair.reference << pair.test;
    }
    QSettings().setValue("recentPairs", stored);
}

} // namespace deltascope::ui
