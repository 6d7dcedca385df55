#pragma once

namespace deltascope::gui {

/// Whether the command line has started us for a PDF; see core::pdfFilterArgument.
[[nodiscard]] bool isPdfFilter(int argc, char** argv);

/// Returns the exit code. Throws core::Error.
[[nodiscard]] int runPdfFilter(int argc, char** argv);

} // namespace deltascope::gui
