#include "core/image/tools.h"

#include "app/cli/outputs.h"
#include "app/cli/terminal.h"
#include "core/engine/kinds.h"
#include "core/image/read/read_image.h"
#include "core/image/write/write_image.h"
#include "core/trace/read/read_trace.h"
#include "core/trace/tools.h"

namespace deltascope::cli {

namespace {

using Operation = core::Compositing::Operation;

struct CompositeArguments {
    core::Compositing how;
    std::vector<std::filesystem::path> files;
    std::filesystem::path output;
    core::Options reading;
    bool scaled = false; ///< --round or --scale was given.
};

template <class Content>
Content compositeOf(const std::vector<Content>& inputs, const core::Compositing& how)
{
    const auto work = [&](core::Backend backend) {
        return core::composite(inputs, {how.operation, how.scaling, backend});
    };
    return core::withCpuFallback(how.backend, work, printError);
}

int runComposite(const CompositeArguments& request)
{
    const bool ratio = request.how.operation == Operation::Ratio;
    if (request.files.size() < 2)
        throw core::Error("composite", "one FILE is not enough", "Name two or more");
    if (ratio && request.files.size() != 2)
        throw core::Error("composite ratio", "it takes exactly two files",
                          "Name the dividend and then the divisor");
    if (!ratio && request.scaled)
        throw core::Error("composite", "--round and --scale apply only to ratio", "Leave them out");
    protectInputs(request.output, request.files);
    core::finishWritesOnSignals();
    const core::Input first(request.files.front());
    std::vector<core::Image> images;
    std::vector<core::Trace> traces;
    for (const std::filesystem::path& file : request.files) {
        const core::Input source = file == request.files.front() ? first : core::Input(file);
        if (kindOfPair(first, source, request.reading) == core::PairKind::Trace)
            traces.push_back(core::readTrace(source, request.reading));
        else
            images.push_back(core::readImage(source.inMemory().bytes(), source.name()));
    }
    if (images.empty())
        core::writeTrace(request.output, compositeOf(traces, request.how));
    else
        core::writeImage(request.output, compositeOf(images, request.how));
    return 0;
}

} // namespace

Command compositeCommand()
{

    const auto request = std::make_shared<CompositeArguments>();
    Command command{
        "composite",
        "Combine images or traces sample by sample",
        "Examples:\n"
        "  deltascope composite max run1.exr run2.exr run3.exr -o brightest.exr\n"
        "  deltascope composite min run1.csv run2.csv -o lowest.csv\n"
        "  deltascope composite ratio actual.png expected.png --scale -7 -o ratio.png",
        {{"OPERATION", "", "min, max, or ratio: the first file divided by the second",
          [request](const std::string& text) {
              request->how.operation = static_cast<Operation>(
                  core::chooseWord("composite", text, {"min", "max", "ratio"}));
          },
          Count::Required},
         {"FILE", "", "Images of one size, or traces of the same signals",
          [request](const std::string& text) { request->files.emplace_back(text); },
          Count::OneOrMore},
         {"-o,--output", "FILE", "The file to write, in the format of its extension",
          intoPath("--output", request->output), Count::Required},
         {"--round", "even|away|zero", "How a ratio of integers is rounded; even by default",
          [request](const std::string& text) {
              request->how.scaling.rounding = static_cast<kernels::Rounding>(
                  core::chooseWord("--round", text, {"even", "away", "zero"}));
              request->scaled = true;
          }},
         {"--scale", "N", "Multiply the ratio by 2^-N before rounding",
          [request](const std::string& text) {
              request->how.scaling.scale =
                  wholeNumber("--scale", text, -kernels::maxScale, kernels::maxScale);
              request->scaled = true;
          }},
         backendArgument(request->how.backend)},
        [request] { return runComposite(*request); }};
    addReadingArguments(command.arguments, request->reading);
    return command;
}

} // namespace deltascope::cli
