#include "core/engine/shared_reference.h"

#include "core/engine/kinds.h"
#include "core/image/read/read_image.h"

namespace deltascope::core {

namespace {

Image withSharedUploads(Image image)
{
    for (Page& page : image.pages) {
        for (ChannelGroup& group : page.groups)
            group.pixels.shareUpload();
    }
    return image;
}

} // namespace

LoadedPair SharedReference::pairWith(const Input& test, const Options& options,
                                     LoadSettings settings)
{
    std::unique_lock lock(m_mutex);
    std::error_code absent;
    if (const auto written = last_write_time(m_path, absent);
        !m_input || (!absent && written != m_written)) {
        Input read = Input(m_path).inMemory();
        m_hash = read.hash();
        m_input = std::move(read);
        m_written = written;
        m_image.reset();
    }
    const Input reference = *m_input;
    const std::string hash = m_hash;
    lock.unlock();
    // How a trace is read depends on the options, which may differ from test to test.
    if (test.isNothing() || kindOfPair(reference, test, options) != PairKind::Image)
        return loadPair(reference, test, options, settings);

    const Input bytes = test.inMemory();
    Image actual = readImage(bytes.bytes(), bytes.name());
    lock.lock();
    if (hash != m_hash) // Another thread has found a newer file meanwhile.
        return loadPair(reference, bytes, options, settings);
    if (!m_image)
        m_image = withSharedUploads(readImage(reference.bytes(), reference.name()));
    Image expected = *m_image;
    lock.unlock();
    return {alignImages(std::move(expected), withMappedChannels(std::move(actual), options.map),
                        readAll(options.alsoAccept)),
            reference.name(), test.name(), settings.hashes ? hash : "",
            settings.hashes ? bytes.hash() : ""};
}

} // namespace deltascope::core
