#pragma once

#include "inspect/workbook/Sheet.h"

namespace countersign {

enum class OdsType : std::uint8_t { None, Number, Percentage, String, Date, Elapsed, Boolean, Other };

inline OdsType odsTypeNamed(std::string_view name)
{
    using enum OdsType;
    if (name == "float" || name == "currency")
        return Number;
    if (name == "string")
        return String;
    if (name == "date")
        return Date;
    if (name == "percentage")
        return Percentage;
    if (name == "time")
        return Elapsed;
    if (name == "boolean")
        return Boolean;
    return name.empty() ? None : Other;
}

/// What an OpenDocument cell of this type stores.
SheetValue odsValue(OdsType type, const std::string& stored, const CellStyle& style);

/// Beside its value, a cell keeps the text that was shown when it was saved, and some programs show that.
Disguise disguiseBySavedText(const SheetValue& value, const std::string& saved, const CellStyle& style);

} // namespace countersign
