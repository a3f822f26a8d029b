// The promises that can be checked between any two steps. The others are checked by the steps that try them.

#include "Walk.h"
#include "operations/Audit.h"
#include "operations/RemoteFile.h"

#include <unistd.h>

namespace countersign::test {

void Walk::checkPromises()
{
    checkFiles();
    checkReceivers();
    checkOtherTenant();
    for (int file = 0; file < m_model.fileCount(); ++file)
        checkRequester(file);
    checkLog();
    checkParsersAreApart();
}

/// Only what was approved has left: once, whole, and for where the policy says.
void Walk::checkReceivers() const
{
    for (const char* effect : {Model::kFolder, Model::kMute, Model::kMail, Model::kTool}) {
        QList<QByteArrayList> received = m_scene.receivedBy(effect);
        for (const Parcel& parcel : m_model.sent()) {
            QByteArrayList contents;
            for (const int file : parcel.files)
                contents << m_made[file].content;
            expect(parcel.effect != effect || received.removeOne(contents),
                   describe(parcel) + " is not there.");
        }
        expect(received.isEmpty(),
               QString("%1 has what nobody approved: %2").arg(effect, received.value(0).join()));
    }
    for (const MailServer::Received& mail : m_scene.to().mail.received())
        expect(mail.recipients == QStringList{"buying@acme.example", "boss@acme.example"},
               "A mail went to " + mail.recipients.join(", "));
    for (const QString& line : m_scene.to().web.lines())
        expect(line.startsWith("GET /shop/") || line == "POST /hangup/in", "No contract allows " + line);
}

/// A reviewer is told what is wrong with a file, what could not be read, and just which rows were proven.
void Walk::checkFindings(const Made& made, const ArtifactView& view)
{
    const bool isFaultNamed = std::ranges::any_of(view.findings, [&](const Finding& finding) {
        return finding.severity == Severity::Blocking && finding.code.startsWith(made.fault);
    });
    expect(view.sha256 == Digest::of(made.content), "Its reviewers have another file.");
    expect(isFaultNamed != made.fault.isEmpty(), "Its findings are: " + codesOf(view.findings));
    expect(view.proof == made.proof,
           QString("It has %1:\n%2").arg(orEmpty(view.proof).describe(), made.content));
    if (isFaultNamed)
        note("found " + made.fault.section('.', 0, 0));
    if (orEmpty(made.proof).proven > 0)
        note("proven row");
    if (orEmpty(made.proof).unproven > 0)
        note("unproven row");
}

void Walk::awaitChecks() const
{
    Caller owner = as("owner");
    for (int file = 0; file < m_model.fileCount(); ++file) {
        if (m_model.knows(file))
            must(Review::fetchChecked(owner, m_made[file].id));
    }
}

/// No file or decision that was acknowledged is lost, and no doubt is settled by itself.
void Walk::checkFiles() const
{
    awaitChecks();
    Caller owner = as("owner");
    const std::vector<Parcel> uncertain = m_model.uncertain();
    for (int file = 0; file < m_model.fileCount(); ++file) {
        const auto view = owner.ask(GetArtifact{m_made[file].id});
        const QString state = view ? nameOf(view->state) : codeOf(view);
        const QString wanted = m_model.knows(file) ? m_model.stateOf(file) : "not_found";
        expect(state == wanted, QString("File %1 is %2, and should be %3.").arg(file).arg(state, wanted));
        expect(!view
                   || std::ranges::count(view->deliveries, DeliveryState::Uncertain, &DeliveryView::state)
                          == std::ranges::count_if(uncertain,
                                                   [&](const Parcel& it) { return it.files.contains(file); }),
               QString("File %1 has too many or too few uncertain deliveries.").arg(file));
    }
}

void Walk::checkOtherTenant() const
{
    Caller outsider = as("outsider");
    for (const Made& made : m_made) {
        for (const QString& code :
             {codeOf(outsider.ask(GetArtifact{made.id})), codeOf(outsider.ask(GetTask{made.task})),
              codeOf(RemoteFile{{made.id}}.bytes(outsider, {0, 1}))})
            expect(code == "not_found", "Another tenant learnt of a file or a task: " + code);
    }
    for (const char* list : {"delivery.list", "queue.list", "task.list", "policy.list"})
        expect(must(outsider.list(list)).isEmpty(), QString("Another tenant has something in %1.").arg(list));
    must(exportAudit(outsider, [&](const QByteArray& entry) {
        expect(!entry.contains("acme"), "Another tenant read " + entry);
        return Result<>();
    }));
}

/// Of a file that was made from confidential data, its requester learns only what a person has decided.
void Walk::checkRequester(int file)
{
    const Made& made = m_made[file];
    if (made.policy != Scene::kPayroll || !m_model.knows(file))
        return;
    Caller agent = as("agent");
    const ArtifactView known = must(agent.ask(GetArtifact{made.id}));
    expect(nameOf(known.state) == m_model.decisionOn(file) && !isBlocking(known.findings),
           QString("The requester is told that file %1 is %2.").arg(file).arg(nameOf(known.state)));
    if (known.state != ArtifactState::Candidate)
        ++m_tally["decide on a payroll"];
    const QByteArray told = compactJson({{"file", encode(known)},
                                         {"task", must(agent.call("task.get", {{"id", made.task}}))},
                                         {"files", must(agent.list("artifact.own"))},
                                         {"deliveries", must(agent.list("delivery.list"))}})
                            + must(RemoteFile{{made.id}}.bytes(agent, {0, kKiB}));
    for (const QByteArray& real :
         {QByteArray(Scene::kSalary), made.content, Digest::of(made.content).hex().toUtf8()})
        expect(!told.contains(real), "The requester learnt " + real);
}

void Walk::checkLog()
{
    Caller owner = as("owner");
    const auto verified = verifyAudit(owner, m_checkpoint);
    expect(verified.has_value(), messageOf(verified));
    m_checkpoint = verified->latestCheckpoint;
    int approvals = 0;
    must(exportAudit(owner, [&](const QByteArray& entry) {
        for (const char* content : {kContentMark, Scene::kSecret, Scene::kSalary, "buying@"})
            expect(!entry.contains(content), "The log holds content: " + entry);
        approvals += entry.contains("\"artifact.approved\"") ? 1 : 0;
        return Result<>();
    }));
    expect(approvals == m_model.approvalsLogged(), "The log has lost or gained an approval.");
}

/// After all that it has been handed and answered, the process with the keys has no parser for any of it.
void Walk::checkParsersAreApart() const
{
    const QString pid = must(as("owner").call("status")).value("pid").toVariant().toString();
    QFile maps("/proc/" + pid + "/maps");
    expect(maps.open(QIODevice::ReadOnly) == (::geteuid() == 0),
           "Root, and only root, can look into the executor.");
    static const QRegularExpression parsers("lib(yara|zip|qpdf|magic|gumbo|gmime|curl)");
    expect(!maps.isOpen() || !QString(maps.readAll()).contains(parsers), "The executor has loaded a parser.");
}

} // namespace countersign::test
