#include "core/image/read/modules/heif_boxes.h"

#include "core/image/read/decoding.h"

#include <fmt/core.h>

#include <set>

namespace deltascope::core {

namespace {

Bytes restAfter(Bytes bytes, std::size_t offset)
{
    return bytesAt(bytes, offset, bytes.size() - offset);
}

} // namespace

void HeifBoxes::addBoxes(Bytes boxes, std::string_view parent)
{
    forBoxes(boxes, [&](std::string_view type, Bytes content) { addBox(type, content, parent); });
}

/// Some boxes begin with a version, which sets the width of their numbers, and three bytes of
/// flags.
void HeifBoxes::addBox(std::string_view type, Bytes content, std::string_view parent)
{
    const auto is = [&](std::string_view within, std::string_view name) {
        return parent == within && type == name;
    };
    if (is("", "moov")) {
        animated = true;
    } else if (is("", "mdat") || is("meta", "idat")) {
        data.push_back(content);
    } else if (is("", "meta")) {
        addBoxes(restAfter(content, 4), type);
    } else if (is("meta", "iinf")) {
        addBoxes(restAfter(content, bigEndian(content, 0, 1) == 0 ? 6 : 8), type);
    } else if (is("meta", "iprp") || is("iprp", "ipco")) {
        addBoxes(content, type);
    } else if (is("meta", "iref")) {
        addReferences(content);
    } else if (is("ipco", "pasp") && bigEndian(content, 0, 4) != bigEndian(content, 4, 4)) {
        pixelAspects += fmt::format("{}{}:{}", pixelAspects.empty() ? "" : ", ",
                                    bigEndian(content, 0, 4), bigEndian(content, 4, 4));
    } else if (is("iinf", "infe") && bigEndian(content, 0, 1) >= 2) {
        const int idBytes = bigEndian(content, 0, 1) == 2 ? 2 : 4;
        Item& item = m_items[bigEndian(content, 4, idBytes)];
        item.type = asText(bytesAt(content, 6 + idBytes, 4));
        item.hidden = bigEndian(content, 3, 1) % 2 == 1;
    }
}

void HeifBoxes::addReferences(Bytes content)
{
    const int idBytes = bigEndian(content, 0, 1) == 0 ? 2 : 4;
    forBoxes(restAfter(content, 4), [&](std::string_view type, Bytes ids) {
        Item& from = m_items[bigEndian(ids, 0, idBytes)];
        from.isThumbnail |= type == "thmb";
        for (std::uint64_t i = 0; i < bigEndian(ids, idBytes, 2); ++i) {
            const std::uint64_t to = bigEndian(ids, idBytes + 2 + i * idBytes, idBytes);
            m_items[to].isTile |= type == "dimg";
            if (type == "auxl")
                from.auxiliaryOf.push_back(to);
        }
    });
}

Index HeifBoxes::countOf(std::string_view type) const
{
    return std::ranges::count_if(m_items,
                                 [&](const auto& entry) { return entry.second.type == type; });
}

std::string HeifBoxes::unreadPart() const
{
    const std::set<std::string_view> pictures{"av01", "hvc1", "grid", "iden"};
    const std::set<std::string_view> descriptions{"", "Exif", "mime", "uri ", "iptc", "rgan"};
    for (const auto& [id, item] : m_items) {
        if (item.type == "tmap")
            return "gain maps in HEIF and AVIF files";
        if (descriptions.contains(item.type) || item.isThumbnail)
            continue;
        if (!pictures.contains(item.type))
            return "HEIF and AVIF files with further layers or derived pictures";
        if (item.hidden && !item.isTile && item.auxiliaryOf.empty())
            return "hidden pictures in HEIF and AVIF files";
        if (std::ranges::any_of(item.auxiliaryOf,
                                [this](std::uint64_t owner) { return m_items.at(owner).isTile; }))
            return "HEIF and AVIF files with an alpha plane for each tile";
    }
    return {};
}

} // namespace deltascope::core
