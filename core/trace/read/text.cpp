#include "core/base/error.h"
#include "core/base/units.h"
#include "core/trace/read/headings.h"
#include "core/trace/read/modules.h"
#include "core/trace/read/readers.h"
#include "core/trace/read/surroundings.h"

#include <cmath>

namespace deltascope::core {

namespace {

using namespace std::string_view_literals;

/// UTF-8 with line feeds: `bytes` itself, or what `storage` then holds.
std::string_view plainText(std::string_view bytes, const std::string& encoding,
                           std::string& storage)
{
    constexpr std::string_view mark = "\ufeff";
    if (hasWideMark(bytes) || !encoding.empty()) {
        storage = openModule<EncodingsModule>("encodings").toUtf8(bytes, encoding);
        bytes = storage;
    }
    const std::string_view top = bytes.substr(0, 1 << 16);
    if (top.find('\0') != npos)
        throw DecodeError("its format is unknown: it is no kind of image or trace that can be read",
                          "Give --raw for headerless samples, or --encoding for UTF-16 text");
    if (std::ranges::count(top, '\r') > 2 * std::ranges::count(top, '\n') + 1 ||
        (top.find('\r') != npos && top.find('\n') == npos)) {
        storage = std::string(bytes);
        std::ranges::replace(storage, '\r', '\n');
        bytes = storage;
    }
    while (bytes.starts_with(mark))
        bytes.remove_prefix(mark.size());
    // DOS programs mark the end of a file.
    return bytes.substr(0, bytes.size() - (bytes.ends_with('\x1a') ? 1 : 0));
}

bool isEmpty(const Samples& samples)
{
    std::vector<double> values(std::isnan(samples.at(0)) ? samples.size() : 1);
    samples.read(0, values);
    return std::ranges::all_of(values, [](double value) { return std::isnan(value); });
}

void applyTimeBase(const TimeBase& base, Trace& trace)
{
    std::vector<double> times(trace.rows());
    if (base.indexed)
        trace.columns[0].samples.read(0, times);
    else
        trace.columns.insert(trace.columns.begin(), {"time", {}, {}});
    for (Index row = 0; row < std::ssize(times); ++row)
        times[row] = base.start + (base.indexed ? times[row] : row) * base.increment;
    trace.columns[0].samples = Samples(times);
    trace.columns[0].unit = "s";
}

} // namespace

bool hasWideMark(std::string_view text)
{
    return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") ||
           text.starts_with("\0\0\xfe\xff"sv);
}

Trace readText(const Input& source, const Options& options)
{
    const Input content = source.inMemory();
    std::string storage;
    const std::string_view text = plainText(asText(content.bytes()), options.encoding, storage);
    const Layout layout = findLayout(text, options.decimal);

    Trace trace;
    trace.format = textFormat;
    trace.named = layout.named;
    trace.notes = layout.notes;
    trace.doubtfulHeader = layout.doubtfulHeader;
    Surroundings surroundings = surroundingsAbove(text, layout);
    std::vector<Signal> columns = parseRows(layout, surroundings);
    trace.attributes = std::move(surroundings.attributes);
    trace.unread = std::move(surroundings.unread);
    for (std::size_t i = 0; i < columns.size(); ++i) {
        columns[i].name = layout.columns[i].name;
        columns[i].unit = layout.columns[i].unit;
        // Spreadsheets and instruments leave empty columns before and between tables.
        const bool spacer = (layout.named || !layout.skipped.empty()) && columns[i].name.empty();
        if (!spacer || !isEmpty(columns[i].samples))
            trace.columns.push_back(std::move(columns[i]));
    }
    if (trace.columns.empty())
        throw DecodeError("it holds no rows of numbers", "Check the step that writes it");
    if (layout.timeBase)
        applyTimeBase(*layout.timeBase, trace);

    Signal& first = trace.columns[0];
    if (first.unit.empty() && folded(first.name).starts_with("second") && isKnownUnit(first.name))
        first.unit = "s";
    const bool isAxis = layout.timeBase || !layout.skipped.empty() ||
                        (layout.named && (first.dates || isAxisHeading(first.name, first.unit)));
    if (isAxis && trace.columns.size() > 1)
        trace.axisColumn = 0;

    const std::string_view top = text.substr(0, layout.body.begin() - text.begin());
    if (validText(top) != top)
        trace.notes.emplace_back("bytes that are not UTF-8 are shown as \ufffd; --encoding names "
                                 "another encoding");
    return trace;
}

} // namespace deltascope::core
