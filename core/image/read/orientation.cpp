#include "core/image/read/orientation.h"

#include "core/base/machine.h"
#include "core/image/read/tags.h"

#include <libexif/exif-data.h>

#include <array>

namespace deltascope::core {

namespace {

template <class T>
Pixels upright(kernels::HostView<const T> stored, int orientation)
{
    const bool transposed = orientation >= 5;
    const bool fromRight = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool fromBottom =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

    kernels::HostBuffer<T> result(transposed ? Size{stored.height, stored.width} : stored.size(),
                                  stored.channels);
    const auto target = result.view();
    parallelRows(target.size(), [&](Index y) {
        for (Index x = 0; x < target.width; ++x) {
            const Point at = transposed ? Point{y, x} : Point{x, y};
            std::copy_n(stored.pixel(fromRight ? stored.width - 1 - at.x : at.x,
                                     fromBottom ? stored.height - 1 - at.y : at.y),
                        stored.channels, target.pixel(x, y));
        }
    });
    return Pixels(std::move(result));
}

void addExifTags(const ExifData& data, std::vector<Attribute>& attributes)
{
    for (const ExifIfd directory : {EXIF_IFD_0, EXIF_IFD_EXIF, EXIF_IFD_GPS}) {
        const ExifContent& content = *data.ifd[directory];
        for (ExifEntry* entry : std::span(content.entries, content.count)) {
            std::array<char, 1024> value{};
            exif_entry_get_value(entry, value.data(), value.size());
            const char* name = exif_tag_get_name_in_ifd(entry->tag, directory);
            attributes.push_back({"Exif " + (name ? name : std::to_string(entry->tag)),
                                  entry->tag == EXIF_TAG_MAKER_NOTE
                                      ? attributeText({entry->data, entry->size})
                                      : value.data()});
        }
    }
    if (data.size > 0)
        attributes.push_back({"Exif thumbnail", attributeText({data.data, data.size})});
}

} // namespace

int readExif(Bytes exif, std::vector<Attribute>& attributes)
{
    if (exif.empty())
        return 1;
    constexpr std::string_view prefix{"Exif\0\0", 6};
    std::string block(asText(exif));
    if (!block.starts_with(prefix))
        block.insert(0, prefix);
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(exif_data_new(),
                                                                     exif_data_unref);
    if (!data)
        throw std::bad_alloc();
    // Otherwise libexif adds the mandatory tags that the file lacks.
    exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(data.get(), asBytes(block).data(), block.size());
    addExifTags(*data, attributes);

    const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (!entry || entry->size < exif_format_get_size(entry->format))
        return 1;
    const ExifByteOrder order = exif_data_get_byte_order(data.get());
    if (entry->format == EXIF_FORMAT_LONG)
        return static_cast<int>(exif_get_long(entry->data, order));
    return entry->format == EXIF_FORMAT_SHORT ? exif_get_short(entry->data, order) : 1;
}

void applyOrientation(Page& page, int orientation)
{
    if (orientation < 2 || orientation > 8)
        return;
    for (ChannelGroup& group : page.groups) {
        group.pixels =
            std::visit([&](auto view) { return upright(view, orientation); }, group.pixels.view());
        page.size = group.pixels.size();
    }
}

} // namespace deltascope::core
