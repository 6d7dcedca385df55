#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>

namespace deltascope::core {

/// Owns an open file. Every failure is a std::system_error.
class Descriptor {
public:
    /// Takes what open() or the like has just returned.
    explicit Descriptor(int number) : m_number(check(number)) {}
    ~Descriptor()
    {
        if (m_number >= 0)
            ::close(m_number);
    }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;

    template <class T>
    static T check(T result)
    {
        if (result < 0)
            throw std::system_error(errno, std::generic_category());
        return result;
    }

    [[nodiscard]] int number() const { return m_number; }

    /// Returns 0 at the end of the file.
    [[nodiscard]] std::size_t read(std::span<std::uint8_t> into) const
    {
        return check(TEMP_FAILURE_RETRY(::read(m_number, into.data(), into.size())));
    }

    void write(std::string_view content) const
    {
        while (!content.empty())
            content.remove_prefix(
                check(TEMP_FAILURE_RETRY(::write(m_number, content.data(), content.size()))));
    }

    /// Some file systems report a full disk only here.
    void close() { check(::close(std::exchange(m_number, -1))); }

private:
    int m_number;
};

} // namespace deltascope::core
