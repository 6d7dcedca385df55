#pragma once

#include "tests/support/generators.h"
#include "tests/support/variants.h"

namespace deltascope::testing {

/// The memory and the settings for one call of a variant.
struct Problem {
    /// All images hold random bytes.
    Problem(const Variant& of, Size extent, Margins::Style style, Random& random);

    /// Sets the images, the mask and the settings at random.
    void randomize(Content content, Random& random);

    /// Sets the samples of `surface`, one of the images; complex ones take two numbers each.
    void store(Surface& surface, const Answer& numbers) const;

    /// For a device context, this uploads the images.
    template <Memory M>
    [[nodiscard]] Arguments arguments(kernels::Context<M>& context)
    {
        return {size,
                first.plane(context),
                second.plane(context),
                target.plane(context),
                mask.plane(context),
                channel,
                scaling};
    }

    /// The full answer of a call that gave `returned`: for a variant that writes an image, that.
    template <Memory M>
    [[nodiscard]] Answer outcome(kernels::Context<M>& context, const Answer& returned)
    {
        if (!variant.writesImage())
            return returned;
        written().fetch(context);
        return writtenSamples();
    }

    [[nodiscard]] Surface& written() { return variant.kind == Kind::Div ? target : second; }

    Variant variant;
    Size size;
    Surface first;
    Surface second;
    Surface target;
    Surface mask;
    int channel = 0;
    kernels::Scaling scaling;

private:
    Answer writtenSamples();
};

} // namespace deltascope::testing
