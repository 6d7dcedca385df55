#pragma once

#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace deltascope::core {

/// Bad input or a failed write. The message is written for the user.
class Error : public std::runtime_error {
public:
    /// Reads "subject: cause. Remedy." The subject is a file or an option.
    Error(std::string_view subject, std::string_view cause, std::string_view remedy);
};

/// What is wrong with a file's content. A decoder, which sees only bytes, throws it, and its caller
/// turns it into an Error that names the file.
class DecodeError : public std::runtime_error {
public:
    explicit DecodeError(const std::string& cause,
                         std::string remedy = "Write or fetch the file again")
        : std::runtime_error(cause), m_remedy(std::move(remedy))
    {
    }

    [[nodiscard]] const std::string& remedy() const { return m_remedy; }

private:
    std::string m_remedy;
};

/// The caller asked, through a std::stop_token, for the work to stop.
class Cancelled : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

inline void throwIfStopped(const std::stop_token& stop)
{
    if (stop.stop_requested())
        throw Cancelled();
}

/// Throws an Error that refuses an option's value, and asks for what is `wanted` instead.
[[noreturn]] void rejectValue(std::string_view option, std::string_view text,
                              std::string_view wanted);

// These throw DecodeError. `detail` is a library's message or a few words of ours.
[[noreturn]] void throwTruncated();
[[noreturn]] void throwDamaged(std::string_view detail);

/// The position of `text` among the words that an option takes. Throws Error.
[[nodiscard]] std::size_t chooseWord(std::string_view option, std::string_view text,
                                     const std::vector<std::string>& words);

} // namespace deltascope::core
