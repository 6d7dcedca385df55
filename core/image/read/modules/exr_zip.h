#pragma once

#include <ImfFrameBuffer.h>
#include <ImfInputPart.h>

namespace deltascope::core {

/// Reads the rows from `first` to `last` of a part in OpenEXR's default compression, ZIP or ZIPS,
/// in under half the library's time. They must begin and end with a packed block. Returns false
/// for other parts, and for faulty data, which the library can then explain.
[[nodiscard]] bool readZippedRows(Imf::InputPart& part, const Imf::FrameBuffer& into, int first,
                                  int last);

} // namespace deltascope::core
