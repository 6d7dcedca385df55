// The colour of a pane's pixels, written once for a SIMD vector of them and for one CUDA thread.
//
// There is no include guard: each back end, and each Highway target, includes this inside its own
// namespace after defining SHADING_INLINE, the lane types Float and Int with their operators, and
// splat, select, allOf, minimum, maximum, toInt, toFloat, bitsOf, shiftLeft, shiftRight and lookUp.
//
// A Source gives the lanes' sample(picture, channel), mark(), cover(), x() and y().

struct Rgb {
    Float red;
    Float green;
    Float blue;
};

struct Shown {
    Rgb colour;   ///< 0..1, ready for the display.
    Float poison; ///< 0, or NaN if a sample was not finite.
};

SHADING_INLINE Int colourLanes(Colour colour)
{
    return splat(static_cast<std::int32_t>(colour));
}

SHADING_INLINE auto hasBits(Int lanes, std::int32_t bits)
{
    return (lanes & splat(bits)) == splat(bits);
}

SHADING_INLINE Float mixed(Float from, Float to, Float weight)
{
    return from * (splat(1.0F) - weight) + to * weight;
}

SHADING_INLINE Rgb mixed(const Rgb& from, const Rgb& to, Float weight)
{
    return {mixed(from.red, to.red, weight), mixed(from.green, to.green, weight),
            mixed(from.blue, to.blue, weight)};
}

/// NaN becomes 0, so the result is always safe as an index.
SHADING_INLINE Float saturated(Float value)
{
    return select(value > splat(0.0F), minimum(value, splat(1.0F)), splat(0.0F));
}

SHADING_INLINE Int quantised(Float unit, float steps)
{
    return toInt(unit * splat(steps) + splat(0.5F));
}

SHADING_INLINE Int packed(const Rgb& colour)
{
    return colourLanes(0xff000000) | shiftLeft<16>(quantised(colour.red, 255)) |
           shiftLeft<8>(quantised(colour.green, 255)) | quantised(colour.blue, 255);
}

SHADING_INLINE Int halfway(Int a, Int b)
{
    const Int low = splat(0x7f7f7f);
    return colourLanes(0xff000000) | ((shiftRight<1>(a) & low) + (shiftRight<1>(b) & low));
}

SHADING_INLINE Float toned(const Style& style, Float sample)
{
    const Float unit = saturated(sample * splat(style.gain) + splat(style.offset));
    return style.linear ? lookUp(style.tables->srgb.data(), quantised(unit, Tables::curveSteps))
                        : unit;
}

/// log2 of a value of 1 or more, within 0.01. It is built from the value's bits and a parabola,
/// because the processors' own logarithms differ in their last bits.
SHADING_INLINE Float octaves(Float value)
{
    const Int bits = bitsOf(value);
    const Float fraction = toFloat(bits & splat(0x7fffff)) * splat(0x1p-23F);
    return toFloat(shiftRight<23>(bits) - splat(127)) + fraction +
           splat(0.3466F) * fraction * (splat(1.0F) - fraction);
}

/// A place along one side of a Cube: the node before it, and the next node's weight.
struct CubeStep {
    Float node;
    Float weight;
};

SHADING_INLINE CubeStep stepIn(const Cube& cube, float side, Float value)
{
    if (cube.light) {
        const Float light = select(value > splat(0.0F), minimum(value, splat(1e6F)), splat(0.0F));
        value =
            octaves(splat(1.0F) + light * splat(Cube::lightGain)) * splat(1 / Cube::lightOctaves);
    }
    const Float place = saturated(value) * splat(side - 1);
    const Float node = minimum(toFloat(toInt(place)), splat(side - 2));
    return {node, place - node};
}

SHADING_INLINE Rgb cubeNode(const Cube& cube, Float index)
{
    const Int node = lookUp(cube.nodes, toInt(index));
    const Int tenBits = splat(0x3ff);
    return {toFloat(shiftRight<20>(node) & tenBits), toFloat(shiftRight<10>(node) & tenBits),
            toFloat(node & tenBits)};
}

/// Interpolates within the tetrahedron around a colour, which keeps greys on the cube's diagonal.
SHADING_INLINE Rgb throughCube(const Cube& cube, const Rgb& colour)
{
    const float side = cube.light ? Cube::lightSide : Cube::encodedSide;
    const CubeStep red = stepIn(cube, side, colour.red);
    const CubeStep green = stepIn(cube, side, colour.green);
    const CubeStep blue = stepIn(cube, side, colour.blue);
    const Float most = maximum(red.weight, maximum(green.weight, blue.weight));
    const Float least = minimum(red.weight, minimum(green.weight, blue.weight));
    const Float middle = red.weight + green.weight + blue.weight - most - least;
    const Float toGreen = splat(side);
    const Float toBlue = splat(side * side);
    const Float first = red.node + green.node * toGreen + blue.node * toBlue;
    const Float last = first + splat(1.0F) + toGreen + toBlue;
    const Float alongMost =
        select(red.weight == most, splat(1.0F), select(green.weight == most, toGreen, toBlue));
    const Float alongLeast =
        select(blue.weight == least, toBlue, select(green.weight == least, toGreen, splat(1.0F)));

    const Rgb a = cubeNode(cube, first);
    const Rgb b = cubeNode(cube, first + alongMost);
    const Rgb c = cubeNode(cube, last - alongLeast);
    const Rgb d = cubeNode(cube, last);
    const Float wa = splat(1.0F) - most;
    const Float wb = most - middle;
    const Float wc = middle - least;
    const Float unit = splat((Cube::highest - Cube::lowest) / 1023);
    const Float lowest = splat(Cube::lowest);
    return {
        saturated((a.red * wa + b.red * wb + c.red * wc + d.red * least) * unit + lowest),
        saturated((a.green * wa + b.green * wb + c.green * wc + d.green * least) * unit + lowest),
        saturated((a.blue * wa + b.blue * wb + c.blue * wc + d.blue * least) * unit + lowest)};
}

SHADING_INLINE Rgb toned(const Style& style, const Cube& cube, const Rgb& samples)
{
    if (!cube.nodes)
        return {toned(style, samples.red), toned(style, samples.green), toned(style, samples.blue)};
    const Float gain = splat(style.gain);
    const Float offset = splat(style.offset);
    return throughCube(cube, {samples.red * gain + offset, samples.green * gain + offset,
                              samples.blue * gain + offset});
}

template <class Source>
SHADING_INLINE Float routed(const Style& style, const Source& source, int picture, int slot)
{
    return style.route[slot] < 0 ? splat(0.0F) : source.sample(picture, style.route[slot]);
}

template <class Source>
SHADING_INLINE Shown shown(const Style& style, const Source& source, int picture)
{
    const Float zero = splat(0.0F);
    const Float red = routed(style, source, picture, 0);
    const Float green = routed(style, source, picture, 1);
    const Float blue = routed(style, source, picture, 2);
    const Shown opaque{toned(style, style.cubes[picture], {red, green, blue}),
                       red * zero + green * zero + blue * zero};
    if (style.route[3] < 0)
        return opaque;

    const Float alpha = source.sample(picture, style.route[3]);
    const Float square =
        select(hasBits(source.x() ^ source.y(), style.patternSize), splat(0.6F), splat(0.8F));
    return {mixed({square, square, square}, opaque.colour, saturated(alpha * splat(style.opacity))),
            opaque.poison + alpha * zero};
}

SHADING_INLINE Int pictureColour(const Shown& picture)
{
    return select(picture.poison == splat(0.0F), packed(picture.colour),
                  colourLanes(nonFiniteColour));
}

/// Where only one picture reaches, it is shown alone.
template <class Source>
SHADING_INLINE Int blendColour(const Style& style, const Source& source, const Shown& first)
{
    const Shown second = shown(style, source, 1);
    const Int both = pictureColour(
        {mixed(first.colour, second.colour, splat(style.mix)), first.poison + second.poison});
    return select(hasBits(source.cover(), Cover::second),
                  select(hasBits(source.cover(), Cover::first), both, pictureColour(second)),
                  pictureColour(first));
}

/// The picture with less contrast and colour, so that marks stand out from it.
SHADING_INLINE Rgb faded(const Underlay& underlay, const Rgb& colour)
{
    const Float luma =
        colour.red * splat(0.3F) + colour.green * splat(0.59F) + colour.blue * splat(0.11F);
    const float contrast = underlay.white - underlay.black;
    const Float grey = splat(underlay.black) + luma * splat(contrast * (1 - underlay.saturation));
    const Float tint = splat(contrast * underlay.saturation);
    return {grey + colour.red * tint, grey + colour.green * tint, grey + colour.blue * tint};
}

SHADING_INLINE Rgb unpacked(Int colour)
{
    const Int byte = splat(0xff);
    const Float level = splat(1.0F / 255);
    return {toFloat(shiftRight<16>(colour) & byte) * level,
            toFloat(shiftRight<8>(colour) & byte) * level, toFloat(colour & byte) * level};
}

SHADING_INLINE Int stateColour(const Style& style, Float mark, const Rgb& under)
{
    const Int colour = select(mark == splat(static_cast<float>(PixelState::Excused)),
                              colourLanes(excusedColour), colourLanes(differingColour));
    return select(mark == splat(static_cast<float>(PixelState::NonFinite)),
                  colourLanes(nonFiniteColour),
                  packed(mixed(under, unpacked(colour), splat(style.underlay.strongest))));
}

SHADING_INLINE Int heatColour(const Style& style, Float mark, const Rgb& under, Int cover)
{
    const Float size = maximum(mark, splat(0.0F) - mark);
    Float place = saturated(size);
    if (style.stretch > 0)
        place = saturated(octaves(splat(1.0F) + place * splat(style.stretch)) *
                          splat(style.perOctaves));

    const Int arm = quantised(place, 127);
    const Int heat = style.shading == Shading::Signed
                         ? lookUp(style.tables->diverging.data(),
                                  select(mark < splat(0.0F), splat(127) - arm, splat(128) + arm))
                         : lookUp(style.tables->sequential.data(), quantised(place, 255));
    const Float opacity =
        mixed(splat(style.underlay.faintest), splat(style.underlay.strongest), place);
    Int colour = packed(mixed(under, unpacked(heat), opacity));
    // The margin keeps an error that equals the range on the map, however its weight was rounded.
    // Ignored pixels have no say in the range, so they are no outliers.
    if (style.markOutliers)
        colour = select(hasBits(cover, Cover::ignored), colour,
                        select(size > splat(1.0001F), colourLanes(outlierColour), colour));
    return select(size > splat(outlierMark), colourLanes(nonFiniteColour), colour);
}

template <class Source>
SHADING_INLINE Int shade(const Style& style, const Source& source)
{
    const Int cover = source.cover();
    const Int background = colourLanes(style.background);
    const auto outside = (cover & splat(Cover::first | Cover::second)) == splat(0);
    const auto stripe = ((source.x() + source.y()) & splat(2 * style.patternSize - 1)) <
                        splat(style.patternSize / 2);
    const Shown first = shown(style, source, 0);

    Int colour = background;
    if (style.shading == Shading::Picture) {
        colour = select(outside, background, pictureColour(first));
    } else if (style.shading == Shading::Blend) {
        colour = select(outside, background, blendColour(style, source, first));
    } else if (style.shading == Shading::Identifiers) {
        colour = select(outside, background, colourLanes(0xff000000) | toInt(source.mark()));
    } else {
        const Rgb under = faded(style.underlay, first.colour);
        const Int unpaired = select(stripe, colourLanes(unpairedColour),
                                    halfway(colourLanes(unpairedColour), colourLanes(0)));
        const Int unmarked = select(hasBits(cover, Cover::first | Cover::second), packed(under),
                                    select(outside, background, unpaired));
        const Float mark = source.mark();
        const auto equal = mark == splat(0.0F);
        colour = unmarked;
        if (!allOf(equal))
            colour =
                select(equal, unmarked,
                       style.shading == Shading::States ? stateColour(style, mark, under)
                                                        : heatColour(style, mark, under, cover));
    }
    const Int veil = select(stripe, colourLanes(0xffc8d0dc), colourLanes(0xff485060));
    return select(hasBits(cover, Cover::ignored), halfway(colour, veil), colour);
}
