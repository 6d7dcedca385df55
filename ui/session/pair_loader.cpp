#include "ui/session/pair_loader.h"

#include "core/io/read_image.h"
#include "ui/session/text.h"

namespace deltascope::ui {
namespace {

LoadedPair load(const PairPaths& paths)
{
    const QStringList files = paths.files();
    if (files.size() == 2)
        return {paths, std::make_shared<core::AlignedPair>(
                           core::loadPair(toPath(files[0]), toPath(files[1])))};
    const core::Image lone = core::readImage(toPath(files.value(0, "/dev/null")));
    return {paths, std::make_shared<core::AlignedPair>(core::alignImages(lone, lone))};
}

} // namespace

PairLoader::PairLoader()
{
    connect(&m_lane, &Lane::busyChanged, this, &PairLoader::busyChanged);
    connect(&m_lane, &Lane::failed, this, &PairLoader::giveUp);
    connect(&m_watcher, &FileWatcher::changed, this, [this] {
        if (m_watching)
            reload();
    });
}

void PairLoader::open(const PairPaths& paths)
{
    m_wanted = paths;
    m_watcher.watch(paths.files());
    m_lane.run([this, paths](const Lane::Job& job) {
        job.reply(
            [this, pair = load(paths)] { emit loaded(std::exchange(m_current, pair).paths); });
    });
}

void PairLoader::reload()
{
    if (!m_wanted.files().empty())
        open(m_wanted);
}

void PairLoader::close()
{
    const PairPaths previous = std::exchange(m_current, {}).paths;
    cancel();
    emit loaded(previous);
}

void PairLoader::cancel()
{
    m_lane.cancel();
    if (std::exchange(m_wanted, m_current.paths) != m_current.paths)
        m_watcher.watch(m_wanted.files());
}

void PairLoader::giveUp(const QString& cause)
{
    const bool wasReload = m_wanted == m_current.paths;
    emit failed(wasReload
                    ? tr("%1 The window still shows the files as they were before.").arg(cause)
                    : cause);
    cancel();
}

} // namespace deltascope::ui
