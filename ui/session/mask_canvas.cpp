#include "ui/session/mask_canvas.h"

#include "core/image/compare/masking.h"
#include "core/image/write/write_image.h"

#include <cmath>

namespace deltascope::ui {
namespace {

using core::Index;
using core::Rect;

constexpr std::uint8_t compared = 255;
constexpr std::uint8_t leftOut = 0;

/// By hand, because QPainter stops at 32,767 pixels and long pages do not.
Rect paintSegment(core::Mask& mask, const Stroke& stroke, QPointF from, QPointF to)
{
    const auto pixelAt = [](QPointF at) {
        return Rect{static_cast<Index>(std::floor(at.x())), static_cast<Index>(std::floor(at.y())),
                    1, 1};
    };
    const Rect area = core::intersection(
        core::grown(core::boundingBox(pixelAt(from), pixelAt(to)), std::lround(stroke.radius) + 1),
        core::rectOf(mask.size()));
    const QPointF along = to - from;
    const double squaredLength = std::max(QPointF::dotProduct(along, along), 1e-12);
    // Wide enough that the pixel under the pointer is always hit.
    const double squaredRadius = std::max(stroke.radius * stroke.radius, 0.5);
    for (Index y = area.y; y < area.y + area.height; ++y) {
        std::uint8_t* row = mask.view().row(y);
        for (Index x = area.x; x < area.x + area.width; ++x) {
            const QPointF offset =
                QPointF(static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5) - from;
            const QPointF away =
                offset -
                along * std::clamp(QPointF::dotProduct(offset, along) / squaredLength, 0.0, 1.0);
            if (QPointF::dotProduct(away, away) <= squaredRadius)
                row[x] = stroke.erases ? compared : leftOut;
        }
    }
    return area;
}

Rect paint(core::Mask& mask, const Stroke& stroke, std::size_t firstPoint)
{
    Rect area;
    for (std::size_t i = firstPoint; i < stroke.points.size(); ++i) {
        area = core::boundingBox(
            area, paintSegment(mask, stroke, stroke.points[i > 0 ? i - 1 : 0], stroke.points[i]));
    }
    return area;
}

Rect invert(core::Mask& mask, const Inversion& boxes)
{

    core::Options options;
    options.roi = boxes.roi;
    options.ignore = boxes.ignore;
    kernels::CpuContext context;
    core::Mask storage;
    const auto before =
        core::withBoxes<kernels::Memory::Host>(context, mask.view(), options, mask.size(), storage);
    std::transform(before.data, before.data + mask.size().area(), mask.view().data,
                   [](std::uint8_t value) { return value == leftOut ? compared : leftOut; });
    return core::rectOf(mask.size());
}

bool continues(const MaskEdit& earlier, const MaskEdit& later)
{
    const auto* start = std::get_if<Stroke>(&earlier);
    const auto* whole = std::get_if<Stroke>(&later);
    if (!start || !whole)
        return earlier == later;
    return start->erases == whole->erases && start->radius == whole->radius &&
           std::ranges::mismatch(start->points, whole->points).in1 == start->points.end();
}

} // namespace

Rect MaskCanvas::update(const Criteria& criteria)
{
    const Rect restored = leadsTo(criteria) ? Rect() : restart(criteria.options.mask);
    Rect changed;
    for (std::size_t i = m_edits.empty() ? 0 : m_edits.size() - 1; i < criteria.maskEdits.size();
         ++i) {
        const bool begun = i < m_edits.size();
        if (const auto* stroke = std::get_if<Stroke>(&criteria.maskEdits[i])) {
            const std::size_t done = begun ? std::get<Stroke>(m_edits[i]).points.size() : 0;
            changed = core::boundingBox(changed, paint(*m_pixels, *stroke, done));
        } else if (!begun) {
            changed = invert(*m_pixels, std::get<Inversion>(criteria.maskEdits[i]));
        }
    }
    m_edits = criteria.maskEdits;
    m_painted = core::boundingBox(m_painted, changed);
    return core::boundingBox(restored, changed);
}

bool MaskCanvas::leadsTo(const Criteria& criteria) const
{
    const auto& edits = criteria.maskEdits;
    if (!m_pixels || m_file != criteria.options.mask || m_edits.size() > edits.size())
        return false;
    return m_edits.empty() || (std::equal(m_edits.begin(), m_edits.end() - 1, edits.begin()) &&
                               continues(m_edits.back(), edits[m_edits.size() - 1]));
}

Rect MaskCanvas::restart(const std::filesystem::path& file)
{
    const bool wasBlank = m_pixels && m_file.empty() && file.empty();
    const Rect area = wasBlank ? m_painted : core::rectOf(m_size);
    if (!wasBlank) {
        core::Mask base = file.empty() ? core::Mask(m_size) : readMaskOfSize(file, m_size);
        if (!m_pixels)
            m_pixels = std::make_shared<core::Mask>();
        *m_pixels = std::move(base);
    }
    if (kernels::CpuContext context; file.empty())
        fill(context, m_pixels->view().region(area), compared);
    m_file = file;
    m_edits.clear();
    m_painted = {};
    return area;
}

core::Mask readMaskOfSize(const std::filesystem::path& file, core::Size size)
{
    core::Mask mask = core::readMask(file);
    if (mask.size() != size) {
        throw core::Error(file.string(),
                          "the mask is " + core::toText(mask.size()) + " but the reference is " +
                              core::toText(size),
                          "Use a mask of the reference's size");
    }
    return mask;
}

std::string maskPng(const Criteria& criteria, core::Size size)
{
    MaskCanvas canvas(size);
    canvas.update(criteria.inverted().inverted()); // Inverting paints the boxes in.
    return core::encodePng(canvas.pixels()->view());
}

} // namespace deltascope::ui
