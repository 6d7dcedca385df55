#include "core/io/animation.h"
#include "core/io/modules/codecs.h"

#include <gif_lib.h>

namespace deltascope::core {

namespace {

int onRead(GifFileType* gif, GifByteType* into, int wanted)
{
    Bytes& rest = *static_cast<Bytes*>(gif->UserData);
    const std::size_t count = std::min<std::size_t>(wanted, rest.size());
    std::copy_n(rest.begin(), count, into);
    rest = rest.subspan(count);
    return static_cast<int>(count);
}

[[noreturn]] void throwGifError(int code)
{
    if (code == D_GIF_ERR_READ_FAILED)
        throwTruncated();
    const char* message = GifErrorString(code);
    throwDamaged(message ? message : "it has no valid frame");
}

/// The transparent index becomes alpha 0 and keeps its colour, as in a PNG.
kernels::HostBuffer<std::uint8_t> expand(const SavedImage& frame, const ColorMapObject* palette,
                                         int transparent)
{
    kernels::HostBuffer<std::uint8_t> rgba({frame.ImageDesc.Width, frame.ImageDesc.Height}, 4);
    std::uint8_t* to = rgba.view().data;
    for (const int index : std::span(frame.RasterBits, rgba.size().area())) {
        const bool known = palette && index < palette->ColorCount;
        if (!known && index != transparent)
            throwDamaged("a pixel's colour is not in the palette");
        const GifColorType colour = known ? palette->Colors[index] : GifColorType{};
        *to++ = colour.Red;
        *to++ = colour.Green;
        *to++ = colour.Blue;
        *to++ = index == transparent ? 0 : 0xFF;
    }
    return rgba;
}

FramePlacement::Disposal disposalOf(const GraphicsControlBlock& control)
{
    using enum FramePlacement::Disposal;
    if (control.DisposalMode == DISPOSE_BACKGROUND)
        return Clear;
    return control.DisposalMode == DISPOSE_PREVIOUS ? Restore : Keep;
}

} // namespace

Image decodeGif(Bytes bytes)
{
    int code = 0;
    const auto close = [](GifFileType* open) { DGifCloseFile(open, nullptr); };
    const std::unique_ptr<GifFileType, decltype(close)> gif(DGifOpen(&bytes, onRead, &code));
    if (!gif)
        throwGifError(code);
    Animation<std::uint8_t> animation({gif->SWidth, gif->SHeight});
    if (DGifSlurp(gif.get()) != GIF_OK || gif->ImageCount == 0)
        throwGifError(gif->Error);

    Image image;
    for (int i = 0; i < gif->ImageCount; ++i) {
        const SavedImage& frame = gif->SavedImages[i];
        const GifImageDesc& place = frame.ImageDesc;
        animation.check({place.Left, place.Top, place.Width, place.Height});
        GraphicsControlBlock control{};
        DGifSavedExtensionToGCB(gif.get(), i, &control);
        const auto rgba = expand(frame, place.ColorMap ? place.ColorMap : gif->SColorMap,
                                 control.TransparentColor);
        image.pages.push_back(
            animation.play(rgba.view(), {{place.Left, place.Top}, true, disposalOf(control)}));
    }
    return image;
}

} // namespace deltascope::core
