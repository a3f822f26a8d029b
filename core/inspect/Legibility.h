#pragma once

#include <QRgb>
#include <QString>

#include <optional>

/// When text can be seen, whatever format it is in.

namespace countersign {

constexpr double kSmallestReadablePoints = 3;
constexpr QRgb kWhiteRgb = 0xFFFFFF;

/// "1F3864", "#1f3864" or, with its alpha first, "FF1F3864".
std::optional<QRgb> hexColour(const QString& text);
/// Whether the one cannot be read on the other.
bool blends(QRgb text, QRgb background);
/// "12pt", "0.2cm", "16px". A bare number is in pixels.
std::optional<double> lengthInPoints(const QString& text);

} // namespace countersign
