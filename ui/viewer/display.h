#pragma once

#include "core/image/compare/aligned_pair.h"
#include "deltascope/kernels/frame_renderer.h"
#include "ui/session/outcome.h"
#include "ui/session/pair_paths.h"

#include <QObject>

namespace deltascope::ui {

/// In the order of the toolbar. The maps of metrics follow, and have no names here.
enum class View : int {
    Reference,
    Test,
    SideBySide,
    Wipe,
    Flip,
    Blend,
    Difference,
    Signed,
    Relative,
    PixelRelative,
    Highlight,
    Min,
    Max,
    Ratio,
};

enum class ViewGroup { Pictures, Error, Composites };

/// Where the colour map ends.
enum class HeatRange { Fitted, Largest, FullScale };

struct ViewInfo {
    QString name; ///< For --view.
    QString title;
    QString key;
    QString help; ///< What it is for, in a short line.
    ViewGroup group;
    kernels::FrameView drawn;
    const core::Metric* metric = nullptr; ///< If set, the view is its map.
    View view{};
};

[[nodiscard]] std::span<const ViewInfo> allViews();
[[nodiscard]] const ViewInfo& infoOf(View view);
/// Whether the view draws errors through a colour map.
[[nodiscard]] bool isHeatMap(kernels::FrameView view);

/// How a pair is looked at. None of it can change a verdict.
struct Display {
    View view = View::Difference;
    /// A file without a partner is shown as it is, whatever the view.
    std::optional<Side> onlySide{};
    bool referenceHeld = false; ///< By the Shift key, whatever the view.
    bool flipTimed = true;
    bool flipOnReference = false;
    std::size_t page = 0;
    std::size_t layer = 0;
    std::optional<int> channel{}; ///< The one of the layer that is looked at, if not all.

    double exposure = 0; ///< In stops.
    double offset = 0;
    std::optional<bool> srgb{}; ///< By default, for float samples only.
    std::size_t colourView = 0; ///< An index into colourViews().

    HeatRange range = HeatRange::Fitted;
    std::optional<bool> logarithmic{}; ///< By default, where errors span decades.
    double gain = 1;
    double split = 0.5; ///< Where the wipe stands, as a share of the width.
    double blend = 0.5; ///< The weight of the test.
    kernels::Rounding rounding = kernels::Rounding::NearestEven;
    std::optional<int> scale{}; ///< By default a ratio of 1 is the middle of the type's range.

    bool followMoves = true; ///< Where content moved, the test is shown in step with the reference.
    bool outlines = true;
    bool overlay = false;

    /// With tone, range and ratio at their defaults.
    [[nodiscard]] Display untuned() const;
    /// With the exposure and offset that show `least` as black and `greatest` as white.
    [[nodiscard]] Display fittedTo(double least, double greatest, const core::Layer& shown,
                                   int shownChannel) const;
    [[nodiscard]] kernels::FrameView drawn() const;
    /// Whether the view lays the test over the reference, and so would undo its moves.
    [[nodiscard]] bool realigns() const
    {
        return followMoves && view != View::Reference && view != View::Test &&
               view != View::SideBySide;
    }
    friend bool operator==(const Display&, const Display&) = default;
};

class DisplayModel final : public QObject {
    Q_OBJECT
public:
    [[nodiscard]] const Display& current() const { return m_current; }

    void set(const Display& display)
    {
        if (std::exchange(m_current, display) != display)
            emit changed();
    }

    template <class T>
    void set(T Display::* member, std::type_identity_t<T> value)
    {
        Display next = m_current;
        next.*member = value;
        set(next);
    }

signals:
    void changed();

private:
    Display m_current;
};

/// The page and layer of a pair that a Display picks.
struct ShownLayer {
    std::size_t pageIndex;
    const core::AlignedPage& page;
    std::size_t layerIndex;
    const core::Layer& layer;

    ShownLayer(const core::AlignedPair& pair, const Display& display);
    /// Large enough for both images.
    [[nodiscard]] core::Size extent() const { return page.extent().size(); }
};

/// All of a frame request but its placement and its look on the screen.
[[nodiscard]] kernels::FrameRequest requestFor(const Display& display, const ShownLayer& shown,
                                               const Outcome& outcome);

/// FrameOrder::colourView for a request that requestFor() gave.
[[nodiscard]] std::optional<std::size_t> colourViewFor(const Display& display,
                                                       const ShownLayer& shown,
                                                       const kernels::FrameRequest& request);

/// For small pictures: the scene in its own colours, with marks that leave it recognisable.
[[nodiscard]] kernels::Underlay sceneUnderlay(const core::PairResult& result);

} // namespace deltascope::ui
