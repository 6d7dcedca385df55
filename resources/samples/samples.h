#pragma once

#include <QImage>

#include <string>

namespace deltascope::samples {

/// Each sample comes as a reference and as a copy with a few typical regressions.
enum class Version { Reference, Test };

/// A screenshot of a made-up web application.
[[nodiscard]] QImage dashboard(Version version);

/// A high dynamic range render, as the bytes of a PFM file.
[[nodiscard]] std::string spheres(Version version);

/// A motor's step response, as a CSV file.
[[nodiscard]] std::string motor(Version version);

} // namespace deltascope::samples
