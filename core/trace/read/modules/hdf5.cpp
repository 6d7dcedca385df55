#include "core/base/text.h"
#include "core/base/units.h"
#include "core/trace/read/modules/arrays.h"

#include <fmt/core.h>
#include <hdf5.h>

namespace deltascope::core {

namespace {

/// Owns an identifier of any kind.
class Hdf5Handle {
public:
    /// Throws DecodeError for the negative one of a failed call.
    explicit Hdf5Handle(hid_t id) : m_id(id)
    {
        if (id < 0)
            throwDamaged("a part of it cannot be opened");
    }
    ~Hdf5Handle() { H5Idec_ref(m_id); }
    Hdf5Handle(const Hdf5Handle&) = delete;
    Hdf5Handle& operator=(const Hdf5Handle&) = delete;

    operator hid_t() const { return m_id; }

private:
    hid_t m_id;
};

std::vector<Index> shapeOfSpace(hid_t space)
{
    if (H5Sget_simple_extent_type(space) == H5S_NULL)
        return {0};
    std::vector<hsize_t> lengths(std::max(H5Sget_simple_extent_ndims(space), 0));
    H5Sget_simple_extent_dims(space, lengths.data(), nullptr);
    return {lengths.begin(), lengths.end()};
}

/// Nothing unless the type is an integer, an enumeration or a float.
std::optional<NpyField> numberField(hid_t type, std::string name = {})
{
    const H5T_class_t kind = H5Tget_class(type);
    if (kind == H5T_ENUM)
        return numberField(Hdf5Handle(H5Tget_super(type)), std::move(name));
    if (kind != H5T_INTEGER && kind != H5T_FLOAT)
        return std::nullopt;
    const auto size = static_cast<Index>(H5Tget_size(type));
    const char letter = kind == H5T_FLOAT ? 'f' : H5Tget_sign(type) == H5T_SGN_NONE ? 'u' : 'i';
    return NpyField{std::move(name), fmt::format("{}{}", letter, size), size};
}

/// The fields of a packed native type. Empty unless all are numbers.
std::vector<NpyField> fieldsOf(hid_t type)
{
    if (const std::optional<NpyField> field = numberField(type))
        return {*field};
    std::vector<NpyField> fields;
    for (int i = 0; H5Tget_class(type) == H5T_COMPOUND && i < H5Tget_nmembers(type); ++i) {
        const std::unique_ptr<char, herr_t (*)(void*)> name(H5Tget_member_name(type, i),
                                                            H5free_memory);
        const auto field = numberField(Hdf5Handle(H5Tget_member_type(type, i)), name.get());
        if (!field)
            return {};
        fields.push_back(*field);
    }
    const bool isComplex =
        fields.size() == 2 && fields[0].code[0] == 'f' && fields[0].code == fields[1].code &&
        (fields[0].name + fields[1].name == "ri" || fields[0].name + fields[1].name == "realimag");
    if (isComplex)
        return {{{}, fmt::format("c{}", 2 * fields[0].bytes), 2 * fields[0].bytes}};
    return fields;
}

class Hdf5Reader {
public:
    explicit Hdf5Reader(Bytes bytes) : m_bytes(bytes) {}

    StoredArrays read()
    {
        H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
        H5PLset_loading_state(0);
        const Hdf5Handle access(H5Pcreate(H5P_FILE_ACCESS));
        // The usual driver wants the path's true name, which a file in memory lacks.
        H5Pset_fapl_stdio(access);
        const hid_t opened = H5Fopen(m_bytes.path().c_str(), H5F_ACC_RDONLY, access);
        if (opened < 0)
            throwDamaged("it cannot be opened as HDF5");
        const Hdf5Handle file(opened);
        std::vector<std::pair<std::string, H5L_info_t>> links;
        const auto collect = [](hid_t, const char* name, const H5L_info_t* info, void* list) {
            static_cast<decltype(links)*>(list)->emplace_back(name, *info);
            return 0;
        };
        if (H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, collect, &links) < 0)
            throwDamaged("its groups cannot be listed");
        readAttributes(Hdf5Handle(H5Oopen(file, "/", H5P_DEFAULT)), {});
        for (const auto& [name, link] : links)
            readLink(file, name, link);
        return std::move(m_found);
    }

private:
    using Read = std::function<herr_t(hid_t type, void* into)>;

    [[noreturn]] static void refuse(const std::string& name, std::string_view what)
    {
        throw DecodeError(fmt::format("'{}' in it {}, which is not supported", name, what),
                          "Save the signals as plain arrays in one file");
    }

    void readLink(hid_t file, const std::string& name, const H5L_info_t& link)
    {
        if (link.type == H5L_TYPE_SOFT) {
            std::string target(link.u.val_size, '\0');
            H5Lget_val(file, name.c_str(), target.data(), target.size(), H5P_DEFAULT);
            m_found.attributes.push_back({"target of " + name, target.substr(0, target.find('\0')),
                                          Attribute::Role::Meaning});
            return;
        }
        if (link.type != H5L_TYPE_HARD)
            refuse(name, "is a link to another file");
        const Hdf5Handle object(H5Oopen(file, name.c_str(), H5P_DEFAULT));
        const std::string unit = readAttributes(object, name);
        if (H5Iget_type(object) != H5I_DATASET)
            return;
        const Hdf5Handle creation(H5Dget_create_plist(object));
        if (H5Pget_external_count(creation) > 0 || H5Pget_layout(creation) == H5D_VIRTUAL)
            refuse(name, "keeps its data in other files");
        if (H5Pall_filters_avail(creation) <= 0)
            refuse(name, "is compressed by another filter than gzip or szip");
        auto array =
            readArray(name, Hdf5Handle(H5Dget_type(object)), Hdf5Handle(H5Dget_space(object)),
                      [&](hid_t type, void* into) {
                          return H5Dread(object, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, into);
                      });
        if (!array)
            refuse(name, "holds something else than numbers, strings or records of numbers");
        array->unit = unit;
        m_found.arrays.push_back(std::move(*array));
    }

    /// Nothing for a type that is neither numbers nor strings.
    std::optional<StoredArray> readArray(const std::string& name, hid_t stored, hid_t space,
                                         const Read& read)
    {
        const Hdf5Handle type(H5Tget_native_type(stored, H5T_DIR_ASCEND));
        if (H5Tget_class(type) == H5T_COMPOUND)
            H5Tpack(type);
        StoredArray array{name, {fieldsOf(type), false, false, shapeOfSpace(space)}};
        array.header.structured =
            !array.header.fields.empty() && !array.header.fields[0].name.empty();
        const bool isText = H5Tget_class(type) == H5T_STRING;
        if (array.header.fields.empty() && !isText)
            return std::nullopt;
        const auto size = static_cast<Index>(H5Tget_size(type));
        const Index bytes = m_bytes.claim(array.header.shape, size);
        Input::Buffer buffer({bytes, 1});
        if (bytes > 0 && read(type, buffer.view().data) < 0)
            throwDamaged(fmt::format("'{}' cannot be read", name));
        if (!isText && bytes > 0) {
            array.content = Input({}, std::move(buffer));
            return array;
        }
        array.texts.emplace();
        for (Index at = 0; at < bytes; at += size) {
            const char* const own = reinterpret_cast<const char*>(buffer.view().data) + at;
            if (H5Tis_variable_str(type) > 0) {
                const std::unique_ptr<char, herr_t (*)(void*)> text(
                    *reinterpret_cast<char* const*>(own), H5free_memory);
                array.texts->emplace_back(text ? text.get() : "");
            } else {
                array.texts->emplace_back(own,
                                          std::string_view(own, size).find_last_not_of('\0') + 1);
            }
        }
        return array;
    }

    /// Returns the object's unit, if an attribute gives one.
    std::string readAttributes(hid_t object, const std::string& owner)
    {
        constexpr std::string_view meanings =
            " scale_factor add_offset scale offset gain dt fs rate sample_rate samplerate "
            "sampling_rate t0 _fillvalue ";
        constexpr Index mostListed = 16;
        std::vector<std::string> names;
        const auto collect = [](hid_t, const char* name, const H5A_info_t*, void* list) {
            static_cast<decltype(names)*>(list)->emplace_back(name);
            return 0;
        };
        if (H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names) < 0)
            throwDamaged("its attributes cannot be listed");
        std::string unit;
        for (const std::string& name : names) {
            const Hdf5Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
            const std::string label = owner.empty() ? name : fmt::format("{} of {}", name, owner);
            auto array = readArray(
                label, Hdf5Handle(H5Aget_type(attribute)), Hdf5Handle(H5Aget_space(attribute)),
                [&](hid_t type, void* into) { return H5Aread(attribute, type, into); });
            // References, which tie an axis to its datasets, hold no samples.
            if (!array)
                continue;
            std::vector<double> numbers(
                array->texts ? 0 : array->content.size() / array->header.recordBytes());
            if (!array->texts && (std::ssize(numbers) > mostListed ||
                                  H5Aread(attribute, H5T_NATIVE_DOUBLE, numbers.data()) < 0)) {
                m_found.arrays.push_back(std::move(*array));
                continue;
            }
            std::vector<std::string> values = array->texts.value_or(std::vector<std::string>());
            for (const double number : numbers)
                values.push_back(fmt::format("{}", number));
            if (H5Iget_type(object) == H5I_DATASET &&
                (folded(name) == "unit" || folded(name) == "units"))
                unit = joined(values);
            else
                m_found.attributes.push_back(
                    {label, joined(values),
                     meanings.find(' ' + folded(name) + ' ') == std::string_view::npos
                         ? Attribute::Role::Metadata
                         : Attribute::Role::Meaning,
                     name == "scale_factor" ? "1"
                     : name == "add_offset" ? "0"
                                            : ""});
        }
        return unit;
    }

    LibraryFile m_bytes;
    StoredArrays m_found;
};

} // namespace

StoredArrays decodeHdf5(Bytes bytes)
{
    return Hdf5Reader(bytes).read();
}

} // namespace deltascope::core
