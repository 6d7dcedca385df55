#pragma once

#include "core/model/options.h"

#include <functional>
#include <map>

namespace deltascope::core {

inline constexpr std::string_view configName = "deltascope.toml";
/// Beside a config, the folder of the masks that saveRule() writes.
inline constexpr std::string_view maskFolderName = "deltascope-masks";

/// The setting with `change` applied to the path in it, if it holds one.
[[nodiscard]] Setting
withPath(Setting setting,
         const std::function<std::filesystem::path(const std::filesystem::path&)>& change);

/// The defaults and rules of one deltascope.toml. Immutable, and so safe on any thread.
class Config {
public:
    struct Rule {
        std::vector<std::string> files;   ///< Globs. Empty for every pair.
        bool inherit = true;              ///< False drops the defaults and all earlier rules.
        std::vector<std::string> cleared; ///< Options that it sets to false or to an empty list.
        std::vector<Setting> settings;
        std::vector<std::size_t> lines; ///< From 1, those that hold its keys and values.
    };

    /// Throws Error, with the line.
    explicit Config(const std::filesystem::path& file);
    /// The same for a text that is to be saved as `file`.
    Config(std::filesystem::path file, std::string_view text);

    [[nodiscard]] const std::filesystem::path& file() const { return m_file; }
    [[nodiscard]] const std::vector<Rule>& rules() const { return m_rules; }

    /// The name by which rules know a reference: its path from the config's folder, or `otherwise`
    /// if it lies elsewhere.
    [[nodiscard]] std::string nameOf(const std::filesystem::path& reference,
                                     const std::string& otherwise) const;

    /// What the rules give a pair that goes by any of these names, less the options that its kind
    /// has no use for. With no kind, nothing is left out.
    [[nodiscard]] Options optionsFor(std::span<const std::string> names,
                                     std::optional<PairKind> kind) const;

private:
    void indexRules();

    std::filesystem::path m_file;
    std::vector<Rule> m_rules;
    /// The numbers of the rules, by each glob that is a plain path from the config's folder, so
    /// that a rule for each of many pairs costs no search.
    std::multimap<std::string, std::size_t> m_rulesByPath;
    std::vector<std::size_t> m_otherRules;
};

/// The nearest deltascope.toml in this folder or above it, up to the root of a Git checkout.
[[nodiscard]] std::optional<std::filesystem::path> findConfig(const std::filesystem::path& folder);

/// Makes `options` the rule for the pair with this name (Entry::ruleName), in a config that is
/// created if need be. All the user's text stays. `maskPng`, unless empty, is saved beside the
/// config and takes the place of Options::mask. Returns the options as saved. Throws Error.
Options saveRule(const std::filesystem::path& config, const std::string& name, Options options,
                 std::string_view maskPng = {});

/// Adds the rules of one config to another in a folder above it, which is created if need be, so
/// that they hold for the same files. Its masks go along. Throws Error.
void copyRules(const std::filesystem::path& from, const std::filesystem::path& to);

/// The same as one rule for several pairs.
Options saveRule(const std::filesystem::path& config, std::span<const std::string> names,
                 Options options, std::string_view maskPng = {});

} // namespace deltascope::core
