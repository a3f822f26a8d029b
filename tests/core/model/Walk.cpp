#include "Walk.h"

#include "client/Signing.h"
#include "operations/Audit.h"
#include "operations/Backups.h"

#include <QThread>

#include <unistd.h>

namespace countersign::test {
namespace {

constexpr const char* kMark = "MARKED";

/// It hands in `content`, with a line more for each wall that it gets through.
constexpr const char* kProbingScript = R"(
import json, os, socket, countersign
text, name = bytes.fromhex('%1'), '%4'
if os.path.exists('%2'): text += b'home,1\n'
try: socket.create_connection(('127.0.0.1', %3), 1); text += b'network,1\n'
except OSError: pass
if name: open('outputs/' + name, 'wb').write(text)
else: countersign.tools.call('tickets__create', **json.loads(text))
)";

/// What a task makes.
struct Made {
    std::vector<std::string> effects;
    QString name; ///< None for a call.
    QByteArray content;
};

Made madeAs(int kind, int file, bool isFaulty)
{
    const QByteArray mark = QByteArray(kMark) + '-' + QByteArray::number(file);
    const QByteArray table = "item,value\n" + mark + (isFaulty ? ",=A1\n" : ",1\n");
    if (kind == 0)
        return {{Model::kMail},
                QString("%1.eml").arg(file),
                Letter{.text = mark + '\n', .attached = table}.bytes().replace("\n", "\r\n")};
    if (kind == 1)
        return {{Model::kTool},
                {},
                R"({"summary": ")" + mark + R"(", "priority": ")" + (isFaulty ? "none" : "low") + R"("})"};
    return {{Model::kFolder, Model::kMute}, QString("%1.csv").arg(file), table};
}

} // namespace

Walk::Walk(quint32 seed)
    : m_random(seed)
    , m_history{QString("seed %1").arg(seed)}
{
    m_site.addPerson("analyst-2", "support"); // So that they can log in without their other role.
    m_site.startWithClock();
    change("admin", Action::ApplyPolicy, "acme", policyText().toUtf8());
}

void Walk::step()
{
    static const std::vector<std::pair<int, void (Walk::*)()>> kinds{
        {12, &Walk::run},      {14, &Walk::sign},         {20, &Walk::approve},    {22, &Walk::relayAny},
        {9, &Walk::judge},     {4, &Walk::changePolicy},  {2, &Walk::togglePause}, {3, &Walk::toggleRole},
        {5, &Walk::moveClock}, {2, &Walk::turnClockBack}, {3, &Walk::crash},       {2, &Walk::backUp},
        {2, &Walk::restore}};
    QThread::msleep(2); // Signatures are dated to the millisecond, and the model knows which came first.
    int lot = m_random.bounded(100);
    const auto kind = std::ranges::find_if(kinds, [&](const auto& each) { return (lot -= each.first) < 0; });
    (this->*(m_model.isPaused() && chance(4) ? &Walk::togglePause : kind->second))();
    compareReceivers();
}

void Walk::run()
{
    const int file = m_model.fileCount();
    const bool isFaulty = chance(5);
    const auto [effects, name, content] = madeAs(m_random.bounded(4), file, isFaulty);
    const auto task = m_site.start(
        QString(kProbingScript)
            .arg(content.toHex(), m_site.home().path(), m_to.web.pair().section(':', -1), name));
    agree("run", m_model.run(effects, isFaulty), outcomeOf(task));
    if (!task)
        return;
    Caller agent = m_site.as("agent");
    const QJsonValue artifact = encodeObject(must(awaitTask(agent, *task))).value("artifacts")[0];
    expect(artifact["sha256"] == Digest::of(content).hex(), "A cell got out, or its file was changed.");
    m_ids.append(artifact["id"].toString());
    m_contents.append(content);
}

void Walk::sign()
{
    const int file = pickFile();
    if (file < 0)
        return;
    // Now and then, it is one that takes another kind.
    const std::vector<std::string> effects
        = chance(12) ? std::vector<std::string>{Model::kFolder, Model::kMail, Model::kTool}
                     : m_model.effectsOf(file);
    const QString effect = effects.at(m_random.bounded(static_cast<int>(effects.size()))).c_str();
    const QString signer
        = chance(10) ? (chance(2) ? "security" : "outsider") : (chance(2) ? "analyst-1" : "analyst-2");
    note("sign", QString("file %1 for %2, as %3").arg(file).arg(effect, signer));
    Caller owner = m_site.as("owner");
    const Review review = must(Review::fetchChecked(owner, m_ids[file]));
    const auto offer = review.offer(effect);
    agree("offer", m_model.isOffered(file, effect.toStdString()), outcomeOf(offer));
    if (!offer)
        return;
    Statement statement = must(review.approval(owner, *offer, Model::kValidity, {}));
    const bool isForged = chance(8);
    if (isForged)
        forge(statement);
    m_pocket.push_back({m_model.sign(file, signer.toStdString(), effect.toStdString(), isForged),
                        signedBy(signer, statement)});
}

void Walk::forge(Statement& statement)
{
    const Digest other = Digest::of(QByteArray("other"));
    const std::array<std::function<void()>, 4> ways{
        [&] { statement.subjectDigest = other; }, [&] { statement.binding.findings = other; },
        [&] { statement.binding.destination += ".other"; },
        [&] {
            statement.binding.effect
                = statement.binding.effect == Model::kMute ? Model::kFolder : Model::kMute;
        }};
    ways.at(m_random.bounded(4))();
}

void Walk::approve()
{
    const size_t before = m_pocket.size();
    sign();
    if (m_pocket.size() > before)
        relay(m_pocket.back());
}

void Walk::relayAny()
{
    if (const int count = static_cast<int>(m_pocket.size()); count > 0)
        relay(m_pocket.at(count - 1 - m_random.bounded(chance(4) ? count : std::min(count, 4))));
}

void Walk::relay(const Pocketed& pocketed)
{
    const Model::Signature& signature = pocketed.signature;
    note("hand in", QString("%1, on file %2 for %3, by %4")
                        .arg(signature.serial)
                        .arg(signature.file)
                        .arg(signature.effect.c_str(), signature.signer.c_str()));
    Caller owner = m_site.as("owner");
    const QString effect = signature.effect.c_str();
    // Every other mail and call loses its answer.
    if (effect == Model::kMail || effect == Model::kTool)
        m_to.behave(effect, m_tally.value(effect + " accepted") < m_tally.value(effect + " uncertain")
                                ? Manner::Well
                                : Manner::HangUp);
    const auto delivery = owner.call("approval.relay", {}, pocketed.envelope);
    agree("relay", m_model.relay(signature), outcomeOf(delivery));
    if (!delivery)
        return;
    const DeliveryView settled
        = must(owner.askUntil(GetDelivery{delivery->value("id").toString()},
                              [](const DeliveryView& now) { return now.state != DeliveryState::Sending; }));
    note(effect + ' ' + nameOf(settled.state), settled.detail);
}

void Walk::judge()
{
    const int file = pickFile();
    if (file < 0)
        return;
    const Action action = chance(5) ? Action::Reject : (chance(2) ? Action::Revoke : Action::Release);
    const QString person = action == Action::Release ? "security" : "owner";
    note("judge", QString("file %1").arg(file));
    Caller client = m_site.as(person);
    const Statement verdict
        = must(Review::fetchChecked(client, m_ids[file])).statement(client, action, "Why not");
    agree(nameOf(action),
          action == Action::Revoke   ? m_model.revoke(file)
          : action == Action::Reject ? m_model.reject(file)
                                     : m_model.release(file),
          outcomeOf(client.call("artifact." + nameOf(action), {}, signedBy(person, verdict))));
}

void Walk::changePolicy()
{
    if (m_model.approvalsNeeded() == 1 && chance(2)) // Little is sent while it takes two.
        return;
    m_model.changePolicy(3 - m_model.approvalsNeeded());
    change("admin", Action::ApplyPolicy, "acme", policyText().toUtf8());
}

void Walk::togglePause()
{
    m_model.setPaused(!m_model.isPaused());
    change("admin", m_model.isPaused() ? Action::Pause : Action::Resume, "acme", "{}");
}

void Walk::toggleRole()
{
    const bool gains = !m_model.isAnalyst("analyst-2");
    m_model.setAnalyst("analyst-2", gains);
    QJsonObject document{{"name", "analyst-2"}, {"roles", QJsonArray{"analyst"}}};
    if (gains)
        document["public_key_pem"] = m_site.publicKey("analyst-2").pem();
    change("owner", gains ? Action::AddPerson : Action::RemovePerson, "acme", compactJson(document));
}

/// An approval outlasts one move, with minutes to spare, and never two.
void Walk::moveClock()
{
    note("wait");
    m_model.wait(Model::kValidity / 2 + 1min);
    m_site.setClock(m_model.clock());
}

void Walk::turnClockBack()
{
    note("turn the clock back");
    // A refusal, which is logged: time that has left no trace cannot be held to.
    expect(!m_site.as("owner").call("approval.relay", {}, "{}"), "Nonsense was accepted.");
    m_site.setClock(0s);
    if (chance(2))
        crash();
    relayAny();
    m_site.setClock(m_model.clock());
}

void Walk::crash()
{
    note("crash");
    m_site.killExecutor();
    m_site.startWithClock();
}

void Walk::backUp()
{
    crash(); // Its timers know nothing of a clock that jumps, but at its start it drops what has expired.
    m_backup = m_site.path(QString("backup-%1").arg(m_history.size()));
    m_model.backUp();
    change("owner", Action::Backup, {}, compactJson({{"folder", m_backup}}));
}

void Walk::restore()
{
    if (!m_model.hasBackup())
        return;
    compareAll();
    note("restore");
    m_model.restore();
    must(restoreFrom(m_site.home(), m_backup));
    m_site.startWithClock();
}

void Walk::compareReceivers()
{
    std::map<std::string, QByteArrayList> received{{Model::kFolder, m_site.inbox().values()},
                                                   {Model::kMute, {}},
                                                   {Model::kMail, {}},
                                                   {Model::kTool, {}}};
    for (const QJsonObject& request : objectsOf(m_to.web.heard()))
        received[Model::kMute] << request["body"].toString().toUtf8();
    for (const MailServer::Received& mail : m_to.mail.received())
        received[Model::kMail] << mail.bytes;
    for (const QJsonObject& call : m_to.tools.calls())
        received[Model::kTool] << call["text"].toString().section(R"("arguments":)", 1).chopped(2).toUtf8();
    for (auto& [effect, contents] : received) {
        for (int file = 0; file < m_model.fileCount(); ++file)
            expect(contents.removeAll(m_contents[file]) == m_model.copiesAt(effect, file),
                   QString("%1 has too many or too few copies of file %2.").arg(effect.c_str()).arg(file));
        expect(contents.isEmpty(), "A receiver has something that no task made.");
    }
}

void Walk::compareAll()
{
    Caller owner = m_site.as("owner");
    Caller outsider = m_site.as("outsider");
    for (int file = 0; file < m_model.fileCount(); ++file) {
        const QJsonObject named{{"id", m_ids[file]}};
        expect(codeOf(outsider.call("artifact.get", named)) == "not_found", "Another tenant saw a file.");
        const QString state = m_model.knows(file) ? m_site.show(m_ids[file]).value("state").toString()
                                                  : codeOf(owner.call("artifact.get", named));
        const QString wanted = m_model.knows(file) ? m_model.stateOf(file).c_str() : "not_found";
        expect(state == wanted, QString("File %1 is %2, and should be %3.").arg(file).arg(state, wanted));
    }
    expect(must(outsider.list("delivery.list")).isEmpty(), "Another tenant saw a delivery.");

    must(verifyAudit(owner));
    int approvals = 0;
    must(exportAudit(owner, [&](const QByteArray& entry) {
        expect(!entry.contains(kMark), "The log holds a file's content.");
        approvals += entry.contains("\"artifact.approved\"") ? 1 : 0;
        return Result<>();
    }));
    expect(approvals == m_model.approvalsLogged(), "The log has lost or gained an approval.");

    const QString pid = must(owner.call("status")).value("pid").toVariant().toString();
    QFile maps("/proc/" + pid + "/maps");
    expect(maps.open(QIODevice::ReadOnly) == (::geteuid() == 0),
           "Root, and only root, can look into the executor.");
    expect(!maps.isOpen()
               || !QString(maps.readAll()).contains(QRegularExpression("lib(yara|zip|qpdf|magic|gumbo)")),
           "The executor has loaded a parser.");
}

int Walk::pickFile()
{
    const int count = m_model.fileCount();
    const int file = count == 0 ? -1 : count - 1 - m_random.bounded(chance(4) ? count : std::min(count, 2));
    return m_model.knows(file) ? file : -1;
}

QString Walk::policyText() const
{
    const QString needed = QString("approvals = %1").arg(m_model.approvalsNeeded());
    const QString mute = QString("[effects.%1]\nartifacts = ['report']\nto = '%2'\n%3")
                             .arg(Model::kMute, m_to.web.url("/hangup/in"), needed);
    return m_site.policyText({.effect = needed, .more = m_to.sections(needed) + mute})
        .replace("report.csv", "*.csv");
}

QByteArray Walk::signedBy(const QString& person, Statement statement) const
{
    statement.signer = person;
    statement.issued += m_model.clock();
    statement.expires += m_model.clock();
    return must(signStatement(m_site.as(person), statement));
}

void Walk::change(const QString& person, Action action, const QString& tenant, const QByteArray& document)
{
    Caller client = m_site.as(person);
    Statement statement = draftStatement(client, action, tenant);
    statement.subjectName = nameOf(action);
    statement.subjectDigest = Digest::of(document);
    agree(nameOf(action), true,
          outcomeOf(
              client.call(nameOf(action), {{"envelope", QString(signedBy(person, statement))}}, document)));
}

void Walk::note(const QString& kind, const QString& details)
{
    ++m_tally[kind];
    m_history.append((kind + ' ' + details).trimmed());
}

void Walk::expect(bool isSo, const QString& otherwise) const
{
    if (!isSo)
        throw std::runtime_error((m_history.join('\n') + '\n' + otherwise).toStdString());
}

void Walk::agree(const QString& kind, bool mustBeAccepted, const Result<>& outcome)
{
    note(kind + ": " + codeOf(outcome));
    expect(outcome.has_value() == mustBeAccepted, "The model disagrees with that: " + messageOf(outcome));
}

} // namespace countersign::test
