#include "theme/Wording.h"

#include "base/Json.h"
#include "base/Text.h"
#include "base/Time.h"
#include "base/Tr.h"
#include "client/Executors.h"
#include "findings/Finding.h"

#include <QDateTime>
#include <QGuiApplication>
#include <QMap>
#include <QTextDocument>

namespace countersign::ui {
namespace {

QString roughly(Duration span)
{
    if (span < 1h)
        return Tr::tr("%1 min").arg(span / 1min);
    return span < 48h ? Tr::tr("%1 h").arg(span / 1h) : Tr::tr("%1 d").arg(span / 24h);
}

QString wordsForState(const QString& state)
{
    const QMap<QString, QString> words{{"candidate", Tr::tr("Ready for review")},
                                       {"checking", Tr::tr("Checking")},
                                       {"quarantined", Tr::tr("Quarantined")},
                                       {"approved", Tr::tr("Approved")},
                                       {"returned", Tr::tr("Returned")},
                                       {"rejected", Tr::tr("Rejected")},
                                       {"superseded", Tr::tr("Superseded")},
                                       {"deleted", Tr::tr("Deleted")},
                                       {"waiting", Tr::tr("Waiting")},
                                       {"sending", Tr::tr("Sending")},
                                       {"accepted", Tr::tr("Accepted")},
                                       {"verified", Tr::tr("Verified")},
                                       {"uncertain", Tr::tr("Uncertain")},
                                       {"failed", Tr::tr("Failed")},
                                       {"cancelled", Tr::tr("Cancelled")},
                                       {"running", Tr::tr("Running")},
                                       {"succeeded", Tr::tr("Succeeded")},
                                       {"done", Tr::tr("Done")},
                                       {"refused", Tr::tr("Refused")},
                                       {"withheld", Tr::tr("Withheld")},
                                       {"open", Tr::tr("Open")},
                                       {"closed", Tr::tr("Closed")}};
    return words.value(state, state);
}

} // namespace

Tone toneOfState(const QString& state)
{
    static const QMap<QString, Tone> tones{
        {"verified", Tone::Good},   {"accepted", Tone::Good},     {"succeeded", Tone::Good},
        {"approved", Tone::Good},   {"uncertain", Tone::Warning}, {"failed", Tone::Bad},
        {"quarantined", Tone::Bad}, {"rejected", Tone::Bad},      {"cancelled", Tone::Muted},
        {"refused", Tone::Bad},     {"withheld", Tone::Warning},  {"returned", Tone::Warning},
        {"superseded", Tone::Muted}};
    return tones.value(state, Tone::Plain);
}

QString describeState(const QString& state)
{
    return marked(toneOfState(state), wordsForState(state));
}

QStringList causesOf(const QJsonObject& artifact)
{
    return blockingCodesOf(fromJsonArray<Finding>(artifact["findings"]));
}

QString describeTime(Time time)
{
    return QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count()).toString("yyyy-MM-dd HH:mm:ss");
}

QString describeTime(const QJsonValue& time)
{
    const auto parsed = parseTime(time.toString());
    return parsed ? describeTime(*parsed) : QString();
}

QString describeAge(const QJsonValue& time)
{
    const Duration age = systemTime() - parseTime(time.toString()).value_or(systemTime());
    return age < 1min ? Tr::tr("just now") : roughly(age);
}

QString describeTimeLeft(const QJsonValue& time)
{
    const Duration left = parseTime(time.toString()).value_or(Time()) - systemTime();
    return left <= 0min ? Tr::tr("expired") : Tr::tr("%1 left").arg(roughly(std::max<Duration>(left, 1min)));
}

Tone toneOfSeverity(Severity severity)
{
    return std::array{Tone::Muted, Tone::Warning, Tone::Bad}.at(static_cast<size_t>(severity));
}

Tone toneOfMark(RowMark mark)
{
    using enum Tone;
    return std::array{Muted, Warning, Bad, Good, Bad, Warning}.at(static_cast<size_t>(mark));
}

QString symbolOfMark(RowMark mark)
{
    return std::array{"", "! ", "✕ ", "+ ", "− ", "~ "}.at(static_cast<size_t>(mark));
}

QString inReadingOrder(const QString& text)
{
    constexpr QChar kLeftToRightMark(0x200E);
    const auto isRightToLeft = [](char32_t c) {
        return QChar::direction(c) == QChar::DirR || QChar::direction(c) == QChar::DirAL;
    };
    const bool mayHaveAny = std::ranges::any_of(
        text, [](QChar c) { return c.unicode() >= 0x0590 && (c.isHighSurrogate() || c.isLetter()); });
    if (!mayHaveAny || QGuiApplication::isRightToLeft())
        return text;
    QString pinned;
    qsizetype wordEnd = -1; // Of the last right-to-left word, while only spaces have followed it.
    for (const char32_t c : QString(text + '.').toUcs4()) {
        const bool goesOn = isRightToLeft(c) || (wordEnd >= 0 && QChar::isMark(c));
        if (!goesOn && c != U' ' && wordEnd >= 0)
            pinned.insert(std::exchange(wordEnd, -1), kLeftToRightMark);
        pinned += QChar::fromUcs4(c);
        wordEnd = goesOn ? pinned.size() : wordEnd;
    }
    pinned.chop(1);
    return pinned == text ? text : kLeftToRightMark + pinned;
}

QString describeCountdown(Time time)
{
    const auto left = std::max(std::chrono::ceil<std::chrono::seconds>(time - systemTime()), 0s);
    const auto twoDigits = [](qint64 number) { return QString::number(number % 60).rightJustified(2, '0'); };
    return (left < 1h ? QString::number(left / 1min)
                      : QString::number(left / 1h) + ':' + twoDigits(left / 1min))
           + ':' + twoDigits(left / 1s);
}

QString plainToolTip(const QString& text)
{
    return text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}

QString describeTerms(const QStringList& terms)
{
    const QMap<QString, QString> words{{"analyst", Tr::tr("analyst")},
                                       {"security", Tr::tr("security")},
                                       {"admin", Tr::tr("admin")},
                                       {"support", Tr::tr("support")},
                                       {"operator", Tr::tr("operator")},
                                       {"agent", Tr::tr("agent")},
                                       {"approve", Tr::tr("approve")},
                                       {"reject", Tr::tr("reject")},
                                       {"return", Tr::tr("return")},
                                       {"revoke", Tr::tr("revoke")},
                                       {"release", Tr::tr("release")},
                                       {"delete", Tr::tr("delete")},
                                       {"hold", Tr::tr("hold")},
                                       {"unhold", Tr::tr("unhold")},
                                       {"public", Tr::tr("public")},
                                       {"internal", Tr::tr("internal")},
                                       {"confidential", Tr::tr("confidential")}};
    QStringList described;
    for (const QString& term : terms)
        described.append(words.value(term, term));
    return described.join(", ");
}

QString nameOfState(const QString& state)
{
    return wordsForState(state).toLower();
}

QString describeExecutor(const QString& name)
{
    return name == Executors::kOwn ? Tr::tr("This machine") : name;
}

} // namespace countersign::ui
