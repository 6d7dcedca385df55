#include "core/explain/evidence.h"

#include "kernels/math/sample_error.h"

namespace deltascope::core {

double Evidence::errorAt(Point at) const
{
    double largest = 0;
    for (std::size_t i = 0; i < channels.size(); ++i) {
        const Layer& layer = page->layers[i];
        const auto errorFrom = [&]<class Typed>(const Typed& view) {
            const auto* expected = view.pixel(at.x, at.y);
            const auto* test = std::get<Typed>(layer.test.view()).pixel(at.x, at.y);
            double error = 0;
            for (int c = 0; c < view.channels; ++c) {
                if (channels[i][c])
                    error = std::max(error, kernels::math::sampleError(expected[c], test[c]));
            }
            return error;
        };
        const Pixels& expected = layer.nearest.empty() ? layer.reference : layer.nearest;
        largest = std::max(largest, layer.reported(std::visit(errorFrom, expected.view())));
    }
    return largest;
}

} // namespace deltascope::core
