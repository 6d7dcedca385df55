#include "core/trace/plot/canvas.h"

namespace deltascope::core {

namespace {

constexpr double farAway = 1e6; ///< A canvas's coordinates may overflow some way beyond this.

} // namespace

std::string Canvas::elided(std::string_view text, double width) const
{
    constexpr std::size_t longest = 400;
    if (text.size() <= longest && widthOf(text) <= width)
        return std::string(text);
    for (text.remove_prefix(text.size() - std::min(text.size(), longest)); text.size() > 2;
         text.remove_prefix(1)) {
        const bool startsLetter = (text[0] & 0xC0) != 0x80;
        if (startsLetter && widthOf(text) + widthOf("…") <= width)
            return "…" + std::string(text);
    }
    return {};
}

double PlotArea::x(double position) const
{
    return std::clamp(box.from.x + range.shareOf(position) * width(), -farAway, farAway);
}

double PlotArea::y(double value) const
{
    // In halves, because the difference of two huge values could overflow.
    const double share = (value / 2 - values.min / 2) / (values.max / 2 - values.min / 2);
    return std::clamp(box.to.y - share * height(), -farAway, farAway);
}

} // namespace deltascope::core
