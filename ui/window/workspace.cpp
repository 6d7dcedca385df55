#include "ui/window/workspace.h"

#include "core/model/git.h"
#include "core/report/report.h"
#include "core/suite/saved_review.h"
#include "ui/session/text.h"

#include <QFileInfo>

namespace deltascope::ui {
namespace {

bool isFolder(const QString& path)
{
    return QFileInfo(path).isDir();
}

bool isSuite(const QStringList& paths)
{
    return paths.size() > 2 || std::ranges::any_of(paths, isFolder) ||
           (paths.size() == 1 && QFileInfo(paths.front()).isFile() &&
            core::isResultFile(toPath(paths.front())));
}

core::Search withoutRevision(core::Search rules)
{
    rules.since.clear();
    return rules;
}

/// Its place in the checkout, if Git holds it.
QString workingFile(const QString& path)
{
    const std::optional<core::GitFile> stored = core::gitFileOf(toPath(path));
    return stored ? fromPath(stored->file) : path;
}

} // namespace

Workspace::Workspace(const core::Search& rules, const QStringList& firstPaths)
    : m_rules(withoutRevision(rules)), m_loader(m_rules)
{
    m_criteria.reset({m_loader.current().entry.options, {}});
    connect(&m_criteria, &CriteriaModel::changed, this, [this] {
        m_loader.setOptions(m_criteria.options());
        m_tuning.follow(m_criteria.current());
    });
    connect(&m_tuning, &SuiteTuning::busyChanged, this, &Workspace::busyChanged);
    connect(&m_loader, &PairLoader::loaded, this, &Workspace::adopt);
    connect(&m_loader, &PairLoader::busyChanged, this, &Workspace::busyChanged);
    connect(&m_loader, &PairLoader::failed, this, &Workspace::failed);
    connect(&m_settingsLane, &Lane::busyChanged, this, &Workspace::busyChanged);
    connect(&m_review, &SuiteReview::busyChanged, this, &Workspace::busyChanged);
    connect(&m_review, &SuiteReview::failed, this, &Workspace::failed);
    connect(&m_review, &SuiteReview::closing, this, [this] { m_item.reset(); });
    connect(&m_review, &SuiteReview::opened, this, [this] {
        if (m_review.isOpen())
            m_loader.close();
    });
    if (rules.since.empty())
        open(firstPaths);
    else
        openSince(firstPaths.value(0), toQt(rules.since));
}

void Workspace::open(const QStringList& paths)
{
    if (isSuite(paths))
        openSuite(paths);
    else if (!paths.empty())
        m_loader.open({paths.front(), paths.value(1)});
}

void Workspace::receive(const QStringList& paths, Side side)
{
    const bool folders = std::ranges::any_of(paths, isFolder);
    const bool waitsForTest =
        m_loader.wanted().test.isEmpty() && m_loader.wanted().onlySide() == Side::Reference;
    if (paths.size() == 1 && core::isDecisionsFile(toPath(paths.front()))) {
        m_review.applyDecisions(toPath(paths.front()));
    } else if (paths.size() > 2 ||
               (paths.size() == 2 && isFolder(paths[0]) != isFolder(paths[1]))) {
        openCandidates(paths, waitsForTest);
    } else if (paths.size() == 1 && folders && waitsForTest && side == Side::Test) {
        open({m_loader.wanted().reference, paths.front()});
    } else if (paths.size() == 2) {
        const PairPaths sides = guessSides(paths[0], paths[1]);
        open({sides.reference, sides.test});
    } else if (paths.size() == 1 && folders) {
        receiveFolder(paths.front(), side);
    } else if (paths.size() == 1 && !isSuite(paths)) {
        m_loader.open(side, paths.front());
    } else {
        open(paths);
    }
}

/// The reference is the file that is named like one, or else one that is open alone, or the first.
void Workspace::openCandidates(QStringList paths, bool referenceIsOpen)
{
    const auto files = std::ranges::stable_partition(paths, std::not_fn(isFolder)).begin();
    QString reference = referenceAmong(paths.first(files - paths.begin()));
    if (reference.isEmpty())
        reference = referenceIsOpen ? m_loader.wanted().reference : paths.front();
    paths.removeAll(reference);
    open(QStringList{reference} + paths);
}

/// With no folder on the other side, it is searched for a test framework's pairs.
void Workspace::receiveFolder(const QString& folder, Side side)
{
    const PairPaths folders = m_folders.with(side, folder);
    openSuite(folders.files());
    m_folders = folders;
}

void Workspace::openSuite(const QStringList& paths)
{
    m_folders =
        paths.size() == 2 && isFolder(paths[0]) ? PairPaths{paths[0], paths[1]} : PairPaths();
    core::Search search = m_rules;
    std::ranges::transform(paths, std::back_inserter(search.paths), toPath);
    m_review.open(search);
    if (m_folders.complete())
        remember(m_folders);
}

void Workspace::openSince(const QString& path, const QString& revision)
{
    m_folders = {};
    core::Search search = m_rules;
    search.paths = {toPath(path)};
    search.since = revision.toStdString();
    m_review.open(search);
}

void Workspace::openHistory()
{
    if (pair().paths.files().empty())
        return;
    // Of two files that are both on the disk, the reference is the one that gets committed.
    const bool inGit = m_review.isOpen() && !m_review.info().since.empty();
    const QStringList files = pair().paths.files();
    core::Search search = m_rules;
    search.paths = {toPath(workingFile(inGit ? files.back() : files.front()))};
    search.history = true;
    m_folders = {};
    m_review.open(search);
}

QString Workspace::subject() const
{
    if (!m_review.isOpen() || m_review.suite()->isOfCandidates())
        return workingFile(pair().paths.files().value(0));
    return fromPath(m_review.info().since.empty() ? m_review.info().referenceFolder
                                                  : m_review.search().paths.front());
}

void Workspace::openItem(SuiteReview::Item item, std::optional<SuiteReview::Item> following)
{
    m_tuning.end();
    m_item = item;
    const core::Entry entry = m_review.entry(item);
    // Its row has all that there is to say of a file that is compared by its bytes, or is gone.
    if (entry.kind == core::PairKind::FileBytes || isRemoved(m_review.model().result(item)))
        m_loader.close();
    else
        m_loader.open(entry);
    if (following)
        m_loader.preload(m_review.entry(*following));
}

void Workspace::reconcileRow(const core::PairResult& shown)
{
    if (!m_item || !pair().inSuite || m_tuning.busy() || m_review.refreshing())
        return;
    const core::PairResult& row = m_review.model().result(*m_item);
    if (row.test == shown.test && row.verdict != shown.verdict)
        m_review.refresh({*m_item});
}

std::function<core::OutputGuard()> Workspace::inputs() const
{
    return [files = pair().paths.files(), config = pair().entry.config,
            options = m_criteria.options(), suite = m_review.suite()] {
        core::OutputGuard guard;
        for (const QString& file : files)
            guard.add(toPath(file));
        guard.add(config);
        guard.add(options);
        if (suite)
            guard.add(*suite);
        return guard;
    };
}

void Workspace::close()
{
    m_folders = {};
    m_review.close();
    m_loader.close();
}

Side Workspace::vacantSide() const
{
    return m_loader.wanted().reference.isEmpty() && m_folders.reference.isEmpty() ? Side::Reference
                                                                                  : Side::Test;
}

void Workspace::adopt(const PairPaths& previous)
{
    const QStringList files = pair().paths.files();
    const QStringList before = previous.files();
    const bool unrelated = !before.empty() && std::ranges::none_of(files, [&](const QString& file) {
        return before.contains(file);
    });
    const bool listed = pair().inSuite && m_item;
    if (pair().bringsOptions) {
        m_tuning.end();
        emit pairLeaving();
        m_criteria.reset(listed ? m_review.criteriaOf(*m_item)
                                : Criteria{pair().entry.options, {}});
    } else if (unrelated) {
        m_tuning.end();
        // A mask drawn for one picture must not hide changes in another. Tolerances stay.
        const core::Options& configured = pair().entry.options;
        core::Options fresh = m_criteria.options();
        std::tie(fresh.mask, fresh.roi, fresh.ignore, fresh.span, fresh.channels,
                 fresh.alsoAccept) =
            std::tie(configured.mask, configured.roi, configured.ignore, configured.span,
                     configured.channels, configured.alsoAccept);
        emit pairLeaving();
        m_criteria.edit(tr("Clear the last pair's mask"), {std::move(fresh), {}});
    }

    if (listed && !m_tuning.hasBegun())
        m_tuning.begin(*m_item);

    if (!files.empty() && !pair().inSuite) {
        m_folders = {};
        m_review.close();
        if (files.size() == 2 && pair().paths != previous)
            remember(pair().paths);
    } else if (m_item && !files.empty() && pair().paths == previous) {
        m_review.refresh({*m_item}); // A file has changed.
    }
    emit pairChanged();
}

/// In the background, because writing the settings waits for the disk.
void Workspace::remember(const PairPaths& paths)
{
    m_settingsLane.run([paths](const Lane::Job&) { rememberPair(paths); });
}

} // namespace deltascope::ui
