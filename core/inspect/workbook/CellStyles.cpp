#include "inspect/workbook/CellStyles.h"

#include "inspect/ByteSet.h"
#include "inspect/workbook/SerialDate.h"

#include <charconv>
#include <chrono>
#include <map>

namespace countersign {
namespace {

class StylesVisitor : public XmlVisitor {
public:
    explicit StylesVisitor(CellStyles& book)
        : m_book(book)
        , m_look(book)
    {
    }

    void start(std::string_view element, const XmlAttributes& attributes) override
    {
        if (element == "numFmts" || element == "fonts" || element == "fills" || element == "cellXfs"
            || element == "dxfs")
            m_section = element;
        else if (m_section == "numFmts")
            m_codes[static_cast<int>(attributes.number("numFmtId"))] = attributes["formatCode"];
        else if (m_section == "cellXfs" && element == "xf")
            addStyle(attributes);
        else if (!m_section.empty() && m_section != "cellXfs")
            m_look.start(element, attributes);
    }

    void end(std::string_view element, std::string_view) override
    {
        if (element == m_section)
            m_section.clear();
        else if (m_section == "fonts" && element == "font")
            m_fonts.append(m_look.takeStyle());
        else if (m_section == "fills" && element == "fill")
            m_fills.append(m_look.takeStyle().paper);
        else if (m_section == "dxfs" && element == "dxf")
            m_book.changes.push_back(m_look.takeChange());
    }

private:
    void addStyle(const XmlAttributes& attributes)
    {
        const auto id = static_cast<int>(attributes.number("numFmtId"));
        const auto [format, isNew] = m_formats.try_emplace(id);
        if (isNew)
            format->second = NumberFormat::of(id, m_codes[id], m_book.countsFrom1904, m_book.palette.indexed);
        CellStyle style = m_fonts.value(static_cast<qsizetype>(attributes.number("fontId")), {.ink = 0});
        style.format = format->second;
        style.paper = m_fills.value(static_cast<qsizetype>(attributes.number("fillId")), kWhiteRgb);
        m_book.styles.push_back(std::move(style));
    }

    CellStyles& m_book;
    LookReader m_look;
    std::string m_section;
    std::map<int, std::string> m_codes;
    std::map<int, std::shared_ptr<const NumberFormat>> m_formats;
    QList<CellStyle> m_fonts;
    QList<std::optional<QRgb>> m_fills;
};

std::string dateAsMeant(double days, bool countsFrom1904)
{
    const qint64 seconds = qRound64(days * kSecondsInDay);
    if (seconds < kSecondsInDay)
        return clockTime(seconds).toStdString();
    // Qt takes several times as long to write it, and a sheet may have millions.
    static const QDate unixEpoch(1970, 1, 1);
    const std::chrono::year_month_day day(std::chrono::sys_days(
        std::chrono::days(unixEpoch.daysTo(dateOfDay(seconds / kSecondsInDay, countsFrom1904)))));
    std::string date
        = std::to_string((int{day.year()} * 1000LL + unsigned{day.month()}) * 1000 + unsigned{day.day()});
    date[4] = date[7] = '-';
    return seconds % kSecondsInDay == 0 ? date
                                        : date + ' ' + clockTime(seconds % kSecondsInDay).toStdString();
}

} // namespace

void LookReader::start(std::string_view element, const XmlAttributes& attributes)
{
    const auto colour = [&] { return m_book.palette.colourOf(attributes); };
    if (element == "font" || element == "rPr" || element == "border" || element == "gradientFill")
        m_seen.group = element;
    else if (element == "patternFill")
        m_seen.pattern = attributes["patternType"];
    else if (element == "fgColor")
        m_seen.foreground = colour();
    else if (element == "bgColor")
        m_seen.background = colour();
    else if (element == "color" && m_seen.group == "gradientFill")
        m_seen.stops.push_back(colour().value_or(0));
    else if (element == "color" && m_seen.group != "border")
        m_seen.change.ink = colour().value_or(0);
    else if (element == "sz")
        m_seen.change.isUnreadable = attributes.number("val") < kSmallestReadablePoints;
    else if (element == "strike")
        m_seen.isStruck = attributes["val"].empty() || attributes.isTrue("val");
    else if (element == "numFmt")
        m_seen.change.format
            = NumberFormat::of(static_cast<int>(attributes.number("numFmtId")), attributes["formatCode"],
                               m_book.countsFrom1904, m_book.palette.indexed);
}

std::optional<QRgb> LookReader::paper() const
{
    if (!m_seen.stops.empty())
        return commonColour(m_seen.stops);
    if (m_seen.pattern.empty() || m_seen.pattern == "none")
        return kWhiteRgb;
    // Text in the colour of a dense pattern is lost in it, and a light one leaves its background to decide.
    const bool isDense
        = m_seen.pattern == "solid" || m_seen.pattern == "darkGray" || m_seen.pattern == "darkTrellis";
    if (isDense)
        return m_seen.foreground ? m_seen.foreground : m_seen.pattern == "solid" ? kWhiteRgb : 0;
    return m_seen.background.value_or(kWhiteRgb);
}

CellStyle LookReader::takeStyle()
{
    CellStyle style{.ink = m_seen.change.ink.value_or(0),
                    .paper = paper(),
                    .isUnreadable = m_seen.change.isUnreadable,
                    .isStruck = m_seen.isStruck};
    m_seen = {};
    return style;
}

StyleChange LookReader::takeChange()
{
    // Here a plain fill is given as a background.
    StyleChange change = m_seen.change;
    if (m_seen.pattern.empty() || m_seen.pattern == "solid")
        change.paper = m_seen.background   ? m_seen.background
                       : m_seen.foreground ? m_seen.foreground
                                           : commonColour(m_seen.stops);
    else if (m_seen.pattern != "none")
        change.paper = paper();
    m_seen = {};
    return change;
}

void LookReader::endRun(std::string_view text, std::unique_ptr<RunLooks>& runs)
{
    if (m_seen.group.empty())
        return;
    const StyleChange run = takeChange();
    if (trimmed(text).empty())
        return;
    if (!runs)
        runs = std::make_unique<RunLooks>();
    runs->isAnyUnreadable = runs->isAnyUnreadable || run.isUnreadable;
    if (run.ink && (runs->inks.empty() || runs->inks.back() != *run.ink))
        runs->inks.push_back(*run.ink);
}

std::optional<QRgb> commonColour(const std::vector<QRgb>& colours)
{
    const bool isOne = !colours.empty() && std::ranges::all_of(colours, [&](QRgb each) {
        return blends(each, colours.front());
    });
    return isOne ? std::optional(colours.front()) : std::nullopt;
}

QString clockTime(qint64 seconds)
{
    return QString::asprintf("%02lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

SheetValue isoDateAsMeant(std::string_view stored, bool countsFrom1904)
{
    constexpr double kFirstAgreedDay = 61; // Programs number those before March 1900 differently.
    std::string text(stored.substr(0, stored.find('.')));
    std::ranges::replace(text, 'T', ' ');
    if (text.ends_with(" 00:00:00"))
        text.resize(text.find(' '));
    const auto part = [&](size_t at, size_t digits, auto number) {
        const std::string_view written = stored.substr(std::min(at, stored.size()), digits);
        std::from_chars(written.begin(), written.end(), number);
        return number;
    };
    const QDate origin = dateOfDay(100, countsFrom1904).addDays(-100);
    const double days = static_cast<double>(origin.daysTo(QDate(part(0, 4, 0), part(5, 2, 0), part(8, 2, 0))))
                        + (part(11, 2, 0) * 3600 + part(14, 2, 0) * 60 + part(17, 12, 0.0)) / kSecondsInDay;
    return {std::move(text), ValueKind::Date, days >= kFirstAgreedDay && isDay(days) ? days : kNotANumber};
}

Result<> CellStyles::read(const Zip& zip, const QString& member)
{
    StylesVisitor visitor(*this);
    return readXml(zip, member, visitor);
}

SheetValue numberAsMeant(std::string_view stored, ValueKind meaning, int paddedDigits, bool countsFrom1904)
{
    constexpr int kShownDigits = 15;
    double value = 0;
    if (const auto [end, error] = std::from_chars(stored.begin(), stored.end(), value);
        error != std::errc() || end != stored.end() || !std::isfinite(value))
        return {std::string(stored)};
    if (meaning == ValueKind::Date && isDay(value))
        return {dateAsMeant(value, countsFrom1904), meaning, value};
    if (meaning == ValueKind::Elapsed && isDay(value))
        return {clockTime(qRound64(value * kSecondsInDay)).toStdString(), meaning, value};

    const ValueKind kind = meaning == ValueKind::Percentage ? meaning : ValueKind::Number;
    // A whole number is kept digit for digit, since it may be a long identifier.
    if (kDigitBytes.hasAllOf(stored)) {
        const qsizetype zeros = std::max<qsizetype>(0, paddedDigits - std::ssize(stored));
        return {std::string(zeros, '0').append(stored), zeros > 0 ? ValueKind::Text : kind, value};
    }
    // Most are stored just as they would be written.
    static constexpr ByteSet kPlainDecimal(".", "09");
    static constexpr ByteSet kNonZeroDigits("", "19");
    if (stored.size() <= kShownDigits && kNonZeroDigits.has(stored.front())
        && kNonZeroDigits.has(stored.back()) && kPlainDecimal.hasAllOf(stored))
        return {std::string(stored), kind, value};
    std::array<char, 32> text{};
    char* end = std::to_chars(text.begin(), text.end(), value, std::chars_format::general, kShownDigits).ptr;
    return {{text.begin(), end}, kind, value};
}

SheetValue numberAsMeant(std::string_view stored, const CellStyle& style, bool countsFrom1904)
{
    return style.format
               ? numberAsMeant(stored, style.format->meaning, style.format->paddedDigits, countsFrom1904)
               : numberAsMeant(stored, ValueKind::Number, 0, countsFrom1904);
}

} // namespace countersign
