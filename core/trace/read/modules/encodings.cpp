#include "core/base/error.h"
#include "core/trace/read/modules.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

namespace deltascope::core {

namespace {

std::string toUtf8(std::string_view bytes, const std::string& encoding)
{
    if (bytes.size() >= std::size_t{1} << 30)
        throw DecodeError("text of 1 GiB or more must be UTF-8", "Convert it with iconv");
    const auto size = static_cast<std::int32_t>(bytes.size());
    UErrorCode status = U_ZERO_ERROR;
    const char* marked = ucnv_detectUnicodeSignature(bytes.begin(), size, nullptr, &status);
    const icu::LocalUConverterPointer converter(
        ucnv_open(marked ? marked : encoding.c_str(), &status));
    const icu::UnicodeString decoded(bytes.begin(), size, converter.getAlias(), status);
    if (U_FAILURE(status))
        throw DecodeError("--encoding " + encoding + " is unknown",
                          "Give a name such as windows-1252, shift_jis or utf-16le");
    std::string text;
    return decoded.toUTF8String(text);
}

} // namespace

extern "C" [[gnu::visibility("default")]] const EncodingsModule deltascopeModule{{}, toUtf8};

} // namespace deltascope::core
