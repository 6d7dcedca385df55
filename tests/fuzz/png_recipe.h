#pragma once

#include "tests/fuzz/target.h"

/// A changed PNG file nearly always fails its first checksum, so the fuzzer changes a recipe for
/// one instead: a byte of flags, then chunks as a type, two bytes of length, and data. The type
/// "rows" stands for pixel data before compression.
namespace deltascope::fuzz {

[[nodiscard]] std::string pngFromRecipe(std::string_view recipe);

/// Sound files of every colour type and depth, with every kind of chunk that we read.
[[nodiscard]] Texts pngRecipes();

} // namespace deltascope::fuzz
