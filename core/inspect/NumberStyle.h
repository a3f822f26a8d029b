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
        Unsure, ///< 1,234 could be either.
    };

    void note(std::string_view value, qint64 line);
    Marks marks() const;
    /// The first line with a comma or other grouping mark.
    qint64 firstMarkedLine() const { return m_firstMarkedLine; }

private:
    bool m_fitsComma = true;
    bool m_fitsPoint = true;
    bool m_hasComma = false;
    bool m_hasPoint = false;
    qint64 m_firstMarkedLine = 0;
};

/// `value` with a decimal point and no grouping. Anything without a digit is left alone.
std::string plainNumber(std::string_view value, NumberStyle::Marks marks);

} // namespace countersign
