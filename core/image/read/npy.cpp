#include "core/image/read/npy.h"

#include "core/base/exact.h"
#include "core/base/machine.h"
#include "core/model/npy_header.h"

#include <fmt/core.h>

#include <bit>

namespace deltascope::core {

namespace {

/// The bits of NumPy's two types that C++ cannot read as they are.
enum class NpyBool : std::uint8_t {};
enum class NpyHalf : std::uint16_t {};

template <class Held, class Stored>
Held heldValue(Stored stored)
{
    if constexpr (std::is_same_v<Stored, NpyBool>) {
        return stored == NpyBool{} ? 0 : 0xFF;
    } else if constexpr (std::is_same_v<Stored, NpyHalf>) {
        return widenedHalf(static_cast<std::uint16_t>(stored));
    } else {
        if constexpr (std::is_integral_v<Stored> && sizeof(Stored) == 8) {
            if (Exact(stored).rest() != 0)
                throw DecodeError("images with integers beyond 2^53 are not supported",
                                  "Reshape the array to two dimensions, which makes it a trace");
        }
        return static_cast<Held>(stored); // NOLINT(bugprone-signed-char-misuse): it is a number.
    }
}

/// The `count` channels from `first` on.
template <class Held, class Stored>
Pixels readNpyChannels(Bytes bytes, const NpyHeader& header, int first, int count)
{
    const Size size{header.shape[1], header.shape[0]};
    const Index channels = header.shape[2];
    // In samples.
    const Index rowStep = header.fortran ? 1 : size.width * channels;
    const Index pixelStep = header.fortran ? size.height : channels;
    const Index channelStep = header.fortran ? size.area() : 1;
    const bool swapped = header.fields[0].swapped;

    kernels::HostBuffer<Held> buffer(size, count);
    const auto target = buffer.view();
    parallelRows(size, [&](Index y) {
        for (Index x = 0; x < size.width; ++x) {
            for (int c = 0; c < count; ++c) {
                const Index index = y * rowStep + x * pixelStep + (first + c) * channelStep;
                std::array<std::uint8_t, sizeof(Stored)> sample{};
                std::copy_n(bytes.data() + header.dataOffset + index * sizeof(Stored),
                            sizeof(Stored), sample.begin());
                if (swapped)
                    std::ranges::reverse(sample);
                target.pixel(x, y)[c] = heldValue<Held>(std::bit_cast<Stored>(sample));
            }
        }
    });
    return Pixels(std::move(buffer));
}

struct NpyImageType {
    std::string_view code;
    SampleType type;
    Pixels (*read)(Bytes bytes, const NpyHeader& header, int first, int count);
};

constexpr auto npyImageTypes = std::to_array<NpyImageType>({
    {"b1", SampleType::UInt8, readNpyChannels<std::uint8_t, NpyBool>},
    {"u1", SampleType::UInt8, readNpyChannels<std::uint8_t, std::uint8_t>},
    {"i1", SampleType::Int8, readNpyChannels<std::int16_t, std::int8_t>},
    {"u2", SampleType::UInt16, readNpyChannels<std::uint16_t, std::uint16_t>},
    {"i2", SampleType::Int16, readNpyChannels<std::int16_t, std::int16_t>},
    {"u4", SampleType::UInt32, readNpyChannels<double, std::uint32_t>},
    {"i4", SampleType::Int32, readNpyChannels<double, std::int32_t>},
    {"u8", SampleType::Double, readNpyChannels<double, std::uint64_t>},
    {"i8", SampleType::Double, readNpyChannels<double, std::int64_t>},
    {"f2", SampleType::Half, readNpyChannels<float, NpyHalf>},
    {"f4", SampleType::Float, readNpyChannels<float, float>},
    {"f8", SampleType::Double, readNpyChannels<double, double>},
});

} // namespace

bool isNpyImage(std::string_view start)
try {
    return start.starts_with(npyMagic) && parseNpyHeader(asBytes(start)).isImage();
} catch (const DecodeError&) {
    return false; // The reader of traces says what is wrong with the header.
}

Image decodeNpyImage(Bytes bytes)
{
    const NpyHeader header = parseNpyHeader(bytes);
    header.checkFileSize(std::ssize(bytes));
    const std::string& code = header.fields[0].code;
    const auto* known = std::ranges::find(npyImageTypes, code, &NpyImageType::code);
    if (known == npyImageTypes.end())
        throw DecodeError(fmt::format("images of NumPy's type '{}' are not supported", code),
                          "Save integers or floats, or reshape the array to two dimensions");

    Page page{{}, {header.shape[1], header.shape[0]}, {}};
    const auto channels = static_cast<int>(std::min<Index>(header.shape[2], maxPageChannels + 1));
    DecodeBudget().claim(page.size, channels,
                         withHeldType(known->type, [](auto held) { return int{sizeof(held)}; }));
    for (int first = 0; first < channels; first += kernels::maxChannels) {
        const int count = std::min<int>(channels - first, kernels::maxChannels);
        std::vector<std::string> names = usualChannelNames(count);
        for (int c = 0; count < channels && c < count; ++c)
            names[c] = std::to_string(first + c + 1);
        page.groups.push_back({names, known->type, known->read(bytes, header, first, count)});
    }
    Image image;
    image.pages.push_back(std::move(page));
    return image;
}

} // namespace deltascope::core
