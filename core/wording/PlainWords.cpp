#include "wording/PlainWords.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "policy/EffectRule.h"

#include <QDateTime>
#include <QLocale>
#include <QMap>
#include <QUrlQuery>

namespace countersign {

namespace {

QDateTime inLocalTime(Time time)
{
    return QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count());
}

QString plainDay(QDate day, QDate today)
{
    constexpr qint64 kDaysInWeek = 7;
    const qint64 age = day.daysTo(today);
    if (age == 0)
        return Tr::tr("today");
    if (age == 1)
        return Tr::tr("yesterday");
    if (age == -1)
        return Tr::tr("tomorrow");
    return QLocale().toString(day, age > 0 && age < kDaysInWeek ? "dddd"
                                   : day.year() == today.year() ? "d MMM"
                                                                : "d MMM yyyy");
}

QString plainBucket(const QUrl& url)
{
    const QString endpoint = QUrlQuery(url).queryItemValue("endpoint", QUrl::FullyDecoded);
    const QString bucket = endpoint.isEmpty() ? Tr::tr("bucket %1").arg(url.authority())
                                              : Tr::tr("bucket %1 at %2").arg(url.authority(), endpoint);
    return url.path().size() > 1 ? bucket + ", " + url.path().mid(1) : bucket;
}

QString plainDatabase(const QUrl& url, DestinationKind kind)
{
    const QString server = plainServer(url);
    const QString database = kind == DestinationKind::Sqlite
                                 ? url.path()
                                 : Tr::tr("database %1 on %2").arg(url.path().mid(1), server);
    const QString table
        = QUrlQuery(url.fragment(QUrl::FullyEncoded)).queryItemValue("table", QUrl::FullyDecoded);
    return table.isEmpty() ? database : Tr::tr("table %1 in %2").arg(table, database);
}

/// The host stays as it is sent, since letters of other scripts can pass for Latin ones.
QString plainWebAddress(const QUrl& url)
{
    const QString origin
        = url.toString(QUrl::RemovePath | QUrl::RemoveQuery | QUrl::RemoveFragment | QUrl::FullyEncoded);
    return origin + url.path(QUrl::PrettyDecoded) + (url.hasQuery() ? '?' + url.query() : QString());
}

QString plainRecipients(const MailRoute& route)
{
    const QString named = route.recipients.join(", ");
    const QString blind = route.blindCopies.join(", ");
    if (blind.isEmpty())
        return named.isEmpty() ? Tr::tr("mail through %1").arg(plainServer(route.server)) : named;
    return named.isEmpty() ? Tr::tr("%1 (Bcc)").arg(blind) : Tr::tr("%1, with Bcc to %2").arg(named, blind);
}

QString plainTool(const ToolRoute& route)
{
    return Tr::tr("tool %1 on %2").arg(route.tool, plainWebAddress(QUrl(route.server)));
}

} // namespace

QString plainStatus(const QString& status)
{
    static const QMap<QString, const char*> names{
        {"match", QT_TRANSLATE_NOOP("Countersign", "Match")},
        {"differs", QT_TRANSLATE_NOOP("Countersign", "Differs")},
        {"unresolved", QT_TRANSLATE_NOOP("Countersign", "Unresolved")},
        {"duplicate", QT_TRANSLATE_NOOP("Countersign", "Duplicate")},
        {"only_ours", QT_TRANSLATE_NOOP("Countersign", "Only in ours")},
        {"only_theirs", QT_TRANSLATE_NOOP("Countersign", "Only in theirs")}};
    return names.contains(status) ? Tr::tr(names.value(status)) : status;
}

QString plainServer(const QUrl& address)
{
    return address.adjusted(QUrl::RemoveUserInfo).authority(QUrl::FullyEncoded);
}

QString plainDestination(const QString& address)
{
    const QUrl url(address);
    const auto kind = kindOfDestination(url);
    if (!kind)
        return visible(address);
    return visible(kind == DestinationKind::Folder ? url.path()
                   : kind == DestinationKind::Web  ? plainWebAddress(url)
                   : kind == DestinationKind::S3   ? plainBucket(url)
                   : kind == DestinationKind::Mail ? plainRecipients(MailRoute::of(address))
                   : kind == DestinationKind::Tool ? plainTool(ToolRoute::of(address))
                                                   : plainDatabase(url, *kind));
}

QString plainDestinationKind(const QString& address)
{
    const auto kind = kindOfDestination(QUrl(address));
    const std::array names{Tr::tr("Folder"),
                           Tr::tr("Web address"),
                           Tr::tr("S3 bucket"),
                           Tr::tr("SQLite database"),
                           Tr::tr("PostgreSQL database"),
                           Tr::tr("Mail"),
                           Tr::tr("Another server's tool")};
    return kind ? names.at(static_cast<size_t>(*kind)) : Tr::tr("Destination");
}

QString plainTime(Time time, Time now)
{
    const QDateTime local = inLocalTime(time);
    const QDate today = inLocalTime(now).date();
    return local.date() == today ? local.toString("HH:mm") : plainDay(local.date(), today);
}

QString plainMoment(Time time, Time now)
{
    const QDateTime local = inLocalTime(time);
    return Tr::tr("%1 at %2").arg(plainDay(local.date(), inLocalTime(now).date()), local.toString("HH:mm"));
}

} // namespace countersign
