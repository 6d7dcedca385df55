#include "core/image/read/read_image.h"

/// For a program that knows nothing of Deltascope's folders, such as Python.
extern "C" [[gnu::visibility("default")]] int pagesIn(const char* path)
{
    return static_cast<int>(deltascope::core::readImage(path).pages.size());
}
