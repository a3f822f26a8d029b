#include "inspect/table/NumberStyle.h"

#include "inspect/table/RecordReader.h"

#include <re2/re2.h>

namespace countersign {
namespace {

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

} // namespace

void NumberStyle::note(std::string_view value, qint64 line)
{
    static const RE2 withComma(R"([+-]?(0|[1-9]\d*|[1-9]\d{0,2}([.'\p{Zs}]\d{3})+)(,\d+([eE][+-]?\d+)?)?)");
    static const RE2 withPoint(R"([+-]?(0|[1-9]\d*|[1-9]\d{0,2}([,'\p{Zs}]\d{3})+)(\.\d+([eE][+-]?\d+)?)?)");
    value = trimmed(value);
    // Blanks, marks such as "n/a" and whole numbers say nothing either way.
    if ((!m_fitsComma && !m_fitsPoint) || std::ranges::none_of(value, isDigit)
        || std::ranges::all_of(value, isDigit))
        return;
    const re2::StringPiece text(value.data(), value.size());
    m_fitsComma = m_fitsComma && RE2::FullMatch(text, withComma);
    m_fitsPoint = m_fitsPoint && RE2::FullMatch(text, withPoint);
    m_hasComma = m_hasComma || value.find(',') != std::string_view::npos;
    m_hasPoint = m_hasPoint || value.find('.') != std::string_view::npos;
    m_isGrouped = m_isGrouped || value.find_first_not_of("0123456789.+-eE") != std::string_view::npos;
    if (m_firstMarkedLine == 0 && (m_hasComma || m_hasPoint))
        m_firstMarkedLine = line;
}

NumberStyle::Marks NumberStyle::marks() const
{
    // With no decimals anywhere, "123 456" or "1,234,567" may well be an identifier or a list.
    if (m_fitsComma && m_hasComma)
        return m_fitsPoint ? Marks::UnsureComma : Marks::DecimalComma;
    if (m_fitsComma && m_fitsPoint && m_hasPoint)
        return Marks::UnsurePoint;
    return provesDecimalPoint() && m_isGrouped ? Marks::DecimalPoint : Marks::AsTheyAre;
}

std::string plainNumber(std::string_view value, NumberStyle::Marks marks)
{
    using enum NumberStyle::Marks;
    if ((marks != DecimalComma && marks != DecimalPoint) || std::ranges::none_of(value, isDigit))
        return std::string(value);
    std::string plain;
    for (const char c : value) {
        if (c == (marks == DecimalComma ? ',' : '.'))
            plain += '.';
        else if (isDigit(c) || c == '-' || c == '+' || c == 'e' || c == 'E')
            plain += c;
    }
    return plain;
}

} // namespace countersign
