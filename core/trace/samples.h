#pragma once

#include "core/base/exact.h"
#include "core/base/geometry.h"
#include "core/model/input.h"
#include "deltascope/kernels/samples.h"

#include <optional>
#include <variant>
#include <vector>

namespace deltascope::core {

template <template <class> class Of>
using EachSignalType =
    std::variant<Of<std::uint8_t>, Of<std::int8_t>, Of<std::uint16_t>, Of<std::int16_t>,
                 Of<std::uint32_t>, Of<std::int32_t>, Of<std::uint64_t>, Of<std::int64_t>,
                 Of<float>, Of<double>, Of<kernels::Complex<std::int16_t>>,
                 Of<kernels::Complex<std::int32_t>>, Of<kernels::Complex<std::int64_t>>,
                 Of<kernels::Complex<float>>, Of<kernels::Complex<double>>>;

template <class T>
struct TypeTag {
    using Type = T;
    friend bool operator==(TypeTag, TypeTag) = default;
};

using SignalType = EachSignalType<TypeTag>;

/// NPP's name, such as "16sc".
[[nodiscard]] std::string_view nameOf(SignalType type);
[[nodiscard]] std::optional<SignalType> signalTypeNamed(std::string_view name);
[[nodiscard]] Index bytesOf(SignalType type);
[[nodiscard]] bool isComplex(SignalType type);
/// The largest value of an unsigned type, 2^(bits-1) for a signed one, and 1 for floats.
[[nodiscard]] double fullScale(SignalType type);

template <class T>
using ConstSpan = std::span<const T>;

/// Consecutive samples in their own type.
using Block = EachSignalType<ConstSpan>;

/// Of a complex sample; the imaginary part of a real one is 0.
enum class Part { Real, Imaginary };

/// Where samples lie among the bytes of an Input.
struct SampleLayout {
    SignalType type;
    Index offset = 0;
    Index count = 0;
    Index stride = 0;     ///< Bytes from one sample to the next; 0 if they are packed.
    bool swapped = false; ///< Big-endian.
};

/// An immutable column of samples in their native type. Copies share them. Safe on any thread.
class Samples {
public:
    using Scratch = std::vector<std::uint8_t>;

    Samples() = default;
    Samples(Input source, SampleLayout layout);

    /// A copy of `values`.
    template <kernels::SignalSample T>
    explicit Samples(const std::vector<T>& values)
        : Samples(Input({}, {reinterpret_cast<const std::uint8_t*>(values.data()),
                             values.size() * sizeof(T)}),
                  {TypeTag<T>{}, 0, std::ssize(values)})
    {
    }

    /// Doubles that also keep what a double would round off a 64-bit integer. Only read() into
    /// Exact and at() give the whole value.
    [[nodiscard]] static Samples exactly(const std::vector<Exact>& values);
    /// One value in every row, which takes no room.
    [[nodiscard]] static Samples repeated(double value, Index count);
    /// Some consecutive rows. They are not copied.
    [[nodiscard]] Samples slice(Index first, Index count) const;
    /// A copy of these rows, in this order.
    [[nodiscard]] Samples picked(std::span<const Index> rows) const;
    /// Whether block() and read() into doubles round a value that exactly() has kept.
    [[nodiscard]] bool isRounded() const { return m_remainders != nullptr; }
    /// Whether it can hold values that a double would round.
    [[nodiscard]] bool isWide() const { return isRounded() || fullScale(type()) >= 0x1p63; }

    [[nodiscard]] SignalType type() const { return m_layout.type; }
    [[nodiscard]] Index size() const { return m_layout.count; }

    /// Points into the source if it can, and else into `scratch`. Throws Error if the samples were
    /// left in a file that can no longer be read.
    [[nodiscard]] Block block(Index first, Index count, Scratch& scratch) const;

    /// Fills `into` from row `first` on, with NaN beyond the last row.
    void read(Index first, std::span<double> into, Part part = Part::Real) const;
    void read(Index first, std::span<Exact> into, Part part = Part::Real) const;

    /// For single look-ups.
    [[nodiscard]] Exact at(Index row, Part part = Part::Real) const;

private:
    Input m_source;
    SampleLayout m_layout;
    std::shared_ptr<const std::vector<double>> m_remainders; ///< Null, or one for each row.
};

} // namespace deltascope::core
