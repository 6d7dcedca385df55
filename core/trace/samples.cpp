#include "core/trace/samples.h"

#include "core/model/options.h"

#include <cmath>
#include <cstring>
#include <limits>

namespace deltascope::core {

namespace {

static_assert(rawTypeNames.size() == std::variant_size_v<SignalType>);

constexpr auto allTypes = []<std::size_t... I>(std::index_sequence<I...>) {
    return std::array{SignalType(std::in_place_index<I>)...};
}(std::make_index_sequence<rawTypeNames.size()>());

template <class T>
T partOf(T sample, Part part)
{
    return part == Part::Real ? sample : T{0};
}

template <class T>
T partOf(kernels::Complex<T> sample, Part part)
{
    return part == Part::Real ? sample.re : sample.im;
}

template <class T>
const std::uint8_t* gather(const Input& source, const SampleLayout& layout, Index offset,
                           Index count, Samples::Scratch& scratch)
{
    constexpr Index size = sizeof(T);
    const bool packed = layout.stride == size;
    if (source.isInMemory() && packed && !layout.swapped && offset % alignof(T) == 0)
        return source.bytes().data() + offset;

    if (std::ssize(scratch) < count * size)
        scratch.resize(count * size);
    std::uint8_t* const into = scratch.data();
    if (packed) {
        source.copy(offset, std::span(into, count * size));
    } else {
        const std::uint8_t* const from = source.bytes().data() + offset;
        for (Index i = 0; i < count; ++i)
            std::memcpy(into + i * size, from + i * layout.stride, size);
    }
    constexpr Index word = kernels::ComplexSample<T> ? size / 2 : size;
    for (Index i = 0; layout.swapped && i < count * size; i += word)
        std::reverse(into + i, into + i + word);
    return into;
}

template <class Number>
void convert(const Samples& samples, Index first, std::span<Number> into, Part part)
{
    constexpr Index piece = 1 << 15;
    thread_local Samples::Scratch scratch;
    const Index count = std::clamp<Index>(samples.size() - first, 0, std::ssize(into));
    for (Index done = 0; done < count; done += piece) {
        std::visit(
            [part, out = into.data() + done](auto block) {
#pragma omp simd
                for (std::size_t i = 0; i < block.size(); ++i)
                    out[i] = static_cast<Number>(partOf(block[i], part));
            },
            samples.block(first + done, std::min(piece, count - done), scratch));
    }
    std::ranges::fill(into.subspan(count), std::numeric_limits<double>::quiet_NaN());
}

} // namespace

std::string_view nameOf(SignalType type)
{
    return rawTypeNames.at(type.index());
}

std::optional<SignalType> signalTypeNamed(std::string_view name)
{
    const auto* found = std::ranges::find(rawTypeNames, name);
    if (found == rawTypeNames.end())
        return std::nullopt;
    return allTypes.at(found - rawTypeNames.begin());
}

Index bytesOf(SignalType type)
{
    return std::visit([]<class T>(TypeTag<T>) { return Index{sizeof(T)}; }, type);
}

bool isComplex(SignalType type)
{
    return nameOf(type).ends_with('c');
}

double fullScale(SignalType type)
{
    return std::visit(
        []<class T>(TypeTag<T>) {
            using Limits = std::numeric_limits<decltype(partOf(T{}, Part::Real))>;
            if (!Limits::is_integer)
                return 1.0;
            return Limits::is_signed ? -static_cast<double>(Limits::min())
                                     : static_cast<double>(Limits::max());
        },
        type);
}

Samples::Samples(Input source, SampleLayout layout) : m_source(std::move(source)), m_layout(layout)
{
    if (m_layout.stride == 0)
        m_layout.stride = bytesOf(layout.type);
    if (m_layout.stride != bytesOf(layout.type))
        m_source = m_source.inMemory();
}

Samples Samples::exactly(const std::vector<Exact>& values)
{
    std::vector<double> doubles(values.size());
    std::ranges::transform(values, doubles.begin(),
                           [](Exact value) { return static_cast<double>(value); });
    Samples samples(doubles);
    std::ranges::transform(values, doubles.begin(), &Exact::rest);
    if (std::ranges::count(doubles, 0) < std::ssize(doubles))
        samples.m_remainders = std::make_shared<std::vector<double>>(std::move(doubles));
    return samples;
}

Samples Samples::repeated(double value, Index count)
{
    Samples samples(std::vector{value});
    samples.m_layout.count = count;
    samples.m_layout.stride = 0;
    return samples;
}

Samples Samples::slice(Index first, Index count) const
{
    Samples part = *this;
    part.m_layout.offset += first * m_layout.stride;
    part.m_layout.count = count;
    if (m_remainders)
        part.m_remainders = std::make_shared<std::vector<double>>(
            m_remainders->begin() + first, m_remainders->begin() + first + count);
    return part;
}

Samples Samples::picked(std::span<const Index> rows) const
{
    const Index bytes = bytesOf(type());
    Input::Buffer buffer({std::ssize(rows) * bytes, 1});
    std::vector<double> remainders;
    for (std::uint8_t* into = buffer.view().data; const Index row : rows) {
        m_source.copy(m_layout.offset + row * m_layout.stride, std::span(into, bytes));
        into += bytes;
        if (m_remainders)
            remainders.push_back((*m_remainders)[row]);
    }
    Samples copy({{}, std::move(buffer)}, {type(), 0, std::ssize(rows), 0, m_layout.swapped});
    if (m_remainders)
        copy.m_remainders = std::make_shared<std::vector<double>>(std::move(remainders));
    return copy;
}

Block Samples::block(Index first, Index count, Scratch& scratch) const
{
    const Index offset = m_layout.offset + first * m_layout.stride;
    return std::visit(
        [&]<class T>(TypeTag<T>) -> Block {
            const std::uint8_t* bytes = gather<T>(m_source, m_layout, offset, count, scratch);
            return std::span<const T>(reinterpret_cast<const T*>(bytes), count);
        },
        m_layout.type);
}

void Samples::read(Index first, std::span<double> into, Part part) const
{
    convert(*this, first, into, part);
}

void Samples::read(Index first, std::span<Exact> into, Part part) const
{
    convert(*this, first, into, part);
    if (!m_remainders || part != Part::Real)
        return;
    for (Index i = 0; i < std::min(std::ssize(into), size() - first); ++i)
        into[i] = into[i] + (*m_remainders)[first + i];
}

Exact Samples::at(Index row, Part part) const
{
    Exact value = 0;
    read(row, std::span(&value, 1), part);
    return value;
}

} // namespace deltascope::core
