#include "core/model/modules/repository.h"

#include "core/base/error.h"

namespace deltascope::core {

namespace fs = std::filesystem;

Repository::Repository(const fs::path& place) : m_place(place)
{
    static const int started = git_libgit2_init();
    check(started);
    // A file that is a link stays one, as Git knows it by its own name.
    std::error_code absent;
    const fs::path whole = absolute(place);
    const fs::path real = is_directory(whole, absent)
                              ? canonical(whole, absent)
                              : weakly_canonical(whole.parent_path(), absent) / whole.filename();
    fs::path folder = real;
    while (!is_directory(folder, absent) && folder.has_relative_path())
        folder = folder.parent_path();
    git_repository* found = nullptr;
    const int code =
        git_repository_open_ext(&found, folder.c_str(), GIT_REPOSITORY_OPEN_CROSS_FS, nullptr);
    m_repository.reset(found);
    if (code == GIT_ENOTFOUND || (found && git_repository_is_bare(found) != 0))
        throw Error(place.string(), "it is not in a Git checkout", "Name a file or folder in one");
    check(code);
    m_name = real.lexically_relative(canonical(fs::path(git_repository_workdir(found)), absent));
    if (m_name == ".")
        m_name.clear();
}

std::string Repository::nameFromPlace(const std::string& name) const
{
    return fs::path(name).lexically_relative(m_name);
}

void Repository::check(int code) const
{
    if (code >= 0)
        return;
    const git_error* error = git_error_last();
    throw Error(m_place.string(),
                std::string("Git cannot read it: ") +
                    (error ? error->message : "no cause is known"),
                "Check the checkout with `git status`");
}

GitHandle<git_commit> Repository::commit(const std::string& revision) const
{
    git_object* found = nullptr;
    const int code = git_revparse_single(&found, get(), (revision + "^{commit}").c_str());
    const GitHandle<git_object> object(found, git_object_free);
    if (code < 0)
        throw Error(m_place.string(), "its checkout has no commit \"" + revision + '"',
                    git_repository_is_shallow(get()) == 1
                        ? "This clone is shallow: fetch more, as with `git fetch --unshallow`"
                        : "Name a branch, a tag or a commit, such as HEAD~1");
    return make(git_commit_lookup, git_commit_free, get(), git_object_id(found));
}

GitHandle<git_tree> Repository::treeOf(const git_commit& commit) const
{
    return make(git_commit_tree, git_tree_free, &commit);
}

GitHandle<git_commit> Repository::parentOf(const git_commit& commit)
{
    git_commit* parent = nullptr;
    return {git_commit_parent(&parent, &commit, 0) == 0 ? parent : nullptr, git_commit_free};
}

GitHandle<git_tree_entry> Repository::entryOf(const git_tree& tree, const std::string& name)
{
    git_tree_entry* entry = nullptr;
    return {git_tree_entry_bypath(&entry, &tree, name.c_str()) == 0 ? entry : nullptr,
            git_tree_entry_free};
}

std::string idOf(const git_commit& commit)
{
    return git_oid_tostr_s(git_commit_id(&commit));
}

} // namespace deltascope::core
