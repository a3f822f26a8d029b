#include "base/Units.h"

#include "base/Limits.h"
#include "base/Tr.h"

#include <QLatin1Char>
#include <QLocale>
#include <QRegularExpression>

#include <array>

namespace countersign {
namespace {

struct TimeUnit {
    char letter;
    const char* noun;
    Duration length;
};

constexpr auto kTimeUnits = std::to_array<TimeUnit>(
    {{'d', "day", 24h}, {'h', "hour", 1h}, {'m', "minute", 1min}, {'s', "second", 1s}});
constexpr Duration kLongestDuration = 24h * 366 * 100;

/// What the console counts, listed so that lupdate finds it.
[[maybe_unused]] constexpr std::array kCountedNouns{
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln approval(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln block(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln byte(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln column(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln comment(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln day(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln error(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln file(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln finding(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln gap(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln hour(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln line(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln minute(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln page(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln part(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln request(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln row(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln script(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln second(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln session(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln sheet(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln signed checkpoint(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln task(s)"),
    QT_TRANSLATE_N_NOOP("Countersign", "%Ln title row(s)")};

} // namespace

Result<Duration> parseDuration(const QString& text)
{
    static const QRegularExpression form(R"(\A\s*([0-9]{1,9}) ?([smhd])\s*\z)");
    const auto match = form.match(text);
    for (const TimeUnit& unit : kTimeUnits) {
        const Duration duration = unit.length * match.captured(1).toLongLong();
        if (match.captured(2) == QLatin1Char(unit.letter) && duration <= kLongestDuration)
            return duration;
    }
    return fail(ErrorCode::Usage,
                Tr::tr("\"%1\" is not a duration. Write it like 90s, 15m, 8h or 30d.").arg(text));
}

Result<qint64> parseSize(const QString& text)
{
    static const QRegularExpression form(R"(\A\s*([0-9]{1,12}(?:\.[0-9]{1,3})?) ?(?:([kmg])(i?))?b\s*\z)",
                                         QRegularExpression::CaseInsensitiveOption);
    const auto match = form.match(text);
    double bytes = match.captured(1).toDouble();
    const QString prefix = match.captured(2).toLower();
    const qsizetype power = prefix.isEmpty() ? 0 : QString("kmg").indexOf(prefix) + 1;
    for (qsizetype step = 0; step < power; ++step)
        bytes *= match.captured(3).isEmpty() ? 1000 : 1024;
    if (!match.hasMatch() || bytes > static_cast<double>(kGiB * kMiB))
        return fail(ErrorCode::Usage, Tr::tr("\"%1\" is not a size. Write it like 200MiB or 1GB.").arg(text));
    return qRound64(bytes);
}

QString describeDuration(Duration duration)
{
    for (const TimeUnit& unit : kTimeUnits) {
        if (duration >= unit.length && duration % unit.length == 0ms)
            return counted(duration / unit.length, unit.noun);
    }
    return counted(std::chrono::ceil<std::chrono::seconds>(duration).count(), "second");
}

QString describeSize(qint64 bytes)
{
    if (bytes < 1000)
        return counted(bytes, "byte");
    // A round binary size is nearly always a limit, and reads best as it was written.
    if (bytes % kMiB == 0)
        return QLocale::c().formattedDataSize(bytes, bytes > kGiB && bytes % kGiB != 0 ? 1 : 0);
    return QLocale::c().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
}

QString counted(qint64 count, const QString& noun)
{
    const QString source = "%Ln " + noun + "(s)";
    const int clamped = static_cast<int>(std::min<qint64>(count, std::numeric_limits<int>::max()));
    if (const QString translated = Tr::tr(qPrintable(source), nullptr, clamped);
        !translated.endsWith(noun + "(s)"))
        return translated;
    return QString("%1 %2%3").arg(QLocale(QLocale::English).toString(count), noun, count == 1 ? "" : "s");
}

} // namespace countersign
