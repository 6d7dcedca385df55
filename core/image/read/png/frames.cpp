#include "core/image/read/png/reader.h"

#include "core/image/read/animation.h"

namespace deltascope::core::png {

namespace {

/// One frame of an animated PNG.
struct Frame {
    Size size;
    FramePlacement placement;
    FrameDuration duration;
    std::vector<Chunk> chunks; ///< What a file of this frame alone would hold.
};

/// `shared` are the chunks that every frame needs.
Frame startFrame(Bytes control, const std::vector<Chunk>& shared)
{
    const auto field = [&](int offset, int bytes) {
        return static_cast<Index>(bigEndian(control, offset, bytes));
    };
    if (field(24, 1) > 2)
        throwDamaged("a frame's disposal is not valid");
    return {{field(4, 4), field(8, 4)},
            {{field(12, 4), field(16, 4)},
             field(25, 1) != 0,
             static_cast<FramePlacement::Disposal>(field(24, 1))},
            // The duration is a fraction of a second, where a denominator of 0 means 100.
            {1000.0 * field(20, 2) / (field(22, 2) == 0 ? 100 : field(22, 2))},
            shared};
}

std::vector<Frame> framesOf(const File& file)
{
    constexpr std::size_t sequenceBytes = 4;
    std::vector<Chunk> shared;
    for (const char* type : {"PLTE", "tRNS"}) {
        if (const Chunk* chunk = file.find(type))
            shared.push_back(*chunk);
    }
    std::vector<Frame> frames;
    for (const Chunk& chunk : file.chunks) {
        if (chunk.type == "fcTL")
            frames.push_back(startFrame(chunk.data, shared));
        else if (chunk.type == "IDAT" && !frames.empty())
            frames.back().chunks.push_back(chunk);
        else if (chunk.type == "fdAT" && !frames.empty() && chunk.data.size() >= sequenceBytes)
            frames.back().chunks.push_back({"IDAT", chunk.data.subspan(sequenceBytes)});
    }
    if (frames.size() != bigEndian(file.find("acTL")->data, 0, 4) || frames.empty())
        throwDamaged("it has another number of frames than it claims");
    return frames;
}

template <class T>
void playFrames(const File& file, std::vector<Page>& pages)
{
    Animation<T> animation(file.header.size);
    for (const Frame& frame : framesOf(file)) {
        animation.check(
            {frame.placement.at.x, frame.placement.at.y, frame.size.width, frame.size.height});
        Header header = file.header;
        header.size = frame.size;
        const Pixels pixels =
            decodeWithLibpng(asBytes(assemble(header, frame.chunks)), Layout::Rgba);
        pages.push_back(
            animation.play(std::get<kernels::HostView<const T>>(pixels.view()), frame.placement));
        pages.back().duration = frame.duration;
    }
}

} // namespace

bool isAnimated(const File& file)
{
    return file.find("acTL") && file.find("fcTL") && file.find("IDAT");
}

void addFrames(const File& file, std::vector<Page>& pages)
{
    (file.header.depth == 16 ? playFrames<std::uint16_t> : playFrames<std::uint8_t>)(file, pages);
}

} // namespace deltascope::core::png
