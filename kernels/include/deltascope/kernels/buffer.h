#pragma once

#include "deltascope/kernels/context.h"
#include "deltascope/kernels/view.h"

#include <memory>
#include <utility>

namespace deltascope::kernels {

namespace detail {

template <Memory M>
struct Release {
    std::size_t bytes = 0;
    void operator()(std::byte* memory) const noexcept;
};

template <Memory M>
using Allocation = std::unique_ptr<std::byte, Release<M>>;

template <Memory M>
[[nodiscard]] Allocation<M> allocate(std::size_t bytes);

template <class T, Memory M>
[[nodiscard]] auto bytesOf(View<T, M> view)
{
    using Byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;
    return View<Byte, M>{reinterpret_cast<Byte*>(view.data),
                         view.rowBytes(),
                         view.height,
                         1,
                         view.step,
                         view.rowStarts};
}

template <Memory M, Memory From, Memory To>
void copyBytes(Context<M>& context, View<const std::byte, From> source, View<std::byte, To> target);

template <Memory M>
void fillBytes(Context<M>& context, View<std::byte, M> target, std::byte value);

} // namespace detail

/// Owns unpadded rows. Host memory starts as zeros, which cost nothing until they are written, and
/// is in huge pages when large; device memory starts with arbitrary content.
template <class T, Memory M>
class Buffer {
public:
    using Value = T;

    Buffer() = default;

    /// Throws std::bad_alloc on the host and CudaError on the device.
    explicit Buffer(Size size, int channels = 1)
        : m_memory(
              detail::allocate<M>(static_cast<std::size_t>(size.area()) * channels * sizeof(T))),
          m_size(size), m_channels(channels)
    {
    }

    Buffer(Buffer&& other) noexcept { *this = std::move(other); }
    Buffer& operator=(Buffer&& other) noexcept
    {
        m_memory = std::move(other.m_memory);
        m_size = std::exchange(other.m_size, {});
        m_channels = other.m_channels;
        return *this;
    }

    [[nodiscard]] Size size() const { return m_size; }
    [[nodiscard]] int channels() const { return m_channels; }
    [[nodiscard]] View<T, M> view() { return writable(); }
    [[nodiscard]] View<const T, M> view() const { return writable(); }

    /// Keeps the memory, and its content, if the shape is already the one asked for.
    void reshape(Size size, int channels = 1)
    {
        if (size != m_size || channels != m_channels)
            *this = Buffer(size, channels);
    }

private:
    [[nodiscard]] View<T, M> writable() const
    {
        return {reinterpret_cast<T*>(m_memory.get()), m_size.width, m_size.height, m_channels,
                m_size.width * m_channels * Index{sizeof(T)}};
    }

    detail::Allocation<M> m_memory;
    Size m_size;
    int m_channels = 1;
};

template <class T>
using HostBuffer = Buffer<T, Memory::Host>;
template <class T>
using DeviceBuffer = Buffer<T, Memory::Device>;

template <Memory M>
using AnyBuffer = std::variant<Buffer<std::uint8_t, M>, Buffer<std::uint16_t, M>,
                               Buffer<std::int16_t, M>, Buffer<float, M>, Buffer<double, M>>;

template <Memory M>
[[nodiscard]] AnyView<M> viewOf(const AnyBuffer<M>& buffer)
{
    return std::visit([](const auto& typed) { return AnyView<M>(typed.view()); }, buffer);
}

/// Copies within the host, or with a device context in any direction. Host memory on either side
/// is free for other use when the call returns.
template <Memory M, class Source, class T, Memory From, Memory To>
    requires std::same_as<std::remove_const_t<Source>, T>
void copy(Context<M>& context, View<Source, From> source, View<T, To> target)
{
    if (source.size() != target.size() || source.channels != target.channels)
        throw ShapeError("copy: the source and the target differ in shape");
    if (!source.empty())
        detail::copyBytes(context, detail::bytesOf(source.readOnly()), detail::bytesOf(target));
}

/// Sets every byte-sized sample of `target`.
template <class T, Memory M>
    requires(sizeof(T) == 1)
void fill(Context<M>& context, View<T, M> target, std::type_identity_t<T> value)
{
    if (!target.empty())
        detail::fillBytes(context, detail::bytesOf(target), static_cast<std::byte>(value));
}

} // namespace deltascope::kernels
