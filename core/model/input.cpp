#include "core/model/input.h"

#include "core/base/error.h"
#include "core/base/machine.h"
#include "core/model/git.h"

namespace deltascope::core {

namespace {

[[noreturn]] void throwUnreadable(const std::string& name, const std::system_error& error)
{
    throw Error(name, "cannot be read: " + error.code().message(),
                "Check the path and its permissions");
}

} // namespace

Input::Input(const std::filesystem::path& path)
try : m_name(path.string()) {
    if (path.empty())
        return;
    if (const std::optional<GitFile> stored = gitFileOf(path)) {
        *this = Input(m_name, asBytes(git().read(*stored)));
        return;
    }
    if (std::error_code absent; is_directory(path, absent))
        throw Error(path.string(), "this is a folder, not a file", "Name a file inside it");
    m_file = std::make_shared<Descriptor>(path);
    const std::optional<Index> size = m_file->size();
    m_size = size.value_or(0);
    // Some regular files, such as those of /proc, have content although their size is 0.
    if (m_size == 0)
        *this = Input(m_name, asBytes(m_file->readRest()));
    m_wasPipe = !size;
} catch (const std::system_error& error) {
    throwUnreadable(path.string(), error);
} catch (const std::length_error& error) {
    throw Error(path.string(), error.what(), "Save it to a file first");
}

Input::Input(std::string name, Bytes bytes) : m_name(std::move(name)), m_size(std::ssize(bytes))
{
    Buffer buffer({m_size, 1});
    std::copy_n(bytes.data(), m_size, buffer.view().data);
    m_buffer = std::make_shared<Buffer>(std::move(buffer));
}

Input::Input(std::string name, Buffer buffer)
    : m_name(std::move(name)), m_size(buffer.size().area()),
      m_buffer(std::make_shared<Buffer>(std::move(buffer)))
{
}

Bytes Input::bytes() const
{
    return m_buffer ? Bytes(m_buffer->view().data, m_size) : Bytes();
}

Input Input::inMemory() const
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

void Input::copy(Index offset, std::span<std::uint8_t> into) const
try {
    if (isInMemory()) {
        std::copy_n(bytes().subspan(offset, into.size()).data(), into.size(), into.data());
        return;
    }
    while (!into.empty()) {
        const Index count = m_file->read(into, offset);
        if (count == 0)
            throw Error(m_name, "the file became shorter while it was read",
                        "Wait until it is written, and try again");
        offset += count;
        into = into.subspan(count);
    }
} catch (const std::system_error& error) {
    throwUnreadable(m_name, error);
}

std::string Input::text(Index offset, Index count) const
{
    std::string text(std::clamp<Index>(m_size - offset, 0, count), '\0');
    if (!text.empty())
        copy(offset, {reinterpret_cast<std::uint8_t*>(text.data()), text.size()});
    return text;
}

std::string Input::hash() const
{
    if (isNothing() || m_wasPipe)
        return {};
    if (isInMemory())
        return hashOf(bytes());
    std::array<std::uint8_t, 1 << 16> room{};
    Index offset = 0;
    return hashOfPieces([&] {
        const auto piece = std::span(room).first(std::min(std::ssize(room), m_size - offset));
        copy(std::exchange(offset, offset + std::ssize(piece)), piece);
        return piece;
    });
}

std::string readFile(const std::filesystem::path& path)
{
    const Input input(path);
    return input.text(0, input.size());
}

bool isStoredFile(const std::filesystem::path& path)
{
    std::error_code absent;
    return gitFileOf(path) || is_regular_file(path, absent);
}

std::string hashOfFile(const std::filesystem::path& path)
try {
    return isStoredFile(path) ? Input(path).hash() : "";
} catch (const Error&) {
    return {};
}

std::optional<std::string> startOfFile(const std::filesystem::path& path, Index count)
try {
    return isStoredFile(path) ? std::optional(Input(path).text(0, count)) : std::nullopt;
} catch (const Error&) {
    return std::nullopt;
}

} // namespace deltascope::core
