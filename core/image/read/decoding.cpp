#include "core/image/read/decoding.h"

#include "core/base/machine.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

[[noreturn]] void throwTooLarge(const std::string& what)
{
    throw DecodeError("the image is too large: " + what, "Compare it in parts");
}

} // namespace

void DecodeBudget::claim(Size size, int channels, int bytesPerSample)
{
    if (size.width <= 0 || size.height <= 0 || channels <= 0)
        throwDamaged("it claims to have no pixels");
    if (size.width > maxSide || size.height > maxSide || size.area() > maxPagePixels)
        throwTooLarge(fmt::format("it claims {} pixels, and the limit is {} in all and {} a side",
                                  toText(size), countText(maxPagePixels), countText(maxSide)));
    if (channels > maxPageChannels)
        throwTooLarge(fmt::format("it has more than {}", countText(maxPageChannels, "channel")));
    if (++m_pages > maxPages)
        throwTooLarge(fmt::format("it has more than {}", countText(maxPages, "page")));
    m_bytes += size.area() * channels * bytesPerSample;
    if (m_bytes > maxDecodedBytes)
        throwTooLarge(fmt::format("it decodes to more than {} GiB", maxDecodedBytes >> 30));
}

void checkRoom(Size size, double pixelsPerByte, std::size_t fileBytes)
{
    if (size.area() > pixelsPerByte * fileBytes)
        throwDamaged(fmt::format("it is too short for {} pixels", toText(size)));
}

void throwNotAnImage()
{
    throw DecodeError("this is not an image in any known format",
                      "Check the file; `deltascope info` lists the formats");
}

void throwInexact()
{
    throw DecodeError("its sample type cannot be compared exactly",
                      "Save it as PNG, OpenEXR or a plain TIFF");
}

void throwUnsupported(std::string_view variant)
{
    throw DecodeError(fmt::format("{} are not supported", variant),
                      "Save it as PNG, OpenEXR or a plain TIFF");
}

void throwUndecodable(std::string_view library, std::string_view detail)
{
    throw DecodeError(fmt::format("{} cannot decode it{}", library,
                                  detail.empty() ? "" : fmt::format(" ({})", detail)),
                      "If another program opens it, save it there as PNG, OpenEXR or a plain TIFF");
}

void forBoxes(Bytes boxes, const std::function<void(std::string_view, Bytes)>& visit)
{
    constexpr std::size_t headerBytes = 8;
    while (boxes.size() >= headerBytes) {
        const std::uint64_t stated = bigEndian(boxes, 0, 4);
        const std::uint64_t size = stated == 0   ? boxes.size()
                                   : stated == 1 ? bigEndian(boxes, 8, 8)
                                                 : stated;
        const Bytes box = bytesAt(boxes, 0, std::max<std::uint64_t>(size, headerBytes));
        const std::size_t start = stated == 1 ? 2 * headerBytes : headerBytes;
        visit(asText(box).substr(4, 4), bytesAt(box, start, box.size() - start));
        boxes = boxes.subspan(box.size());
    }
}

Bytes bytesAt(Bytes bytes, std::uint64_t offset, std::uint64_t count)
{
    if (offset > bytes.size() || count > bytes.size() - offset)
        throwTruncated();
    return bytes.subspan(offset, count);
}

int heldBytes(SampleType type)
{
    return withHeldType(type, [](auto sample) { return int{sizeof sample}; });
}

std::vector<std::string> numberedChannelNames(int channels)
{
    std::vector<std::string> names = usualChannelNames(std::min(channels, kernels::maxChannels));
    while (std::ssize(names) < channels)
        names.push_back(fmt::format("channel{}", names.size()));
    return names;
}

void addChannelName(std::vector<std::string>& names, std::string name)
{
    while (std::ranges::find(names, name) != names.end())
        name += '+';
    names.push_back(std::move(name));
}

double stretched(double level, double maximum, SampleType type)
{
    const double white = fullScale(type);
    return maximum == white ? level : std::round(level * white / maximum);
}

Page pageFromRows(DecodeBudget& budget, Size size, const std::vector<std::string>& names,
                  SampleType type, const RowReader& readRow)
{
    const auto channels = static_cast<int>(names.size());
    budget.claim(size, channels, heldBytes(type));
    return withHeldType(type, [&]<class T>(T) {
        std::vector<kernels::HostBuffer<T>> buffers;
        for (int first = 0; first < channels; first += kernels::maxChannels)
            buffers.emplace_back(size, std::min(kernels::maxChannels, channels - first));
        parallelRows(size, [&](Index y) {
            std::vector<double> row(size.width * channels);
            readRow(y, row);
            for (int c = 0; c < channels; ++c) {
                const auto target = buffers[c / kernels::maxChannels].view();
                T* to = target.row(y) + c % kernels::maxChannels;
                for (Index x = 0; x < size.width; ++x)
                    to[x * target.channels] = static_cast<T>(row[x * channels + c]);
            }
        });
        Page page{{}, size, {}};
        for (auto name = names.begin(); kernels::HostBuffer<T> & buffer : buffers) {
            const auto first = std::exchange(name, name + buffer.channels());
            page.groups.push_back({{first, name}, type, Pixels(std::move(buffer))});
        }
        return page;
    });
}

std::function<LumaChroma()> deferred(LumaChroma (*read)(Bytes), Bytes bytes)
{
    return [read, file = std::make_shared<const std::string>(asText(bytes))] {
        return read(asBytes(*file));
    };
}

std::string hashOfRows(const std::uint8_t* first, Index rowBytes, Index height, Index step)
{
    Index y = 0;
    return hashOfPieces([&] { return y < height ? Bytes(first + step * y++, rowBytes) : Bytes(); });
}

} // namespace deltascope::core
