#pragma once

#include "core/model/git.h"

#include <git2.h>

#include <memory>

namespace deltascope::core {

/// One of libgit2's objects, with the function that frees it.
template <class T>
using GitHandle = std::unique_ptr<T, void (*)(T*)>;

/// The checkout around one place. For one thread at a time. Every failure is an Error that names
/// the place.
class Repository {
public:
    explicit Repository(const std::filesystem::path& place);

    [[nodiscard]] git_repository* get() const { return m_repository.get(); }
    /// The place as Git names it. Empty for the top of the checkout.
    [[nodiscard]] const std::string& name() const { return m_name; }
    /// From the place to a file that Git names so.
    [[nodiscard]] std::string nameFromPlace(const std::string& name) const;

    /// Throws for one of libgit2's error codes.
    void check(int code) const;

    /// Calls a function that makes an object through its first argument.
    template <class T, class... Parameters>
    [[nodiscard]] GitHandle<T> make(int (*create)(T**, Parameters...), void (*free)(T*),
                                    std::type_identity_t<Parameters>... arguments) const
    {
        T* made = nullptr;
        check(create(&made, arguments...));
        return {made, free};
    }

    [[nodiscard]] GitHandle<git_commit> commit(const std::string& revision) const;
    [[nodiscard]] GitHandle<git_tree> treeOf(const git_commit& commit) const;
    /// Null for the first commit, and at the end of a shallow clone.
    [[nodiscard]] static GitHandle<git_commit> parentOf(const git_commit& commit);
    /// Null if the tree has nothing of this name.
    [[nodiscard]] static GitHandle<git_tree_entry> entryOf(const git_tree& tree,
                                                           const std::string& name);

private:
    std::filesystem::path m_place;
    GitHandle<git_repository> m_repository{nullptr, git_repository_free};
    std::string m_name;
};

[[nodiscard]] std::string idOf(const git_commit& commit);

// The parts of GitModule that walk through commits.
[[nodiscard]] std::map<std::string, std::string> formerNames(const std::filesystem::path& folder,
                                                             const std::string& commit);
[[nodiscard]] std::vector<Commit> historyOf(const std::filesystem::path& place, std::size_t most);
[[nodiscard]] std::vector<Commit> branchesAndTags(const std::filesystem::path& place);

} // namespace deltascope::core
