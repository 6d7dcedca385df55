#include "core/image/read/read_image.h"

#include "core/base/machine.h"
#include "core/image/read/bmp.h"
#include "core/image/read/dds.h"
#include "core/image/read/decoding.h"
#include "core/image/read/format.h"
#include "core/image/read/netpbm.h"
#include "core/image/read/npy.h"
#include "core/image/read/png/reader.h"

#include <array>

namespace deltascope::core {

namespace {

Image decodeAs(const Format& format, Bytes bytes)
{
    if (!format.module.empty())
        return openModule<ImageModule>(format.module).decode(bytes, format.key);
    using Decoder = std::pair<std::string_view, Image (*)(Bytes)>;
    constexpr auto builtIn = std::to_array<Decoder>({{"png", png::decode},
                                                     {"pnm", decodeNetpbm},
                                                     {"pfm", decodeNetpbm},
                                                     {"bmp", decodeBmp},
                                                     {"ico", decodeIco},
                                                     {"dds", decodeDds},
                                                     {"npy", decodeNpyImage}});
    return std::ranges::find(builtIn, format.key, &Decoder::first)->second(bytes);
}

Image decode(Bytes bytes, const std::string& name)
{
    if (bytes.empty())
        throw DecodeError("the file is empty", "Check the step that writes it");
    if (asText(bytes).starts_with("version https://git-lfs"))
        throw DecodeError("this is a Git LFS pointer, not the image", "Run `git lfs pull`");
    if (const Format* format = imageFormatOf(bytes)) {
        Image image = decodeAs(*format, bytes);
        image.format = format->name;
        return image;
    }
    // Rarer formats have no signature that we know, so their extension names the reader to try.
    const std::string extension = extensionOf(name);
    if (extension.size() < 2)
        throwNotAnImage();
    return openModule<ImageModule>(oiioModule).decode(bytes, extension);
}

/// Marks `lit` where the group is not black, and `hidden` where it is transparent.
template <class T>
void applyGroup(kernels::HostView<const T> pixels, std::span<const std::string> names, Mask& lit,
                Mask& hidden)
{
    for (int c = 0; c < pixels.channels; ++c) {
        const bool alpha = names[c] == "A";
        const auto target = (alpha ? hidden : lit).view();
        parallelRows(pixels.size(), [&](Index y) {
            for (Index x = 0; x < pixels.width; ++x)
                *target.pixel(x, y) |= (pixels.pixel(x, y)[c] == 0) == alpha ? 0xFF : 0;
        });
    }
}

} // namespace

Image readImage(Bytes bytes, const std::string& name)
try {
    Image image = decode(bytes, name);
    image.name = name;
    return image;
} catch (const DecodeError& error) {
    throw Error(name, error.what(), error.remedy());
} catch (const std::bad_alloc&) {
    throw Error(name, "there is not enough memory to decode it", "Compare it in parts");
}

Image readImage(const std::filesystem::path& path)
{
    return readImage(Input(path).inMemory().bytes(), path.string());
}

std::vector<Image> readAll(std::span<const std::filesystem::path> paths)
{
    std::vector<Image> images;
    for (const std::filesystem::path& path : paths)
        images.push_back(readImage(path));
    return images;
}

std::pair<Image, Image> readImages(const Input& reference, const Input& test)
{
    if (asText(reference.bytes()) == asText(test.bytes())) {
        const Image first = readImage(reference.bytes(), reference.name());
        Image second = first;
        second.name = test.name();
        return {first, std::move(second)};
    }
    if (auto both = png::decodeLargePair(reference.bytes(), test.bytes())) {
        auto& [first, second] = *both;
        first.name = reference.name();
        second.name = test.name();
        first.format = second.format = imageFormatOf(reference.bytes())->name;
        return {std::move(first), std::move(second)};
    }
    std::array<Image, 2> images;
    std::array<std::exception_ptr, 2> errors;
    const auto read = [&](Index side) {
        const Input& input = side == 0 ? reference : test;
        try {
            images[side] = readImage(input.bytes(), input.name());
        } catch (const Error&) {
            errors[side] = std::current_exception();
        }
    };
    if (png::isSmall(reference.bytes())) {
        read(0);
        read(1);
    } else {
        onTwoCores(read);
    }
    for (const std::exception_ptr& error : errors) {
        if (error)
            std::rethrow_exception(error);
    }

    return {std::move(images[0]), std::move(images[1])};
}

Mask readMask(const std::filesystem::path& path)
{
    const Page page = readImage(path).pages.front();
    Mask mask(page.size);
    Mask hidden(page.size);
    for (const ChannelGroup& group : page.groups) {
        std::visit([&](auto view) { applyGroup(view, group.names, mask, hidden); },
                   group.pixels.view());
    }
    for (Index i = 0; i < page.size.area(); ++i)
        mask.view().data[i] &= ~hidden.view().data[i];
    return mask;
}

} // namespace deltascope::core
