#pragma once

#include "inspect/office/Xml.h"

namespace countersign {

/// As much of a cell's format as changes what its value means, or whether it can be seen.
struct CellStyle {
    enum class Meaning : std::uint8_t { Number, Date, Elapsed };

    Meaning meaning = Meaning::Number;
    int paddedDigits = 0; ///< A format of zeros alone, as for codes with leading zeros.
    bool blanksPositives = false;
    bool blanksNegatives = false;
    bool blanksText = false;
    bool hasUnseenFont = false; ///< Tiny, or in the colour of its background.
    bool hasFill = false;
};

struct CellStyles {
    std::vector<CellStyle> styles;
    bool canBlankConditionally = false;

    static Result<CellStyles> read(const Zip& zip, const QString& member);
};

/// Whether this property of a run of text makes it tiny or white.
bool fadesRun(std::string_view element, const XmlAttributes& attributes);

/// A stored number as the spreadsheet shows it to mean: dates in ISO 8601, and other numbers to 15 digits.
std::string numberAsMeant(std::string_view stored, const CellStyle& style, bool countsFrom1904);

} // namespace countersign
