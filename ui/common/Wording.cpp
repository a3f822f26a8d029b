#include "common/Wording.h"

#include "base/Json.h"
#include "base/Text.h"
#include "base/Time.h"
#include "findings/Finding.h"

#include <QDateTime>
#include <QMap>
#include <QTextDocument>

namespace countersign::ui {

Tone toneOfState(const QString& state)
{
    static const QMap<QString, Tone> tones{
        {"verified", Tone::Good},   {"accepted", Tone::Good},     {"succeeded", Tone::Good},
        {"approved", Tone::Good},   {"uncertain", Tone::Warning}, {"failed", Tone::Bad},
        {"quarantined", Tone::Bad}, {"rejected", Tone::Bad},      {"cancelled", Tone::Muted},
        {"refused", Tone::Bad},     {"withheld", Tone::Warning}};
    return tones.value(state, Tone::Plain);
}

QString describeState(const QString& state)
{
    return marked(toneOfState(state), state == "candidate" ? "Ready for review" : capitalised(state));
}

QStringList causesOf(const QJsonObject& artifact)
{
    return blockingCodesOf(fromJsonArray<Finding>(artifact["findings"]));
}

QString describeTime(const QJsonValue& time)
{
    const auto parsed = parseTime(time.toString());
    return parsed ? QDateTime::fromMSecsSinceEpoch(parsed->time_since_epoch().count())
                        .toString("yyyy-MM-dd HH:mm:ss")
                  : QString();
}

QString describeAge(const QJsonValue& time)
{
    const Duration age = systemTime() - parseTime(time.toString()).value_or(systemTime());
    if (age < 1min)
        return "just now";
    if (age < 1h)
        return QString("%1 min").arg(age / 1min);
    return age < 48h ? QString("%1 h").arg(age / 1h) : QString("%1 d").arg(age / 24h);
}

QString describeCountdown(const QJsonValue& time)
{
    const auto left = std::max(
        std::chrono::ceil<std::chrono::seconds>(parseTime(time.toString()).value_or(Time()) - systemTime()),
        0s);
    const auto twoDigits = [](qint64 number) { return QString::number(number % 60).rightJustified(2, '0'); };
    return (left < 1h ? QString::number(left / 1min)
                      : QString::number(left / 1h) + ':' + twoDigits(left / 1min))
           + ':' + twoDigits(left / 1s);
}

QString plainToolTip(const QString& text)
{
    return text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}

} // namespace countersign::ui
