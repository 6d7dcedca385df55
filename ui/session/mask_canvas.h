#pragma once

#include "ui/session/criteria.h"

namespace deltascope::ui {

/// Turns mask edits into pixels. While edits only grow, as in a stroke, it paints just what is new.
class MaskCanvas {
public:
    explicit MaskCanvas(core::Size size) : m_size(size) {}

    /// Brings pixels() up to date with the criteria's mask file and edits, and returns the area
    /// that changed. Throws core::Error if the file is unreadable or of another size.
    core::Rect update(const Criteria& criteria);

    /// The same object throughout, changed in place by update().
    [[nodiscard]] std::shared_ptr<const core::Mask> pixels() const { return m_pixels; }

private:
    [[nodiscard]] bool leadsTo(const Criteria& criteria) const;
    /// Returns the area that changed.
    core::Rect restart(const std::filesystem::path& file);

    core::Size m_size;
    std::shared_ptr<core::Mask> m_pixels;
    std::filesystem::path m_file;
    std::vector<MaskEdit> m_edits;
    core::Rect m_painted; ///< Holds all that the edits have changed.
};

/// Throws core::Error if the file is unreadable or not of this size.
[[nodiscard]] core::Mask readMaskOfSize(const std::filesystem::path& file, core::Size size);

/// Everything that the criteria leave out, boxes included, as a PNG file for --mask.
[[nodiscard]] std::string maskPng(const Criteria& criteria, core::Size size);

} // namespace deltascope::ui
