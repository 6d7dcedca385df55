#include "resources/samples/samples.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::samples {

std::string motor(Version version)
{
    const bool regressed = version == Version::Test;
    const double damping = regressed ? 9.5 : 12;
    std::string file = "time (s),speed (rpm),current (A),supply (V)\n";
    for (int row = 0; row <= 2000; ++row) {
        const double time = row / 2000.0;
        const double running = std::max(time - 0.1, 0.0);
        const double speed = 1500 * (1 - std::exp(-damping * running) * std::cos(38 * running));
        const double current = 0.4 + 3 * std::exp(-12 * running) * std::sin(38 * running);
        const double supply =
            24 + 0.05 * std::sin(314 * time) - (regressed && row == 1440 ? 0.6 : 0);
        file += fmt::format("{},{:.2f},{:.4f},{:.4f}\n", time, speed, current, supply);
    }
    return file;
}

} // namespace deltascope::samples
