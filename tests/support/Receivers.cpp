#include "support/Receivers.h"

namespace countersign::test {

QString submitted(const Installation& site, const QString& name, const QByteArray& content)
{
    Caller agent = site.as("agent");
    const TaskId task = must(submitFile(agent, "plain", {}, site.write(name, content)));
    return encodeObject(must(awaitTask(agent, task))).value("artifacts")[0]["id"].toString();
}

Result<CallOutcome> callTool(const Installation& site, const QString& tool, const QByteArray& arguments,
                             const TaskId& task)
{
    return site.as("agent").ask(CallTool{offeredToolName("tickets", tool), task}, arguments);
}

void keepSecret(const Installation& site, const QString& name, const QByteArray& value)
{
    Caller admin = site.as("admin");
    must(setSecret(admin, "acme", name, value));
}

QString Receivers::sections(const QString& more) const
{
    return mail.sections(more) + tools.connector(more)
           + QString("[artifacts.request]\nfile = '*.json'\n[effects.web]\nartifacts = ['request']\nto = "
                     "'%1'\n%2\n")
                 .arg(web.url("/act"), more);
}

QString Receivers::propose(const Installation& site, const QString& effect, const QByteArray& words)
{
    const QByteArray json = R"({"summary": ")" + words + R"("})";
    if (effect == "mail")
        return submitted(site, "letter.eml", Letter{.text = words + '\n', .attachedName = {}}.bytes());
    if (effect == "web")
        return submitted(site, "ticket.json", json);
    return site.show(orEmpty(must(callTool(site, "create", json)).artifact)).value("id").toString();
}

qsizetype Receivers::copiesOf(const QByteArray& words) const
{
    QStringList bodies = tools.lines();
    for (const MailServer::Received& each : mail.received())
        bodies << QString::fromUtf8(each.bytes);
    for (const QJsonObject& request : objectsOf(web.heard()))
        bodies << request["body"].toString();
    return bodies.filter(QString::fromUtf8(words)).size();
}

void Receivers::behave(const QString& effect, Manner manner) const
{
    if (effect == "mail")
        mail.behave(manner);
    else if (effect == "web")
        web.behave(manner);
    else
        tools.behave(manner);
}

} // namespace countersign::test
