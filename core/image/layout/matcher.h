#pragma once

#include "core/image/explain/evidence.h"
#include "core/image/layout/areas.h"
#include "kernels/cpu/pixel_judge.h"

namespace deltascope::core::layout {

/// One image of a page, as the bytes of its compared layers.
class Sheet {
public:
    Sheet(const Evidence& evidence, Pixels Layer::* side);

    [[nodiscard]] Rect bounds() const { return m_bounds; }

    /// Whether `count` pixels from `at` on have the bytes of those of `other`.
    [[nodiscard]] bool equals(Point at, const Sheet& other, Point otherAt, Index count = 1) const
    {
        return std::ranges::all_of(m_layers, [&](const LayerBytes& layer) {
            const LayerBytes& partner = other.m_layers[&layer - m_layers.data()];
            const std::byte* first = layer.at(at);
            return count == 0 ||
                   (*first == *partner.at(otherAt) &&
                    std::memcmp(first, partner.at(otherAt), count * layer.pixelBytes) == 0);
        });
    }

    /// How many pixels from `at` on, up to `most`, are unlike those of `other` in the first layer.
    [[nodiscard]] Index countUnlike(Point at, const Sheet& other, Point otherAt, Index most) const;

    /// Whether all its pixels have the colour of the pixel `like`.
    [[nodiscard]] bool isFilled(Rect box, Point like) const;
    [[nodiscard]] bool isUniform(Rect box) const { return isFilled(box, {box.x, box.y}); }

    /// The same for equal pixels, wherever they lie.
    [[nodiscard]] std::string hashOf(Rect box) const;

private:
    struct LayerBytes {
        kernels::HostView<const std::byte> bytes;
        Index pixelBytes = 0;

        [[nodiscard]] const std::byte* at(Point place) const
        {
            return bytes.row(place.y) + place.x * pixelBytes;
        }
    };

    Rect m_bounds;
    std::vector<LayerBytes> m_layers;
};

/// A box of the test whose content has come from the reference by `shift`.
struct Block {
    Rect box;
    Point shift;

    [[nodiscard]] Rect source() const { return moved(box, opposite(shift)); }
    [[nodiscard]] bool hasMoved() const { return shift != Point(); }
};

/// Compares pixels at different places under the page's tolerances. A pixel that is masked in both
/// of its places matches. Blocks must lie within both images. Safe on any thread.
class Matcher {
public:
    explicit Matcher(const Evidence& evidence);

    [[nodiscard]] const Evidence& evidence() const { return m_evidence; }
    [[nodiscard]] const Sheet& reference() const { return m_reference; }
    [[nodiscard]] const Sheet& test() const { return m_test; }
    /// Whether pixels whose bytes are unequal can match.
    [[nodiscard]] bool isTolerant() const { return m_tolerant; }
    [[nodiscard]] bool isMasked(Point at) const
    {
        return contains(m_overlap, at) && !m_evidence.isCompared(at);
    }

    /// Calls `visit(stretch)` for pixels of a block that do not match, in reading order. A stretch
    /// lies in one row, and may touch the next.
    void forMismatches(const Block& block, const std::function<void(Rect)>& visit) const;

    /// Whether all pixels of a box of one image are within tolerance of its pixel `like`.
    [[nodiscard]] bool looksFilled(const Sheet& sheet, Rect box, Point like) const;

    [[nodiscard]] bool holds(const Block& block) const;
    /// About how many pixels do not match. Of a large block only some rows are looked at.
    [[nodiscard]] Index estimateMismatches(const Block& block) const;
    /// How many lines beyond an edge match too, up to `most`.
    [[nodiscard]] Index reach(const Block& block, Edge edge, Index most) const;

    /// Whether both images have this box, and it matches where it is.
    [[nodiscard]] bool isUnchanged(Rect box) const
    {
        return intersection(box, m_overlap) == box && holds({box, {}});
    }

private:
    class Scan;

    const Evidence& m_evidence;
    Sheet m_reference;
    Sheet m_test;
    Rect m_overlap;
    bool m_tolerant = false;
    bool m_bytesDecide = true; ///< Unequal bytes never match.
};

} // namespace deltascope::core::layout
