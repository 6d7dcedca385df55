#include "tests/support/surface.h"

#include "deltascope/kernels/samples.h"

#include <algorithm>
#include <cstring>

namespace deltascope::testing {

Margins Margins::of(Style style, Index rowBytes, Index sampleBytes, Random& random)
{
    const auto some = [&](Index unit) { return static_cast<Index>(random() % 9) * unit; };
    if (style == Style::None)
        return {};
    if (style == Style::Aligned)
        return {some(16), some(16) + (-rowBytes & 15), 64};
    return {some(sampleBytes), some(sampleBytes), some(sampleBytes)};
}

Surface::Surface(Index rowBytes, Index rows, Margins margins, Random& random)
    : m_bytes(margins.before + rows * rowBytes + std::max(rows - 1, Index{0}) * margins.padding +
              margins.after),
      m_margins(margins), m_rowBytes(rowBytes), m_rows(rows)
{
    for (std::size_t i = 0; i < m_bytes.size(); i += sizeof(std::uint64_t)) {
        const std::uint64_t bits = random();
        std::memcpy(&m_bytes[i], &bits, std::min(sizeof bits, m_bytes.size() - i));
    }
}

Plane Surface::plane(kernels::CpuContext& /*context*/)
{
    return {m_bytes.data() + m_margins.before, m_rowBytes + m_margins.padding};
}

#if DELTASCOPE_HAS_CUDA
Plane Surface::plane(kernels::CudaContext& context)
{
    const auto host = kernels::signalView<Memory::Host>(m_bytes.data(), std::ssize(m_bytes));
    if (!m_device)
        m_device = std::make_shared<kernels::DeviceBuffer<std::byte>>(host.size());
    copy(context, host, m_device->view());
    return {m_device->view().data + m_margins.before, m_rowBytes + m_margins.padding};
}

void Surface::fetch(kernels::CudaContext& context)
{
    copy(context, m_device->view(),
         kernels::signalView<Memory::Host>(m_bytes.data(), std::ssize(m_bytes)));
}
#endif

bool Surface::hasMarginsOf(const Surface& other) const
{
    std::vector<std::byte> expected = other.m_bytes;
    for (Index y = 0; y < m_rows; ++y) {
        const Index row = m_margins.before + y * (m_rowBytes + m_margins.padding);
        std::copy_n(m_bytes.begin() + row, m_rowBytes, expected.begin() + row);
    }
    return expected == m_bytes;
}

} // namespace deltascope::testing
