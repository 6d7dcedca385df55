#include "core/base/error.h"
#include "core/model/input.h"
#include "core/model/modules/repository.h"

#include <array>

namespace deltascope::core {

namespace {

using Path = GitModule::Path;
using Names = GitModule::Names;

/// Text that libgit2 has allocated.
class GitText {
public:
    GitText() = default;
    ~GitText() { git_buf_dispose(&m_buffer); }
    GitText(const GitText&) = delete;
    GitText& operator=(const GitText&) = delete;

    [[nodiscard]] git_buf* target() { return &m_buffer; }
    [[nodiscard]] std::string text() const { return {m_buffer.ptr, m_buffer.size}; }

private:
    git_buf m_buffer{};
};

std::string settingOf(const Repository& repository, const char* key)
{
    GitText value;
    const auto config = repository.make(git_repository_config, git_config_free, repository.get());
    return git_config_get_string_buf(value.target(), config.get(), key) == 0 ? value.text() : "";
}

/// Git LFS commits a few lines that name the real content by its SHA-256.
std::string throughLfs(const Repository& repository, const GitFile& file, std::string content)
{
    constexpr std::string_view key = "\noid sha256:";
    constexpr std::size_t digits = 64;
    const std::size_t at =
        content.starts_with(lfsPointerStart) ? content.find(key) : std::string::npos;
    if (at == std::string::npos)
        return content;
    const std::string id = content.substr(at + key.size(), digits);
    const std::string storage = settingOf(repository, "lfs.storage");
    if (id.size() == digits && id.find_first_not_of("0123456789abcdef") == std::string::npos) {
        const Path object = Path(git_repository_commondir(repository.get())) /
                            (storage.empty() ? "lfs" : storage) / "objects" / id.substr(0, 2) /
                            id.substr(2, 2) / id;
        if (std::error_code absent; is_regular_file(object, absent))
            return readFile(object);
    }
    throw Error(withShortCommit(file.spelt()), "Git LFS holds it, and it has not been fetched",
                "Run `git lfs fetch origin " + file.commit + '`');
}

std::string readStored(const GitFile& file)
{
    constexpr int mostLinks = 8;
    const Repository repository(file.file);
    const GitHandle<git_tree> tree = repository.treeOf(*repository.commit(file.commit));
    Path name = repository.name();
    for (int links = 0; links <= mostLinks; ++links) {
        const GitHandle<git_tree_entry> entry = Repository::entryOf(*tree, name);
        if (!entry || git_tree_entry_type(entry.get()) != GIT_OBJECT_BLOB)
            break;
        const auto blob = repository.make(git_blob_lookup, git_blob_free, repository.get(),
                                          git_tree_entry_id(entry.get()));
        std::string content(static_cast<const char*>(git_blob_rawcontent(blob.get())),
                            git_blob_rawsize(blob.get()));
        if (git_tree_entry_filemode(entry.get()) == GIT_FILEMODE_LINK) {
            name = (name.parent_path() / content).lexically_normal();
        } else if (content.starts_with(lfsPointerStart) || git_blob_is_binary(blob.get()) != 0) {
            return throughLfs(repository, file, std::move(content));
        } else {
            GitText withLineEnds;
            repository.check(
                git_blob_filter(withLineEnds.target(), blob.get(), name.c_str(), nullptr));
            return withLineEnds.text();
        }
    }
    throw Error(withShortCommit(file.spelt()), "that commit has no such file",
                "Check the path and the revision");
}

Names filesAt(const Path& folder, const std::string& commit)
{
    const Repository repository(folder);
    const auto index = repository.make(git_index_new, git_index_free);
    repository.check(
        git_index_read_tree(index.get(), repository.treeOf(*repository.commit(commit)).get()));
    Names names;
    for (std::size_t i = 0; i < git_index_entrycount(index.get()); ++i) {
        const git_index_entry* entry = git_index_get_byindex(index.get(), i);
        if (entry->mode != GIT_FILEMODE_COMMIT)
            names.push_back(repository.nameFromPlace(entry->path));
    }
    return names;
}

Names workingFiles(const Path& folder)
{
    const Repository repository(folder);
    std::string name = repository.name();
    std::array names{name.data()};
    git_diff_options options;
    repository.check(git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION));
    options.flags = GIT_DIFF_INCLUDE_UNMODIFIED | GIT_DIFF_INCLUDE_UNTRACKED |
                    GIT_DIFF_RECURSE_UNTRACKED_DIRS | GIT_DIFF_DISABLE_PATHSPEC_MATCH |
                    GIT_DIFF_IGNORE_SUBMODULES;
    options.pathspec = {names.data(), name.empty() ? 0 : names.size()};
    const auto diff = repository.make(git_diff_index_to_workdir, git_diff_free, repository.get(),
                                      nullptr, &options);
    Names files;
    for (std::size_t i = 0; i < git_diff_num_deltas(diff.get()); ++i) {
        const git_diff_delta* delta = git_diff_get_delta(diff.get(), i);
        if (delta->status != GIT_DELTA_DELETED && delta->new_file.mode != GIT_FILEMODE_COMMIT)
            files.push_back(repository.nameFromPlace(delta->new_file.path));
    }
    return files;
}

std::string commitOf(const Path& place, const std::string& revision)
{
    return idOf(*Repository(place).commit(revision));
}

std::string userName(const Path& place)
try {
    return settingOf(Repository(place), "user.name");
} catch (const Error&) {
    return {};
}

} // namespace

extern "C" [[gnu::visibility("default")]] const GitModule deltascopeModule{
    {},          commitOf,  readStored,      filesAt, workingFiles,
    formerNames, historyOf, branchesAndTags, userName};

} // namespace deltascope::core
