#pragma once

#include "core/base/bytes.h"

#include <map>
#include <string>
#include <vector>

namespace deltascope::core {

/// What a HEIF or AVIF container holds, going by its boxes alone.
class HeifBoxes {
public:
    /// Throws DecodeError if a box ends beyond the file.
    explicit HeifBoxes(Bytes file) { addBoxes(file, ""); }

    bool animated = false;
    std::vector<Bytes> data;  ///< Of all items.
    std::string pixelAspects; ///< Those that are not square, such as "2:1".

    /// Items of a type such as "av01", which include tiles, thumbnails and alpha planes.
    [[nodiscard]] Index countOf(std::string_view type) const;

    /// The name of a part that neither library reads. Empty if there is none.
    [[nodiscard]] std::string unreadPart() const;

private:
    struct Item {
        std::string type;
        bool hidden = false;
        bool isTile = false; ///< Another picture is derived from it.
        bool isThumbnail = false;
        std::vector<std::uint64_t> auxiliaryOf{}; ///< The pictures whose alpha or depth it is.
    };

    void addBoxes(Bytes boxes, std::string_view parent);
    void addBox(std::string_view type, Bytes content, std::string_view parent);
    void addReferences(Bytes content);

    std::map<std::uint64_t, Item> m_items;
};

} // namespace deltascope::core
