#include "inspect/workbook/OdsValues.h"

#include "inspect/workbook/CellStyles.h"
#include "inspect/workbook/SerialDate.h"

#include <QRegularExpression>

namespace countersign {
namespace {

/// "PT09H30M00S" as 09:30:00.
SheetValue odsDuration(std::string_view stored)
{
    static const QRegularExpression duration(
        R"(\AP(?:(\d{1,6})D)?T?(?:(\d{1,8})H)?(?:(\d{1,8})M)?(?:([\d.]{1,20})S)?\z)");
    const QRegularExpressionMatch parts = duration.match(toQString(stored));
    if (!parts.hasMatch())
        return {std::string(stored), ValueKind::Elapsed};
    const auto part = [&](int index) { return std::min(parts.captured(index).toDouble(), 1e8); };
    const double seconds = ((part(1) * 24 + part(2)) * 60 + part(3)) * 60 + part(4);
    return {clockTime(qRound64(seconds)).toStdString(), ValueKind::Elapsed, seconds / kSecondsInDay};
}

} // namespace

SheetValue odsValue(OdsType type, const std::string& stored, const CellStyle& style)
{
    if (type == OdsType::Number || type == OdsType::Percentage)
        return numberAsMeant(stored, type == OdsType::Percentage ? ValueKind::Percentage : ValueKind::Number,
                             style.format ? style.format->paddedDigits : 0, false);
    if (type == OdsType::Date)
        return isoDateAsMeant(stored);
    if (type == OdsType::Elapsed)
        return odsDuration(stored);
    if (type == OdsType::Boolean && (stored == "true" || stored == "false"))
        return {stored == "true" ? "TRUE" : "FALSE", ValueKind::Boolean};
    return {stored};
}

Disguise disguiseBySavedText(const SheetValue& value, const std::string& saved, const CellStyle& style)
{
    // A format says for itself what it shows, and words may stand in for a 0 or a 1.
    if (style.format || value.kind != ValueKind::Number || saved == value.text || value.number == 0
        || value.number == 1)
        return Disguise::None;
    if (saved.find_first_of("0123456789#") == std::string::npos)
        return disguiseByText(saved);
    std::string withPoint = saved;
    std::erase_if(withPoint, [](char byte) { return byte == '.' || byte == ' ' || byte < 0; });
    std::ranges::replace(withPoint, ',', '.');
    const bool isSame = withPoint == value.text || saved.find_first_of("#eE") != std::string::npos
                        || showsNumber(saved, value.number) || showsNumber(withPoint, value.number);
    return isSame ? Disguise::None : Disguise::Replaced;
}

} // namespace countersign
