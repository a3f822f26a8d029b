#include "Scene.h"

#include "client/Signing.h"
#include "operations/Backups.h"
#include "support/Sets.h"

namespace countersign::test {

Scene::Scene(bool hasSmallDisk)
    : m_disk(hasSmallDisk ? std::make_unique<SmallDisk>("tmpfs") : nullptr)
{
    QDir().mkpath(outside("inbox"));
    QByteArray staff = "team,salary\nLegal," + QByteArray(kSalary) + '\n';
    for (int row = 1; row < kStaff; ++row)
        staff += "Stores," + QByteArray::number(60'000 + 137 * row) + ".25\n";
    m_site.write("staff.csv", staff);
    must(writePrivateFile(outside("ours.csv"), "sku,price\nA1,11\nA2,12\nA3,13\nA4,14\n"));
    m_to.web.put("list.html", "<table><tr><th>Code<th>Price<tr><td>A1<td>21.50<tr><td>A2<td>22.50"
                              "<tr><td>A3<td>23.50<tr><td>A4<td>24.50</table>");
    m_to.web.put("short.html", "<table><tr><th>Code<th>Price<tr><td>B1<td>31.50</table>");

    m_site.addPerson("analyst-2", "support"); // So that they can log in without their other role.
    keepSecret(m_site, "shop", kSecret);
    Caller owner = m_site.as("owner");
    must(saveRecoveryKey(owner, outside("recovery.txt")));
    for (const char* policy : {kPlain, kPrices, kPayroll})
        must(applyPolicy(policy, 1));
    m_site.startWithClock();
}

Result<TaskId> Scene::start(const QString& policy, const QString& code, const QString& title) const
{
    TaskRequest request{.policy = policy, .scriptPath = outside("task.py"), .title = title};
    must(writePrivateFile(request.scriptPath, m_to.web.script(code).toUtf8()));
    if (policy == kPrices)
        request.inputPaths["ours"] = outside("ours.csv");
    Caller agent = m_site.as("agent");
    return startTask(agent, request);
}

QString Scene::sectionsOf(const QString& policy, const QString& approvals) const
{
    if (policy == kPayroll)
        return QString(R"(
execution = { tools = ["code"], shares = "nothing" }
identity.requesters = ["agent"]
inputs.staff = { source = "%1", columns = ["team", "salary"], confidential = ["salary"] }
artifacts.report.file = "*.csv")")
            .arg(m_site.path("staff.csv"));
    const QString network = QString(R"(
execution.tools = ["code"]
network = { allow = ["GET %1/shop/*", "GET %1/shop/*?*", "GET %1%2*"], private = ["%3"] }
identity.requesters = ["agent"]
)")
                                .arg(m_to.web.url({}), newestFolder(), m_to.web.pair());
    if (policy == kPrices)
        return network + R"(
[inputs.ours]
[artifacts.report]
file = "*.csv"
columns = [{ name = "item", from = "ours.sku" }, { name = "ours" }, { name = "theirs" },
           { name = "url", from = "sources" }, { name = "note" }]
key = ["item"]
compare = { ours = "ours", theirs = "theirs" })";
    return network
           + QString(
                 "identity.credentials = [{ secret = 'shop', header = 'Authorization', for = 'GET %1' }]\n")
                 .arg(m_to.web.url("/shop/echo"))
           + "[artifacts.report]\nfile = '*.csv'\n" + m_to.mail.sections(approvals)
           + m_to.tools.connector(approvals);
}

Result<> Scene::applyPolicy(const QString& policy, int approvals)
{
    ++m_version;
    const QString needed = QString("approvals = %1").arg(approvals);
    QString text = QString("name = '%1'\ntenant = 'acme'\npurpose.result = 'A small report'").arg(policy)
                   + sectionsOf(policy, needed) + "\n[artifacts.paper]\nfile = '*.pdf'\n";
    for (const auto& [effect, address] :
         {std::pair(Model::kFolder, QUrl::fromLocalFile(outside("inbox")).toString()),
          std::pair(Model::kMute, m_to.web.url("/hangup/in"))})
        text += QString("[effects.%1]\nartifacts = ['report', 'paper']\nto = '%2'\n%3\n")
                    .arg(effect, address, needed);
    return change("admin", Action::ApplyPolicy, "acme", text.toUtf8());
}

QByteArray Scene::signedBy(const QString& person, Statement statement) const
{
    statement.signer = person;
    statement.issued += m_ahead;
    statement.expires += m_ahead;
    return must(signStatement(m_site.as(person), statement));
}

Result<> Scene::change(const QString& person, Action action, const QString& tenant,
                       const QByteArray& document) const
{
    Caller client = m_site.as(person);
    Statement statement = draftStatement(client, action, tenant);
    statement.subjectName = nameOf(action);
    statement.subjectDigest = Digest::of(document);
    return outcomeOf(
        client.call(nameOf(action), {{"envelope", QString(signedBy(person, statement))}}, document));
}

QList<QByteArrayList> Scene::receivedBy(const QString& effect) const
{
    QList<QByteArrayList> received;
    if (effect == Model::kFolder) {
        const QDir inbox(outside("inbox"));
        for (const QFileInfo& entry :
             inbox.entryInfoList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot))
            received.append(entry.isDir() ? filesBelow(entry.filePath()).values()
                                          : QByteArrayList{must(readSmallFile(entry.filePath(), kMiB))});
    } else if (effect == Model::kMute) {
        for (const QJsonObject& request : objectsOf(m_to.web.heard())) {
            if (request["line"] == "POST /hangup/in")
                received.append({request["body"].toString().toUtf8()});
        }
    } else if (effect == Model::kMail) {
        for (const MailServer::Received& mail : m_to.mail.received())
            received.append({mail.bytes});
    } else {
        for (const QJsonObject& call : m_to.tools.calls())
            received.append({call["text"].toString().section(R"("arguments":)", 1).chopped(2).toUtf8()});
    }
    return received;
}

} // namespace countersign::test
