#pragma once

#include "core/base/error.h"
#include "core/model/input.h"

#include <vector>

/// The header of NumPy's NPY format, whose arrays are read both as traces and as images.
namespace deltascope::core {

inline constexpr std::string_view npyMagic = "\x93NUMPY";

/// A valid array that holds no numbers: it is empty, or holds text or Python objects.
class NoNumbers : public DecodeError {
public:
    using DecodeError::DecodeError;
};

/// A column of a structured array, or the one type of any other.
struct NpyField {
    std::string name; ///< In UTF-8.
    std::string code; ///< Such as "f8" or "m8[ms]".
    Index bytes = 0;
    bool swapped = false; ///< Big-endian.
};

struct NpyHeader {
    std::vector<NpyField> fields;
    bool structured = false;
    bool fortran = false; ///< The first index varies fastest in memory.
    std::vector<Index> shape;
    Index dataOffset = 0;

    [[nodiscard]] Index recordBytes() const;
    /// Whether the array has rows, and at most one other dimension that is longer than 1.
    [[nodiscard]] bool isTable() const;
    /// Whether it is height x width x channels, and no table.
    [[nodiscard]] bool isImage() const { return shape.size() == 3 && !structured && !isTable(); }
    /// Throws DecodeError unless a file of this size holds the whole array and nothing after it.
    void checkFileSize(Index bytes) const;
};

/// How many of a file's first bytes are its header. `start` holds at least the first twelve.
/// Throws DecodeError.
[[nodiscard]] Index npyHeaderBytes(Bytes start);

/// `start` holds at least npyHeaderBytes(). Throws DecodeError.
[[nodiscard]] NpyHeader parseNpyHeader(Bytes start);

/// Throws NoNumbers.
[[noreturn]] void rejectNpyType(std::string_view code);

/// The value of a 16-bit float, which is NumPy's "f2".
[[nodiscard]] float widenedHalf(std::uint16_t bits);

} // namespace deltascope::core
