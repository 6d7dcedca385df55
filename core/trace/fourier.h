#pragma once

#include <kissfft/kissfft.hh>

#include <complex>
#include <vector>

namespace deltascope::core {

using ComplexValues = std::vector<std::complex<double>>;

/// The discrete Fourier transform of one length. One thread at a time.
class Fourier {
public:
    explicit Fourier(std::size_t length) : m_plan(length, false), m_length(length) {}

    /// Shorter input is filled up with zeros.
    [[nodiscard]] ComplexValues operator()(ComplexValues values) const
    {
        values.resize(m_length);
        ComplexValues spectrum(m_length);
        m_plan.transform(values.data(), spectrum.data());
        return spectrum;
    }

private:
    kissfft<double> m_plan;
    std::size_t m_length;
};

} // namespace deltascope::core
