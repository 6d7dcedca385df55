#include "core/trace/source.h"

#include "core/data/error.h"
#include "core/data/parallel.h"
#include "core/io/descriptor.h"

#include <fcntl.h>

namespace deltascope::core {

namespace {

[[noreturn]] void throwUnreadable(const std::string& name, const std::system_error& error)
{
    throw Error(name, "cannot be read: " + error.code().message(),
                "Check the path and its permissions");
}

} // namespace

Source::Source(const std::filesystem::path& path)
try : m_name(path.string()) {
    std::error_code irregular;
    m_size = static_cast<Index>(std::filesystem::file_size(path, irregular));
    if (irregular || m_size == 0)
        *this = Source(m_name, FileContent(path).bytes());
    else
        m_file = std::make_shared<Descriptor>(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
} catch (const std::system_error& error) {
    throwUnreadable(path.string(), error);
}

Source::Source(std::string name, Bytes bytes) : m_name(std::move(name)), m_size(std::ssize(bytes))
{
    Buffer buffer({m_size, 1});
    std::copy_n(bytes.data(), m_size, buffer.view().data);
    m_buffer = std::make_shared<Buffer>(std::move(buffer));
}

Source::Source(std::string name, Buffer buffer)
    : m_name(std::move(name)), m_size(buffer.size().area()),
      m_buffer(std::make_shared<Buffer>(std::move(buffer)))
{
}

Bytes Source::bytes() const
{
    return m_buffer ? Bytes(m_buffer->view().data, m_size) : Bytes();
}

Source Source::inMemory() const
{
    if (isInMemory())
        return *this;
    constexpr Index piece = Index{16} << 20;
    Buffer buffer({m_size, 1});
    parallelFor((m_size + piece - 1) / piece, [&](Index index) {
        const Index offset = index * piece;
        copy(offset, std::span(buffer.view().data + offset, std::min(piece, m_size - offset)));
    });
    return {m_name, std::move(buffer)};
}

void Source::copy(Index offset, std::span<std::uint8_t> into) const
try {
    if (isInMemory()) {
        std::copy_n(bytes().subspan(offset, into.size()).data(), into.size(), into.data());
        return;
    }
    while (!into.empty()) {
        const Index count = Descriptor::check(
            TEMP_FAILURE_RETRY(::pread(m_file->number(), into.data(), into.size(), offset)));
        if (count == 0)
            throw Error(m_name, "the file became shorter while it was read",
                        "Wait until it is written, and try again");
        offset += count;
        into = into.subspan(count);
    }
} catch (const std::system_error& error) {
    throwUnreadable(m_name, error);
}

std::string Source::text(Index offset, Index count) const
{
    std::string text(std::clamp<Index>(m_size - offset, 0, count), '\0');
    if (!text.empty())
        copy(offset, {reinterpret_cast<std::uint8_t*>(text.data()), text.size()});
    return text;
}

} // namespace deltascope::core
