#include "ui/session/colour_views.h"

#include "core/base/error.h"

namespace deltascope::ui {

const ColourViews& colourViews()
{
    static const ColourViews loaded = []() -> ColourViews {
        try {
            return {core::displayViewsOf(qgetenv("OCIO").toStdString()), {}};
        } catch (const core::Error& error) {
            return {core::displayViewsOf({}), error.what()};
        }
    }();
    return loaded;
}

std::string addDisplayTables(const core::AlignedPair& pair, const FrameOrder& order,
                             kernels::FrameRequest& request)
try {
    if (!order.colourView)
        return {};
    const bool linear = request.tone.linear;
    const bool needsViews = *order.colourView > 0 ||
                            core::holdsLight(pair.reference.colourTags, linear) ||
                            core::holdsLight(pair.test.colourTags, linear);
    const core::DisplayView view =
        needsViews ? colourViews().views.at(*order.colourView) : core::DisplayView();
    request.tone.tables = {core::displayTableFor(pair.reference, linear, view),
                           core::displayTableFor(pair.test, linear, view)};
    return needsViews ? colourViews().problem : "";
} catch (const core::Error& error) {
    return error.what();
}

} // namespace deltascope::ui
