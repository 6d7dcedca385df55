#include "core/trace/read/native/modelica.h"

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/read/headings.h"
#include "core/trace/read/readers.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

namespace deltascope::core {

namespace {

/// The matrices of a result. `name` lists the variables, and `dataInfo` gives each a column of
/// `data_1`, which has the constants, or of `data_2`. Variables that are equal share a column, and
/// a negative column number stands for the negated values.
class ModelicaMatrices {
public:
    explicit ModelicaMatrices(std::span<const StoredArray> arrays)
    {
        for (const StoredArray& array : arrays)
            m_unused[array.name] = &array;
        const std::vector<std::string> kind = texts("Aclass");
        m_isResult = kind.size() > 1 && kind[0] == "Atrajectory";
        m_transposed = kind.size() > 3 && kind[3] == "binTrans";
    }

    [[nodiscard]] bool isResult() const { return m_isResult; }
    [[nodiscard]] bool has(const std::string& name) const { return m_unused.contains(name); }
    [[nodiscard]] const auto& unused() const { return m_unused; }

    /// Empty if there is no such matrix.
    std::vector<std::string> texts(const std::string& name)
    {
        if (!has(name) || !m_unused[name]->texts)
            return {};
        std::vector<std::string> lines = *m_unused.extract(name).mapped()->texts;
        if (m_transposed && !lines.empty()) {
            const std::vector<std::string> rows =
                std::exchange(lines, std::vector<std::string>(lines[0].size()));
            for (const std::string& row : rows) {
                for (std::size_t i = 0; i < std::min(row.size(), lines.size()); ++i)
                    lines[i] += row[i];
            }
        }
        for (std::string& line : lines)
            line = validText(trimmed(line.substr(0, line.find('\0'))));
        return lines;
    }

    std::vector<Signal> columns(const std::string& name)
    {
        if (!has(name) || m_unused[name]->texts)
            return {};
        const StoredArray& array = *m_unused.extract(name).mapped();
        NpyHeader header = array.header;
        header.checkFileSize(array.content.size());
        if (m_transposed) {
            std::ranges::reverse(header.shape);
            header.fortran = false;
        }
        return readNpyColumns(array.content, header).columns;
    }

private:
    std::map<std::string, const StoredArray*> m_unused;
    bool m_isResult = false;
    bool m_transposed = false;
};

/// A description ends as in "[m/s]" or "[rad|deg]", where the second unit is only for display.
std::string unitInDescription(std::string_view description)
{
    const std::size_t open = description.rfind('[');
    if (open == npos || !description.ends_with(']'))
        return {};
    description.remove_prefix(open + 1);
    return std::string(description.substr(0, description.find_first_of("|:]")));
}

Samples negated(const Samples& samples)
{
    std::vector<double> values(samples.size());
    samples.read(0, values);
    std::ranges::transform(values, values.begin(), [](double value) { return 0 - value; });
    return Samples(values);
}

/// A parameter is stored for the start and the end, and is the same at both.
Samples constantOver(const Samples& stored, Index rows, const std::string& name, Trace& trace)
{
    std::vector<double> values(stored.size());
    stored.read(0, values);
    if (std::ranges::count(values, values[0]) < std::ssize(values))
        trace.unread.push_back(
            {"the parameter " + name, hashOf({reinterpret_cast<const std::uint8_t*>(values.data()),
                                              values.size() * sizeof(double)})});
    return Samples::repeated(values[0], rows);
}

} // namespace

std::optional<Trace> modelicaResult(std::span<const StoredArray> arrays)
{
    ModelicaMatrices matrices(arrays);
    if (!matrices.isResult())
        return std::nullopt;
    // Version 1.0 has one matrix, with a column for each name.
    const bool isPlain = matrices.has("names");
    const std::vector<std::string> names = matrices.texts(isPlain ? "names" : "name");
    std::vector<std::string> descriptions = matrices.texts("description");
    descriptions.resize(names.size());
    const std::vector<Signal> places = matrices.columns("dataInfo");
    const std::array blocks{matrices.columns("data_1"),
                            matrices.columns(isPlain ? "data" : "data_2")};
    if (names.size() < 2 || blocks[1].empty() ||
        (!isPlain && (places.size() < 2 || places[0].samples.size() != std::ssize(names))))
        throwDamaged("its matrices are not those of a whole Modelica result");
    const Index rows = blocks[1][0].samples.size();
    checkTableSize(std::ssize(names), 0);

    Trace trace;
    trace.format = "Modelica MAT";
    trace.named = true;
    trace.axisColumn = 0;
    std::map<std::pair<std::size_t, double>, Samples> named{{{0, 1}, {}}};
    for (Index i = 0; i < std::ssize(names); ++i) {
        const double number = isPlain || i == 0 ? 2 : static_cast<double>(places[0].samples.at(i));
        const double column =
            isPlain || i == 0 ? i + 1 : static_cast<double>(places[1].samples.at(i));
        const std::size_t block = number == 1 ? 0 : 1;
        const bool exists = number >= 0 && number <= 2 && std::abs(column) >= 1 &&
                            std::abs(column) <= blocks.at(block).size();
        if (!exists)
            throw DecodeError(
                fmt::format("its variable '{}' is in no column of data_1 or data_2", names[i]),
                "Save the result as CSV");
        Samples& samples = named[{block, column}];
        if (samples.size() == 0) {
            samples = blocks.at(block)[static_cast<std::size_t>(std::abs(column)) - 1].samples;
            samples = column < 0 ? negated(samples) : samples;
            samples = block == 0 ? constantOver(samples, rows, names[i], trace) : samples;
        }
        const std::string unit = unitInDescription(descriptions[i]);
        trace.columns.push_back({names[i], i == 0 && unit.empty() ? "s" : unit, samples});
    }
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        for (Index column = 1; column <= std::ssize(blocks.at(block)); ++column) {
            if (named.contains({block, column}) || named.contains({block, -column}))
                continue;
            const std::string name = fmt::format("data_{}[{}]", block + 1, column);
            const Samples& samples = blocks.at(block)[column - 1].samples;
            trace.columns.push_back(
                {name, {}, block == 0 ? constantOver(samples, rows, name, trace) : samples});
        }
    }
    for (const auto& [name, array] : matrices.unused())
        trace.unread.push_back(
            {"the matrix " + validText(name),
             array->texts ? joined(*array->texts) : hashOf(array->content.bytes())});
    return trace;
}

} // namespace deltascope::core
