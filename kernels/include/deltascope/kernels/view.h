#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <type_traits>
#include <variant>

namespace deltascope::kernels {

/// Where samples live, and so which back end works on them.
enum class Memory { Host, Device };

using Index = std::int64_t;

inline constexpr int maxChannels = 4;

struct Point {
    Index x = 0;
    Index y = 0;
    friend constexpr bool operator==(const Point&, const Point&) = default;
};

struct Size {
    Index width = 0;
    Index height = 0;
    [[nodiscard]] constexpr Index area() const { return width * height; }
    friend constexpr bool operator==(const Size&, const Size&) = default;
};

struct Rect {
    Index x = 0;
    Index y = 0;
    Index width = 0;
    Index height = 0;
    [[nodiscard]] constexpr Size size() const { return {width, height}; }
    friend constexpr bool operator==(const Rect&, const Rect&) = default;
};

/// The views of one call do not fit together.
class ShapeError : public std::invalid_argument {
public:
    using std::invalid_argument::invalid_argument;
};

/// Rows of interleaved samples that someone else owns. Rows may be padded, and `data` need only be
/// aligned to one sample. A signal is a view of one row.
template <class T, Memory M>
struct View {
    using Value = std::remove_const_t<T>;

    T* data = nullptr;
    Index width = 0;
    Index height = 0;
    int channels = 1;
    Index step = 0; ///< Bytes from one row to the next.
    /// For an input on the host whose rows lie anywhere, so that equal ones can be stored once:
    /// the byte at which each row starts, counted from any one place, and a spare entry. `data` is
    /// still the first row, and `step` is 0.
    const Index* rowStarts = nullptr;

    /// Whether both are views of the same memory.
    friend constexpr bool operator==(const View&, const View&) = default;

    [[nodiscard]] constexpr Size size() const { return {width, height}; }
    [[nodiscard]] constexpr bool empty() const { return width == 0 || height == 0; }
    [[nodiscard]] constexpr Index rowSamples() const { return width * channels; }
    [[nodiscard]] constexpr Index rowBytes() const { return rowSamples() * Index{sizeof(T)}; }
    [[nodiscard]] constexpr bool scattered() const { return M == Memory::Host && rowStarts; }
    [[nodiscard]] constexpr T* row(Index y) const
    {
        return data + (scattered() ? (rowStarts[y] - rowStarts[0]) / Index{sizeof(T)}
                                   : y * (step / Index{sizeof(T)}));
    }
    [[nodiscard]] constexpr T* pixel(Index x, Index y) const { return row(y) + x * channels; }

    /// `area` must lie inside the view.
    [[nodiscard]] constexpr View region(Rect area) const
    {
        return {pixel(area.x, area.y),
                area.width,
                area.height,
                channels,
                step,
                scattered() ? rowStarts + area.y : nullptr};
    }

    [[nodiscard]] constexpr View<const T, M> readOnly() const
    {
        return {data, width, height, channels, step, rowStarts};
    }

    /// A template, because nvcc warns of a conversion to the class itself even if it is ruled out.
    template <std::same_as<const T> Const>
    constexpr operator View<Const, M>() const
    {
        return readOnly();
    }
};

/// An input. Its type is not deduced from it, so a writable view converts.
template <class T, Memory M>
using Input = std::type_identity_t<View<const T, M>>;

template <class T>
using HostView = View<T, Memory::Host>;
template <class T>
using DeviceView = View<T, Memory::Device>;

/// One byte a pixel; 0 leaves the pixel out. An empty view leaves out nothing.
template <Memory M>
using MaskView = View<const std::uint8_t, M>;

/// The types in which images are compared. Every other stored type widens exactly to one of them.
template <class T>
concept ImageSample =
    std::same_as<T, std::uint8_t> || std::same_as<T, std::uint16_t> ||
    std::same_as<T, std::int16_t> || std::same_as<T, float> || std::same_as<T, double>;

/// An image whose sample type is known only at run time.
template <Memory M>
using AnyView =
    std::variant<View<const std::uint8_t, M>, View<const std::uint16_t, M>,
                 View<const std::int16_t, M>, View<const float, M>, View<const double, M>>;

} // namespace deltascope::kernels
