// FLIP's arithmetic for one pixel, as one source for a Highway vector and for a CUDA thread. It is
// included within a namespace that has the type Real, the macro DELTASCOPE_LANES to mark a
// function, and splat(), mulAdd(), lesser(), greater(), magnitude(), ifLess(), quotient(), root(),
// cubeRoot(), power() and clipped(), which clips to 0..1 and turns NaN into 0.

using Triple = std::array<Real, 3>;

/// An image's filtered values at one place.
struct Filtered {
    Triple opponent;
    Real edgeAcross;
    Real edgeDown;
    Real pointAcross;
    Real pointDown;
};

/// What the eye makes of them. The colour is in CIELAB, with dark colours made less colourful.
struct Seen {
    Triple colour;
    Real edge;
    Real point;
};

DELTASCOPE_LANES Real mix(const Triple& values, double first, double second, double third)
{
    return mulAdd(values[0], splat(static_cast<float>(first)),
                  mulAdd(values[1], splat(static_cast<float>(second)),
                         values[2] * splat(static_cast<float>(third))));
}

/// The value after exposure, kept small enough to square so that Inf turns white. NaN becomes 0.
DELTASCOPE_LANES Real exposed(Real light, float gain)
{
    constexpr float most = 1e15F;
    const Real value = light * splat(gain);
    return ifLess(value, splat(most), greater(value, splat(-most)),
                  ifLess(splat(0), value, splat(most), splat(0)));
}

DELTASCOPE_LANES Real alongCurve(Real value, const ToneCurve& curve)
{
    return quotient(mulAdd(splat(curve.a), value, splat(curve.b)) * value,
                    mulAdd(mulAdd(splat(curve.c), value, splat(curve.d)), value, splat(curve.e)));
}

/// From linear light to y, x - y and y - z, where each of x, y and z is 1 for white.
DELTASCOPE_LANES Triple opponentOf(Triple light, const ToneCurve& curve, float gain)
{
    if (curve.kind != ToneCurve::Kind::None) {
        light = {exposed(light[0], gain), exposed(light[1], gain), exposed(light[2], gain)};
        if (curve.kind == ToneCurve::Kind::Rational) {
            light = {alongCurve(light[0], curve), alongCurve(light[1], curve),
                     alongCurve(light[2], curve)};
        } else {
            const Real scale = quotient(splat(1), splat(1) + mix(light, 0.2126, 0.7152, 0.0722));
            light = {light[0] * scale, light[1] * scale, light[2] * scale};
        }
    }
    light = {clipped(light[0]), clipped(light[1]), clipped(light[2])};
    constexpr math::Matrix m = math::rgbToXyz();
    return {mix(light, m[1][0], m[1][1], m[1][2]),
            mix(light, m[0][0] - m[1][0], m[0][1] - m[1][1], m[0][2] - m[1][2]),
            mix(light, m[1][0] - m[2][0], m[1][1] - m[2][1], m[1][2] - m[2][2])};
}

/// One of red, green and blue, by its weights of X and Z. With that of Y they give 1 for white.
DELTASCOPE_LANES Real primaryOf(const Triple& opponent, double ofX, double ofZ)
{
    return clipped(mix(opponent, 1, ofX * 0.950428545, -ofZ * 1.088900371));
}

/// CIELAB's curve.
DELTASCOPE_LANES Real compressed(const Triple& light, const std::array<double, 3>& weights)
{
    constexpr float knee = 6.0F / 29;
    const Real share = mix(light, weights[0], weights[1], weights[2]);
    return ifLess(splat(knee * knee * knee), share, cubeRoot(share),
                  mulAdd(share, splat(1 / (3 * knee * knee)), splat(4.0F / 29)));
}

DELTASCOPE_LANES Real lengthOf(Real x, Real y)
{
    return root(mulAdd(x, x, y * y));
}

DELTASCOPE_LANES Seen seenOf(const Filtered& pixel)
{
    const Triple light{primaryOf(pixel.opponent, 3.241003275, -0.498615861),
                       primaryOf(pixel.opponent, -0.969224334, 0.041554224),
                       primaryOf(pixel.opponent, 0.055639423, 1.057148933)};
    constexpr math::Matrix m = math::rgbToXyz();
    const Real y = compressed(light, m[1]);
    const Real lightness = mulAdd(y, splat(116), splat(-16));
    return {{lightness, lightness * splat(5) * (compressed(light, m[0]) - y),
             lightness * splat(2) * (y - compressed(light, m[2]))},
            lengthOf(pixel.edgeAcross, pixel.edgeDown),
            lengthOf(pixel.pointAcross, pixel.pointDown)};
}

DELTASCOPE_LANES Real errorOf(const Seen& a, const Seen& b)
{
    constexpr float greenToBlue = 41.27610F;
    constexpr float knee = 0.4F * greenToBlue;
    const Real distance = magnitude(a.colour[0] - b.colour[0]) +
                          lengthOf(a.colour[1] - b.colour[1], a.colour[2] - b.colour[2]);
    const Real felt = power(distance, splat(0.7F));
    const Real colour =
        ifLess(felt, splat(knee), felt * splat(0.95F / knee),
               mulAdd(felt - splat(knee), splat(0.05F / (greenToBlue - knee)), splat(0.95F)));
    const Real feature = root(greater(magnitude(a.edge - b.edge), magnitude(a.point - b.point)) *
                              splat(1 / std::numbers::sqrt2_v<float>));
    return ifLess(splat(0), distance, lesser(power(colour, splat(1) - feature), splat(1)),
                  splat(0));
}
