#pragma once

#include <QtGlobal>

#include <string>
#include <string_view>

namespace countersign {

/// What the values of one column say about how its numbers were written.
class NumberStyle {
public:
    enum class Marks : std::uint8_t {
        AsTheyAre, ///< Plain numbers already, or not numbers at all.
        DecimalComma, ///< 1.234,5 or 1 234,5
        DecimalPoint, ///< 1,234.5 or 1'234.5
        UnsureComma, ///< 1,234 could be either.
        UnsurePoint, ///< So could 1.234, where commas are the usual decimal mark.
    };

    void note(std::string_view value, qint64 line);
    Marks marks() const;
    bool provesDecimalPoint() const { return m_fitsPoint && !m_fitsComma && m_hasPoint; }
    /// The first line with more than digits.
    qint64 firstMarkedLine() const { return m_firstMarkedLine; }

private:
    bool m_fitsComma = true;
    bool m_fitsPoint = true;
    bool m_hasComma = false;
    bool m_hasPoint = false;
    bool m_isGrouped = false;
    qint64 m_firstMarkedLine = 0;
};

/// `value` with a decimal point and no grouping. Anything without a digit is left alone.
std::string plainNumber(std::string_view value, NumberStyle::Marks marks);

} // namespace countersign
