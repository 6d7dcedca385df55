#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace deltascope::kernels {

/// A colour transform for display, baked into a cube of nodes. Frames interpolate between them,
/// with the same bits on every back end.
class DisplayTable {
public:
    using Rgb = std::array<float, 3>;

    enum class Domain {
        Encoded, ///< From 0 to 1, with evenly spaced nodes.
        Light,   ///< From 0 to 64 times white, with nodes that crowd toward black.
    };

    /// The colours at which the transform must be sampled, in the order of the nodes.
    [[nodiscard]] static std::vector<Rgb> inputs(Domain domain);

    /// `shown` is what inputs() become. It may reach a little beyond 0..1, which frames clip.
    DisplayTable(Domain domain, std::span<const Rgb> shown);

    [[nodiscard]] Domain domain() const { return m_domain; }
    /// 10 bits for each of red, green and blue. Red varies fastest.
    [[nodiscard]] std::span<const std::int32_t> nodes() const { return m_nodes; }

private:
    Domain m_domain;
    std::vector<std::int32_t> m_nodes;
};

} // namespace deltascope::kernels
