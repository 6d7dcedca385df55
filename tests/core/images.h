#pragma once

#include "core/model/backend.h"
#include "tests/support/backend.h"
#include "tests/support/loaded.h"

#include <QTest>

#include <functional>
#include <random>

/// Images and comparisons in a line each.
namespace deltascope::testing {

using namespace core;

using Painter = std::function<double(Index x, Index y, int channel)>;

[[nodiscard]] Image paint(Size size, int channels, const Painter& painter,
                          SampleType type = SampleType::UInt8);

/// The first group's samples, so that one image can be painted from another.
[[nodiscard]] Painter samplesOf(const Image& image);

/// A painter that is `base` but for one sample.
[[nodiscard]] Painter except(Painter base, Point at, int channel, double value);

[[nodiscard]] Painter constant(double value);

/// Whole numbers from 0 to `largest` that depend only on the seed and the position.
[[nodiscard]] Painter noise(unsigned seed, int largest = 255);

/// Blank-separated arguments, as on the command line.
[[nodiscard]] Options optionsOf(const QString& arguments);

/// On the back end under test, with every extra but the pictures.
[[nodiscard]] PairResult compared(const AlignedPair& pair, const Options& options = {});
[[nodiscard]] PairResult compared(const Image& reference, const Image& test,
                                  const QString& arguments = {});

/// The message of the core::Error that `action` throws, or nothing.
[[nodiscard]] QString errorOf(const std::function<void()>& action);

} // namespace deltascope::testing
