#include "core/trace/read/modules/arrays.h"

#include <fmt/core.h>
#include <matio.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace deltascope::core {

namespace {

using MatVariable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

/// libmatio reports some failures only in its log. Guarded by LibraryFile.
std::string matComplaint;

bool isMatOfHdf5(Bytes bytes)
{
    return asText(bytes).starts_with("MATLAB 7.3");
}

/// A temporary copy with a true name. libmatio opens version 7.3 through HDF5's usual driver, which
/// refuses a file in memory.
class NamedCopy {
public:
    explicit NamedCopy(Bytes bytes)
    {
        try {
            m_path = std::filesystem::temp_directory_path() / "deltascope-XXXXXX";
            Descriptor(::mkstemp(m_path.data())).write(asText(bytes));
        } catch (const std::system_error& error) {
            std::remove(m_path.c_str());
            throw DecodeError("a temporary copy of it cannot be made: " + error.code().message(),
                              "Set TMPDIR to a folder with room for it");
        }
    }
    ~NamedCopy() { std::remove(m_path.c_str()); }
    NamedCopy(const NamedCopy&) = delete;
    NamedCopy& operator=(const NamedCopy&) = delete;

    [[nodiscard]] const std::string& path() const { return m_path; }

private:
    std::string m_path;
};

/// Walks the lengths of the variables, since libmatio takes a cut file for one that has ended.
/// Returns how many there are; nothing for version 7.3, which HDF5 checks.
std::optional<Index> countMatVariables(Bytes bytes)
{
    constexpr std::uint64_t headerBytes = 128;
    const bool versionFive = asText(bytes).starts_with("MATLAB");
    if (isMatOfHdf5(bytes))
        return std::nullopt;
    const bool little = versionFive ? littleEndian(bytes, headerBytes - 2, 1) == 'I'
                                    : littleEndian(bytes, 0, 4) < 1000;
    const auto word = [&](std::uint64_t at) {
        return (little ? littleEndian : bigEndian)(bytes, at, 4);
    };
    Index count = 0;
    double at = versionFive ? headerBytes : 0;
    for (; at < bytes.size(); ++count) {
        const auto start = static_cast<std::uint64_t>(at);
        constexpr std::array<double, 10> sizes{8, 4, 4, 2, 2, 1};
        at += versionFive ? 8 + word(start + 4)
                          : 20 + word(start + 16) +
                                sizes.at(word(start) / 10 % 10) * word(start + 4) *
                                    word(start + 8) * (word(start + 12) != 0 ? 2 : 1);
    }
    if (at > bytes.size())
        throwTruncated();
    return count;
}

std::vector<Index> shapeOf(const matvar_t& variable)
{
    return {variable.dims, variable.dims + (variable.dims ? variable.rank : 0)};
}

/// The fields of a structure or the cells of a cell array, with their names.
std::vector<std::pair<std::string, const matvar_t*>> membersOf(const std::string& name,
                                                               const matvar_t& variable)
{
    std::vector<std::pair<std::string, const matvar_t*>> members;
    const bool isStructure = variable.class_type == MAT_C_STRUCT;
    if (!variable.data || (!isStructure && variable.class_type != MAT_C_CELL))
        return members;
    const std::size_t count = variable.nbytes / sizeof(matvar_t*);
    const std::size_t fields =
        isStructure ? Mat_VarGetNumberOfFields(const_cast<matvar_t*>(&variable)) : 1;
    for (std::size_t i = 0; fields > 0 && i < count; ++i) {
        const std::string place =
            !isStructure
                ? fmt::format("{{{}}}", i + 1)
                : fmt::format("{}.{}", count > fields ? fmt::format("({})", i / fields + 1) : "",
                              Mat_VarGetStructFieldnames(&variable)[i % fields]);
        if (const matvar_t* member = static_cast<matvar_t**>(variable.data)[i])
            members.emplace_back(name + place, member);
    }
    return members;
}

/// Before any of its numbers are read.
void checkMatVariable(const std::string& name, const matvar_t& variable, LibraryFile& file)
{
    const matio_classes kind = variable.class_type;
    if (kind == MAT_C_SPARSE || kind == MAT_C_OBJECT || kind > MAT_C_UINT64)
        throw DecodeError(fmt::format("its variable '{}' is a sparse matrix, a function or an "
                                      "object such as a timeseries, which are not supported",
                                      name),
                          "Save its times and values as plain arrays, or in a structure");
    if (kind != MAT_C_EMPTY)
        std::ignore = file.claim(shapeOf(variable), static_cast<Index>(Mat_SizeOfClass(kind)) *
                                                        (variable.isComplex != 0 ? 2 : 1));
    for (const auto& [own, member] : membersOf(name, variable))
        checkMatVariable(own, *member, file);
}

/// MATLAB stores a matrix column by column, also one of letters.
std::vector<std::string> rowsOfLetters(const matvar_t& variable)
{
    const std::string_view bytes(static_cast<const char*>(variable.data), variable.nbytes);
    const std::size_t size = std::max(variable.data_size, 1);
    std::vector<std::string> rows(variable.dims[0]);
    for (std::size_t i = 0; i < bytes.size() / size; ++i) {
        const std::string_view letter = bytes.substr(i * size, size);
        rows[i % rows.size()] +=
            letter.substr(0, std::max<std::size_t>(letter.find_last_not_of('\0') + 1, 1));
    }
    return rows;
}

void addMatVariable(const std::string& name, const matvar_t& variable, StoredArrays& found)
{
    const std::vector<Index> shape = shapeOf(variable);
    if (variable.class_type == MAT_C_STRUCT || variable.class_type == MAT_C_CELL) {
        for (const auto& [own, member] : membersOf(name, variable))
            addMatVariable(own, *member, found);
        return;
    }
    StoredArray& array = found.arrays.emplace_back(StoredArray{name, {{}, false, true, shape}});
    if (shape.empty() || std::ranges::count(shape, 0) > 0) {
        array.texts.emplace();
        return;
    }
    if (!variable.data || variable.class_type == MAT_C_EMPTY)
        throw DecodeError(fmt::format("its variable '{}' cannot be read", name),
                          "Save its times and values as plain arrays");
    if (variable.class_type == MAT_C_CHAR) {
        array.texts = rowsOfLetters(variable);
        return;
    }
    const matio_types type = variable.data_type;
    const bool floats = type == MAT_T_DOUBLE || type == MAT_T_SINGLE;
    const bool withSign =
        type == MAT_T_INT8 || type == MAT_T_INT16 || type == MAT_T_INT32 || type == MAT_T_INT64;
    const Index size = variable.data_size;
    const auto bytes = static_cast<Index>(variable.nbytes);
    if (variable.isComplex == 0) {
        array.header.fields = {{{},
                                fmt::format("{}{}",
                                            floats     ? 'f'
                                            : withSign ? 'i'
                                                       : 'u',
                                            size),
                                size}};
        array.content = Input({}, Bytes(static_cast<const std::uint8_t*>(variable.data), bytes));
        return;
    }
    if (!floats)
        throw DecodeError(
            fmt::format("its variable '{}' holds complex integers, which are not supported", name),
            "Save it as doubles");
    const auto& parts = *static_cast<const mat_complex_split_t*>(variable.data);
    Input::Buffer buffer({2 * bytes, 1});
    for (Index at = 0; at < bytes; at += size) {
        std::memcpy(buffer.view().data + 2 * at, static_cast<const char*>(parts.Re) + at, size);
        std::memcpy(buffer.view().data + 2 * at + size, static_cast<const char*>(parts.Im) + at,
                    size);
    }
    array.header.fields = {{{}, fmt::format("c{}", 2 * size), 2 * size}};
    array.content = Input({}, std::move(buffer));
}

} // namespace

StoredArrays decodeMat(Bytes bytes)
{
    const std::optional<Index> stated = countMatVariables(bytes);
    LibraryFile file(bytes);
    matComplaint.clear();
    Mat_LogInitFunc("", [](int /*level*/, auto* message) { matComplaint = message; });
    const auto copy = isMatOfHdf5(bytes) ? std::make_unique<NamedCopy>(bytes) : nullptr;
    const std::string path = copy ? copy->path() : file.path();
    const std::unique_ptr<mat_t, int (*)(mat_t*)> mat(Mat_Open(path.c_str(), MAT_ACC_RDONLY),
                                                      Mat_Close);
    if (!mat)
        throwDamaged("it cannot be opened as a MAT file");
    StoredArrays found;
    Index count = 0;
    for (MatVariable next(nullptr, Mat_VarFree); next.reset(Mat_VarReadNextInfo(mat.get())), next;
         ++count)
        checkMatVariable(next->name ? next->name : "", *next, file);
    Mat_Rewind(mat.get());
    Index read = 0;
    for (MatVariable next(nullptr, Mat_VarFree);
         next.reset(Mat_VarReadNext(mat.get())), next && matComplaint.empty(); ++read)
        addMatVariable(next->name ? next->name : "", *next, found);
    if (!matComplaint.empty() || read != count || stated.value_or(count) != count)
        throwDamaged(matComplaint.empty() ? "not all of its variables can be read" : matComplaint);
    return found;
}

} // namespace deltascope::core
