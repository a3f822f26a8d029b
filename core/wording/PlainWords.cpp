#include "wording/PlainWords.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "findings/MediaTypes.h"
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
    const QString server = url.adjusted(QUrl::RemoveUserInfo).authority(QUrl::FullyEncoded);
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

} // namespace

QString plainFinding(const QString& code)
{
    static const QMap<QString, QString> names{{"type.mismatch", Tr::tr("Wrong kind of file")},
                                              {"size.exceeded", Tr::tr("Too large")},
                                              {"output.undeclared", Tr::tr("Unexpected file")},
                                              {"output.incomplete", Tr::tr("Incomplete result")},
                                              {"output.interrupted", Tr::tr("Task cut short")},
                                              {"task.paused", Tr::tr("Task was paused")},
                                              {"schema.columns", Tr::tr("Wrong columns")},
                                              {"schema.value", Tr::tr("Value not allowed")},
                                              {"schema.key", Tr::tr("Missing or repeated key")},
                                              {"schema.source", Tr::tr("Not checked against its input")},
                                              {"hidden.sheet", Tr::tr("Hidden sheet")},
                                              {"hidden.rows", Tr::tr("Hidden rows")},
                                              {"hidden.columns", Tr::tr("Hidden columns")},
                                              {"hidden.text", Tr::tr("Hidden text")},
                                              {"hidden.pivot_cache", Tr::tr("Data behind a pivot table")},
                                              {"hidden.comment", Tr::tr("Comment or note")},
                                              {"hidden.tracked_change", Tr::tr("Tracked change")},
                                              {"hidden.attachment", Tr::tr("Embedded file")},
                                              {"hidden.metadata", Tr::tr("File properties")},
                                              {"hidden.value", Tr::tr("Hidden value")},
                                              {"hidden.picture", Tr::tr("Partly hidden picture")},
                                              {"link.external", Tr::tr("Outside link")},
                                              {"link.workbook", Tr::tr("Link to another file")},
                                              {"active.formula", Tr::tr("Risky formula")},
                                              {"active.macro", Tr::tr("Macro")},
                                              {"active.script", Tr::tr("Script")},
                                              {"active.executable", Tr::tr("Program")},
                                              {"proof.counts", Tr::tr("Rows checked against the evidence")},
                                              {"proof.contradicted", Tr::tr("Contradicted by the evidence")},
                                              {"proof.status", Tr::tr("Status contradicts its row")},
                                              {"proof.missing", Tr::tr("Rows left out")},
                                              {"proof.field", Tr::tr("Value from another field")},
                                              {"proof.unproven", Tr::tr("Unproven rows")},
                                              {"leak.confidential", Tr::tr("Confidential value")},
                                              {"leak.small_group", Tr::tr("Figure for too small a group")},
                                              {"leak.secret", Tr::tr("Password or key")},
                                              {"leak.personal", Tr::tr("Personal data")},
                                              {"malware", Tr::tr("Malware")},
                                              {"uninspected.encrypted", Tr::tr("Locked with a password")},
                                              {"uninspected.unsupported", Tr::tr("Could not be checked")},
                                              {"uninspected.damaged", Tr::tr("Damaged file")},
                                              {"uninspected.limit", Tr::tr("Too much to check")}};
    return names.value(code, plainName(QString(code).replace('.', ": ")));
}

QString plainFindings(const QStringList& codes)
{
    QStringList names;
    names.reserve(codes.size());
    for (const QString& code : codes)
        names << plainFinding(code);
    return names.join(", ");
}

QString plainType(const QString& mediaType)
{
    static const QMap<QString, QString> names{{kOctetStream, Tr::tr("Unknown kind of file")},
                                              {kPlainText, Tr::tr("Plain text")},
                                              {kCsv, Tr::tr("CSV table")},
                                              {kTsv, Tr::tr("Tab-separated table")},
                                              {kHtml, Tr::tr("Web page")},
                                              {kMarkdown, Tr::tr("Markdown document")},
                                              {kJson, Tr::tr("JSON data")},
                                              {kJsonLines, Tr::tr("JSON Lines data")},
                                              {kXml, Tr::tr("XML data")},
                                              {kNotebook, Tr::tr("Jupyter notebook")},
                                              {kMail, Tr::tr("Email message")},
                                              {kSvg, Tr::tr("SVG drawing")},
                                              {kPng, Tr::tr("PNG picture")},
                                              {kJpeg, Tr::tr("JPEG picture")},
                                              {kGif, Tr::tr("GIF picture")},
                                              {kWebp, Tr::tr("WebP picture")},
                                              {kTiff, Tr::tr("TIFF picture")},
                                              {kEmf, Tr::tr("EMF drawing")},
                                              {kWmf, Tr::tr("WMF drawing")},
                                              {kPdf, Tr::tr("PDF document")},
                                              {kZip, Tr::tr("Zip archive")},
                                              {kTar, Tr::tr("Tar archive")},
                                              {kGzip, Tr::tr("Gzip archive")},
                                              {kBzip2, Tr::tr("Bzip2 archive")},
                                              {kXz, Tr::tr("XZ archive")},
                                              {kZstd, Tr::tr("Zstandard archive")},
                                              {kCompoundFile, Tr::tr("Older Office file")},
                                              {kXls, Tr::tr("Excel 97–2003 workbook")},
                                              {kXlsx, Tr::tr("Excel workbook")},
                                              {kXlsm, Tr::tr("Excel workbook with macros")},
                                              {kOds, Tr::tr("OpenDocument spreadsheet")},
                                              {kDocx, Tr::tr("Word document")},
                                              {kDocm, Tr::tr("Word document with macros")},
                                              {kPptx, Tr::tr("PowerPoint slides")},
                                              {kPptm, Tr::tr("PowerPoint slides with macros")},
                                              {kOdt, Tr::tr("OpenDocument text")},
                                              {kOdp, Tr::tr("OpenDocument slides")},
                                              {kDoc, Tr::tr("Word 97–2003 document")},
                                              {kPpt, Tr::tr("PowerPoint 97–2003 slides")},
                                              {kRtf, Tr::tr("Rich text document")},
                                              {"application/x-sylk", Tr::tr("SYLK spreadsheet")},
                                              {"application/x-office-package", Tr::tr("Office file")},
                                              {"text/x-diff", Tr::tr("Patch")},
                                              {"text/x-python", Tr::tr("Python script")},
                                              {"text/x-shellscript", Tr::tr("Shell script")},
                                              {"text/javascript", Tr::tr("JavaScript")},
                                              {"text/x-script", Tr::tr("Script")}};
    return names.value(mediaType, mediaType);
}

QString plainStatus(const QString& status)
{
    static const QMap<QString, QString> names{{"match", Tr::tr("Match")},
                                              {"differs", Tr::tr("Differs")},
                                              {"unresolved", Tr::tr("Unresolved")},
                                              {"duplicate", Tr::tr("Duplicate")},
                                              {"only_ours", Tr::tr("Only in ours")},
                                              {"only_theirs", Tr::tr("Only in theirs")}};
    return names.value(status, status);
}

QString plainName(const QString& name)
{
    return capitalised(QString(name).replace('_', ' ').replace('-', ' '));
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
                                                   : plainDatabase(url, *kind));
}

QString plainDestinationKind(const QString& address)
{
    const auto kind = kindOfDestination(QUrl(address));
    const std::array names{Tr::tr("Folder"), Tr::tr("Web address"), Tr::tr("S3 bucket"),
                           Tr::tr("SQLite database"), Tr::tr("PostgreSQL database")};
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

QString plainDuration(Duration span)
{
    const std::array<std::tuple<Duration, QString, QString>, 4> units{
        {{24h, Tr::tr("1 day"), Tr::tr("%L1 days")},
         {1h, Tr::tr("1 hour"), Tr::tr("%L1 hours")},
         {1min, Tr::tr("1 minute"), Tr::tr("%L1 minutes")},
         {1s, Tr::tr("1 second"), Tr::tr("%L1 seconds")}}};
    for (const auto& [unit, one, many] : units) {
        if (span >= unit && span % unit == 0s)
            return span == unit ? one : many.arg(span / unit);
    }
    return Tr::tr("%L1 seconds").arg(static_cast<double>(span.count()) / 1000);
}

} // namespace countersign
