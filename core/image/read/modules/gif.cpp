#include "core/image/read/animation.h"
#include "core/image/read/modules/codecs.h"
#include "core/image/read/tags.h"

#include <gif_lib.h>

namespace deltascope::core {

namespace {

constexpr GraphicsControlBlock noControl{DISPOSAL_UNSPECIFIED, false, 0, NO_TRANSPARENT_COLOR};

[[noreturn]] void throwGifError(int code)
{
    if (code == D_GIF_ERR_READ_FAILED)
        throwTruncated();
    const char* message = GifErrorString(code);
    throwDamaged(message ? message : "it has no valid frame");
}

/// The transparent index becomes alpha 0 and keeps its colour, as in a PNG.
void expand(std::span<const GifPixelType> indices, const ColorMapObject* palette, int transparent,
            std::uint8_t* to)
{
    for (const int index : indices) {
        const bool known = palette && index < palette->ColorCount;
        if (!known && index != transparent)
            throwDamaged("a pixel's colour is not in the palette");
        const GifColorType colour = known ? palette->Colors[index] : GifColorType{};
        *to++ = colour.Red;
        *to++ = colour.Green;
        *to++ = colour.Blue;
        *to++ = index == transparent ? 0 : 0xFF;
    }
}

FramePlacement::Disposal disposalOf(const GraphicsControlBlock& control)
{
    using enum FramePlacement::Disposal;
    if (control.DisposalMode == DISPOSE_BACKGROUND)
        return Clear;
    return control.DisposalMode == DISPOSE_PREVIOUS ? Restore : Keep;
}

/// Goes record by record, because DGifSlurp() allocates whatever size a frame claims.
class Reader {
public:
    explicit Reader(Bytes bytes) : m_rest(bytes)
    {
        int code = 0;
        m_gif.reset(DGifOpen(&m_rest, onRead, &code));
        if (!m_gif)
            throwGifError(code);
    }

    Image read()
    {
        const Size screen{m_gif->SWidth, m_gif->SHeight};
        DecodeBudget().claim(screen, 4, 1);
        std::optional<Animation<std::uint8_t>> animation;
        Image image;
        while (findFrame()) {
            const GifImageDesc& place = m_gif->Image;
            const auto rgba = readFrame();
            if (!animation)
                animation.emplace(screen);
            image.pages.push_back(animation->play(
                rgba.view(), {{place.Left, place.Top}, true, disposalOf(m_control)}));
            constexpr double hundredth = 10;
            image.pages.back().duration = {m_control.DelayTime * hundredth, hundredth};
        }
        check(!image.pages.empty());
        if (image.pages.size() == 1)
            image.pages.front().duration.reset();
        image.attributes = std::move(m_attributes);
        addTrailer(m_rest, "GIF8", "GIF", image);
        return image;
    }

private:
    struct Close {
        void operator()(GifFileType* gif) const { DGifCloseFile(gif, nullptr); }
    };

    static int onRead(GifFileType* gif, GifByteType* into, int wanted)
    {
        Bytes& rest = *static_cast<Bytes*>(gif->UserData);
        const std::size_t count = std::min<std::size_t>(wanted, rest.size());
        std::copy_n(rest.begin(), count, into);
        rest = rest.subspan(count);
        return static_cast<int>(count);
    }

    void check(bool succeeded) const
    {
        if (!succeeded)
            throwGifError(m_gif->Error);
    }

    /// Reads up to the next frame's pixels; false at the end of the file.
    bool findFrame()
    {
        m_control = noControl;
        for (GifRecordType record{};;) {
            check(DGifGetRecordType(m_gif.get(), &record));
            if (record == TERMINATE_RECORD_TYPE)
                return false;
            if (record == IMAGE_DESC_RECORD_TYPE) {
                check(DGifGetImageDesc(m_gif.get()));
                return true;
            }
            int kind = 0;
            GifByteType* block = nullptr;
            check(DGifGetExtension(m_gif.get(), &kind, &block));
            if (kind == GRAPHICS_EXT_FUNC_CODE && block)
                DGifExtensionToGCB(block[0], block + 1, &m_control);
            std::string content;
            for (; block; check(DGifGetExtensionNext(m_gif.get(), &block)))
                content += asText({block + 1, block[0]});
            if (kind != GRAPHICS_EXT_FUNC_CODE)
                addExtension(kind, content);
        }
    }

    void addExtension(int kind, std::string_view content)
    {
        constexpr std::string_view loopPrefix = "NETSCAPE2.0\1";
        const Bytes bytes = asBytes(content);
        if (content.starts_with(loopPrefix) && content.size() == loopPrefix.size() + 2)
            m_attributes.push_back(
                {"loop count", std::to_string(littleEndian(bytes, loopPrefix.size(), 2))});
        else
            m_attributes.push_back(
                {kind == COMMENT_EXT_FUNC_CODE ? "Comment" : "extension", attributeText(bytes)});
    }

    kernels::HostBuffer<std::uint8_t> readFrame()
    {
        const GifImageDesc& place = m_gif->Image;
        const Size size{place.Width, place.Height};
        DecodeBudget().claim(size, 4, 1);
        // A code of 12 bits stands for at most 4096 pixels.
        checkRoom(size, 4096, m_rest.size());
        kernels::HostBuffer<std::uint8_t> rgba(size, 4);
        std::vector<GifPixelType> indices(size.width);
        using Passes = std::vector<std::pair<Index, Index>>;
        for (const auto& [first, step] :
             place.Interlace ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
            for (Index y = first; y < size.height; y += step) {
                check(DGifGetLine(m_gif.get(), indices.data(), place.Width));
                expand(indices, place.ColorMap ? place.ColorMap : m_gif->SColorMap,
                       m_control.TransparentColor, rgba.view().row(y));
            }
        }
        return rgba;
    }

    Bytes m_rest;
    std::vector<Attribute> m_attributes;
    std::unique_ptr<GifFileType, Close> m_gif;
    GraphicsControlBlock m_control = noControl; ///< Of the frame that findFrame() has found.
};

} // namespace

Image decodeGif(Bytes bytes)
{
    return Reader(bytes).read();
}

} // namespace deltascope::core
