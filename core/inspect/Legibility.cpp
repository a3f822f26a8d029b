#include "inspect/Legibility.h"

#include <QMap>
#include <QRegularExpression>

namespace countersign {

std::optional<QRgb> hexColour(const QString& text)
{
    constexpr qsizetype kDigits = 6;
    bool isHex = false;
    const QRgb colour = text.right(kDigits).toUInt(&isHex, 16);
    return isHex && text.size() >= kDigits ? std::optional(colour) : std::nullopt;
}

bool blends(QRgb text, QRgb background)
{
    constexpr int kLeastDifference = 16;
    const auto isClose = [&](int shift) {
        return std::abs(static_cast<int>(text >> shift & 0xFF) - static_cast<int>(background >> shift & 0xFF))
               < kLeastDifference;
    };
    return isClose(0) && isClose(8) && isClose(16);
}

std::optional<double> lengthInPoints(const QString& text)
{
    static const QRegularExpression length(R"(\A\s*(-?[\d.]+)([a-z%]*)\s*\z)");
    static const QMap<QString, double> points{{"pt", 1},     {"px", 0.75}, {"", 0.75},  {"in", 72},
                                              {"pc", 12},    {"em", 12},   {"rem", 12}, {"cm", 28.35},
                                              {"mm", 2.835}, {"%", 0.12},  {"vw", 10},  {"vh", 6}};
    const QRegularExpressionMatch match = length.match(text);
    if (!match.hasMatch() || !points.contains(match.captured(2)))
        return std::nullopt;
    return match.captured(1).toDouble() * points[match.captured(2)];
}

} // namespace countersign
