#include "core/base/error.h"
#include "core/trace/read/modules.h"

#include <zip.h>

namespace deltascope::core {

namespace {

using Archive = std::unique_ptr<zip_t, void (*)(zip_t*)>;

Archive openArchive(Bytes bytes)
{
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    Archive archive(source ? zip_open_from_source(source, ZIP_RDONLY, nullptr) : nullptr,
                    zip_discard);
    if (!archive) {
        zip_source_free(source);
        // The list of entries comes last, so it is what a cut file lacks.
        throwTruncated();
    }
    return archive;
}

/// Checks the sizes of all entries before any memory is taken for one.
std::vector<zip_stat_t> entriesOf(zip_t* archive, std::uint64_t fileBytes)
{
    constexpr std::uint64_t bestDeflateRatio = 1032;
    std::vector<zip_stat_t> entries(zip_get_num_entries(archive, 0));
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        zip_stat_t& entry = entries[i];
        if (zip_stat_index(archive, i, 0, &entry) != 0)
            throwDamaged(zip_strerror(archive));
        if (entry.encryption_method != ZIP_EM_NONE ||
            (entry.comp_method != ZIP_CM_STORE && entry.comp_method != ZIP_CM_DEFLATE))
            throw DecodeError("archives that are encrypted, or packed otherwise than by deflate, "
                              "are not supported",
                              "Save it with numpy.savez or numpy.savez_compressed");
        if (entry.size > std::uint64_t{maxDecodedBytes} - total)
            throw DecodeError("it unpacks to more than 16 GiB", "Save its arrays as NPY files");
        total += entry.size;
    }
    if (total / bestDeflateRatio > fileBytes)
        throwDamaged("it is too short for the sizes that it states");
    return entries;
}

std::vector<Input> unzip(Bytes bytes)
{
    const Archive archive = openArchive(bytes);
    std::vector<Input> members;
    for (const zip_stat_t& entry : entriesOf(archive.get(), bytes.size())) {
        const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
            zip_fopen_index(archive.get(), entry.index, 0), zip_fclose);
        if (!file)
            throwDamaged(zip_strerror(archive.get()));
        const auto size = static_cast<Index>(entry.size);
        Input::Buffer content({size, 1});
        // Reading beyond the end makes libzip test the checksum.
        char beyond = 0;
        if (zip_fread(file.get(), content.view().data, size) != size ||
            zip_fread(file.get(), &beyond, 1) != 0)
            throwDamaged("an entry does not match its size or its checksum");
        members.emplace_back(entry.name, std::move(content));
    }
    return members;
}

} // namespace

extern "C" [[gnu::visibility("default")]] const ArchiveModule deltascopeModule{{}, unzip};

} // namespace deltascope::core
