#include "core/trace/read/native/modelica.h"
#include "core/trace/read/read_trace.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/traces.h"

#include <iterator>
#include <sstream>

namespace deltascope::fuzz {

namespace {

using namespace core;

bool equalsItself(const std::optional<Trace>& trace)
{
    if (trace)
        expect(verdictOf(*trace, *trace, {}) != Verdict::Fail, "a trace equals itself");
    return trace.has_value();
}

bool checkFile(const std::string& name, std::string_view content)
{
    return !isForALibrary(content) && equalsItself(unlessRefused(name, [&] {
        return readTrace(Input(name, asBytes(content)), {});
    }));
}

std::string inUtf16(std::string_view ascii)
{
    std::string wide;
    for (const char letter : ascii)
        wide += {letter, '\0'};
    return wide;
}

Texts spiceSeeds()
{
    const auto header = [](const std::string& flags, const std::string& values) {
        return "Title: a\nPlotname: Transient Analysis\nFlags: " + flags +
               "\nNo. Variables: 2\nNo. Points: 2\nVariables:\n\t0\ttime\ttime\n"
               "\t1\tv(a)\tvoltage\n" +
               values + ":\n";
    };
    const std::string text = header("real", "Values") + " 0\t0\n\t1.5\n 1\t1e-3\n\t2.5\n";
    return {text, text + header("complex", "Values") + " 0\t1,0\n\t1,2\n 1\t2,0\n\t3,4\n",
            header("real", "Binary") + std::string(32, '\0'),
            inUtf16(header("real fastaccess", "Binary")) + std::string(24, '\0')};
}

Texts touchstoneSeeds()
{
    return {"! a\n# MHz S DB R 50\n1 0 0 -3 90 -3 90 0 0\n2 0 0 -6 45 -6 45 0 0\n1 2 0.5 30 0.4\n",
            "[Version] 2.0\n# Hz Z RI\n[Number of Ports] 3\n[Number of Frequencies] 1\n"
            "[Reference] 50 75\n50\n[Matrix Format] Lower\n[Network Data]\n"
            "1 1 0\n2 0 3 0\n4 0 5 0 6 0\n[End]\n"};
}

Texts labviewSeeds()
{
    const std::string start = "LabVIEW Measurement\t\nDecimal_Separator\t.\n***End_of_Header***\n";
    const std::string segment = "X0\t0\nDelta_X\t0.5\n***End_of_Header***\nX_Value\ta\tComment\n";
    return {start + segment + "\t1\tfirst\n\t2\n", start + segment + "0\t1\n" + segment + "1\t2\n",
            start + "Y_Unit_Label\tV\t\tA\nX_Value\ta\tX_Value\tb\n0\t1\t0\t2\n1\t3\t2\t4\n"};
}

Texts vcdSeeds()
{
    return {"$timescale 1 ns $end\n$scope module top $end\n$var wire 1 ! clock $end\n"
            "$var wire 4 % bus [3:0] $end\n$var real 64 & level $end\n$var event 1 ' go $end\n"
            "$upscope $end\n$enddefinitions $end\n#0\n$dumpvars\nx!\nbx %\nr0.5 &\n$end\n"
            "#5\n1!\nb1z %\n1'\n#10\n0!\n1!\nb1010 %\n"};
}

/// libmatio reads the file, and we its matrices. Here each line has the name of one, its width and
/// its numbers, or after a width of 0 its strings.
bool checkModelica(std::string_view input)
try {
    std::vector<StoredArray> arrays;
    std::istringstream lines{std::string(input)};
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        StoredArray& array = arrays.emplace_back();
        Index width = 0;
        words >> array.name >> width;
        if (width <= 0) {
            array.texts = Texts(std::istream_iterator<std::string>(words), {});
            continue;
        }
        const std::vector<double> numbers(std::istream_iterator<double>(words), {});
        if (std::ssize(numbers) < width)
            return false;
        array.header = {{{{}, "f8", 8}}, false, false, {std::ssize(numbers) / width, width}};
        array.content = Input({}, {reinterpret_cast<const std::uint8_t*>(numbers.data()),
                                   numbers.size() * sizeof(double)});
    }
    return equalsItself(modelicaResult(arrays));
} catch (const DecodeError&) {
    return false;
}

Texts modelicaSeeds()
{
    return {"Aclass 0 Atrajectory 1.1\nname 0 Time h v k\ndescription 0 [s] [m|mm]\n"
            "dataInfo 2 0 1 2 2 2 -2 1 2\ndata_1 2 0 5 1 5\ndata_2 3 0 1 2 1 3 4\n",
            "Aclass 0 Atrajectory 1.0\nnames 0 Time h\ndata 2 0 1 1 2\n"};
}

} // namespace

const Target spiceTarget{[](std::string_view input) { return checkFile("input.raw", input); },
                         spiceSeeds,
                         "0 1 3 -1 1e15 1e308 nan complex double unpadded Offset: Binary: Values:"};

const Target touchstoneTarget{[](std::string_view input) { return checkFile("input.s2p", input); },
                              touchstoneSeeds,
                              "0 -1 4 317 1e308 nan # ! MA Y GHz Upper [End] [Noise Data]"};

const Target labviewTarget{[](std::string_view input) { return checkFile("input.lvm", input); },
                           labviewSeeds,
                           "0 -1 1e308 NaN 1,5 X_Value Comment X0 ***Start_Special*** text"};

const Target vcdTarget{[](std::string_view input) { return checkFile("input.vcd", input); },
                       vcdSeeds, "0 65536 65537 -1 #1e15 b bz r rnan sidle $end $var $upscope fs"};

const Target modelicaTarget{checkModelica, modelicaSeeds, "0 1 3 -9 0.5 1e308 binTrans data_1"};

} // namespace deltascope::fuzz
