#include "support/Website.h"

#include <QJsonDocument>

namespace countersign::test {

Website::Website(const QString& scheme)
    : Service("website.py", scheme)
    , m_scheme(scheme)
{
    QDir().mkdir(file("files"));
    must(writePrivateFile(file("heard"), {}));
    must(writePrivateFile(file("password"), kPassword));
}

void Website::put(const QString& name, const QByteArray& content) const
{
    must(writePrivateFile(file("files/" + name), content));
}

QJsonArray Website::heard() const
{
    const QByteArray log = must(readSmallFile(file("heard"), kGiB));
    return QJsonDocument::fromJson('[' + log.trimmed().replace('\n', ',') + ']').array();
}

QStringList Website::lines() const
{
    QStringList lines;
    for (const QJsonValue request : heard())
        lines.append(request["line"].toString());
    return lines;
}

PolicyParts Website::policy(PolicyParts parts, const QString& network) const
{
    parts.tools = R"("code", "browser")";
    parts.more
        += QString("\n[network]\nallow = ['GET SITE/shop/*', 'GET SITE/shop/*?*']\nprivate = ['%1']\n%2")
               .arg(pair(), network);
    for (QString* text : {&parts.identity, &parts.more})
        text->replace("SITE", url({}));
    return parts;
}

QString Website::script(const QString& code) const
{
    return "SITE = '" + url({}) + R"('
shop = SITE + '/shop/'
import json, time, urllib.request
from countersign import *
def get(url, *body, **headers):
    try:
        answer = urllib.request.urlopen(urllib.request.Request(url, *body, headers=headers))
    except urllib.error.HTTPError as error:
        answer = error
    return answer.status, answer.read().decode(errors='replace').strip()
def attempt(work):
    try:
        return work()
    except Error as error:
        return f'{error.code}: {error}'
)" + code;
}

QString printedBy(const QJsonObject& task)
{
    return (task["stdout"].toString() + task["stderr"].toString() + task["error"]["code"].toString())
        .trimmed();
}

std::vector<QJsonObject> stepsOf(const Installation& site, const QString& task)
{
    return objectsOf(must(site.as("analyst-1").list("step.list", {{"task", task}})));
}

QString timelineOf(const Installation& site, const QJsonObject& task)
{
    QStringList lines;
    for (const QJsonObject& step : stepsOf(site, task["task"].toString()))
        lines.append(QString("%1 %2 %3")
                         .arg(step["kind"].toString(), step["state"].toString(),
                              step["target"].toString().section('/', -1))
                         .trimmed());
    return lines.join(", ");
}

} // namespace countersign::test
