#pragma once

#include <QMimeData>

namespace deltascope::ui {

/// Whether a drag or the clipboard holds files, links or a picture.
[[nodiscard]] bool offersFiles(const QMimeData& data);

/// The files that were dropped or pasted. A picture that comes as bytes, as from a browser, is
/// first given a file by keepInCache(). Throws core::Error if there is only a link.
[[nodiscard]] QStringList filesIn(const QMimeData& data);

/// Stores bytes that have no file of their own under a name made from their content, so that
/// reports and copied commands can refer to them. Throws core::Error.
[[nodiscard]] QString keepInCache(const QString& kind, std::string_view bytes);

} // namespace deltascope::ui
