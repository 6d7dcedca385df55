#include "core/base/error.h"
#include "core/base/units.h"
#include "core/trace/read/headings.h"
#include "core/trace/read/modules.h"
#include "core/trace/read/readers.h"
#include "core/trace/read/rows.h"

#include <fmt/core.h>

#include <cmath>

namespace deltascope::core {

namespace {

bool isEmpty(const Samples& samples)
{
    std::vector<double> values(samples.at(0).isNan() ? samples.size() : 1);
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

/// The first column of dates that ascend, for a table that starts with a row's number or name.
std::optional<std::size_t> ascendingDates(const Trace& trace)
{
    for (std::size_t i = 0; i < trace.columns.size(); ++i) {
        std::vector<Exact> moments(trace.columns[i].dates ? trace.rows() : 0);
        trace.columns[i].samples.read(0, moments);
        if (moments.size() > 1 && std::ranges::is_sorted(moments) && moments[0] < moments.back())
            return i;
    }
    return std::nullopt;
}

bool haveSameValues(const Signal& first, const Signal& second)
{
    if (first.samples.type() != second.samples.type() || isComplex(first.samples.type()) ||
        second.words)
        return false;
    // In pieces, since most columns differ at once.
    std::array<Exact, 256> own{};
    std::array<Exact, 256> other{};
    for (Index row = 0; row < first.samples.size(); row += std::ssize(own)) {
        const Index count = std::min(std::ssize(own), first.samples.size() - row);
        first.samples.read(row, own);
        second.samples.read(row, other);
        if (!std::equal(own.begin(), own.begin() + count, other.begin()))
            return false;
    }
    return true;
}

/// Some programs write the axis again before each signal, or before each two parts of one. That
/// shows it to be the axis even without a header.
void dropRepeatedAxes(Trace& trace)
{
    const Signal axis = trace.columns[0];
    if (axis.words || trace.rows() < 3 || !(axis.samples.at(0) < axis.samples.at(1)))
        return;
    for (const std::size_t period : {2, 3}) {
        bool repeats = trace.columns.size() > period && trace.columns.size() % period == 0;
        for (std::size_t i = period; repeats && i < trace.columns.size(); i += period)
            repeats = trace.columns[i].name == axis.name && haveSameValues(axis, trace.columns[i]);
        if (!repeats)
            continue;
        std::vector<Signal> kept;
        for (std::size_t i = 0; i < trace.columns.size(); ++i) {
            if (i > 0 && i % period == 0)
                continue;
            // Unnamed signals go by their column in the file.
            if (Signal& signal = kept.emplace_back(trace.columns[i]); signal.name.empty())
                signal.name = std::to_string(i + 1);
        }
        trace.columns = std::move(kept);
        trace.axisColumn = 0;
        return;
    }
}

} // namespace

bool hasWideMark(std::string_view text)
{
    using namespace std::string_view_literals;
    return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") ||
           text.starts_with("\0\0\xfe\xff"sv);
}

std::string_view decodedText(std::string_view bytes, const std::string& encoding,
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

Trace readText(const Input& source, const Options& options)
{
    const Input content = source.inMemory();
    std::string storage;
    std::string_view text = decodedText(asText(content.bytes()), options.encoding, storage);
    if (std::optional<std::string> joined = withWholeRecords(text))
        text = storage = std::move(*joined);
    const Layout layout = findLayout(text, options.decimal);

    Trace trace;
    trace.format = textFormat;
    trace.named = layout.named;
    trace.notes = layout.notes;
    trace.doubtfulHeader = layout.doubtfulHeader;
    Surroundings surroundings = surroundingsAbove(text, layout);
    std::vector<Signal> columns = readColumns(layout, options.dateOrder, surroundings, trace.notes);
    trace.attributes = std::move(surroundings.attributes);
    trace.unread = std::move(surroundings.unread);
    for (Signal& column : columns) {
        // Spreadsheets and instruments leave empty columns before and between tables.
        const bool spacer = (layout.named || !layout.skipped.empty()) && column.name.empty();
        if (!spacer || !isEmpty(column.samples))
            trace.columns.push_back(std::move(column));
    }
    if (trace.columns.empty())
        throw DecodeError("it holds no rows of numbers", "Check the step that writes it");
    if (layout.timeBase)
        applyTimeBase(*layout.timeBase, trace);

    Signal& first = trace.columns[0];
    if (first.unit.empty() && folded(first.name).starts_with("second") && isKnownUnit(first.name))
        first.unit = "s";
    const bool isAxis = layout.timeBase || !layout.skipped.empty() || first.dates ||
                        (layout.named && isAxisHeading(first.name, first.unit));
    if (isAxis && first.words)
        trace.notes.push_back(
            fmt::format("its first column holds text such as '{}', which is no "
                        "known kind of time, so rows pair by position",
                        wordText(*first.words, static_cast<double>(first.samples.at(0)))));
    else if (isAxis && trace.columns.size() > 1)
        trace.axisColumn = 0;
    else if (!isAxis)
        trace.axisColumn = ascendingDates(trace);
    dropRepeatedAxes(trace);

    const std::string_view top = text.substr(0, layout.body.begin() - text.begin());
    if (validText(top) != top)
        trace.notes.emplace_back("bytes that are not UTF-8 are shown as \ufffd; --encoding names "
                                 "another encoding");
    return trace;
}

} // namespace deltascope::core
