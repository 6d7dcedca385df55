#pragma once

#include "core/engine/comparison.h"
#include "core/image/read/read_image.h"

/// Ways into the engine for content that a test has made.
namespace deltascope::testing {

/// `content` is an AlignedPair or a TracePair.
[[nodiscard]] core::LoadedPair loaded(auto content)
{
    return {std::move(content), "reference", "test"};
}

[[nodiscard]] inline core::AlignedPair alignFiles(const std::filesystem::path& reference,
                                                  const std::filesystem::path& test)
{
    return core::alignImages(core::readImage(reference), core::readImage(test));
}

[[nodiscard]] core::PairResult explained(auto content, const core::Options& options,
                                         const core::Extras& extras,
                                         core::Memory backend = core::Memory::Host)
{
    core::Comparison comparison(loaded(std::move(content)), backend);
    core::PairResult result = comparison.evaluate(options);
    comparison.explain(result, extras);
    return result;
}

} // namespace deltascope::testing
