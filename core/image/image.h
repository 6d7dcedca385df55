#pragma once

#include "core/base/geometry.h"
#include "core/model/attributes.h"
#include "deltascope/kernels/buffer.h"

#include <array>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace deltascope::core {

/// How a file stores its samples. In memory half is widened to float, Int8 to 16 bits and the
/// 32-bit integers to double, all without changing a value.
enum class SampleType { UInt8, Int8, UInt16, Int16, UInt32, Int32, Half, Float, Double };

/// Such as "8-bit" or "half".
[[nodiscard]] std::string_view nameOf(SampleType type);
[[nodiscard]] bool isInteger(SampleType type);
/// The value that stands for white: 255, 65535, 2^(bits-1) for signed types, and 1 for floats.
[[nodiscard]] double fullScale(SampleType type);

/// Calls `work` with a value of the type in which samples of `type` are held in memory.
template <class Work>
auto withHeldType(SampleType type, const Work& work)
{
    switch (type) {
    case SampleType::UInt8:
        return work(std::uint8_t{});
    case SampleType::UInt16:
        return work(std::uint16_t{});
    case SampleType::Int8:
    case SampleType::Int16:
        return work(std::int16_t{});
    case SampleType::Half:
    case SampleType::Float:
        return work(float{});
    default:
        return work(double{});
    }
}

/// Immutable interleaved samples in host memory. Copies share them.
class Pixels {
public:
    Pixels() = default;

    template <kernels::ImageSample T>
    explicit Pixels(kernels::HostBuffer<T> buffer) : Pixels(std::move(buffer), buffer.view())
    {
    }

    /// `part` lies in `buffer`, as a decoder's padded rows do.
    template <kernels::ImageSample T>
    Pixels(kernels::HostBuffer<T>&& buffer, kernels::Input<T, Memory::Host> part)
        : Pixels(std::make_shared<const Storage>(std::move(buffer)), part)
    {
    }

    /// The memory that views refer to: samples, and the places of any scattered rows.
    struct Storage {
        explicit Storage(kernels::AnyBuffer<Memory::Host> buffer, std::vector<Index> starts = {})
            : samples(std::move(buffer)), rowStarts(std::move(starts))
        {
        }

        kernels::AnyBuffer<Memory::Host> samples;
        std::vector<Index> rowStarts;
    };

    /// Several images may lie in one storage, and share rows.
    Pixels(std::shared_ptr<const Storage> storage, const kernels::AnyView<Memory::Host>& part)
        : m_storage(std::move(storage)), m_view(part)
    {
    }

    [[nodiscard]] const kernels::AnyView<Memory::Host>& view() const { return m_view; }
    [[nodiscard]] kernels::HostView<const std::byte> bytes() const;
    [[nodiscard]] Size size() const;
    [[nodiscard]] int channels() const;
    [[nodiscard]] bool empty() const { return !m_storage; }
    /// For single look-ups; loops should visit view().
    [[nodiscard]] double sample(Point at, int channel) const;

    using Uploaded = std::shared_ptr<const kernels::AnyBuffer<Memory::Device>>;
    /// From now on, this object and its later copies share one upload, and keep it while they live.
    void shareUpload() { m_upload = std::make_shared<Upload>(); }
    /// The shared upload, or what `upload()` returns. Safe on any thread.
    template <class Uploader>
    [[nodiscard]] Uploaded onDevice(const Uploader& upload) const
    {
        if (!m_upload)
            return upload();
        const std::scoped_lock lock(m_upload->mutex);
        if (!m_upload->samples)
            m_upload->samples = upload();
        return m_upload->samples;
    }

private:
    struct Upload {
        std::mutex mutex;
        Uploaded samples;
    };

    std::shared_ptr<Upload> m_upload;
    std::shared_ptr<const Storage> m_storage;
    kernels::AnyView<Memory::Host> m_view;
};

/// One to four channels of one type.
struct ChannelGroup {
    std::vector<std::string> names;
    SampleType type = SampleType::UInt8;
    Pixels pixels;
};

/// Y; Y, A; R, G, B; or R, G, B, A.
[[nodiscard]] std::vector<std::string> usualChannelNames(int channels);

/// "diffuse." for the channel "diffuse.R", and nothing for "R".
[[nodiscard]] std::string_view layerPrefix(std::string_view channel);

/// What a file says about its colour samples: whether alpha has been multiplied into them.
enum class AlphaKind { Unstated, Straight, Premultiplied };

/// How long a frame of an animation is shown.
struct FrameDuration {
    double milliseconds = 0;
    double step = 1; ///< The format rounds durations to this many milliseconds.
};

struct Overscan;

/// A page, part, frame or level of a file, upright. All its groups have its size.
struct Page {
    std::string name; ///< Empty unless the file names it.
    Size size;
    std::vector<ChannelGroup> groups;
    std::vector<Attribute> attributes{};
    AlphaKind alphaKind = AlphaKind::Unstated;
    std::optional<FrameDuration> duration{};
    std::shared_ptr<const Overscan> overscan{}; ///< Null unless samples lie outside the page.
};

/// All that an OpenEXR part stores, where that reaches beyond its display window.
struct Overscan {
    Page stored;
    Rect shown; ///< The display window, in the coordinates of `stored`.
};

/// A page of one group with the usual channel names.
[[nodiscard]] Page pageOf(Pixels pixels, SampleType type);

namespace png {
class PackedRows;
}

/// Reports show a larger picture scaled down.
inline constexpr Index mostShownPixels = 2'500'000;

/// Content that no reader is proven to read whole. A pair can pass only if both files have the same
/// bytes there.
struct UnprovenPart {
    std::string name; ///< In the plural, such as "FITS tables".
    std::string hash; ///< Of its bytes.

    bool operator==(const UnprovenPart&) const = default;
};

/// The luma and chroma samples of a file. Turning them into RGB rounds and clips, so they can
/// differ where the RGB does not.
struct LumaChroma {
    std::string layout; ///< Hashes can be compared only if their layouts are the same.
    std::string hash;
    bool isCoded = false; ///< The hash is of the compressed data, since the decoder gives only RGB.
};

/// What a file says its colours mean. It changes how they are shown, and never a figure.
struct ColourTags {
    /// The x and y of red, green, blue and white.
    using Chromaticities = std::array<double, 8>;
    static constexpr Chromaticities ofSrgb{0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329};

    std::string words{};   ///< The same for the same meaning, in any format. Empty for no tags.
    std::string profile{}; ///< The bytes of an ICC profile.
    Chromaticities chromaticities = ofSrgb;
    std::optional<int> transfer{}; ///< A code of ITU-T H.273.
};

struct Image {
    std::string name;   ///< The path as the user gave it, for messages.
    std::string format; ///< Such as "PNG".
    std::vector<Page> pages;
    ColourTags colourTags{};
    std::vector<std::string> notes{};
    /// The file's own compressed rows, where a report can embed them in place of a new picture.
    std::shared_ptr<const png::PackedRows> packedRows{};
    std::vector<Attribute> attributes{}; ///< Those of the whole file. Pages have their own.
    std::vector<UnprovenPart> unproven{};
    /// Set if the file stores YCbCr. It decodes the file again. Throws DecodeError.
    std::function<LumaChroma()> readLumaChroma{};
};

} // namespace deltascope::core
