#include "ui/viewer/views.h"

#include "ui/session/text.h"

namespace deltascope::ui {
namespace {

using kernels::FrameView;

const std::vector<ViewInfo> fixedViews{
    {View::Reference, "reference", "Reference", "1", "The reference image", FrameView::Reference},
    {View::Test, "test", "Test", "2", "The test image", FrameView::Test},
    {View::SideBySide, "side-by-side", "Side by side", "3", "Both images, locked together",
     FrameView::SideBySide},
    {View::Wipe, "wipe", "Wipe", "4", "Reference and test on either side of a line that you drag",
     FrameView::Wipe},
    {View::Flip, "flip", "Flip", "5", "Reference and test in turn, by a timer or by holding Shift",
     FrameView::Test},
    {View::Blend, "blend", "Blend", "6", "The test faded over the reference", FrameView::Blend},
    {View::Difference, "difference", "Difference", "7", "A heat map of each pixel's largest error",
     FrameView::Difference},
    {View::Signed, "signed", "Signed", "8", "Where the test is lower and where it is higher",
     FrameView::Signed},
    {View::Relative, "relative", "Relative", "9",
     "Each error over its channel's largest reference value", FrameView::Relative},
    {View::Highlight, "highlight", "Highlight", "0",
     "Pixels that differ, and pixels that a tolerance excuses", FrameView::Highlight},
    {View::Min, "min", "Min", "[", "The lower of the two samples, everywhere", FrameView::Min},
    {View::Max, "max", "Max", "]", "The higher of the two samples, everywhere", FrameView::Max},
    {View::Ratio, "ratio", "Ratio", "/", "The test divided by the reference", FrameView::Ratio},
};

} // namespace

std::span<const ViewInfo> allViews()
{
    static const std::vector<ViewInfo> views = [] {
        std::vector<ViewInfo> all = fixedViews;
        for (const core::Metric& metric : core::allMetrics()) {
            if (!metric.mapTitle.empty())
                all.push_back({static_cast<View>(all.size()), toQt(metric.name), toQt(metric.label),
                               QString("Alt+Shift+%1").arg(toQt(metric.label).front()),
                               "A heat map of " + toQt(metric.mapTitle), FrameView::Difference,
                               &metric});
        }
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
