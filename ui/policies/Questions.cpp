#include "policies/Questions.h"

#include "base/Json.h"
#include "base/Text.h"
#include "base/Units.h"
#include "policy/FileKinds.h"
#include "wording/PlainWords.h"

namespace countersign::ui {

Question questionOfKey(const QString& key)
{
    return fromName<Question>(key.section('.', 0, 0)).value_or(Question::Purpose);
}

std::optional<Group> groupOf(Question question)
{
    switch (question) {
    case Question::Inputs:
        return Group{Tr::tr("Add an input"),
                     Tr::tr("Tasks are given no file. Add an input for each that they need."), "inventory"};
    case Question::Artifacts:
        return Group{Tr::tr("Add a kind of file"),
                     Tr::tr("Whatever a task makes is quarantined, until you add its kind of file."),
                     "report"};
    case Question::Effects:
        return Group{Tr::tr("Add a destination"), Tr::tr("Nothing can leave, until you add a destination."),
                     "inbox"};
    case Question::Connectors:
        return Group{Tr::tr("Add a server"),
                     Tr::tr("Agents are offered no other server's tools. Add an MCP server by its address, "
                            "and choose among them."),
                     "tickets"};
    default:
        return std::nullopt;
    }
}

QJsonObject newMemberOf(Question question, const QString& name, const PolicyText& policy)
{
    if (question == Question::Artifacts)
        return {{"file", name + ".csv"}, {"type", "text/csv"}};
    return question == Question::Effects
               ? QJsonObject{{"artifacts", toJsonArray(policy.keysOf({"artifacts"}))}}
               : QJsonObject();
}

QString describeMember(Question question, const QString& name, const PolicyText& policy)
{
    const QJsonObject member = policy.value({nameOf(question), name}).toObject();
    if (question == Question::Effects) {
        const QString to = member["to"].toString();
        if (kindOfDestination(QUrl(to)) == DestinationKind::Mail)
            return Tr::tr("%1 · through %2").arg(plainDestinationKind(to), plainServer(QUrl(to)));
        return to.isEmpty() ? Tr::tr("Not chosen yet")
                            : Tr::tr("%1 · %2").arg(plainDestinationKind(to), plainDestination(to));
    }
    if (question == Question::Connectors)
        return Tr::tr("%1 · %L2 to read, %L3 to write")
            .arg(plainServer(QUrl(member["server"].toString())))
            .arg(member["reads"].toVariant().toStringList().size())
            .arg(member["writes"].toVariant().toStringList().size());
    if (question == Question::Inputs) {
        const qsizetype columns = member["columns"].toArray().size();
        return columns == 0 ? Tr::tr("The whole file") : Tr::tr("Only %1").arg(counted(columns, "column"));
    }
    const QString file = member["file"].toString();
    const FileKind* named = fileKindOfName(file);
    const QString type = member["type"].toString(named ? named->type : QString());
    return Tr::tr("%1 · %2").arg(file, type.isEmpty() ? Tr::tr("Any kind") : plainType(type));
}

Result<PolicyText> withAnswer(const PolicyText& policy, const QStringList& path, const QJsonValue& value)
{
    const bool isKind
        = path.size() == 3 && path.first() == nameOf(Question::Artifacts) && path.last() == "type";
    const FileKind* kind = isKind ? fileKindOfType(value.toString()) : nullptr;
    if (!kind)
        return policy.with(path, value);
    const QStringList file = path.first(2) << "file";
    return TRY(policy.with(path, value)).with(file, nameForKind(policy.value(file).toString(), *kind));
}

} // namespace countersign::ui
