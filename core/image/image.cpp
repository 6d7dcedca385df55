#include "core/image/image.h"

#include <array>

namespace deltascope::core {

namespace {

struct TypeTraits {
    std::string_view name;
    double fullScale;
};

constexpr std::array<TypeTraits, 9> traits{{{"8-bit", 0xFF},
                                            {"signed 8-bit", 0x80},
                                            {"16-bit", 0xFFFF},
                                            {"signed 16-bit", 0x8000},
                                            {"32-bit", 0xFFFFFFFF},
                                            {"signed 32-bit", 0x80000000},
                                            {"half", 1},
                                            {"float", 1},
                                            {"double", 1}}};

} // namespace

std::string_view nameOf(SampleType type)
{
    return traits.at(static_cast<std::size_t>(type)).name;
}

bool isInteger(SampleType type)
{
    return type < SampleType::Half;
}

double fullScale(SampleType type)
{
    return traits.at(static_cast<std::size_t>(type)).fullScale;
}

kernels::HostView<const std::byte> Pixels::bytes() const
{
    return std::visit([](auto view) { return kernels::detail::bytesOf(view); }, m_view);
}

Size Pixels::size() const
{
    return std::visit([](auto view) { return view.size(); }, m_view);
}

int Pixels::channels() const
{
    return std::visit([](auto view) { return view.channels; }, m_view);
}

double Pixels::sample(Point at, int channel) const
{
    return std::visit([&](auto view) -> double { return view.pixel(at.x, at.y)[channel]; }, m_view);
}

std::vector<std::string> usualChannelNames(int channels)
{
    std::vector<std::string> names =
        channels < 3 ? std::vector<std::string>{"Y"} : std::vector<std::string>{"R", "G", "B"};
    if (channels % 2 == 0)
        names.emplace_back("A");
    return names;
}

std::string_view layerPrefix(std::string_view channel)
{
    return channel.substr(0, channel.rfind('.') + 1);
}

Page pageOf(Pixels pixels, SampleType type)
{
    Page page{{}, pixels.size(), {}};
    page.groups.push_back({usualChannelNames(pixels.channels()), type, std::move(pixels)});
    return page;
}

} // namespace deltascope::core
