#include "core/image/read/decoding.h"
#include "core/image/read/format.h"
#include "core/image/read/tags.h"

#include <jxl/decode_cxx.h>
#include <jxl/version.h>

#include <cmath>

// Before version 0.9 the functions that give the colour profile take a pixel format, unused.
#if JPEGXL_MAJOR_VERSION == 0 && JPEGXL_MINOR_VERSION < 9
#define DELTASCOPE_PROFILE_OF(decoder) decoder, nullptr, JXL_COLOR_PROFILE_TARGET_ORIGINAL
#else
#define DELTASCOPE_PROFILE_OF(decoder) decoder, JXL_COLOR_PROFILE_TARGET_ORIGINAL
#endif

namespace deltascope::core {

namespace {

void check(JxlDecoderStatus status)
{
    if (status == JXL_DEC_NEED_MORE_INPUT)
        throwTruncated();
    if (status != JXL_DEC_SUCCESS)
        throwUndecodable("libjxl");
}

/// libjxl gives every channel as floats, which hold integers of up to 24 bits exactly.
struct JxlDepth {
    std::uint32_t bits = 8;
    std::uint32_t exponentBits = 0;

    [[nodiscard]] SampleType type() const
    {
        using enum SampleType;
        if (exponentBits > 0)
            return bits == 16 && exponentBits == 5 ? Half : Float;
        if (bits > 24)
            throwInexact();
        return bits <= 8 ? UInt8 : bits <= 16 ? UInt16 : Float;
    }
};

/// The colour channels, or one extra channel.
struct JxlChannels {
    std::vector<std::string> names;
    JxlDepth depth;
    kernels::HostBuffer<float> samples{};
};

class JxlReader {
public:
    explicit JxlReader(Bytes bytes)
    {
        check(JxlDecoderSubscribeEvents(decoder(), JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING |
                                                       JXL_DEC_FRAME | JXL_DEC_FULL_IMAGE));
        // Spot colours stay channels of their own.
        check(JxlDecoderSetRenderSpotcolors(decoder(), JXL_FALSE));
        check(JxlDecoderSetInput(decoder(), bytes.data(), bytes.size()));
    }

    Image read()
    {
        for (;;) {
            switch (const JxlDecoderStatus event = JxlDecoderProcessInput(decoder())) {
            case JXL_DEC_BASIC_INFO:
                readChannels();
                break;
            case JXL_DEC_COLOR_ENCODING:
                m_image.colourTags = colourTags();
                break;
            case JXL_DEC_FRAME:
                check(JxlDecoderGetFrameHeader(decoder(), &m_frame));
                break;
            case JXL_DEC_NEED_IMAGE_OUT_BUFFER:
                provideBuffers();
                break;
            case JXL_DEC_FULL_IMAGE:
                addFrame();
                break;
            default:
                check(event);
                if (m_image.pages.empty())
                    throwDamaged("it has no frame");
                return std::move(m_image);
            }
        }
    }

private:
    [[nodiscard]] JxlDecoder* decoder() const { return m_decoder.get(); }
    /// libjxl applies the orientation, to this size too.
    [[nodiscard]] Size size() const { return {m_info.xsize, m_info.ysize}; }

    void readChannels()
    {
        check(JxlDecoderGetBasicInfo(decoder(), &m_info));
        const auto colours = static_cast<int>(m_info.num_color_channels);
        DecodeBudget().claim(size(), colours + static_cast<int>(m_info.num_extra_channels),
                             sizeof(float));
        std::vector<std::string> names = usualChannelNames(colours);
        m_channels.push_back({names, {m_info.bits_per_sample, m_info.exponent_bits_per_sample}});
        for (std::uint32_t index = 0; index < m_info.num_extra_channels; ++index) {
            JxlExtraChannelInfo extra{};
            check(JxlDecoderGetExtraChannelInfo(decoder(), index, &extra));
            std::string name(extra.name_length, '\0');
            check(JxlDecoderGetExtraChannelName(decoder(), index, name.data(), name.size() + 1));
            if (extra.type == JXL_CHANNEL_ALPHA && m_alphaKind == AlphaKind::Unstated) {
                name = "A";
                m_alphaKind =
                    extra.alpha_premultiplied ? AlphaKind::Premultiplied : AlphaKind::Straight;
            }
            addChannelName(names, name.empty() ? "channel" + std::to_string(names.size()) : name);
            m_channels.push_back(
                {{names.back()}, {extra.bits_per_sample, extra.exponent_bits_per_sample}});
        }
        m_image.attributes.push_back(
            {"intensity target", std::to_string(std::lround(m_info.intensity_target))});
        if (m_info.have_animation)
            m_image.attributes.push_back(
                {"loop count", std::to_string(m_info.animation.num_loops)});
    }

    [[nodiscard]] ColourTags colourTags() const
    {
        JxlColorEncoding codes{};
        if (JxlDecoderGetColorAsEncodedProfile(DELTASCOPE_PROFILE_OF(decoder()), &codes) ==
                JXL_DEC_SUCCESS &&
            codes.white_point == JXL_WHITE_POINT_D65 && codes.primaries != JXL_PRIMARIES_CUSTOM &&
            codes.transfer_function != JXL_TRANSFER_FUNCTION_GAMMA) {
            // H.273 has a code of its own for P3 under D65. Grey has no primaries.
            constexpr int displayP3 = 12;
            const int primaries =
                codes.color_space == JXL_COLOR_SPACE_GRAY ? JXL_PRIMARIES_SRGB : codes.primaries;
            return codePointTag(primaries == JXL_PRIMARIES_P3 ? displayP3 : primaries,
                                codes.transfer_function);
        }
        std::size_t bytes = 0;
        if (JxlDecoderGetICCProfileSize(DELTASCOPE_PROFILE_OF(decoder()), &bytes) !=
            JXL_DEC_SUCCESS)
            return {};
        std::vector<std::uint8_t> profile(bytes);
        check(JxlDecoderGetColorAsICCProfile(DELTASCOPE_PROFILE_OF(decoder()), profile.data(),
                                             bytes));
        return profileTag(profile);
    }

    void provideBuffers()
    {
        for (std::uint32_t index = 0; index < m_channels.size(); ++index) {
            JxlChannels& channels = m_channels[index];
            const auto count = static_cast<std::uint32_t>(channels.names.size());
            channels.samples.reshape(size(), static_cast<int>(count));
            const JxlPixelFormat format{count, JXL_TYPE_FLOAT, JXL_NATIVE_ENDIAN, 0};
            float* data = channels.samples.view().data;
            const std::size_t bytes = size().area() * count * sizeof(float);
            check(index == 0 ? JxlDecoderSetImageOutBuffer(decoder(), &format, data, bytes)
                             : JxlDecoderSetExtraChannelBuffer(decoder(), &format, data, bytes,
                                                               index - 1));
        }
    }

    /// The widest type among the channels holds them all.
    void addFrame()
    {
        std::vector<std::string> names;
        SampleType type = m_channels.front().depth.type();
        for (const JxlChannels& channels : m_channels) {
            names.insert(names.end(), channels.names.begin(), channels.names.end());
            const SampleType own = channels.depth.type();
            type = isInteger(own) == isInteger(type) ? std::max(own, type) : SampleType::Float;
        }
        const auto readRow = [&](Index y, std::span<double> row) {
            for (std::size_t first = 0; const JxlChannels& channels : m_channels) {
                const auto from = channels.samples.view();
                const double top = std::ldexp(1.0, static_cast<int>(channels.depth.bits)) - 1;
                for (Index x = 0; x < from.width; ++x) {
                    for (int c = 0; c < from.channels; ++c) {
                        const double value = from.pixel(x, y)[c];
                        row[x * names.size() + first + c] =
                            isInteger(type)
                                ? stretched(
                                      std::round((value > 0 ? std::min(value, 1.0) : 0) * top), top,
                                      type)
                                : value;
                    }
                }
                first += from.channels;
            }
        };
        Page& page =
            m_image.pages.emplace_back(pageFromRows(m_budget, size(), names, type, readRow));
        page.alphaKind = m_alphaKind;
        if (m_info.have_animation)
            page.duration = {1000.0 * m_frame.duration * m_info.animation.tps_denominator /
                             m_info.animation.tps_numerator};
    }

    JxlDecoderPtr m_decoder = JxlDecoderMake(nullptr);
    JxlBasicInfo m_info{};
    JxlFrameHeader m_frame{};
    std::vector<JxlChannels> m_channels;
    AlphaKind m_alphaKind = AlphaKind::Unstated;
    DecodeBudget m_budget;
    Image m_image;
};

/// A recompressed JPEG holds YCbCr, but libjxl hands over only RGB. The coded data stand for it.
LumaChroma lumaChromaOfJpegXl(Bytes bytes)
{
    std::string coded;
    forBoxes(bytes, [&](std::string_view type, Bytes content) {
        if (type == "jxlc" || type == "jxlp")
            coded += asText(content).substr(
                std::min<std::size_t>(type == "jxlp" ? 4 : 0, content.size()));
    });
    return {"JPEG XL", hashOf(asBytes(coded)), true};
}

Image decode(Bytes bytes, std::string_view /*key*/)
{
    Image image = JxlReader(bytes).read();
    // A file that starts with a zero is a container.
    forBoxes(bytes[0] == 0 ? bytes : Bytes(), [&](std::string_view type, Bytes) {
        if (type == "jhgm")
            image.unproven.push_back({"gain maps in JPEG XL files", hashOf(bytes)});
        if (type == "jbrd")
            image.readLumaChroma = deferred(lumaChromaOfJpegXl, bytes);
    });
    return image;
}

} // namespace

extern "C" [[gnu::visibility("default")]] const ImageModule deltascopeModule{{}, decode, nullptr};

} // namespace deltascope::core
