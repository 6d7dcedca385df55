#pragma once

#include "core/report/report.h"

namespace deltascope::ui {

/// The bytes of the sign-off document. It needs a QGuiApplication, and is safe on any thread.
core::RenderReport pdfReport;

} // namespace deltascope::ui
