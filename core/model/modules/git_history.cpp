#include "core/model/modules/repository.h"

#include <fmt/chrono.h>

namespace deltascope::core {

namespace {

/// The old names by the new ones.
using Renames = std::map<std::string, std::string>;

Renames renamesIn(const Repository& repository, const GitHandle<git_diff>& diff)
{
    git_diff_find_options options;
    repository.check(git_diff_find_options_init(&options, GIT_DIFF_FIND_OPTIONS_VERSION));
    // Compressed pictures that are alike have unlike bytes, so only equal content says anything.
    options.flags = GIT_DIFF_FIND_RENAMES | GIT_DIFF_FIND_EXACT_MATCH_ONLY;
    options.rename_limit = 100'000;
    repository.check(git_diff_find_similar(diff.get(), &options));
    Renames renames;
    for (std::size_t i = 0; i < git_diff_num_deltas(diff.get()); ++i) {
        if (const git_diff_delta* delta = git_diff_get_delta(diff.get(), i);
            delta->status == GIT_DELTA_RENAMED)
            renames[delta->new_file.path] = delta->old_file.path;
    }
    return renames;
}

Renames renamesBy(const Repository& repository, const git_commit& commit, const git_commit& parent)
{
    return renamesIn(repository, repository.make(git_diff_tree_to_tree, git_diff_free,
                                                 repository.get(), repository.treeOf(parent).get(),
                                                 repository.treeOf(commit).get(), nullptr));
}

Renames stagedRenames(const Repository& repository, const git_commit& head)
{
    return renamesIn(repository,
                     repository.make(git_diff_tree_to_index, git_diff_free, repository.get(),
                                     repository.treeOf(head).get(), nullptr, nullptr));
}

Commit summaryOf(git_commit& commit)
{
    const git_signature* author = git_commit_author(&commit);
    const char* subject = git_commit_summary(&commit);
    const std::time_t local = author->when.time + std::time_t{60} * author->when.offset;
    return {idOf(commit), fmt::format("{:%F}", fmt::gmtime(local)), subject ? subject : "",
            author->name};
}

/// What the commit has under this name. Empty if nothing.
std::string contentId(const Repository& repository, const git_commit* commit,
                      const std::string& name)
{
    if (!commit)
        return {};
    if (name.empty())
        return git_oid_tostr_s(git_commit_tree_id(commit));
    const GitHandle<git_tree_entry> entry = Repository::entryOf(*repository.treeOf(*commit), name);
    return entry ? git_oid_tostr_s(git_tree_entry_id(entry.get())) : "";
}

std::string nameBefore(const Renames& renames, const std::string& name)
{
    const auto found = renames.find(name);
    return found == renames.end() ? name : found->second;
}

} // namespace

std::map<std::string, std::string> formerNames(const std::filesystem::path& folder,
                                               const std::string& commit)
{
    const Repository repository(folder);
    const GitHandle<git_commit> head = repository.commit("HEAD");
    Renames former = stagedRenames(repository, *head);
    const auto walk = repository.make(git_revwalk_new, git_revwalk_free, repository.get());
    repository.check(git_revwalk_simplify_first_parent(walk.get()));
    repository.check(git_revwalk_push(walk.get(), git_commit_id(head.get())));
    repository.check(git_revwalk_hide(walk.get(), git_commit_id(repository.commit(commit).get())));
    // A shallow clone ends the walk with an error.
    for (git_oid id; git_revwalk_next(&id, walk.get()) == 0;) {
        const auto step =
            repository.make(git_commit_lookup, git_commit_free, repository.get(), &id);
        const GitHandle<git_commit> parent = Repository::parentOf(*step);
        Renames renames = parent ? renamesBy(repository, *step, *parent) : Renames();
        for (auto& [now, then] : former)
            then = nameBefore(renames, then);
        former.merge(renames);
    }
    Renames fromFolder;
    for (const auto& [now, then] : former)
        fromFolder[repository.nameFromPlace(now)] = repository.nameFromPlace(then);
    return fromFolder;
}

std::vector<Commit> historyOf(const std::filesystem::path& place, std::size_t most)
{
    const Repository repository(place);
    const auto fileIn = [&](const git_commit& commit, const std::string& name) {
        return GitFile{idOf(commit),
                       name == repository.name()
                           ? place
                           : (place / repository.nameFromPlace(name)).lexically_normal()};
    };
    GitHandle<git_commit> commit = repository.commit("HEAD");
    std::string name = nameBefore(stagedRenames(repository, *commit), repository.name());
    std::vector<Commit> commits;
    while (commit && commits.size() < most) {
        GitHandle<git_commit> parent = Repository::parentOf(*commit);
        const std::string after = contentId(repository, commit.get(), name);
        if (after != contentId(repository, parent.get(), name)) {
            Commit& change = commits.emplace_back(summaryOf(*commit));
            if (!after.empty())
                change.after = fileIn(*commit, name);
            if (parent && contentId(repository, parent.get(), name).empty())
                name = nameBefore(renamesBy(repository, *commit, *parent), name);
            if (parent && !contentId(repository, parent.get(), name).empty())
                change.before = fileIn(*parent, name);
        }
        commit = std::move(parent);
    }
    return commits;
}

std::vector<Commit> branchesAndTags(const std::filesystem::path& place)
{
    const Repository repository(place);
    const auto references =
        repository.make(git_reference_iterator_new, git_reference_iterator_free, repository.get());
    std::vector<Commit> commits;
    for (git_reference* next = nullptr; git_reference_next(&next, references.get()) == 0;) {
        const GitHandle<git_reference> reference(next, git_reference_free);
        git_object* target = nullptr;
        const bool isListed = git_reference_is_branch(next) + git_reference_is_remote(next) +
                                  git_reference_is_tag(next) >
                              0;
        if (!isListed || git_reference_peel(&target, next, GIT_OBJECT_COMMIT) != 0)
            continue;
        const GitHandle<git_object> peeled(target, git_object_free);
        commits.push_back(summaryOf(*repository.commit(git_oid_tostr_s(git_object_id(target)))));
        commits.back().name = git_reference_shorthand(next);
    }
    std::ranges::stable_sort(commits, std::greater(), &Commit::date);
    return commits;
}

} // namespace deltascope::core
