#include "inspect/query/Grid.h"

#include "base/Text.h"
#include "inspect/Utf8.h"
#include "inspect/table/BothCores.h"
#include "inspect/table/NumberStyle.h"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cmath>
#include <span>

namespace countersign {

namespace {

/// Without a currency's sign or a percent sign.
std::string_view bareAmount(std::string_view text)
{
    text = trimmed(text);
    for (const std::string_view sign : {"$", "€", "£", "¥", "%"}) {
        if (text.starts_with(sign))
            return trimmed(text.substr(sign.size()));
        if (text.ends_with(sign))
            return trimmed(text.substr(0, text.size() - sign.size()));
    }
    return text;
}

/// Quick to tell, and true of few cells that are not numbers.
bool mayBeAmount(std::string_view bare)
{
    const auto isDigit = [](char c) { return c >= '0' && c <= '9'; };
    return !bare.empty() && isDigit(bare.back())
           && (isDigit(bare.front()) || bare.front() == '-' || bare.front() == '+')
           && bare.find_first_of("-/:", 1) == std::string_view::npos;
}

} // namespace

std::vector<double> Grid::numbers(size_t column) const
{
    std::vector<double> values(rowCount());
    std::atomic<bool> hasOtherForms = false;
    inHalves(values.size(), [&](size_t begin, size_t end) {
        for (RowNumber row = begin; row < end; ++row) {
            const std::string_view text = cell(row, column);
            values[row] = plainValue(trimmed(text));
            if (std::isnan(values[row])) {
                const std::string_view bare = bareAmount(text);
                values[row] = plainValue(bare);
                if (!hasOtherForms && std::isnan(values[row]) && mayBeAmount(bare))
                    hasOtherForms = true;
            }
        }
    });
    if (!hasOtherForms)
        return values;

    NumberStyle style;
    for (RowNumber row = 0; row < rowCount(); ++row) {
        if (const std::string_view bare = bareAmount(cell(row, column)); mayBeAmount(bare))
            style.note(bare, row + 1);
    }
    for (RowNumber row = 0; row < rowCount(); ++row) {
        const std::string_view bare = bareAmount(cell(row, column));
        if (!mayBeAmount(bare))
            continue;
        // Where the column does not settle its form, a lone comma is a decimal mark, but 1,234 could be
        // either.
        std::string plain = plainNumber(bare, style.marks());
        const size_t comma = plain.find(',');
        if (comma != std::string::npos && plain.size() - comma != 4)
            plain[comma] = '.';
        values[row] = plainValue(plain);
    }
    return values;
}

std::optional<size_t> Grid::columnNamed(const QString& name) const
{
    const auto found = std::ranges::find(m_summary.columns, headerKey(name), headerKey);
    return name.isEmpty() || found == m_summary.columns.end()
               ? std::nullopt
               : std::optional<size_t>(found - m_summary.columns.begin());
}

double plainValue(std::string_view text)
{
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    if (text.empty() || text.front() > '9')
        return std::nan("");
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() && std::isfinite(value) ? value
                                                                                            : std::nan("");
}

void appendFolded(std::string& out, std::string_view text)
{
    const size_t start = out.size();
    out.append(text);
    char seen = 0;
    for (char& c : std::span(out).subspan(start)) {
        seen = static_cast<char>(seen | c);
        c = static_cast<char>(c + (static_cast<unsigned char>(c - 'A') < 26 ? 'a' - 'A' : 0));
    }
    if ((seen & 0x80) != 0) {
        // Decomposed, so that é is sorted beside e, however it was written.
        out.resize(start);
        out += toQString(text).toCaseFolded().normalized(QString::NormalizationForm_KD).toStdString();
    }
}

std::string folded(std::string_view text)
{
    std::string out;
    appendFolded(out, text);
    return out;
}

} // namespace countersign
