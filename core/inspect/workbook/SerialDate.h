#pragma once

#include <QDate>

/// Spreadsheets keep a date or a time as a number of days.

namespace countersign {

constexpr qint64 kSecondsInDay = 86'400;

constexpr bool isDay(double days)
{
    constexpr double kLastDay = 2'957'000; // In the year 9995, whichever the origin.
    return days >= 0 && days < kLastDay;
}

inline QDate dateOfDay(qint64 day, bool countsFrom1904)
{
    // They count a 29 February 1900 that never was.
    constexpr qint64 kJulianDayOf1900 = 2'415'021;
    constexpr qint64 kJulianDayOf1904 = 2'416'481;
    return QDate::fromJulianDay(
        day + (countsFrom1904 ? kJulianDayOf1904 : kJulianDayOf1900 - (day < 60 ? 1 : 2)));
}

} // namespace countersign
