#include "ui/viewer/pixel_values.h"

#include "kernels/math/sample_error.h"
#include "ui/session/text.h"

#include <fmt/core.h>

namespace deltascope::ui {
namespace {

/// Undoes the conversion that brought two files of different depths to one type.
QString storedText(double sample, core::SampleType type, const core::Layer& layer,
                   std::optional<int> digits)
{
    const double stored = sample * (core::fullScale(type) / layer.white);
    if (core::isInteger(type))
        return QString::number(std::llround(stored));
    if (digits)
        return QString::number(stored, 'g', *digits);
    return toQt(type == core::SampleType::Double ? fmt::format("{}", stored)
                                                 : fmt::format("{}", static_cast<float>(stored)));
}

} // namespace

std::vector<SampleValues> valuesAt(const core::Layer& layer, core::Point at,
                                   std::optional<int> digits)
{
    const bool inReference = core::contains(core::rectOf(layer.reference.size()), at);
    const bool inTest = core::contains(core::rectOf(layer.test.size()), at);
    std::vector<SampleValues> samples;
    for (int c = 0; std::cmp_less(c, layer.channels.size()); ++c) {
        SampleValues& values = samples.emplace_back();
        values.channel = toQt(layer.channels[c]);
        if (inReference)
            values.reference =
                storedText(layer.reference.sample(at, c), layer.referenceType, layer, digits);
        if (inTest)
            values.test = storedText(layer.test.sample(at, c), layer.testType, layer, digits);
        if (inReference && inTest) {

            const double error = kernels::math::sampleError(layer.expected().sample(at, c),
                                                            layer.test.sample(at, c));
            values.error = figure(layer.reported(error));
            values.unequal = error > 0;
        }
    }
    return samples;
}

QString valuesAsText(const core::Layer& layer, core::Point at)
{
    QString text = toQt(core::toText(at)) + "\treference\ttest\terror\n";
    for (const SampleValues& values : valuesAt(layer, at))
        text +=
            QStringList{values.channel, values.reference, values.test, values.error}.join('\t') +
            '\n';
    return text;
}

} // namespace deltascope::ui
