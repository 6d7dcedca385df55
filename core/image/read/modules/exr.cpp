// OpenEXR has a module of its own, because OpenImageIO takes longer to load than a 4K frame takes
// to decode.

#include "core/base/machine.h"
#include "core/image/read/decoding.h"
#include "core/image/read/format.h"
#include "core/image/read/modules/exr_attributes.h"
#include "core/image/read/modules/exr_channels.h"
#include "core/image/read/modules/exr_zip.h"
#include "core/image/read/orientation.h"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfIntAttribute.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfTiledInputPart.h>
#include <ImfVersion.h>

#include <fmt/core.h>

#include <cstring>

namespace deltascope::core {

namespace {

class MemoryStream final : public Imf::IStream {
public:
    explicit MemoryStream(Bytes bytes) : IStream("image"), m_bytes(bytes) {}

    bool read(char* into, int count) override
    {
        if (m_position > m_bytes.size() || std::cmp_greater(count, m_bytes.size() - m_position) ||
            count < 0)
            throw Iex::InputExc("The file ends early.");
        std::memcpy(into, m_bytes.data() + m_position, count);
        m_position += count;
        return m_position < m_bytes.size();
    }
    std::uint64_t tellg() override { return m_position; }
    void seekg(std::uint64_t position) override { m_position = position; }

private:
    Bytes m_bytes;
    std::uint64_t m_position = 0;
};

/// An open file. Each thread that reads rows needs its own.
struct File {
    explicit File(Bytes content) : bytes(content), stream(content), parts(stream, 0) {}

    Bytes bytes;
    MemoryStream stream;
    Imf::MultiPartInputFile parts;
};

/// One resolution of a part. Only tiled parts have more than the first.
struct Level {
    int part = 0;
    int x = 0;
    int y = 0;
    Imath::Box2i window;

    [[nodiscard]] bool isFirst() const { return x == 0 && y == 0; }
};

Rect areaOf(const Imath::Box2i& box)
{
    return {box.min.x, box.min.y, Index{box.max.x} - box.min.x + 1,
            Index{box.max.y} - box.min.y + 1};
}

std::vector<Level> levelsOf(File& file, int part)
{
    const Imf::Header& header = file.parts.header(part);
    if (!Imf::isTiled(header.type()))
        return {{part, 0, 0, header.dataWindow()}};
    const Imf::TiledInputPart tiles(file.parts, part);
    std::vector<Level> levels;
    for (int y = 0; y < tiles.numYLevels(); ++y) {
        for (int x = 0; x < tiles.numXLevels(); ++x) {
            if (tiles.isValidLevel(x, y))
                levels.push_back({part, x, y, tiles.dataWindowForLevel(x, y)});
        }
    }
    return levels;
}

/// `first` and `last` count from 0, in rows of pixels or, in a tiled part, of tiles.
void readRows(File& file, const Level& level, const Imf::FrameBuffer& into, int first, int last)
{
    if (Imf::isTiled(file.parts.header(level.part).type())) {
        Imf::TiledInputPart tiles(file.parts, level.part);
        tiles.setFrameBuffer(into);
        tiles.readTiles(0, tiles.numXTiles(level.x) - 1, first, last, level.x, level.y);
    } else {
        Imf::InputPart lines(file.parts, level.part);
        const int top = level.window.min.y;
        if (readZippedRows(lines, into, top + first, top + last))
            return;
        lines.setFrameBuffer(into);
        lines.readPixels(top + first, top + last);
    }
}

void readInBands(File& file, const Level& level, const Imf::FrameBuffer& into)
{
    // A multiple of the rows that any compression packs together.
    constexpr Index bandHeight = 256;
    const Imf::Header& header = file.parts.header(level.part);
    const Index rowHeight = Imf::isTiled(header.type()) ? header.tileDescription().ySize : 1;
    const Index rows = (areaOf(level.window).height + rowHeight - 1) / rowHeight;
    const Index bandRows = std::max<Index>(1, bandHeight / rowHeight);
    parallelFor((rows + bandRows - 1) / bandRows, [&](Index band) {
        std::optional<File> own;
        readRows(band == 0 ? file : own.emplace(file.bytes), level, into,
                 static_cast<int>(band * bandRows),
                 static_cast<int>(std::min(rows, (band + 1) * bandRows) - 1));
    });
}

/// A group's samples over the data window. Half is widened to float as it is read.
using Stored = std::variant<kernels::HostBuffer<float>, kernels::HostBuffer<std::uint32_t>>;

/// A subsampled channel's samples are put at the top left of the blocks that they stand for.
template <class T>
Stored addTo(Imf::FrameBuffer& frame, const ChannelGroup& group, const Imf::ChannelList& list,
             const Imath::Box2i& window)
{
    const auto channels = static_cast<int>(group.names.size());
    kernels::HostBuffer<T> buffer(areaOf(window).size(), channels);
    for (int c = 0; c < channels; ++c) {
        const Imf::Channel& channel = list[group.names[c]];
        frame.insert(group.names[c],
                     Imf::Slice::Make(std::same_as<T, float> ? Imf::FLOAT : Imf::UINT,
                                      buffer.view().data + c, window,
                                      channels * sizeof(T) * channel.xSampling,
                                      buffer.view().rowBytes() * channel.ySampling,
                                      channel.xSampling, channel.ySampling));
    }
    return buffer;
}

/// Repeats each sample of a subsampled channel, such as RY or BY, over its block.
template <class T>
void fillBlocks(kernels::HostView<T> pixels, const ChannelGroup& group,
                const Imf::ChannelList& list)
{
    for (int c = 0; c < pixels.channels; ++c) {
        const Imf::Channel& channel = list[group.names[c]];
        if (channel.xSampling == 1 && channel.ySampling == 1)
            continue;
        for (Index y = 0; y < pixels.height; ++y) {
            for (Index x = 0; x < pixels.width; ++x)
                pixels.pixel(x, y)[c] =
                    pixels.pixel(x - x % channel.xSampling, y - y % channel.ySampling)[c];
        }
    }
}

/// `data` is where the samples lie on the page, which is 0 elsewhere.
template <class T>
Pixels placed(kernels::HostView<const T> source, Rect data, Size page)
{
    kernels::HostBuffer<std::conditional_t<std::same_as<T, float>, float, double>> held(
        page, source.channels);
    const Rect shown = intersection(data, rectOf(page));
    if (!isEmpty(shown)) {
        parallelRows(shown.size(), [&](Index row) {
            std::copy_n(source.pixel(shown.x - data.x, shown.y - data.y + row),
                        shown.width * source.channels, held.view().pixel(shown.x, shown.y + row));
        });
    }
    return Pixels(std::move(held));
}

Pixels heldPixels(Stored stored)
{
    if (auto* floats = std::get_if<kernels::HostBuffer<float>>(&stored))
        return Pixels(std::move(*floats));
    const auto& integers = std::get<kernels::HostBuffer<std::uint32_t>>(stored);
    return placed(integers.view(), rectOf(integers.size()), integers.size());
}

std::string pageName(const Imf::Header& header, const Level& level)
{
    if (level.isFirst())
        return header.name();
    return level.x == level.y ? fmt::format("{} level {}", header.name(), level.x)
                              : fmt::format("{} level {},{}", header.name(), level.x, level.y);
}

int channelsIn(const std::vector<ChannelGroup>& groups)
{
    int channels = 0;
    for (const ChannelGroup& group : groups)
        channels += static_cast<int>(group.names.size());
    return channels;
}

/// All that a level stores, as a page of the size of its data window.
Page readDataWindow(File& file, const Level& level)
{
    const Imf::ChannelList& list = file.parts.header(level.part).channels();
    Page page{{}, areaOf(level.window).size(), exrGroups(list)};
    Imf::FrameBuffer frame;
    std::vector<Stored> stored;
    stored.reserve(page.groups.size());
    for (const ChannelGroup& group : page.groups) {
        const auto add = group.type == SampleType::UInt32 ? addTo<std::uint32_t> : addTo<float>;
        stored.push_back(add(frame, group, list, level.window));
    }
    readInBands(file, level, frame);
    for (std::size_t i = 0; i < stored.size(); ++i) {
        ChannelGroup& group = page.groups[i];
        std::visit([&](auto& buffer) { fillBlocks(buffer.view(), group, list); }, stored[i]);
        group.pixels = heldPixels(std::move(stored[i]));
        // Some writers put a dot after the layer's name even where that name is empty.
        for (std::string& name : group.names) {
            if (layerPrefix(name) == "." && name.size() > 1 && !list.findChannel(name.substr(1)))
                name.erase(0, 1);
        }
    }
    return page;
}

void addPage(File& file, const Level& level, DecodeBudget& budget, Image& image)
{
    const Imf::Header& header = file.parts.header(level.part);
    const Rect display = areaOf(level.isFirst() ? header.displayWindow() : level.window);
    Rect data = areaOf(level.window);
    data.x -= display.x;
    data.y -= display.y;
    const bool overscan = intersection(data, rectOf(display.size())) != data;
    const int channels = channelsIn(exrGroups(header.channels()));
    budget.claim(display.size(), channels, sizeof(float));
    if (overscan)
        budget.claim(data.size(), channels, sizeof(float));

    Page page = readDataWindow(file, level);
    if (overscan)
        page.overscan = std::make_shared<const Overscan>(
            Overscan{page, {-data.x, -data.y, display.width, display.height}});
    page.size = display.size();
    for (ChannelGroup& group : page.groups) {
        if (data == rectOf(page.size))
            break;
        const kernels::AnyView<Memory::Host>& view = group.pixels.view();
        group.pixels =
            group.type == SampleType::UInt32
                ? placed(std::get<kernels::HostView<const double>>(view), data, page.size)
                : placed(std::get<kernels::HostView<const float>>(view), data, page.size);
    }

    if (level.isFirst())
        page.attributes = exrAttributes(header);
    if (image.colourTags.words.empty())
        image.colourTags = exrColourTags(header);
    if (file.parts.parts() > 1)
        page.name = pageName(header, level);
    if (const auto* orientation = header.findTypedAttribute<Imf::IntAttribute>("Orientation"))
        applyOrientation(page, orientation->value());
    image.pages.push_back(std::move(page));
}

/// Opening a file allocates by what its headers claim, so they are read on their own first.
void checkHeaders(Bytes bytes)
{
    constexpr int versionOffset = 4;
    auto version = static_cast<int>(littleEndian(bytes, versionOffset, 4));
    MemoryStream stream(bytes);
    stream.seekg(versionOffset + 4);
    do {
        Imf::Header header;
        header.readFrom(stream, version);
        if (Imf::isNonImage(version) || (header.hasType() && Imf::isDeepData(header.type())))
            throw DecodeError("deep images cannot be compared",
                              "Flatten it first, as with `oiiotool --flatten`");
        if (header.compression() >= Imf::NUM_COMPRESSION_METHODS)
            throwUnsupported("OpenEXR compressions newer than DWAB");
        const Size size = areaOf(header.dataWindow()).size();
        const int channels = channelsIn(exrGroups(header.channels()));
        DecodeBudget().claim(size, channels, sizeof(float));
        // Deflate shrinks data 1032 times at most. DWA may first reduce 64 samples to one.
        const double ratio = header.compression() >= Imf::DWAA_COMPRESSION ? 64 * 1032 : 1032;
        checkRoom(size, ratio / channels, bytes.size());
    } while (Imf::isMultiPart(version) && littleEndian(bytes, stream.tellg(), 1) != 0);
}

Image decode(Bytes bytes, std::string_view /*key*/)
try {
    checkHeaders(bytes);
    File file(bytes);
    DecodeBudget budget;
    Image image;
    for (int part = 0; part < file.parts.parts(); ++part) {
        for (const Level& level : levelsOf(file, part))
            addPage(file, level, budget, image);
    }
    return image;
} catch (const Iex::BaseExc& error) {
    throwDamaged(error.what());
}

} // namespace

extern "C" [[gnu::visibility("default")]] const ImageModule deltascopeModule{{}, decode, nullptr};

} // namespace deltascope::core
