#include "wording/OverviewWords.h"

#include "base/Tr.h"
#include "base/Units.h"
#include "wording/PlainWords.h"

#include <QDateTime>
#include <QLocale>

namespace countersign {

namespace {

QString dotted(QStringList parts)
{
    parts.removeAll(QString());
    return parts.join(" · ");
}

QString inQuotes(const std::optional<QString>& words)
{
    return orEmpty(words).isEmpty() ? QString() : Tr::tr("“%1”").arg(orEmpty(words).simplified());
}

QString whatWasFound(const Matter& entry)
{
    const QStringList codes = orEmpty(entry.codes);
    if (entry.proof)
        return Tr::tr("%L1 of %2 proven").arg(entry.proof->proven).arg(counted(entry.proof->rows, "row"));
    return codes.isEmpty() ? Tr::tr("nothing found") : plainFindings(codes);
}

TwoLines describeSending(const Matter& sent, const QString& name)
{
    const QString whole = plainDestination(orEmpty(sent.destination));
    const QString ending = '/' + sent.name;
    const QString place = whole.endsWith(ending) && whole != ending ? whole.chopped(ending.size()) : whole;
    const DeliveryState state = orEmpty(sent.state);
    const QString when = plainTime(sent.time);
    if (state == DeliveryState::Verified)
        return {Tr::tr("Sent %1 to %2").arg(name, place), dotted({Tr::tr("Read back unchanged"), when})};
    if (state == DeliveryState::Accepted)
        return {Tr::tr("Sent %1 to %2").arg(name, place), dotted({Tr::tr("The receiver took it"), when})};
    return {(state == DeliveryState::Failed      ? Tr::tr("Could not send %1 to %2")
             : state == DeliveryState::Uncertain ? Tr::tr("Tried to send %1 to %2")
                                                 : Tr::tr("Signed %1 for %2"))
                .arg(name, place),
            dotted({orEmpty(sent.detail), when})};
}

/// Midday, so that a change of the clocks does not make it another day.
QDate dateOfDay(const DayOfWork& day)
{
    return QDateTime::fromMSecsSinceEpoch((day.began + 12h).time_since_epoch().count()).date();
}

} // namespace

QString describeRunning(const Overview& overview)
{
    if (!overview.problems.empty())
        return Tr::tr("Countersign itself needs attention. Check this machine, or tell your operator.");
    return overview.paused ? Tr::tr("Some work is paused.") : Tr::tr("Everything is running.");
}

std::array<TwoLines, 4> describeFigures(const Overview& overview)
{
    const auto figure = [](qint64 count, const QString& one, const QString& many) {
        return TwoLines{QString("%L1").arg(count), count == 1 ? one : many};
    };
    TwoLines waiting = figure(overview.waiting, Tr::tr("waits on you"), Tr::tr("wait on you"));
    if (overview.moreWaiting)
        waiting.title += '+';
    if (overview.oldestWaiting)
        waiting.detail = (overview.waiting == 1 ? Tr::tr("%1, since %2") : Tr::tr("%1, the oldest since %2"))
                             .arg(waiting.detail, plainTime(*overview.oldestWaiting));
    const QString doubted = Tr::tr("may or may not have arrived");
    return {waiting, figure(overview.quarantined, Tr::tr("is quarantined"), Tr::tr("are quarantined")),
            figure(overview.uncertain, doubted, doubted),
            figure(overview.sent, Tr::tr("was sent this week"), Tr::tr("were sent this week"))};
}

TwoLines describeMatter(const Matter& matter, const PersonNamer& nameOfPerson)
{
    const QString name = matter.name == "(withheld)" ? Tr::tr("a file") : matter.name;
    const QString who = nameOfPerson(orEmpty(matter.by));
    const QString when = plainTime(matter.time);
    const QString why = inQuotes(matter.detail);
    switch (matter.kind) {
    case MatterKind::Uncertain:
        return {Tr::tr("%1 may not have arrived").arg(name),
                dotted({plainDestination(orEmpty(matter.destination)), when})};
    case MatterKind::Waiting:
        return {name, dotted({counted(orEmpty(matter.files), "file"), whatWasFound(matter),
                              Tr::tr("from %1").arg(who)})};
    case MatterKind::ReturnedToCaller:
        return {Tr::tr("%1 returned %2 to you").arg(who, name), why};
    case MatterKind::Quarantined:
        return {Tr::tr("%1 is quarantined").arg(name),
                dotted({plainFindings(orEmpty(matter.codes)), Tr::tr("from %1").arg(who)})};
    case MatterKind::AddressRequest:
        return {Tr::tr("%1 asks for an address").arg(who),
                dotted({name.startsWith("GET ") ? name.section(' ', 1) : name, why})};
    case MatterKind::ExceptionRequest:
        return {Tr::tr("%1 asks for an exception").arg(who),
                dotted({plainFindings(orEmpty(matter.codes)), why})};
    case MatterKind::ToolChange:
        return {Tr::tr("The tool %1 has changed").arg(name),
                dotted({plainDestination(orEmpty(matter.destination)),
                        Tr::tr("nobody can use it until it is accepted")})};
    case MatterKind::Delivery:
        return describeSending(matter, name);
    case MatterKind::Returned:
        return {Tr::tr("Returned %1").arg(name), dotted({why, who, when})};
    case MatterKind::Rejected:
        return {Tr::tr("Rejected %1").arg(name), dotted({why, who, when})};
    case MatterKind::Released:
        return {Tr::tr("Released %1 from quarantine").arg(name), dotted({why, who, when})};
    case MatterKind::PolicyChange:
        return {Tr::tr("%1 is now version %2").arg(plainName(name), QString::number(orEmpty(matter.version))),
                dotted({orEmpty(matter.detail), when})};
    }
    return {};
}

TwoLines describeCause(const HeldCause& cause)
{
    const QString title = plainFinding(cause.code);
    if (cause.files > 1 && cause.count(Fate::Released) == cause.files)
        return {title, Tr::tr("%L1 held, and all %L1 were released").arg(cause.files)};
    QStringList fates;
    for (const auto& [fate, words] : {std::pair{Fate::Released, Tr::tr("%L1 released")},
                                      {Fate::Redacted, Tr::tr("%L1 redacted")},
                                      {Fate::Returned, Tr::tr("%L1 returned")},
                                      {Fate::Rejected, Tr::tr("%L1 rejected")},
                                      {Fate::Deleted, Tr::tr("%L1 deleted")},
                                      {Fate::Waiting, Tr::tr("%L1 waiting")}}) {
        if (cause.count(fate) > 0)
            fates.append(words.arg(cause.count(fate)));
    }
    return {title, dotted({Tr::tr("%L1 held").arg(cause.files), fates.join(", ")})};
}

std::vector<DayOfWork> daysToShow(const Overview& overview, Time now)
{
    std::vector<DayOfWork> days = overview.week;
    std::erase_if(days, [now](const DayOfWork& day) {
        return day.began > now && day.sent + day.held == 0 && dateOfDay(day).dayOfWeek() > Qt::Friday;
    });
    return days;
}

TwoLines describeDay(const DayOfWork& day)
{
    return {QLocale().dayName(dateOfDay(day).dayOfWeek()),
            Tr::tr("%L1 sent, %L2 held").arg(day.sent).arg(day.held)};
}

} // namespace countersign
