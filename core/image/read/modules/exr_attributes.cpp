#include "core/image/read/modules/exr_attributes.h"

#include "core/base/text.h"
#include "core/image/read/tags.h"

#include <ImfChromaticitiesAttribute.h>
#include <ImfHeader.h>
#include <ImfStdIO.h>
#include <ImfStringVectorAttribute.h>
#include <ImfVersion.h>

#include <fmt/core.h>

#include <array>
#include <cstring>

namespace deltascope::core {

namespace {

template <class T>
std::string numbersIn(Bytes bytes)
{
    std::vector<std::string> numbers;
    for (std::size_t at = 0; at + sizeof(T) <= bytes.size(); at += sizeof(T)) {
        T value{};
        std::memcpy(&value, bytes.data() + at, sizeof value);
        numbers.push_back(fmt::format("{}", value));
    }
    return joined(numbers, " ");
}

std::string valueText(const Imf::Attribute& attribute)
{
    if (const auto* texts = dynamic_cast<const Imf::StringVectorAttribute*>(&attribute))
        return joined(texts->value());
    Imf::StdOSStream stream;
    attribute.writeValueTo(stream, Imf::EXR_VERSION);
    const std::string stored = stream.str();
    const auto isOneOf = [&](std::initializer_list<std::string_view> types) {
        return std::ranges::count(types, attribute.typeName()) > 0;
    };
    if (isOneOf({"int", "v2i", "v3i", "box2i", "rational", "keycode", "timecode"}))
        return numbersIn<std::int32_t>(asBytes(stored));
    if (isOneOf({"float", "v2f", "v3f", "box2f", "m33f", "m44f", "chromaticities", "floatvector"}))
        return numbersIn<float>(asBytes(stored));
    if (isOneOf({"double", "v2d", "v3d", "m33d", "m44d"}))
        return numbersIn<double>(asBytes(stored));
    if (isOneOf({"compression", "lineOrder", "envmap"}))
        return numbersIn<std::uint8_t>(asBytes(stored));
    return attributeText(asBytes(stored));
}

} // namespace

std::vector<Attribute> exrAttributes(const Imf::Header& header)
{
    using enum Attribute::Role;
    const Imath::V2i corner = header.displayWindow().min;
    std::vector<Attribute> attributes{
        {"origin of the display window", toText(Point{corner.x, corner.y}), Meaning}};
    for (auto entry = header.begin(); entry != header.end(); ++entry) {
        const std::string name = entry.name();
        if (name != "channels" && name != "displayWindow")
            attributes.push_back({name, valueText(entry.attribute()),
                                  name == "multiView" || name == "view" ? Meaning : Metadata});
    }
    return attributes;
}

ColourTags exrColourTags(const Imf::Header& header)
{
    const auto* found = header.findTypedAttribute<Imf::ChromaticitiesAttribute>("chromaticities");
    if (!found)
        return {};
    const auto& [red, green, blue, white] = found->value();
    return chromaticityTag(
        std::array<double, 8>{red.x, red.y, green.x, green.y, blue.x, blue.y, white.x, white.y});
}

} // namespace deltascope::core
