#include "core/image/read/png/reader.h"
#include "core/image/read/png/shared_rows.h"
#include "core/image/read/read_image.h"
#include "tests/fuzz/png_recipe.h"

#include <png.h>

namespace deltascope::fuzz {

namespace {

using namespace core;

/// libpng as it comes, sharing nothing with our reader.
class Oracle {
public:
    explicit Oracle(std::string_view file) : m_rest(file)
    {
        png_set_read_fn(m_png, this, read);
        png_set_user_limits(m_png, 1 << 24, 1 << 24);
    }
    Oracle(const Oracle&) = delete;
    Oracle& operator=(const Oracle&) = delete;
    ~Oracle() { png_destroy_read_struct(&m_png, &m_info, nullptr); }

    /// The rows, one after the other. Nothing for a refusal, or for more than `mostBytes`.
    std::optional<std::string> decode(std::size_t mostBytes)
    try {
        png_read_info(m_png, m_info);
        const std::size_t height = png_get_image_height(m_png, m_info);
        if (height * png_get_rowbytes(m_png, m_info) > mostBytes)
            return std::nullopt;
        png_set_expand(m_png);
        png_set_swap(m_png);
        const int passes = png_set_interlace_handling(m_png);
        png_read_update_info(m_png, m_info);
        const std::size_t step = png_get_rowbytes(m_png, m_info);
        std::string rows(step * height, '\0');
        for (std::size_t y = 0; y < passes * height; ++y)
            png_read_row(m_png, reinterpret_cast<png_bytep>(&rows[y % height * step]), nullptr);
        png_read_end(m_png, m_info);
        return rows;
    } catch (const std::runtime_error& error) {
        m_complaint = error.what();
        return std::nullopt;
    }

    /// The error, or else the last warning.
    [[nodiscard]] const std::string& complaint() const { return m_complaint; }

private:
    static void read(png_structp png, png_bytep into, std::size_t count)
    {
        std::string_view& rest = static_cast<Oracle*>(png_get_io_ptr(png))->m_rest;
        if (rest.copy(reinterpret_cast<char*>(into), count) < count)
            throw std::runtime_error("truncated");
        rest.remove_prefix(count);
    }

    static void fail(png_structp /*png*/, png_const_charp message)
    {
        throw std::runtime_error(message);
    }

    static void warn(png_structp png, png_const_charp message)
    {
        static_cast<Oracle*>(png_get_error_ptr(png))->m_complaint = message;
    }

    std::string_view m_rest;
    std::string m_complaint;
    png_structp m_png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, warn);
    png_infop m_info = png_create_info_struct(m_png);
};

std::string rowsOf(const Pixels& pixels)
{
    const auto bytes = pixels.bytes();
    std::string rows;
    for (Index y = 0; y < bytes.height; ++y)
        rows.append(reinterpret_cast<const char*>(bytes.row(y)), bytes.width);
    return rows;
}

/// The reader of large pairs, on two copies of a small file. Nothing if it declines.
std::optional<std::string> rowsWhenShared(Bytes bytes)
try {
    if (!asText(bytes).starts_with(png::signature))
        return std::nullopt;
    const png::File file(bytes);
    const auto [width, height] = file.header.size;
    const auto rows = std::min(width, height) > 0 && std::max(width, height) < 1024
                          ? png::PackedRows::of(file)
                          : std::nullopt;
    const auto both = rows ? png::decodeSharingRows(*rows, *rows) : std::nullopt;
    return both ? std::optional(rowsOf(both->back())) : std::nullopt;
} catch (const DecodeError&) {
    return std::nullopt;
}

bool check(std::string_view recipe)
{
    const std::string file = pngFromRecipe(recipe);
    const auto image = unlessRefused("a.png", [&] { return readImage(asBytes(file), "a.png"); });
    expect(image || !png::checkedHeader(asBytes(file)), "a file is checked as fully as it is read");
    // libpng knows nothing of animation, and turns no image.
    if (file.find("acTL") != std::string::npos)
        return image.has_value();
    Oracle oracle(file);
    const std::optional<std::string> rows = oracle.decode(image ? SIZE_MAX : 1 << 18);
    const std::optional<std::string> shared = rowsWhenShared(asBytes(file));
    expect(!shared || (rows ? shared == rows : oracle.complaint().empty()),
           "shared rows are libpng's");
    if (!image) {
        expect(!rows || !oracle.complaint().empty(), "a sound file is read");
        return false;
    }
    expect(rows.has_value(), "what libpng refuses is refused: " + oracle.complaint());
    expect(rowsOf(image->pages.at(0).groups.at(0).pixels) == *rows ||
               file.find("eXIf") != std::string::npos,
           "the samples are libpng's");
    return true;
}

} // namespace

const Target pngTarget{check, pngRecipes, {}};

} // namespace deltascope::fuzz
