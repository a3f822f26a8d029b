#include "operations/Starters.h"

#include "platform/File.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QMap>
#include <QUrl>

namespace countersign {

namespace {

bool namesFolder(const QString& text)
{
    return text.contains("to = \"file:");
}

QString starterText(const QString& name)
{
    return QString::fromUtf8(resourceFile("starters/" + name + ".toml"));
}

} // namespace

QStringList starterNames()
{
    QStringList names;
    for (const QFileInfo& file : QDir(":/starters").entryInfoList(QDir::Files, QDir::Name))
        names.append(file.completeBaseName());
    return names;
}

QString withChoices(const QString& policy, const StarterChoices& choices)
{
    // Names and encoded addresses hold nothing that TOML would need escaped.
    const QString ownDecisions = choices.approver == Approver::RequesterToo ? "true" : "false";
    const QMap<QString, QString> values{
        {"tenant", '"' + choices.tenant + '"'},
        {"requesters", "[\"" + choices.requesters.join("\", \"") + "\"]"},
        {"to", '"' + QUrl::fromLocalFile(choices.folder).toString(QUrl::FullyEncoded) + '"'},
        {"folders",
         QJsonDocument(QJsonArray::fromStringList(choices.inputFolders)).toJson(QJsonDocument::Compact)},
        {"requester_may_approve", ownDecisions},
        {"requester_may_release", ownDecisions}};
    QStringList lines = policy.split('\n');
    for (QString& line : lines) {
        const QString key = line.section(" = ", 0, 0);
        if (values.contains(key) && (key != "to" || namesFolder(line)))
            line = key + " = " + values[key];
    }
    return lines.join('\n');
}

QString starterPolicy(const QString& name, const StarterChoices& choices)
{
    return withChoices(starterText(name), choices);
}

bool deliversToFolder(const QString& starter)
{
    return namesFolder(starterText(starter));
}

bool isReadyToUse(const QString& starter)
{
    return deliversToFolder(starter) && starter != "public-research" && starter != "web-research";
}

} // namespace countersign
