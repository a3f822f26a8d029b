#include "theme/Wording.h"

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

} // namespace

// Each of these lists is in its enum's order.

StateWords wordsFor(ArtifactState state)
{
    return std::to_array<StateWords>({{Tr::tr("Checking")},
                                      {Tr::tr("Ready for review")},
                                      {Tr::tr("Quarantined"), Tone::Bad},
                                      {Tr::tr("Approved"), Tone::Good},
                                      {Tr::tr("Returned"), Tone::Warning},
                                      {Tr::tr("Rejected"), Tone::Bad},
                                      {Tr::tr("Superseded"), Tone::Muted},
                                      {Tr::tr("Deleted")}})
        .at(static_cast<size_t>(state));
}

StateWords wordsFor(DeliveryState state)
{
    return std::to_array<StateWords>({{Tr::tr("Waiting")},
                                      {Tr::tr("Sending")},
                                      {Tr::tr("Accepted"), Tone::Good},
                                      {Tr::tr("Verified"), Tone::Good},
                                      {Tr::tr("Uncertain"), Tone::Warning},
                                      {Tr::tr("Failed"), Tone::Bad},
                                      {Tr::tr("Cancelled"), Tone::Muted}})
        .at(static_cast<size_t>(state));
}

StateWords wordsFor(TaskState state)
{
    return std::to_array<StateWords>(
               {{Tr::tr("Running")}, {Tr::tr("Succeeded"), Tone::Good}, {Tr::tr("Failed"), Tone::Bad}})
        .at(static_cast<size_t>(state));
}

StateWords wordsFor(StepState state)
{
    return std::to_array<StateWords>({{Tr::tr("Done")},
                                      {Tr::tr("Failed"), Tone::Bad},
                                      {Tr::tr("Refused"), Tone::Bad},
                                      {Tr::tr("Withheld"), Tone::Warning}})
        .at(static_cast<size_t>(state));
}

StateWords wordsFor(AskState state)
{
    return state == AskState::Open ? StateWords{Tr::tr("Waiting"), Tone::Warning}
                                   : StateWords{Tr::tr("Answered"), Tone::Muted};
}

QString describeTime(Time time)
{
    return QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count()).toString("yyyy-MM-dd HH:mm:ss");
}

QString describeAge(Time time)
{
    const Duration age = systemTime() - time;
    return age < 1min ? Tr::tr("just now") : roughly(age);
}

QString describeTimeLeft(Time time)
{
    const Duration left = time - systemTime();
    return left <= 0min ? Tr::tr("expired") : Tr::tr("%1 left").arg(roughly(std::max<Duration>(left, 1min)));
}

Tone toneOfSeverity(Severity severity)
{
    return std::array{Tone::Muted, Tone::Warning, Tone::Bad}.at(static_cast<size_t>(severity));
}

Tone toneOfMark(RowMark mark)
{
    using enum Tone;
    return std::array{Muted, Warning, Bad, Good, Bad, Warning, Warning}.at(static_cast<size_t>(mark));
}

QString symbolOfMark(RowMark mark)
{
    return std::array{"", "! ", "✕ ", "+ ", "− ", "~ ", "? "}.at(static_cast<size_t>(mark));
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

QString describeExecutor(const QString& name)
{
    return name == Executors::kOwn ? Tr::tr("This machine") : name;
}

} // namespace countersign::ui
