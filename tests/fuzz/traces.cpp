#include "tests/fuzz/traces.h"

#include "core/image/read/npy.h"
#include "core/image/read/read_image.h"
#include "core/model/npy_header.h"
#include "core/report/report.h"
#include "core/suite/config.h"
#include "core/trace/read/read_trace.h"
#include "core/trace/tools.h"
#include "tests/fuzz/target.h"
#include "tests/support/loaded.h"

#include <cmath>

namespace deltascope::fuzz {

namespace {

using namespace core;
using namespace std::string_literals;

std::optional<Trace> read(std::string_view content, const Options& options = {})
{
    if (isForALibrary(content))
        return std::nullopt;
    return unlessRefused("input",
                         [&] { return readTrace(Input("input", asBytes(content)), options); });
}

bool haveSameSamples(const Trace& first, const Trace& second)
{
    const auto same = [&](const Signal& a, const Signal& b) {
        for (Index row = 0; row < first.rows(); ++row) {
            const Exact value = a.samples.at(row);
            if (value.isNan() ? !b.samples.at(row).isNan() : value != b.samples.at(row))
                return false;
        }
        return true;
    };
    return first.rows() == second.rows() && std::ranges::equal(first.columns, second.columns, same);
}

Options optionsOf(unsigned char choice)
{
    const std::vector<Setting> settings{
        {"decimal", "comma"}, {"decimal", "point"},    {"axis", "2"},          {"axis", "none"},
        {"time-tol", "10%"},  {"interpolate", "hold"}, {"align", "reference"}, {"span", "1:2"},
        {"range-tol", "0.1"}, {"encoding", "latin1"},  {"abs", "1%"},          {"align", "test"},
        {"max-delay", "20%"}, {"from-start", ""},      {"min-snr", "20"}};
    Options options;
    for (const std::size_t index : {choice % 16U, choice / 16U}) {
        if (index < settings.size())
            applySettings(options, {&settings[index], 1});
    }
    return options;
}

std::string savedOnWindows(std::string_view text)
{
    std::string saved = "\ufeff";
    for (const char letter : text)
        saved += letter == '\n' ? "\r\n" : std::string(1, letter);
    return saved;
}

/// A byte that chooses options, a trace, and after a form feed a trace to compare it with.
bool checkText(std::string_view input)
{
    if (input.empty())
        return false;
    const Options options = optionsOf(input[0]);
    const std::size_t feed = input.find('\f', 1);
    const std::string_view text = input.substr(0, feed).substr(1);
    const std::optional<Trace> trace = read(text, options);
    if (!trace)
        return false;
    const auto isPlain = [](char c) { return c == '\n' || c == '\t' || (c >= ' ' && c <= '~'); };
    if (std::ranges::all_of(text, isPlain)) {
        const std::optional<Trace> resaved = read(savedOnWindows(text), options);
        expect(resaved && haveSameSamples(*trace, *resaved), "line ends change nothing");
    }
    if (feed == std::string_view::npos)
        expect(verdictOf(*trace, *trace, options) != Verdict::Fail, "a trace equals itself");
    else if (const std::optional<Trace> other = read(input.substr(feed + 1), options))
        verdictOf(*trace, *other, options);
    return true;
}

Texts tables()
{
    return {"time,a,b\n0,1,2\n1,1.5,\n1,3,nan\n2,4,-1e3\n",
            "# title\nTime (ms);U [V]\n0,5;1.234,5\n1,5;2,25\n",
            "t\tx\ns\tVolt\n0\t1\n\n1\t2\t\n",
            "  1.0D+00   2.5\n  2.0D+00   3.5\n",
            "\"date\",\"count, total\"\n2025-03-01 10:00:00,9007199254740993\n2025-03-02,4\n",
            "timestamp|v\n1700000000000000001|true\n1700000000000000003|0x1F\n",
            "X,CH1,Start,Increment,\nSequence,Volt,-1e-3,2e-6\n0,0.5,\n1,0.6,\n",
            "Record Length,3,,0.0,1.5,\nSample Interval,0.1,,0.1,2.5,\n,,,0.2,3.5,\n",
            "Freq.\tV(out)\tI(R1)\n1e0\t(3.0dB,45°)\t1.0e0,2.0e0\n1e1\t(0.0dB,9°)\t0.5,1.5\n",
            "Date;Time;state;v\n14.03.2026;23:00;on;1\n14.03.2026;24:00:00;off;2\nEnd of log\n",
            "# Time force\n0 (1 2 3)\n1 (4 5 6)\n",
            "time\tV(a)\nStep Information: R=1K\n0\t1\n1\t2\nStep Information: R=2K\n0\t3\n1\t4\n"};
}

Texts textSeeds()
{
    Texts seeds;
    for (const std::string& table : tables()) {
        std::string changed = table;
        changed[changed.find_last_of("123456789")] = '7';
        seeds.push_back('\xff' + table);
        seeds.push_back(('\xf4' + table).append("\f").append(changed));
    }
    return seeds;
}

/// An NPY file, with or without its first ten bytes, or a WAV file.
bool checkNpy(std::string_view input)
{
    // The length of the header, which ends its line, is repaired so that its words can change.
    std::string file = "\x93NUMPY\1\0"s;
    const std::size_t length = input.find('\n') + 1;
    file += {static_cast<char>(length), static_cast<char>(length >> 8)};
    const std::string_view content = hasTraceSignature(input) ? input : file.append(input);
    const auto trace = read(content);
    if (isNpyImage(content)) {
        expect(!trace, "no array is both an image and a trace");
        return unlessRefused("input", [&] { return readImage(asBytes(content), "input"); })
            .has_value();
    }
    if (trace)
        expect(verdictOf(*trace, *trace, {}) != Verdict::Fail, "a trace equals itself");
    return trace.has_value();
}

Texts npySeeds()
{
    const auto array = [](const std::string& type, const std::string& order,
                          const std::string& shape) {
        return "{'descr': " + type + ", 'fortran_order': " + order + ", 'shape': " + shape +
               ", }\n" + std::string(32, '\0');
    };
    Texts seeds{array("'>f2'", "True", "(8, 2)"),
                array("'<c32'", "False", "()"),
                array("'<f16'", "False", "(2L,)"),
                array("'|b1'", "False", "(16, 1, 2)"),
                array("'>u2'", "True", "(2, 4, 2)"),
                array("'|i1'", "False", "(2, 2, 8)"),
                array("[('t', '<m8[ms]'), ('', '|V4'), ('x', '>i4')]", "False", "(2,)")};
    const std::string format = "WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x80\x3e\0\0\2\0\x10\0"s;
    seeds.push_back("RIFF\x42\0\0\0"s + format +
                    "data\4\0\0\0\1\0\2\0LIST\x0e\0\0\0INFOINAM\2\0\0\0a\0"s);
    seeds.push_back("RIFF\xff\xff\xff\xff"s + format + "data\xff\xff\xff\xff\1\0\2\0"s);
    const std::filesystem::path file = scratchFolder() / "seed.npy";
    for (const std::size_t table : {0, 3, 4}) {
        writeTrace(file, *read(tables()[table]));
        seeds.emplace_back(readFile(file));
    }
    return seeds;
}

} // namespace

Verdict verdictOf(const Trace& reference, const Trace& test, const Options& options)
try {
    const PairResult result =
        testing::explained(TracePair{reference, test}, options,
                           {{Extra::Diagnosis, Extra::Suggestion, Extra::Pictures}});
    std::ignore = jsonReport({&result, 1}, {});
    return result.verdict;
} catch (const Error&) {
    return Verdict::Error;
}

bool isForALibrary(std::string_view content)
{
    return content.starts_with("fLaC") || content.starts_with("PK") ||
           content.starts_with("MATLAB") || content.find("\x89HDF") != std::string_view::npos;
}

const Target textTarget{checkText, textSeeds,
                        "0 -0 1e308 -1e308 5e-324 1e-300 inf -inf nan 9007199254740993 "
                        "9223372036854775807 -9223372036854775808 18446744073709551615 1,000 "
                        "1678-01-01 2261-12-31T23:59:59.999999999Z 12:00:00 \" \"\" # #N/A time "
                        "Start Increment t0=0 tInc=1 (s) [Hz] dB text 3/4/25 14-Mar-2025 1.25-105"};

const Target npyTarget{checkNpy, npySeeds,
                       "0 1 2 4 -1 100001 4294967296 4611686018427387904 True False '<f8' '>f4' "
                       "'<f2' '<f16' '>c8' '<c16' '<c32' '<u8' '>i8' '|i1' '<M8[ns]' '<U2' '|O' "
                       "'|V8' '' 'time' [ ] ( )"};

} // namespace deltascope::fuzz
