#include "wording/PlainStory.h"

#include "base/Json.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "wording/PlainWords.h"
#include "wording/Story.h"

namespace countersign {
namespace {

QString spelledOutCode(QString code)
{
    return code.replace('.', ' ').replace('_', ' ');
}

QString plainCheck(const QJsonObject& fields)
{
    const QString found = plainFindings(stringsOf(fields["findings"]));
    const QString outcome = fields["state"] == "candidate"     ? Tr::tr("The file passed its checks.")
                            : fields["state"] == "quarantined" ? Tr::tr("The file was quarantined.")
                                                               : Tr::tr("The file was checked.");
    return found.isEmpty() ? outcome : Tr::tr("%1 Found: %2.").arg(outcome, found);
}

QString plainRefusal(const QJsonObject& fields)
{
    const QString actor = fields["actor"].toString();
    const QString code = fields["code"].toString();
    const QString why = code == "role.missing"   ? Tr::tr("their roles do not allow it")
                        : code == "login.failed" ? Tr::tr("they could not log in")
                                                 : spelledOutCode(code);
    const QString request = spelledOutCode(fields["request"].toString()).replace("artifact", Tr::tr("file"));
    return Tr::tr("%1 was refused “%2”: %3.").arg(actor.isEmpty() ? Tr::tr("Someone") : actor, request, why);
}

} // namespace

QString plainEntry(AuditEntry entry, const std::function<QString(const QString&)>& nameOfAccount)
{
    QJsonObject& fields = entry.fields;
    const QString event = entry.event();
    const auto reword = [&](const char* field, const auto& words) {
        if (const QString text = fields.value(field).toString(); !text.isEmpty())
            fields[field] = words(text);
    };
    reword("actor", nameOfAccount);
    if (event != "person.named")
        reword("person", nameOfAccount);
    if (event == "artifact.checked")
        return plainCheck(fields);
    if (event == "request.refused")
        return plainRefusal(fields);

    fields["original"] = Tr::tr("another file");
    fields["copy"] = Tr::tr("a copy");
    fields["report"] = Tr::tr("a report");
    fields["by"] = Tr::tr("another task");
    fields["gaps"] = spelledOutCode(stringsOf(fields.value("gaps")).join(", "));
    reword("code", [&](const QString& code) {
        return event == "ask.exception" ? plainFinding(code) : Tr::tr("“%1”").arg(spelledOutCode(code));
    });
    return describeEntry(entry);
}

QString describeSubject(const AuditEntry& entry)
{
    const qsizetype inSet = entry.fields["artifacts"].toObject().size();
    QStringList parts{inSet > 1 ? counted(inSet, "file") : entry.file, entry.title};
    parts.removeAll(QString());
    parts.removeDuplicates();
    return parts.join(" · ");
}

} // namespace countersign
