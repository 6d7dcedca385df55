// The two laws of docs/tolerances.md, over random combinations of all options.

#include "core/base/text.h"
#include "core/trace/read/read_trace.h"
#include "tests/core/images.h"

#include <QTemporaryDir>

#include <fmt/core.h>

#include <fstream>

using namespace deltascope;
using namespace deltascope::testing;

namespace {

constexpr unsigned rounds = 300;

/// What an option can do to a verdict.
enum class Role {
    Grant,     ///< Excuses more. Its values are listed from the strictest on.
    Limit,     ///< The same order, but it also holds on top of every other option.
    Selection, ///< Says what is compared, or how it is read.
    Rule,      ///< Scene::someOptions() makes its values from those of the others.
};

struct Choice {
    std::string_view option;
    Role role;
    std::vector<std::string> values;
    bool byChannel = true;
};

/// Every option has a row. A file is named without its folder and extension.
const std::vector<Choice> choices{{"abs", Role::Grant, {"0", "1", "3", "20"}},
                                  {"rel", Role::Grant, {"0", "0.02", "0.2"}},
                                  {"rel-inf", Role::Grant, {"0", "0.02", "0.1"}},
                                  {"yiq", Role::Grant, {"0", "0.02", "0.1"}},
                                  {"shift", Role::Grant, {"0", "1", "2"}},
                                  {"min-ssim", Role::Grant, {"1", "0.999", "0.9"}},
                                  {"max-flip", Role::Grant, {"0", "0.01", "0.1"}},
                                  {"max-bias", Role::Grant, {"0%", "1%", "20%"}},
                                  {"delta-e", Role::Grant, {"0", "2", "20"}},
                                  {"ppd", Role::Selection, {"30"}},
                                  {"tone-mapper", Role::Selection, {"hable", "reinhard"}},
                                  {"time-tol", Role::Grant, {"0", "1", "2"}},
                                  {"range-tol", Role::Grant, {"0", "0.02", "0.1"}},
                                  {"size-slack", Role::Grant, {"0", "1"}, false},
                                  {"ignore-hidden", Role::Grant, {""}},
                                  {"allow-flaky", Role::Grant, {""}, false},
                                  {"allow-moves", Role::Grant, {""}, false},
                                  {"ignore-antialiasing", Role::Grant, {""}},
                                  {"samples-only", Role::Grant, {""}, false},
                                  {"also-accept", Role::Grant, {"accepted"}, false},
                                  {"max-differing", Role::Limit, {"0", "2", "5", "12"}},
                                  {"max-error", Role::Limit, {"0", "3", "30", "150"}},
                                  {"channel", Role::Selection, {"R", "G"}, false},
                                  {"mask", Role::Selection, {"mask"}},
                                  {"roi", Role::Selection, {"0,0,14,12"}},
                                  {"ignore", Role::Selection, {"0,0,3,3"}},
                                  {"span", Role::Selection, {"3:"}},
                                  {"align", Role::Selection, {"reference", "test"}, false},
                                  {"interpolate", Role::Selection, {"hold"}},
                                  {"axis", Role::Selection, {"t"}, false},
                                  {"raw", Role::Selection, {"8u"}, false},
                                  {"encoding", Role::Selection, {"utf-8"}, false},
                                  {"decimal", Role::Selection, {"point"}, false},
                                  {"date-order", Role::Selection, {"dmy"}, false},
                                  {"table", Role::Selection, {"1"}, false},
                                  {"map", Role::Selection, {"B=B"}, false},
                                  {"max-delay", Role::Selection, {"2"}, false},
                                  {"from-start", Role::Selection, {""}, false},
                                  {"convert-units", Role::Grant, {""}, false},
                                  {"min-snr", Role::Grant, {"200", "40", "10"}},
                                  {"per-channel", Role::Rule, {}, false}};

const Choice& choiceOf(std::string_view option)
{
    return *std::ranges::find(choices, option, &Choice::option);
}

/// A seeded pair with the channels R, G and B. A trace's rows are an image's pixels in row order.
class Scene {
public:
    static constexpr Size size{16, 12};
    static constexpr Point alwaysCompared{8, 6};
    static constexpr Index maskedColumns = 2;

    Scene(unsigned seed, PairKind kind) : m_random(seed), m_kind(kind)
    {
        const Painter reference = m_reference = [=](Index x, Index y, int c) {
            return 60 + 40 * noise(seed, 2)(x / 2, y / 2, c);
        };
        // Each channel changes on its own: a little, a lot, or to a neighbour's value.
        const auto changed = [=, oneIn = 20 + below(200)](unsigned key) -> Painter {
            return [=](Index x, Index y, int c) {
                const auto dice = static_cast<int>(noise(key, oneIn)(x, y, c));
                const std::array values{reference(x, y, c) + 2, reference(x, y, c) + 25,
                                        reference(x + 1, y, c), reference(x, y + 1, c)};
                return dice < 2 ? values.at(noise(key + 1, 3)(x, y, c)) : reference(x, y, c);
            };
        };
        test = changed(seed + 1000);
        write("accepted", changed(seed + 2000));
        write("mask", [](Index x, Index, int) { return x < maskedColumns ? 0 : 255; });
    }

    int below(std::size_t limit) { return static_cast<int>(m_random() % limit); }
    std::string someChannels() { return std::array{"R", "G", "B", "[RG]", "*"}.at(below(5)); }

    void set(Options& options, std::string_view option, std::string value,
             const std::string& channels = {}) const
    {
        const OptionSpec& spec = *optionNamed(option);
        value = spec.valueName == "FILE" ? pathOf(value) : value;
        if (channels.empty())
            spec.apply(options, value);
        else
            options.channelRules.push_back({channels, std::string(option), value});
    }

    Options someOptions()
    {
        Options options;
        for (const Choice& choice : choices) {
            // Beside a share of the compared part, a selection for the other kind is an error.
            if (choice.role == Role::Rule ||
                (choice.role == Role::Selection && !optionNamed(choice.option)->fits(m_kind)))
                continue;
            const auto value = [&] { return choice.values[below(choice.values.size())]; };
            if (below(4) == 0)
                set(options, choice.option, value());
            if (choice.byChannel && below(12) == 0)
                set(options, choice.option, value(), someChannels());
        }
        return options;
    }

    [[nodiscard]] PairResult compare(const Painter& painter, const Options& options) const
    {
        const Extras extras{{Extra::Suggestion}};
        if (m_kind == PairKind::Image)
            return explained(alignImages(paint(size, 3, m_reference, SampleType::Float),
                                         paint(size, 3, painter, SampleType::Float)),
                             options, extras, backendUnderTest());
        write("reference", m_reference);
        write("test", painter);
        return explained(
            TracePair{readTrace(pathOf("reference"), options), readTrace(pathOf("test"), options)},
            options, extras, backendUnderTest());
    }

    [[nodiscard]] bool passes(const Painter& painter, const Options& options) const
    {
        return compare(painter, options).verdict == Verdict::Pass;
    }

    Painter test;

private:
    [[nodiscard]] std::string pathOf(const std::string& name) const
    {
        return fmt::format("{}/{}.{}", m_folder.path().toStdString(), name,
                           m_kind == PairKind::Image ? "pfm" : "csv");
    }

    void write(const std::string& name, const Painter& painter) const
    {
        std::ofstream file(pathOf(name), std::ios::binary);
        const bool image = m_kind == PairKind::Image;
        file << (image ? fmt::format("PF\n{} {}\n-1.0\n", size.width, size.height) : "t,R,G,B\n");
        for (Index i = 0; i < size.area(); ++i) {
            const Index x = i % size.width;
            // PFM stores the bottom row first.
            const Index y = image ? size.height - 1 - i / size.width : i / size.width;
            const auto at = [&](int c) { return static_cast<float>(painter(x, y, c)); };
            const std::array pixel{at(0), at(1), at(2)};
            if (image)
                file.write(reinterpret_cast<const char*>(pixel.data()), sizeof pixel);
            else
                file << fmt::format("{},{},{},{}\n", i, pixel[0], pixel[1], pixel[2]);
        }
    }

    std::mt19937 m_random;
    PairKind m_kind;
    Painter m_reference;
    QTemporaryDir m_folder;
};

/// Calls `holds` for many scenes of both kinds, each with random options.
void forScenes(const std::function<bool(Scene&, Options&)>& holds)
{
    for (unsigned seed = 0; seed < rounds; ++seed) {
        Scene scene(seed, allKinds.at(seed % 2));
        Options options = scene.someOptions();
        if (!holds(scene, options))
            QFAIL(fmt::format("seed {}: {}", seed, shellLine(toArguments(options))).c_str());
    }
}

/// Whether `stricter` fails where `options` do, and finds no fewer differences.
bool isNoLooser(const Scene& scene, const Options& options, const Options& stricter)
{
    const PairResult before = scene.compare(scene.test, options);
    const PairResult after = scene.compare(scene.test, stricter);
    return (before.verdict == Verdict::Pass || after.verdict != Verdict::Pass) &&
           after.differing >= before.differing;
}

bool isGiven(const Options& options, std::string_view option)
{
    return !optionNamed(option)->values(options).empty() ||
           std::ranges::count(options.channelRules, option, &ChannelRule::option) > 0;
}

} // namespace

class LawsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        if (const std::string obstacle = whyNoDevice(); !obstacle.empty())
            QSKIP(obstacle.c_str());
    }

    void everyOptionTakesPart()
    {
        for (const OptionSpec& spec : optionSpecs())
            QVERIFY2(std::ranges::count(choices, spec.name, &Choice::option) == 1,
                     std::string(spec.name).c_str());
    }

    void aStricterValueOrRuleNeverPassesAFailure()
    {
        forScenes([](Scene& scene, Options& options) {
            return std::ranges::all_of(choices, [&](const Choice& choice) {
                if (choice.role == Role::Selection || choice.values.size() < 2 ||
                    scene.below(3) > 0)
                    return true;
                // The option is first given for the whole pair, so that a rule can only narrow it.
                Options loose = options;
                std::erase_if(loose.channelRules, [&](const ChannelRule& rule) {
                    return rule.option == choice.option;
                });
                const int step = 1 + scene.below(choice.values.size() - 1);
                scene.set(loose, choice.option, choice.values[step]);
                Options strict = loose;
                scene.set(strict, choice.option, choice.values[scene.below(step)],
                          choice.byChannel && scene.below(3) > 0 ? scene.someChannels() : "");
                return isNoLooser(scene, loose, strict);
            });
        });
    }

    void anAddedLimitNeverPassesAFailure()
    {
        forScenes([](Scene& scene, Options& options) {
            // Without any --max-differing no pixel may differ, so the first one is a grant.
            if (!options.maxDiffering)
                scene.set(options, "max-differing", "5");
            return std::ranges::all_of(
                std::array{"max-differing", "max-error", "min-ssim", "max-flip", "max-bias",
                           "min-snr"},
                [&](const char* option) {
                    const auto& values = choiceOf(option).values;
                    if (std::ranges::count(options.channelRules, option, &ChannelRule::option) >
                            0 ||
                        (choiceOf(option).role != Role::Limit && isGiven(options, option)))
                        return true;
                    Options limited = options;
                    scene.set(limited, option, values[scene.below(values.size())],
                              scene.someChannels());
                    return isNoLooser(scene, options, limited);
                });
        });
    }

    void nothingExcusesANaNOrAnErrorAboveTheLimit()
    {
        forScenes([](Scene& scene, Options& options) {
            const int channel = options.channels == std::vector<std::string>{"G"} ? 1 : 0;
            const auto passesWith = [&](double value) {
                return scene.passes(except(scene.test, Scene::alwaysCompared, channel, value),
                                    options);
            };
            if (passesWith(std::numeric_limits<double>::quiet_NaN()))
                return false;
            scene.set(options, "max-error", "150");
            return !passesWith(400);
        });
    }

    void whatIsLeftOutChangesNothing()
    {
        forScenes([](Scene& scene, Options& options) {
            // These three look at a sample's neighbours, compared or not.
            for (const char* option : {"shift", "ignore-antialiasing", "time-tol"}) {
                if (isGiven(options, option))
                    return true;
            }
            scene.set(options, "mask", "mask");
            const PairResult before = scene.compare(scene.test, options);
            const PairResult after = scene.compare(
                [&](Index x, Index y, int c) {
                    return x < Scene::maskedColumns ? 255 : scene.test(x, y, c);
                },
                options);
            return before.reasons == after.reasons && before.metrics == after.metrics &&
                   before.differing == after.differing && before.maxError == after.maxError;
        });
    }

    void aSuggestionPasses()
    {
        forScenes([](Scene& scene, Options& options) {
            const auto suggestion = scene.compare(scene.test, options).suggestion;
            return !suggestion || scene.passes(scene.test, *suggestion);
        });
    }

    void ssimOfLargeFloatsIsExact()
    {
        for (const double value : {1e10, 1e30}) {
            const auto flat = [](double level) {
                return paint({9, 9}, 1, constant(level), SampleType::Float);
            };
            const double ssim = compared(flat(value), flat(value / 10)).metrics.at("ssim");
            QVERIFY(std::abs(ssim - 0.2 / 1.01) < 1e-6);
        }
    }

    void amountsCountTheReferencesLevels()
    {
        for (const SampleType type : {SampleType::UInt16, SampleType::Float}) {
            for (int level = 0; level < 253; ++level) {
                const auto passes = [&](int off, const char* arguments) {
                    const double value = (level + off) * fullScale(type) / 255;
                    return compared(paint({1, 1}, 1, constant(level)),
                                    paint({1, 1}, 1, constant(value), type), arguments)
                               .verdict == Verdict::Pass;
                };
                QVERIFY(passes(2, "--abs 2 --max-error 2"));
                QVERIFY(!passes(3, "--abs 2") && !passes(3, "--abs 9 --max-error 2"));
            }
        }
    }

    void aShiftNeedsOneMatchForAllGroups()
    {
        // The test's centre has the R of its left neighbour and the G of its right one.
        const auto ramp = [](Index x, Index, int) { return 10.0 * x; };
        const Painter crossed = [&](Index x, Index y, int c) {
            const Index partner = c == 0 ? 3 : 5;
            return c == 2 ? 0 : ramp(x == 4 ? partner : x == partner ? 4 : x, y, c);
        };
        const Image reference =
            paint({9, 1}, 3, [&](Index x, Index y, int c) { return c == 2 ? 0 : ramp(x, y, c); });
        for (const char* arguments :
             {"--shift 1 --abs 1", "--shift 1 --abs 1 --per-channel R:abs=0"})
            QCOMPARE(compared(reference, paint({9, 1}, 3, crossed), arguments).verdict,
                     Verdict::Fail);
    }
};

QTEST_APPLESS_MAIN(LawsTest)
#include "laws_test.moc"
