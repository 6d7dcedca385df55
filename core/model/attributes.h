#pragma once

#include "core/model/result.h"

namespace deltascope::core {

/// Something that a file states besides its samples: a header attribute or a title line.
struct Attribute {
    enum class Role {
        Metadata, ///< A difference is only listed.
        Meaning,  ///< It says what the samples mean, as a scale or a unit does.
    };

    std::string name;
    std::string value;
    Role role = Role::Metadata;
    /// For a meaning, what a file that does not state it means, as with a scale of 1. Empty if that
    /// is unknown.
    std::string implied{};
};

/// Lists the attributes that differ in PairResult::metadata. Repeated names pair in order. A
/// meaning that both files state, differently, is a reason to fail, or with Options::samplesOnly a
/// note. Call it before judgeSamples().
void compareAttributes(std::span<const Attribute> reference, std::span<const Attribute> test,
                       PairResult& result);

} // namespace deltascope::core
