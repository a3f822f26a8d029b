#pragma once

#include "findings/Rules.h"

#include <string_view>

namespace countersign {

enum class DecimalMark : std::uint8_t { Point, PointOrComma };

/// `value` is trimmed and not empty, here and below.
bool hasType(std::string_view value, ValueType type, DecimalMark mark);
/// "a number", "a date such as 2030-01-31".
QString describeType(ValueType type);

/// A number as people write one, with any sign, grouping, currency or percent.
bool isAmount(std::string_view value);

/// Whether a spreadsheet might run this field, or a part of it if it splits the file at another separator.
bool isFormula(std::string_view field);

} // namespace countersign
