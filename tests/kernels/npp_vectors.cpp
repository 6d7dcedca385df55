// Runs a file of test vectors, one JSON object a line, on one back end.

#include "tests/support/npp_caller.h"
#include "tests/support/problem.h"

#include <nlohmann/json.hpp>

#include <fstream>
#include <iostream>

namespace {

using namespace deltascope;
using namespace deltascope::testing;
using nlohmann::json;

void appendNumbers(const json& value, Answer& numbers)
{
    if (value.is_array()) {
        for (const json& element : value)
            appendNumbers(element, numbers);
    } else if (value.is_string()) {
        numbers.push_back(std::stold(value.get<std::string>()));
    } else {
        numbers.push_back(value.get<Number>());
    }
}

Answer numbersOf(const json& value)
{
    Answer numbers;
    appendNumbers(value, numbers);
    return numbers;
}

Problem problemOf(const json& vector)
{
    const auto name = vector.at("function").get<std::string>();
    const auto variant = std::ranges::find(nppVariants(), name, &Variant::name);
    if (variant == nppVariants().end())
        throw std::invalid_argument("there is no function " + name);
    const Size size = variant->isSignal() ? Size{vector.at("length"), 1}
                                          : Size{vector.at("width"), vector.at("height")};
    if (size.width < 1 || size.height < 1)
        throw std::invalid_argument("the size must be positive");

    Random random;
    Problem problem(*variant, size, Margins::Style::Odd, random);
    const auto store = [&](Surface& surface, const char* key) {
        problem.store(surface, numbersOf(vector.at(key)));
    };
    const bool twoSources = vector.contains("src1");
    store(problem.first, twoSources ? "src1" : "src");
    if (!variant->findsExtremes())
        store(problem.second, twoSources ? "src2" : "src_dst");
    if (variant->kind == Kind::Div)
        store(problem.target, "dst");
    if (variant->isMasked())
        store(problem.mask, "mask");
    problem.channel = vector.value("coi", 1) - 1;
    problem.scaling = {static_cast<kernels::Rounding>(vector.value("round", 0)),
                       vector.value("scale", 0)};
    return problem;
}

/// Expected figures may be NPP's own, which for single precision it computes in single precision.
double toleranceOf(const Variant& variant)
{
    if (variant.name.find("_32f") != std::string::npos)
        return 2e-7;
    const bool samplesOfIntegers = (variant.writesImage() || variant.findsExtremes()) &&
                                   variant.name.find("_64f") == std::string::npos;
    return samplesOfIntegers ? 0 : 1e-12;
}

using Solver = std::function<Answer(Problem&)>;

int runFile(const std::string& path, const Solver& solve)
{
    std::ifstream file(path);
    if (!file)
        throw std::runtime_error("cannot read " + path + "; check the path");
    int total = 0;
    int matching = 0;
    int lineNumber = 0;
    for (std::string line; std::getline(file, line);) {
        ++lineNumber;
        if (line.find_first_not_of(" \t\r") == std::string::npos)
            continue;
        ++total;
        std::string fault;
        try {
            const json vector = json::parse(line);
            Problem problem = problemOf(vector);
            fault = mismatch(solve(problem), numbersOf(vector.at("expect")),
                             toleranceOf(problem.variant));
            if (!fault.empty())
                fault.insert(0, problem.variant.name + ": ");
        } catch (const std::exception& error) {
            fault = error.what();
        }
        if (fault.empty())
            ++matching;
        else
            std::cout << path << ':' << lineNumber << ": " << fault << '\n';
    }
    std::cout << matching << " of " << total << " match\n";
    return total > 0 && matching == total ? 0 : 1;
}

int runOnCpu(const std::string& path)
{
    kernels::CpuContext context;
    return runFile(path, [&](Problem& problem) {
        return problem.outcome(context,
                               callTyped(context, problem.variant, problem.arguments(context)));
    });
}

int runOnCuda([[maybe_unused]] const std::string& path)
{
    static_cast<void>(kernels::probeDevice());
#if DELTASCOPE_HAS_CUDA
    kernels::CudaContext context;
    NppCaller caller(context);
    return runFile(path, [&](Problem& problem) {
        if (const int status = caller.call(problem.variant, problem.arguments(context)))
            throw std::runtime_error(problem.variant.name + ": status " + std::to_string(status));
        return problem.outcome(context, caller.answer(problem.variant));
    });
#else
    return 2;
#endif
}

} // namespace

int main(int argc, char** argv)
{
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() != 2 || (words[1] != "cpu" && words[1] != "cuda")) {
        std::cerr << "usage: npp-vectors FILE cpu|cuda\n";
        return 2;
    }
    try {
        return words[1] == "cpu" ? runOnCpu(words[0]) : runOnCuda(words[0]);
    } catch (const kernels::CudaError& error) {
        std::cerr << "npp-vectors: cannot use CUDA: " << error.what() << '\n';
    } catch (const std::exception& error) {
        std::cerr << "npp-vectors: " << error.what() << '\n';
    }
    return 2;
}
