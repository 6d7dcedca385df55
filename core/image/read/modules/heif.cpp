// HEIF and AVIF share a container. libheif reads all of its still pictures but no animation, and
// libavif reads animations but only the primary still picture.

#include "core/image/read/format.h"
#include "core/image/read/modules/avif.h"
#include "core/image/read/modules/heif_boxes.h"
#include "core/image/read/orientation.h"
#include "core/image/read/tags.h"

#include <libheif/heif.h>

namespace deltascope::core {

namespace {

void checkHeif(const heif_error& error)
{
    if (error.code == heif_error_Unsupported_feature ||
        error.code == heif_error_Unsupported_filetype)
        throwUnsupported("HEIF files of this kind (" + std::string(error.message) + ")");
    if (error.subcode == heif_suberror_Security_limit_exceeded)
        throwUnsupported("HEIF files beyond libheif's limits (" + std::string(error.message) + ")");
    if (error.subcode == heif_suberror_End_of_data)
        throwTruncated();
    if (error.code != heif_error_Ok)
        throwUndecodable("libheif", error.message);
}

using HeifHandle = std::shared_ptr<const heif_image_handle>;

/// Every top-level picture, each followed by its depth maps, mattes and the like.
class HeifPictures {
public:
    explicit HeifPictures(Bytes bytes)
    {
        heif_context* context = m_context.get();
        checkHeif(heif_context_read_from_memory_without_copy(context, bytes.data(), bytes.size(),
                                                             nullptr));
        std::vector<heif_item_id> ids(heif_context_get_number_of_top_level_images(context));
        heif_context_get_list_of_top_level_image_IDs(context, ids.data(),
                                                     static_cast<int>(ids.size()));
        heif_item_id primary = 0;
        checkHeif(heif_context_get_primary_image_ID(context, &primary));
        if (const auto found = std::ranges::find(ids, primary); found != ids.end())
            std::rotate(ids.begin(), found, found + 1);
        for (const heif_item_id id : ids) {
            heif_image_handle* handle = nullptr;
            checkHeif(heif_context_get_image_handle(context, id, &handle));
            m_handles.emplace_back(handle, heif_image_handle_release);
            addAuxiliaries(*handle);
        }
    }

    [[nodiscard]] const std::vector<HeifHandle>& handles() const { return m_handles; }

    /// libheif lists an alpha plane as a picture if its size is not that of the turned colours.
    [[nodiscard]] Index countBesidesAlpha() const
    {
        return std::ranges::count_if(m_handles, [](const HeifHandle& handle) {
            const char* type = nullptr;
            checkHeif(heif_image_handle_get_auxiliary_type(handle.get(), &type));
            const bool alpha = std::string_view(type).ends_with(":alpha");
            heif_image_handle_free_auxiliary_types(handle.get(), &type);
            return !alpha;
        });
    }

private:
    void addAuxiliaries(const heif_image_handle& picture)
    {
        constexpr int filter = LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA;
        std::vector<heif_item_id> ids(
            heif_image_handle_get_number_of_auxiliary_images(&picture, filter));
        heif_image_handle_get_list_of_auxiliary_image_IDs(&picture, filter, ids.data(),
                                                          static_cast<int>(ids.size()));
        for (const heif_item_id id : ids) {
            heif_image_handle* handle = nullptr;
            checkHeif(heif_image_handle_get_auxiliary_image_handle(&picture, id, &handle));
            m_handles.emplace_back(handle, heif_image_handle_release);
        }
    }

    std::unique_ptr<heif_context, decltype(&heif_context_free)> m_context{heif_context_alloc(),
                                                                          heif_context_free};
    std::vector<HeifHandle> m_handles;
};

/// One channel of a decoded picture.
struct HeifPlane {
    const std::uint8_t* data = nullptr;
    int rowBytes = 0;
    int bits = 8;

    [[nodiscard]] double level(Index x, Index y) const
    {
        const std::uint8_t* row = data + y * rowBytes;
        return bits > 8 ? reinterpret_cast<const std::uint16_t*>(row)[x] : row[x];
    }
};

using HeifImage = std::unique_ptr<heif_image, decltype(&heif_image_release)>;

HeifImage decodePlanes(const heif_image_handle& handle)
{
    const std::unique_ptr<heif_decoding_options, decltype(&heif_decoding_options_free)> options(
        heif_decoding_options_alloc(), heif_decoding_options_free);
    options->strict_decoding = 1;
    heif_image* image = nullptr;
    checkHeif(
        heif_decode_image(&handle, &image, heif_colorspace_RGB, heif_chroma_444, options.get()));
    return {image, heif_image_release};
}

Page readPicture(const heif_image_handle& handle, DecodeBudget& budget)
{
    DecodeBudget().claim(
        {heif_image_handle_get_width(&handle), heif_image_handle_get_height(&handle)}, 4, 2);
    const HeifImage image = decodePlanes(handle);
    const Size size{heif_image_get_width(image.get(), heif_channel_R),
                    heif_image_get_height(image.get(), heif_channel_R)};
    std::vector<HeifPlane> planes;
    for (const heif_channel channel :
         {heif_channel_R, heif_channel_G, heif_channel_B, heif_channel_Alpha}) {
        if (channel == heif_channel_Alpha && !heif_image_handle_has_alpha_channel(&handle))
            break;
        if (Size{heif_image_get_width(image.get(), channel),
                 heif_image_get_height(image.get(), channel)} != size)
            throwUnsupported("HEIF files whose channels differ in size");
        HeifPlane& plane = planes.emplace_back();
        plane.data = heif_image_get_plane_readonly(image.get(), channel, &plane.rowBytes);
        plane.bits = heif_image_get_bits_per_pixel_range(image.get(), channel);
    }

    const SampleType type = std::ranges::max(planes, {}, &HeifPlane::bits).bits > 8
                                ? SampleType::UInt16
                                : SampleType::UInt8;
    const auto readRow = [&](Index y, std::span<double> row) {
        auto sample = row.begin();
        for (Index x = 0; x < size.width; ++x) {
            for (const HeifPlane& plane : planes)
                *sample++ = stretched(plane.level(x, y), (1 << plane.bits) - 1, type);
        }
    };
    Page page = pageFromRows(budget, size, usualChannelNames(static_cast<int>(planes.size())), type,
                             readRow);
    if (planes.size() == 4)
        page.alphaKind = heif_image_handle_is_premultiplied_alpha(&handle)
                             ? AlphaKind::Premultiplied
                             : AlphaKind::Straight;
    return page;
}

/// Exif, XMP and the like, each with its type.
std::vector<std::pair<std::string, std::vector<std::uint8_t>>>
metadataOf(const heif_image_handle& handle)
{
    std::vector<heif_item_id> ids(
        heif_image_handle_get_number_of_metadata_blocks(&handle, nullptr));
    heif_image_handle_get_list_of_metadata_block_IDs(&handle, nullptr, ids.data(),
                                                     static_cast<int>(ids.size()));
    std::vector<std::pair<std::string, std::vector<std::uint8_t>>> blocks;
    for (const heif_item_id id : ids) {
        std::vector<std::uint8_t> data(heif_image_handle_get_metadata_size(&handle, id));
        if (data.empty())
            continue;
        checkHeif(heif_image_handle_get_metadata(&handle, id, data.data()));
        blocks.emplace_back(heif_image_handle_get_metadata_type(&handle, id), std::move(data));
    }
    return blocks;
}

void readTags(const heif_image_handle& handle, Image& image)
{
    heif_color_profile_nclx* codes = nullptr;
    std::vector<std::uint8_t> data(heif_image_handle_get_raw_color_profile_size(&handle));
    if (!data.empty()) {
        checkHeif(heif_image_handle_get_raw_color_profile(&handle, data.data()));
        image.colourTags = profileTag(data);
    } else if (heif_image_handle_get_nclx_color_profile(&handle, &codes).code == heif_error_Ok) {
        image.colourTags = codePointTag(codes->color_primaries, codes->transfer_characteristics);
        heif_nclx_color_profile_free(codes);
    }

    for (const auto& [type, block] : metadataOf(handle)) {
        // Exif follows an offset of four bytes. libheif has already turned the picture upright.
        if (type == "Exif" && block.size() > 4)
            readExif(Bytes(block).subspan(4), image.attributes);
        else
            image.attributes.push_back({type == "mime" ? "XMP" : type, attributeText(block)});
    }
}

/// libheif turns every picture into RGB before it hands it over, so the coded data stand for the
/// samples.
LumaChroma lumaChromaOfHeif(Bytes bytes)
{
    const HeifBoxes boxes(bytes);
    std::string coded;
    for (const Bytes data : boxes.data)
        coded += asText(data);
    LumaChroma stored{.layout = "HEIF", .hash = {}, .isCoded = true};
    for (const HeifPictures pictures(bytes); const HeifHandle& handle : pictures.handles()) {
        heif_color_profile_nclx* codes = nullptr;
        if (heif_image_handle_get_nclx_color_profile(handle.get(), &codes).code == heif_error_Ok) {
            const bool isRgb = codes->matrix_coefficients == heif_matrix_coefficients_RGB_GBR &&
                               codes->full_range_flag != 0;
            heif_nclx_color_profile_free(codes);
            if (isRgb && pictures.handles().size() == 1)
                return {};
        }
        for (const auto& [type, block] : metadataOf(*handle)) {
            if (const std::size_t at = coded.rfind(asText(block)); at != std::string::npos)
                coded.erase(at, block.size());
        }
    }
    stored.hash = hashOf(asBytes(coded));
    return stored;
}

Image readPictures(Bytes bytes)
{
    const HeifPictures pictures(bytes);
    DecodeBudget budget;
    Image image;
    for (const HeifHandle& handle : pictures.handles())
        image.pages.push_back(readPicture(*handle, budget));
    if (image.pages.empty())
        throwDamaged("it holds no picture");
    readTags(*pictures.handles().front(), image);
    image.readLumaChroma = deferred(lumaChromaOfHeif, bytes);
    return image;
}

Image decode(Bytes bytes, std::string_view key)
{
    // libheif would otherwise set itself up on first use, which is not safe on two threads.
    [[maybe_unused]] static const heif_error ready = heif_init(nullptr);
    const HeifBoxes boxes(bytes);
    if (key == "heif" && boxes.animated)
        throwUnsupported("HEIF image sequences");
    if (boxes.countOf("iovl") > 0) // libheif 1.15 crashes on some valid ones.
        throwUnsupported("HEIF and AVIF pictures that are laid over each other");

    std::string unread = boxes.unreadPart();
    bool several = false;
    try {
        several = key == "avif" && boxes.countOf("av01") > 1 &&
                  HeifPictures(bytes).countBesidesAlpha() > 1;
    } catch (const DecodeError&) {
        unread =
            "AVIF files whose pictures libheif cannot list"; // libavif may still read the first.
    }
    Image image = key == "heif" || (several && !boxes.animated) ? readPictures(bytes)
                                                                : decodeAvif(bytes, boxes.animated);
    if (several && boxes.animated)
        unread = "AVIF animations with several still pictures";
    if (!unread.empty())
        image.unproven.push_back({unread, hashOf(bytes)});
    if (!boxes.pixelAspects.empty())
        image.attributes.push_back({"pixel aspect", boxes.pixelAspects});
    return image;
}

} // namespace

extern "C" [[gnu::visibility("default")]] const ImageModule deltascopeModule{{}, decode, nullptr};

} // namespace deltascope::core
