#include "ui/session/pair_loader.h"

#include "core/io/hash.h"
#include "core/io/read_image.h"
#include "core/trace/read_trace.h"
#include "ui/session/text.h"

namespace deltascope::ui {
namespace {

/// A pipe can be read only once, and its Source has done that.
core::AlignedPair loadImages(const core::Source& reference, const core::Source& test, bool alone)
{
    if (!alone && !reference.isInMemory() && !test.isInMemory())
        return core::loadPair(reference.name(), test.name());
    const auto decode = [](const core::Source& source) {
        return core::readImage(source.inMemory().bytes(), source.name());
    };
    const core::Image first = decode(reference);
    return core::alignImages(first, alone ? first : decode(test));
}

PairPaths pathsOf(const core::Entry& entry)
{
    return {fromPath(entry.reference), fromPath(entry.test)};
}

LoadedPair loadEntry(const core::Entry& entry)
{
    LoadedPair pair = loadFiles(pathsOf(entry), entry.options);
    pair.entry = entry;
    pair.inSuite = pair.bringsOptions = true;
    return pair;
}

core::Entry entryFor(const PairPaths& paths, core::Search search)
{
    if (!paths.complete()) {
        core::Entry lone;
        core::applySettings(lone.options, search.overrides);
        return lone;
    }
    search.paths = {toPath(paths.reference), toPath(paths.test)};
    return core::discover(search).entries.front();
}

} // namespace

LoadedPair loadFiles(const PairPaths& paths, const core::Options& options)
{
    const QStringList files = paths.files();
    const core::Source reference(toPath(files.value(0, "/dev/null")));
    const core::Source test = files.size() == 2 ? core::Source(toPath(files[1])) : reference;
    LoadedPair pair{paths, {}};
    pair.hashes = {core::hashOfFile(toPath(paths.reference)), core::hashOfFile(toPath(paths.test))};
    if (core::kindOfPair(reference, test, options) == core::PairKind::Image)
        pair.images =
            std::make_shared<core::AlignedPair>(loadImages(reference, test, files.size() < 2));
    else
        pair.traces = std::make_shared<LoadedTraces>(
            LoadedTraces{core::readTrace(reference.inMemory(), options),
                         core::readTrace(test.inMemory(), options)});
    return pair;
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
    // A failure here goes unheard. It will come again if the pair is opened.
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
        core::Entry entry = request.entry ? *request.entry : entryFor(request.paths, rules);
        const bool bringsOptions = entry.options != configured;
        LoadedPair pair = loadFiles(request.paths, bringsOptions ? entry.options : edited);
        pair.entry = std::move(entry);
        pair.inSuite = request.entry.has_value();
        pair.bringsOptions = bringsOptions;
        job.reply([this, pair] { take(pair); });
    });
}

void PairLoader::take(const LoadedPair& pair)
{
    if (pair.bringsOptions)
        m_options = pair.entry.options;
    emit loaded(std::exchange(m_current, pair).paths);
}

void PairLoader::close()
{
    LoadedPair nothing;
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
