#pragma once

#include "deltascope/kernels/arithmetic.h"
#include "deltascope/kernels/buffer.h"
#include "deltascope/kernels/colour_maps.h"
#include "deltascope/kernels/compare.h"
#include "deltascope/kernels/display_table.h"
#include "deltascope/kernels/pixel_state.h"

#include <memory>
#include <optional>

namespace deltascope::kernels {

enum class FrameView {
    Reference,
    Test,
    SideBySide, ///< The reference in the frame's left half, and the same area of the test beside
                ///< it.
    Wipe,       ///< The reference left of the split, and the test right of it.
    Blend,
    Difference, ///< |test - reference| of the worst channel.
    Signed,     ///< test - reference of the worst channel.
    Relative,   ///< |test - reference| over that channel's largest reference.
    Highlight,  ///< Each pixel's PixelState.
    Min,
    Max,
    Ratio,         ///< test / reference, as its distance from 1.
    PixelRelative, ///< |test - reference| over that sample's own |reference|.
    Map,           ///< The values given to FrameRenderer::setMap().
    SignedMap,     ///< The same on the diverging colour map.
};

/// Which part of the image a frame shows.
struct Placement {
    double left = 0; ///< The image coordinates of the frame's top left corner.
    double top = 0;
    double zoom = 1; ///< Frame pixels for each image pixel.
    friend bool operator==(const Placement&, const Placement&) = default;
};

/// How samples become a picture.
struct Tone {
    static constexpr int noChannel = -1;
    /// Exposure acts on light, so on samples that are not linear it goes through this gamma.
    static constexpr double gamma = 2.2;

    /// The channels shown as red, green, blue and alpha.
    std::array<int, 4> route{0, 0, 0, noChannel};
    double white = 1;    ///< The sample value that is white, and opaque.
    double exposure = 0; ///< In stops.
    double offset = 0;   ///< Added after the exposure, as a share of white.
    bool linear = false; ///< Samples are linear light, and go through the sRGB curve.
    bool hashed = false; ///< Samples are identifiers: each value of the red one gets a colour.
    /// For the reference and the test. One that is set takes the place of the sRGB curve.
    std::array<std::shared_ptr<const DisplayTable>, 2> tables{};
    friend bool operator==(const Tone&, const Tone&) = default;
};

/// How the reference shows around and through the colours of errors. All values are 0..1.
struct Underlay {
    float black = 0.3F; ///< The greys that the picture's black and white become.
    float white = 0.95F;
    float saturation = 0;
    float faintest =
        1; ///< The opacity of the least error. It rises evenly to that of the greatest.
    float strongest = 1;
    friend bool operator==(const Underlay&, const Underlay&) = default;
};

struct FrameRequest {
    FrameView view = FrameView::Difference;
    Placement placement;
    Tone tone;
    ChannelSet channels = allChannels; ///< Those whose errors are shown.
    double range = 1;                  ///< The value at the end of the colour map.
    std::array<double, maxChannels> maxReference{1, 1, 1, 1}; ///< For FrameView::Relative.
    double split = 0.5; ///< The wipe's share of the frame's width; the test's weight in a blend.
    Rounding rounding = Rounding::NearestEven; ///< For the ratio of integers.
    int scale = 0;                             ///< Likewise; the ratio is stored times 2^-scale.
    Colour background = 0xff000000;
    int patternSize = 8; ///< Of the checkerboard and of hatching, in frame pixels; a power of two.
    /// Above 0, the scale is logarithmic: a share x of the range lies at
    /// log(1 + stretch * x) / log(1 + stretch) on the colour map.
    double stretch = 0;
    bool markOutliers = false; ///< Values beyond the range get outlierColour.
    Underlay underlay{};
    /// Side by side, the test's pane may show another part of its image. The zoom must be the same.
    std::optional<Placement> testPlacement{};
    friend bool operator==(const FrameRequest&, const FrameRequest&) = default;
};

/// Draws viewport-sized frames of a pair, with the same bits on every back end.
///
/// Reduced copies of the images are made on first need and kept, so a frame's cost depends on its
/// own size and not on theirs. Reduction averages pictures but keeps the worst error, so that one
/// wrong pixel shows at any zoom.
template <Memory M>
class FrameRenderer {
public:
    /// The images may differ in size, but not in type or channels; they and the context must
    /// outlive the renderer, unchanged. Errors are measured from `baseline` if there is one.
    FrameRenderer(Context<M>& context, const AnyView<M>& reference, const AnyView<M>& test,
                  const std::optional<AnyView<M>>& baseline = {});
    ~FrameRenderer();
    FrameRenderer(const FrameRenderer&) = delete;
    FrameRenderer& operator=(const FrameRenderer&) = delete;

    /// Call again whenever the content of either changes. Pixels that the mask leaves out are
    /// hatched. Either view may be empty.
    void setMarks(View<const PixelState, M> states, MaskView<M> mask);

    /// One value for each pixel, the further from 0 the worse. Call again when they change.
    void setMap(View<const float, M> map);

    void render(const FrameRequest& request, View<Colour, M> frame);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace deltascope::kernels
