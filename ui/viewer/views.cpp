#include "ui/viewer/views.h"

#include "ui/session/text.h"

namespace deltascope::ui {
namespace {

using kernels::FrameView;

/// In the order of View.
const std::vector<ViewInfo> fixedViews{
    {"reference", "Reference", "1", "The reference image", FrameView::Reference},
    {"test", "Test", "2", "The test image", FrameView::Test},
    {"side-by-side", "Side by side", "3", "Both images, locked together", FrameView::SideBySide},
    {"wipe", "Wipe", "4", "Reference and test on either side of a line that you drag",
     FrameView::Wipe},
    {"flip", "Flip", "5", "Reference and test in turn, by a timer or by holding Shift",
     FrameView::Test},
    {"blend", "Blend", "6", "The test faded over the reference", FrameView::Blend},
    {"difference", "Difference", "7", "A heat map of each pixel's largest error",
     FrameView::Difference},
    {"signed", "Signed", "8", "Where the test is lower and where it is higher", FrameView::Signed},
    {"relative", "Relative", "9", "Each error over its channel's largest reference value",
     FrameView::Relative},
    {"highlight", "Highlight", "0", "Pixels that differ, and pixels that a tolerance excuses",
     FrameView::Highlight},
    {"min", "Min", "[", "The lower of the two samples, everywhere", FrameView::Min},
    {"max", "Max", "]", "The higher of the two samples, everywhere", FrameView::Max},
    {"ratio", "Ratio", "/", "The test divided by the reference", FrameView::Ratio},
};

} // namespace

std::span<const ViewInfo> allViews()
{
    static const std::vector<ViewInfo> views = [] {
        std::vector<ViewInfo> all = fixedViews;
        for (const core::Metric& metric : core::allMetrics()) {
            if (!metric.mapTitle.empty())
                all.push_back({toQt(metric.name), toQt(metric.label),
                               QString("Alt+Shift+%1").arg(toQt(metric.label).front()),
                               "A heat map of " + toQt(metric.mapTitle), FrameView::Difference,
                               &metric});
        }
        for (int place = 0; ViewInfo & info : all)
            info.view = View{place++};
        return all;
    }();
    return views;
}

const ViewInfo& infoOf(View view)
{
    return allViews()[static_cast<std::size_t>(view)];
}

bool isHeatMap(FrameView view)
{
    return view == FrameView::Difference || view == FrameView::Signed ||
           view == FrameView::Relative || view == FrameView::Ratio;
}

} // namespace deltascope::ui
