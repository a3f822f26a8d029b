#include "inspect/workbook/NumberFormat.h"

#include "base/Text.h"
#include "inspect/Legibility.h"
#include "inspect/Utf8.h"
#include "inspect/workbook/SerialDate.h"

#include <cmath>
#include <map>

namespace countersign {
namespace {

/// Those that follow the reader's locale are given without a currency, and with dates in ISO 8601.
std::string_view builtInFormat(int id)
{
    static const std::map<int, std::string_view> codes{{1, "0"},
                                                       {2, "0.00"},
                                                       {3, "#,##0"},
                                                       {4, "#,##0.00"},
                                                       {9, "0%"},
                                                       {10, "0.00%"},
                                                       {11, "0.00E+00"},
                                                       {12, "# ?/?"},
                                                       {13, "# ?\?/??"},
                                                       {15, "d-mmm-yy"},
                                                       {16, "d-mmm"},
                                                       {17, "mmm-yy"},
                                                       {18, "h:mm AM/PM"},
                                                       {19, "h:mm:ss AM/PM"},
                                                       {20, "h:mm"},
                                                       {21, "h:mm:ss"},
                                                       {22, "yyyy-mm-dd h:mm"},
                                                       {32, "h:mm"},
                                                       {33, "h:mm:ss"},
                                                       {45, "mm:ss"},
                                                       {46, "[h]:mm:ss"},
                                                       {47, "mm:ss.0"},
                                                       {48, "##0.0E+0"}};
    // Thai has ids of its own for some of the same, from 59 on.
    static constexpr std::array kThaiTwins{1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 12, 13,
                                           14, 15, 16, 17, 20, 21, 22, 45, 46, 47, 14};
    if (const int thai = id - 59; thai >= 0 && thai < std::ssize(kThaiTwins))
        id = kThaiTwins[thai];
    if (const auto found = codes.find(id); found != codes.end())
        return found->second;
    if (id == 14 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58))
        return "yyyy-mm-dd";
    if (id == 5 || id == 6 || id == 37 || id == 38 || id == 41 || id == 42)
        return "#,##0;(#,##0)";
    return id == 7 || id == 8 || (id >= 39 && id <= 44) ? "#,##0.00;(#,##0.00)" : "";
}

/// Whether it has only digits and fixed text, and that text is more than a unit.
bool makesCode(const FormatSection& section)
{
    using enum FormatSection::Role;
    const auto& pieces = section.pieces;
    if (!section.has(Whole) || section.count(Whole) + section.count(Literal) < pieces.size()
        || section.isGrouped || section.isPadded || section.thousands > 0)
        return false;
    const bool hasTextWithin
        = std::any_of(pieces.begin(), pieces.end() - 1, [](const FormatSection::Piece& piece) {
              return piece.role == Literal && !trimmed(piece.text).empty();
          });
    return hasTextWithin
           || (std::ranges::count(pieces, "0", &FormatSection::Piece::text) > 1
               && pieces.back().role == Literal);
}

} // namespace

std::shared_ptr<const NumberFormat> NumberFormat::of(int id, std::string_view code, bool countsFrom1904,
                                                     const std::vector<QRgb>& palette)
{
    constexpr size_t kMostSections = 4;
    code = code.empty() ? builtInFormat(id) : code.size() > kMaxCodeBytes ? ";;;" : code;
    if (code.empty() || code == "@" || toQString(code).toLower() == "general")
        return nullptr;
    std::vector<Section> sections;
    for (;; code.remove_prefix(1)) {
        Section& section = sections.emplace_back(Section{FormatSection::takeFrom(code)});
        if (const int colour = section.code.paletteColour; colour >= 0 && colour < std::ssize(palette))
            section.ink = palette[colour];
        if (code.empty() || sections.size() == kMostSections)
            break;
    }
    std::optional<Section> ofText;
    if (sections.size() == kMostSections || sections.back().code.has(FormatSection::Role::Text)) {
        ofText = std::move(sections.back());
        sections.pop_back();
    }
    return std::make_shared<const NumberFormat>(std::move(sections), std::move(ofText), countsFrom1904);
}

NumberFormat::NumberFormat(std::vector<Section> sections, std::optional<Section> ofText, bool countsFrom1904)
    : m_text(std::move(ofText))
    , m_countsFrom1904(countsFrom1904)
{
    if (m_text && !m_text->code.hasPlaceForValue())
        m_ofText = disguiseByText(m_text->code.literals());
    if (sections.empty()) // A format for text alone still gives numbers its colour.
        sections.push_back(
            {{.pieces = {{FormatSection::Role::General}}}, m_text ? m_text->ink : std::nullopt});
    for (Section& section : sections) {
        // With a colour and nothing else, it is "General".
        if (section.code.pieces.empty() && section.ink)
            section.code.pieces.push_back({FormatSection::Role::General});
        m_numbers.push_back({section, SectionJudge(section.code, sections.front().code)});
    }
    settleConditions();
    settleMeaning();
    m_isPlain = m_ofText == Disguise::None && !(m_text && m_text->ink)
                && std::ranges::all_of(m_numbers, [](const NumberSection& section) {
                       return section.judge.isFaithful(section.dropsSign) && !section.ink;
                   });
}

void NumberFormat::settleConditions()
{
    std::optional<FormatSection::Condition>& first = m_numbers.front().code.condition;
    if (m_numbers.size() > 1 && !first)
        first = {.admitsEqual = m_numbers.size() == 2, .admitsMore = true};
    if (m_numbers.size() > 2 && !m_numbers[1].code.condition)
        m_numbers[1].code.condition = {.admitsLess = true};
    // A section that only negative numbers reach is left to show their sign itself.
    bool arePositivesTaken = false;
    for (NumberSection& section : m_numbers) {
        const auto& condition = section.code.condition;
        section.dropsSign
            = arePositivesTaken || (condition && !condition->admitsMore && condition->limit <= 0);
        arePositivesTaken
            = arePositivesTaken
              || (condition && condition->admitsMore && !condition->admitsLess && condition->limit == 0);
    }
}

void NumberFormat::settleMeaning()
{
    std::string literals;
    for (const NumberSection& section : m_numbers) {
        literals += section.code.literals() + ' ';
        if (section.code.has(FormatSection::Role::Elapsed))
            meaning = ValueKind::Elapsed;
        else if (section.code.isDate() && meaning != ValueKind::Elapsed)
            meaning = ValueKind::Date;
        else if (section.code.percents > 0 && meaning == ValueKind::Number)
            meaning = ValueKind::Percentage;
    }
    currency = Currency::within(literals);
    const FormatSection& first = m_numbers.front().code;
    isMask = meaning == ValueKind::Number && !currency.isStated() && makesCode(first);
    if (meaning == ValueKind::Number && !isMask
        && std::ranges::any_of(toQString(first.literals()), [](QChar c) { return c.isLetter(); }))
        words = trimmed(first.literals());
    if (m_numbers.size() == 1 && first.thousands == 0 && !first.isGrouped
        && std::ranges::all_of(first.pieces, [](const FormatSection::Piece& piece) {
               return piece.role == FormatSection::Role::Whole && piece.text == "0";
           }))
        paddedDigits = static_cast<int>(std::min<size_t>(first.pieces.size(), 30));
}

const NumberFormat::NumberSection* NumberFormat::sectionFor(double value) const
{
    const auto found = std::ranges::find_if(m_numbers, [&](const NumberSection& section) {
        return !section.code.condition || section.code.condition->admits(value);
    });
    return found == m_numbers.end() ? nullptr : &*found;
}

std::string NumberFormat::show(double value) const
{
    const NumberSection* section = sectionFor(value);
    if (!section || !std::isfinite(value) || (section->code.isDate() && !isDay(std::abs(value))))
        return QByteArray::number(value, 'G', 15).toStdString();
    const std::string shown(trimmed(section->code.show(std::abs(value), m_countsFrom1904)));
    return value < 0 && !section->dropsSign && section->code.hasPlaceForValue() ? '-' + shown : shown;
}

std::string NumberFormat::show(std::string_view text) const
{
    return std::string(m_text ? trimmed(m_text->code.show(text)) : text);
}

NumberFormat::Verdict NumberFormat::judge(double value) const
{
    const NumberSection* section = m_isPlain ? nullptr : sectionFor(value);
    return section ? Verdict{section->judge.judge(section->code, value, section->dropsSign, m_countsFrom1904),
                             section->ink}
                   : Verdict();
}

NumberFormat::Verdict NumberFormat::judgeText() const
{
    // "[White]General" colours text too.
    const NumberSection& only = m_numbers.front();
    const bool isGeneral = !m_text && m_numbers.size() == 1 && only.code.has(FormatSection::Role::General);
    return {m_ofText, m_text ? m_text->ink : isGeneral ? only.ink : std::nullopt};
}

bool NumberFormat::canConceal(std::optional<QRgb> paper) const
{
    const auto fades = [&](std::optional<QRgb> ink) { return ink && paper && blends(*ink, *paper); };
    return m_ofText != Disguise::None || fades(judgeText().ink)
           || std::ranges::any_of(m_numbers, [&](const NumberSection& section) {
                  const bool isForZero
                      = m_numbers.size() == 3 && &section == &m_numbers.back() && section.dropsSign;
                  return fades(section.ink) || (!isForZero && !section.code.hasPlaceForValue());
              });
}

} // namespace countersign
