#pragma once

#include "ui/export/pdf_pages.h"

namespace deltascope::ui {

/// The height in which a pair's pictures or plots can still be read. 0 if it has none.
[[nodiscard]] double leastPictureHeight(const core::PairResult& result, double width);

/// An image's overview with its legend and then the crops that fit, or a trace's plots. They take
/// as much of `room` as they can use, and an image's no more.
void drawPictures(PdfPages& pages, const core::PairResult& result, double room);

} // namespace deltascope::ui
