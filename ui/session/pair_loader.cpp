#include "ui/session/pair_loader.h"

#include "core/engine/shared_reference.h"
#include "ui/session/text.h"

namespace deltascope::ui {
namespace {

PairPaths pathsOf(const core::Entry& entry)
{
    return {fromPath(core::sideText(entry.reference)), fromPath(core::sideText(entry.test))};
}

std::filesystem::path sidePath(const QString& path)
{
    return core::sideFromText(toPath(path));
}

OpenPair loadEntry(const core::Entry& entry)
{
    if (entry.kind == core::PairKind::FileBytes)
        throw core::Error(entry.name, "it is compared by its bytes, so there is nothing to show",
                          "Look at it in another program");
    const PairPaths paths = pathsOf(entry);
    core::Options options = entry.options;
    options.alsoAccept.clear();
    core::LoadedPair files = entry.shared ? entry.shared->pairWith(core::Input(entry.test), options)
                                          : loadFiles(paths, options);
    files.flaky = entry.origin.flaky;
    return {paths, std::make_shared<core::LoadedPair>(std::move(files)), entry, true, true};
}

core::Entry entryFor(const PairPaths& paths, core::Search search)
{
    if (!paths.complete()) {
        core::Entry lone;
        core::applySettings(lone.options, search.overrides);
        return lone;
    }
    search.paths = {sidePath(paths.reference), sidePath(paths.test)};
    return core::discover(search).entries.front();
}

} // namespace

std::shared_ptr<const core::LoadedPair> OpenPair::filesOfKind(core::PairKind kind) const
{
    return files && files->kind() == kind
               ? std::make_shared<core::LoadedPair>(files->withBothSides())
               : nullptr;
}

core::LoadedPair loadFiles(const PairPaths& paths, core::Options options)
{
    options.alsoAccept.clear();
    const core::Input reference(sidePath(paths.reference));
    return core::loadPair(reference, core::Input(sidePath(paths.test)), options);
}

PairLoader::PairLoader(core::Search rules) : m_rules(std::move(rules))
{
    core::applySettings(m_options, m_rules.overrides);
    m_current.entry.options = m_options;
    connect(&m_lane, &Lane::busyChanged, this, &PairLoader::busyChanged);
    connect(&m_lane, &Lane::failed, this, &PairLoader::giveUp);
    connect(&m_watcher, &FileWatcher::changed, this, [this] {
        if (m_watching)
            reload();
    });
}

void PairLoader::open(const PairPaths& paths)
{
    start({paths});
}

void PairLoader::open(const core::Entry& entry)
{
    const PairPaths paths = pathsOf(entry);
    const std::optional<Preloaded> ready = std::exchange(m_preloaded, {});
    if (!ready || ready->pair.paths != paths || ready->pair.entry.options != entry.options ||
        ready->stamps != stampsOf(paths.files())) {
        start({paths, entry});
        return;
    }
    m_lane.cancel();
    m_wanted = paths;
    m_asked = {paths, entry};
    m_watcher.watch(paths.files());
    take(ready->pair);
}

void PairLoader::preload(const core::Entry& entry)
{
    // An error is dropped here. Opening the pair reads it again, and reports the error then.
    m_preloadLane.run([this, entry](const Lane::Job& job) {
        const FileStamps stamps = stampsOf(pathsOf(entry).files());
        job.reply([this, pair = loadEntry(entry), stamps] { m_preloaded = {pair, stamps}; });
    });
}

void PairLoader::reload()
{
    if (!m_wanted.files().empty())
        start(m_asked.paths == m_wanted
                  ? m_asked
                  : Request{m_wanted,
                            m_current.inSuite ? std::optional(m_current.entry) : std::nullopt});
}

void PairLoader::setOptions(const core::Options& options)
{
    if (core::needsRereading(std::exchange(m_options, options), options) &&
        !m_asked.paths.files().empty())
        start(m_asked);
}

void PairLoader::start(const Request& request)
{
    m_asked = request;
    m_wanted = request.paths;
    m_watcher.watch(m_wanted.files());
    const bool newEntry = wantsEntry();
    m_lane.run([this, request = m_asked, newEntry, rules = m_rules,
                configured = m_current.entry.options, edited = m_options](const Lane::Job& job) {
        if (newEntry) {
            job.reply([this, pair = loadEntry(*request.entry)] { take(pair); });
            return;
        }
        const core::Entry entry = request.entry ? *request.entry : entryFor(request.paths, rules);
        const bool bringsOptions = entry.options != configured;
        const auto files = std::make_shared<core::LoadedPair>(
            loadFiles(request.paths, bringsOptions ? entry.options : edited));
        files->flaky = entry.origin.flaky;
        const OpenPair pair{request.paths, files, entry, request.entry.has_value(), bringsOptions};
        job.reply([this, pair] { take(pair); });
    });
}

void PairLoader::take(const OpenPair& pair)
{
    if (pair.bringsOptions)
        m_options = pair.entry.options;
    emit loaded(std::exchange(m_current, pair).paths);
}

void PairLoader::close()
{
    OpenPair nothing;
    core::applySettings(nothing.entry.options, m_rules.overrides);
    nothing.bringsOptions = nothing.entry.options != m_current.entry.options;
    m_lane.cancel();
    m_asked = {};
    m_wanted = {};
    m_watcher.watch({});
    take(nothing);
}

void PairLoader::cancel()
{
    if (wantsEntry()) {
        close();
        return;
    }
    m_lane.cancel();
    if (std::exchange(m_wanted, m_current.paths) != m_current.paths)
        m_watcher.watch(m_wanted.files());
}

void PairLoader::giveUp(const QString& cause)
{
    const bool wasReload = m_wanted == m_current.paths;
    cancel();
    emit failed(wasReload
                    ? tr("%1 The window still shows the files as they were before.").arg(cause)
                    : cause);
}

} // namespace deltascope::ui
