#pragma once

#include "core/model/attributes.h"
#include "core/trace/samples.h"

namespace deltascope::core {

/// Limits on what one trace may hold.
inline constexpr Index maxColumns = 100'000;
inline constexpr Index maxLineBytes = Index{16} << 20;

/// All different, and in the order of their bytes. They need not be UTF-8.
using WordList = std::vector<std::string>;

/// A column of a trace.
struct Signal {
    std::string name; ///< Without its unit. Its number, from 1, if the file gives no name.
    std::string unit; ///< As the file spells it, or empty.
    Samples samples;
    bool dates = false; ///< The samples are nanoseconds since 1970.
    /// If there are any, the samples are indices into them.
    std::shared_ptr<const WordList> words{};
    bool held = false; ///< It keeps its value until the next row, as words and logic signals do.
};

/// How audio is stored: (sample - zero) / scale runs from -1 to 1.
struct AudioCoding {
    double zero = 0;
    double scale = 1;
    friend bool operator==(const AudioCoding&, const AudioCoding&) = default;
};

/// A part of a file that may hold samples and cannot be read as signals, such as a line of numbers
/// above the header. No tolerance applies to it: a pair passes only if both files have it alike.
struct UnreadPart {
    std::string place; ///< Such as "line 3".
    std::string content;
    bool maybeSetting = false; ///< It starts with a label, as in "Scale,0.5,0.5".
    std::string table{};       ///< The value of Options::table that reads it, if there is one.
};

/// Signals of one length. A value that is cheap to copy, since copies share their samples.
struct Trace {
    std::string name;            ///< The path as the user gave it, for messages.
    std::string format;          ///< Such as "CSV".
    std::vector<Signal> columns; ///< At least one besides the axis.
    bool named = false;          ///< The file names its columns.
    std::optional<std::size_t> axisColumn;
    double rate = 0; ///< Samples a second, where that is the axis; else 0.
    std::optional<AudioCoding> audio;
    std::vector<std::string> notes;
    std::vector<Attribute> attributes;
    std::vector<UnreadPart> unread;
    /// The line that was taken for the header, if it could also be a row whose values went wrong.
    std::optional<Index> doubtfulHeader;
    std::string missingWord; ///< What a NaN stands for where the other file has words.

    [[nodiscard]] Index rows() const { return columns.front().samples.size(); }
    [[nodiscard]] bool hasAxis() const { return axisColumn || rate > 0; }
    /// The columns without the axis.
    [[nodiscard]] std::vector<Signal> signalColumns() const
    {
        std::vector<Signal> others = columns;
        if (axisColumn)
            others.erase(others.begin() + *axisColumn);
        return others;
    }
};

struct TracePair {
    Trace reference;
    Trace test;
};

} // namespace deltascope::core
