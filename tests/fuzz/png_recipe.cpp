#include "tests/fuzz/png_recipe.h"

#include "core/image/read/decoding.h"

#include <zlib.h>

#include <array>

namespace deltascope::fuzz {

namespace {

using namespace core;
using namespace std::string_literals;

enum Flag : std::uint8_t {
    LevelBits = 3,     ///< Stored, fast, best or with fixed codes.
    SplitData = 4,     ///< Pixel data comes in many chunks.
    LooseRows = 8,     ///< Rows are not made to fit the header.
    KeepAdlerSum = 16, ///< The sum that ends an IDAT chunk is not repaired.
    Verbatim = 32,     ///< What follows the flags follows the signature.
};

constexpr std::size_t mostRowBytes = 1 << 18;

std::string number(std::uint32_t value, int bytes = 4)
{
    std::string text;
    while (bytes-- > 0)
        text += static_cast<char>(value >> 8 * bytes);
    return text;
}

std::string chunk(const std::string& type, const std::string& data)
{
    const std::string body = type + data;
    return number(data.size()) + body + number(crc32_z(0, asBytes(body).data(), body.size()));
}

std::string step(const std::string& type, const std::string& data = {})
{
    return type + number(data.size(), 2) + data;
}

/// Repeats `pattern` until it fills the image, and makes each row's filter a valid one.
std::string fittedRows(const std::string& pattern, Bytes header)
{
    struct Pass {
        std::uint64_t x, y, xStep, yStep;
    };
    const std::vector<Pass> adam7{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                  {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    constexpr std::array channels{1, 1, 3, 1, 2, 1, 4, 1};
    const std::uint64_t bits = header[8] * channels[header[9] % channels.size()];
    std::string rows;
    for (const Pass pass : header[12] == 1 ? adam7 : std::vector<Pass>{{0, 0, 1, 1}}) {
        const std::uint64_t width =
            (bigEndian(header, 0, 4) + pass.xStep - 1 - pass.x) / pass.xStep;
        for (auto y = pass.y; width > 0 && y < bigEndian(header, 4, 4); y += pass.yStep) {
            const std::size_t start = rows.size();
            const std::size_t end = start + 1 + (width * bits + 7) / 8;
            if (end > mostRowBytes)
                return pattern;
            while (rows.size() < end)
                rows.append(pattern, rows.size() % pattern.size(), end - rows.size());
            rows[start] = static_cast<char>(asBytes(rows)[start] % 5);
        }
    }
    return rows;
}

std::string deflated(const std::string& rows, int flags)
{
    const int level = flags & LevelBits;
    z_stream stream{};
    deflateInit2(&stream, level == 2 ? 6 : level, Z_DEFLATED, MAX_WBITS, 4,
                 level == 3 ? Z_FIXED : Z_DEFAULT_STRATEGY);
    std::string packed(deflateBound(&stream, rows.size()), '\0');
    stream.next_in = asBytes(rows).data();
    stream.avail_in = rows.size();
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = packed.size();
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return packed.substr(0, stream.total_out);
}

std::string withAdlerSum(std::string packed)
{
    static std::vector<Bytef> rows(mostRowBytes);
    uLongf size = rows.size();
    uLong used = packed.size();
    if (uncompress2(rows.data(), &size, asBytes(packed).data(), &used) == Z_DATA_ERROR && used > 4)
        packed.replace(used - 4, 4, number(adler32(1, rows.data(), size)));
    return packed;
}

std::string dataChunks(const std::string& packed, int flags)
{
    if ((flags & SplitData) == 0)
        return chunk("IDAT", packed);
    std::string chunks;
    for (std::size_t at = 0, size = 0; at < packed.size(); at += size, size += size / 2 + 1)
        chunks += chunk("IDAT", packed.substr(at, size));
    return chunks;
}

std::string headerOf(Size size, char depth, char colourType, bool interlaced = false)
{
    return number(size.width) + number(size.height) +
           std::string{depth, colourType, 0, 0, static_cast<char>(interlaced)};
}

/// Noise, then a flat stretch, which decoders take a short cut through.
std::string patternOf(std::minstd_rand& random)
{
    std::string pattern(211, '\0');
    std::generate_n(pattern.begin(), 90, [&] { return static_cast<char>(random()); });
    return pattern;
}

std::string animationRecipe(const std::string& pattern)
{
    const std::string header = headerOf({4, 3}, 8, 6);
    const auto control = [](int sequence, const std::string& mode) {
        return step("fcTL",
                    number(sequence) + number(4) + number(3) + std::string(12, '\0') + mode);
    };
    const std::string frame = deflated(fittedRows(pattern, asBytes(header)), 0);
    return '\1' + step("IHDR", header) + step("acTL", number(2) + number(0)) + control(0, "\1\0"s) +
           step("rows", pattern) + control(1, "\2\1") + step("fdAT", number(2) + frame) +
           step("IEND");
}

} // namespace

std::string pngFromRecipe(std::string_view recipe)
{
    const auto take = [&](std::size_t count) {
        const std::string_view taken = recipe.substr(0, count);
        recipe.remove_prefix(taken.size());
        return std::string(taken);
    };
    const int flags = take(1).c_str()[0] & 0xFF;
    std::string file = "\x89PNG\r\n\x1a\n";
    if ((flags & Verbatim) != 0)
        return file.append(recipe);
    std::string header;
    while (recipe.size() >= 6) {
        const std::string type = take(4);
        std::string data = take(bigEndian(asBytes(take(2)), 0, 2));
        if (type == "IHDR")
            header = data;
        if (type == "rows" && (flags & LooseRows) == 0 && header.size() == 13 && !data.empty())
            data = fittedRows(data, asBytes(header));
        if (type == "rows")
            file += dataChunks(deflated(data, flags), flags);
        else if (type == "IDAT")
            file += dataChunks((flags & KeepAdlerSum) != 0 ? data : withAdlerSum(data), flags);
        else
            file += chunk(type, data);
    }
    return file;
}

Texts pngRecipes()
{
    std::minstd_rand random;
    Texts recipes{animationRecipe(patternOf(random))};
    const auto add = [&](const std::string& header, const std::string& before = {}) {
        const std::string pattern = patternOf(random);
        const char flags = static_cast<char>(recipes.size() / 2 % 8);
        const std::string start = flags + step("IHDR", header) + before;
        recipes.push_back(start + step("rows", pattern) + step("IEND"));
        recipes.push_back(start +
                          step("IDAT", deflated(fittedRows(pattern, asBytes(header)), flags)) +
                          step("IEND"));
    };
    for (const char colourType : {0, 2, 4, 6}) {
        add(headerOf({37, 9}, 8, colourType));
        add(headerOf({5, 11}, 16, colourType));
        add(headerOf({9, 9}, 8, colourType, true));
    }
    for (const char depth : {1, 2, 4}) {
        add(headerOf({13, 4}, depth, 0), step("tRNS", number(1, 2)));
        add(headerOf({13, 4}, depth, 3),
            step("PLTE", patternOf(random).substr(0, 3 << depth)) + step("tRNS", "\x80"));
    }
    const std::string turned = "MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0"s;
    add(headerOf({6, 4}, 8, 2), step("gAMA", number(45'455)) + step("eXIf", turned));
    add(headerOf({6, 4}, 8, 2), step("sRGB", "\0"s) + step("tEXt", "Title\0Seed"s));
    // More than a window of deflate.
    recipes.push_back('\2' + step("IHDR", headerOf({150, 100}, 8, 6)) +
                      step("rows", patternOf(random)) + step("IEND"));
    recipes.push_back(static_cast<char>(Verbatim) + pngFromRecipe(recipes[1]).substr(8));
    return recipes;
}

} // namespace deltascope::fuzz
