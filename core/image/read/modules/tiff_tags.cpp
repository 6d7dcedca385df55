#include "core/image/read/modules/tiff_tags.h"

#include "core/base/text.h"
#include "core/image/read/tags.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <charconv>

namespace deltascope::core {

namespace {

constexpr std::uint32_t metaMorphPlanesTag = 33629;

/// The number that follows the first `key`, or `otherwise`.
double numberAfter(std::string_view text, std::string_view key, double otherwise)
{
    if (const std::size_t at = text.find(key); at != std::string_view::npos)
        std::from_chars(text.data() + at + key.size(), text.data() + text.size(), otherwise);
    return otherwise;
}

std::string_view textOfTag(const TiffFile& file, std::uint32_t tag)
{
    return asText(storedTag(file, tag).value_or(Bytes{}));
}

std::string entryText(const TiffFile& file, const TiffFile::Entry& entry)
{
    constexpr std::size_t longestList = 128;
    constexpr std::array numeric{TIFF_SHORT, TIFF_LONG, TIFF_LONG8, TIFF_RATIONAL, TIFF_DOUBLE};
    if (entry.value.size() > longestList || std::ranges::count(numeric, entry.type) == 0)
        return attributeText(entry.value);
    std::vector<std::string> numbers;
    const int width = TIFFDataWidth(entry.type);
    for (std::size_t at = 0; at < entry.value.size(); at += width) {
        const std::uint64_t bits = file.number(entry.value, at, width);
        if (entry.type == TIFF_RATIONAL)
            numbers.push_back(fmt::format("{}", 1.0 * file.number(entry.value, at, 4) /
                                                    file.number(entry.value, at + 4, 4)));
        else
            numbers.push_back(entry.type == TIFF_DOUBLE
                                  ? fmt::format("{}", std::bit_cast<double>(bits))
                                  : std::to_string(bits));
    }
    return joined(numbers, " ");
}

/// GDAL states each band's scale, offset and unit as `<Item ... role="scale">2</Item>`.
void addGdalMeanings(std::string_view xml, std::vector<Attribute>& attributes)
{
    for (std::size_t at = 0; (at = xml.find("<Item ", at)) != std::string_view::npos;) {
        const std::string_view item = xml.substr(at, xml.find("</Item>", at) - at);
        at += item.size();
        const auto hasRole = [&](const char* role) {
            return item.find(fmt::format("role=\"{}\"", role)) != std::string_view::npos;
        };
        const auto name = [&](const char* what) {
            return fmt::format("{} of band {}", what, numberAfter(item, "sample=\"", 0) + 1);
        };
        for (const char* role : {"scale", "offset"}) {
            if (hasRole(role))
                attributes.push_back(meaningOf(name(role), numberAfter(item, ">", 0)));
        }
        if (hasRole("unittype"))
            attributes.push_back({name("unit"), std::string(item.substr(item.find('>') + 1)),
                                  Attribute::Role::Meaning});
    }
}

/// Where a tag is absent, its default is stated, so that adding the tag is a difference too.
void addTagMeanings(const TiffFile& file, std::vector<Attribute>& attributes)
{
    const auto add = [&](const char* name, std::string value) {
        attributes.push_back({name, std::move(value), Attribute::Role::Meaning});
    };
    const auto shortTag = [&](std::uint32_t tag, std::uint64_t otherwise) {
        const Bytes value = storedTag(file, tag).value_or(Bytes{});
        return value.size() == 2 || value.size() == 4
                   ? file.number(value, 0, static_cast<int>(value.size()))
                   : otherwise;
    };
    add("no-data value",
        storedTag(file, TIFFTAG_GDAL_NODATA) ? fmt::format("{}", sparseValue(file) + 0.0) : "none");

    const std::uint64_t photometric = shortTag(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (photometric == PHOTOMETRIC_CIELAB || photometric == PHOTOMETRIC_ICCLAB)
        add("encoding of Lab", "CIE or ICC");
    if (photometric == PHOTOMETRIC_ITULAB)
        add("encoding of Lab", "ITU");
    if (photometric == PHOTOMETRIC_SEPARATED) {
        std::string inks(textOfTag(file, TIFFTAG_INKNAMES));
        inks.erase(inks.find_last_not_of('\0') + 1);
        std::ranges::replace(inks, '\0', '/');
        add("set of inks", shortTag(TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK ? "CMYK"
                           : inks.empty()                                       ? "not CMYK"
                                          : attributeText(asBytes(inks)));
    }

    const std::string_view description = textOfTag(file, TIFFTAG_IMAGEDESCRIPTION);
    if (description.starts_with("ImageJ="))
        add("arrangement of channels, slices and frames",
            fmt::format("{}x{}x{}", numberAfter(description, "\nchannels=", 1),
                        numberAfter(description, "\nslices=", 1),
                        numberAfter(description, "\nframes=", 1)));
}

} // namespace

std::optional<Bytes> storedTag(const TiffFile& file, std::uint32_t tag)
{
    const std::vector<TiffFile::Entry> entries = file.entries();
    const auto found = std::ranges::find(entries, tag, &TiffFile::Entry::tag);
    return found == entries.end() ? std::nullopt : std::optional(found->value);
}

std::vector<Attribute> tiffAttributes(const TiffFile& file)
{
    // These are offsets and sizes within the file, or are compared in another way.
    constexpr auto unlisted = std::to_array<std::uint32_t>(
        {TIFFTAG_STRIPOFFSETS, TIFFTAG_STRIPBYTECOUNTS, TIFFTAG_TILEOFFSETS, TIFFTAG_TILEBYTECOUNTS,
         TIFFTAG_SUBIFD, TIFFTAG_EXIFIFD, TIFFTAG_GPSIFD, TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH,
         TIFFTAG_COLORMAP, TIFFTAG_ICCPROFILE});
    std::vector<Attribute> attributes;
    for (const TiffFile::Entry& entry : file.entries()) {
        if (std::ranges::count(unlisted, entry.tag) > 0)
            continue;
        const TIFFField* known = TIFFFindField(file.handle(), entry.tag, TIFF_ANY);
        attributes.push_back({known ? TIFFFieldName(known) : fmt::format("Tag {}", entry.tag),
                              entryText(file, entry)});
        if (entry.tag == TIFFTAG_GDAL_METADATA)
            addGdalMeanings(asText(entry.value), attributes);
    }
    addTagMeanings(file, attributes);
    return attributes;
}

void addHiddenPictures(const TiffFile& file, std::size_t directories, Image& image)
{
    const std::string_view description = textOfTag(file, TIFFTAG_IMAGEDESCRIPTION);
    if (image.pages.empty() && description.starts_with("ImageJ=") &&
        numberAfter(description, "images=", 1) > directories)
        image.unproven.push_back({"ImageJ stacks with one directory", hashOf(file.bytes())});
    if (image.pages.empty() && (storedTag(file, metaMorphPlanesTag) ||
                                description.find("\"truncated\": true") != std::string_view::npos))
        image.unproven.push_back({"TIFF stacks with one directory", hashOf(file.bytes())});
    if (const std::optional<Bytes> layers = storedTag(file, TIFFTAG_IMAGESOURCEDATA))
        image.unproven.push_back({"Photoshop layers in TIFF files", hashOf(*layers)});
}

double sparseValue(const TiffFile& file)
{
    return numberAfter(textOfTag(file, TIFFTAG_GDAL_NODATA), "", 0);
}

} // namespace deltascope::core
