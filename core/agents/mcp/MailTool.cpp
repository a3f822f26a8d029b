#include "agents/AgentLine.h"
#include "agents/MailDraft.h"
#include "agents/mcp/Tool.h"
#include "base/Limits.h"
#include "base/Units.h"
#include "findings/MediaTypes.h"
#include "operations/Tasks.h"
#include "policy/FileKinds.h"
#include "policy/Recipients.h"

namespace countersign::mcp {

namespace {

constexpr qint64 kMaxAttachedBytes = 20 * kMiB; // Few mail servers take more, once it is encoded.

Result<PolicyView> policyOfMail(const ToolCall& call)
{
    if (!call.arguments.has("task"))
        return ownPolicy(call.client, TRY(call.arguments.text("policy", "")));
    return ownPolicy(call.client, TRY(call.client.ask(GetSession{TRY(call.task()).id()})).policy);
}

Result<EffectAllowance> mailEffectOf(const PolicyView& policy, const QString& name)
{
    std::vector<EffectAllowance> effects = policy.allows.effects;
    std::erase_if(effects, [](const EffectAllowance& effect) { return !effect.sender; });
    QStringList names;
    for (const EffectAllowance& effect : effects) {
        if (effect.name == name || (name.isEmpty() && effects.size() == 1))
            return effect;
        names << effect.name;
    }
    if (names.isEmpty())
        return fail(ErrorCode::TaskNotPermitted, QString("The policy %1 sends no mail.").arg(policy.name));
    return fail(ErrorCode::NotFound, "Name one of the effects that send mail: " + names.join(", ") + '.');
}

/// One that the effect takes.
Result<QString> fileNameOfMail(const PolicyView& policy, const QString& effect)
{
    for (const FileAllowance& allowed : policy.allows.artifacts) {
        const QString name = allowed.file.endsWith('*') ? allowed.file + ".eml" : allowed.file;
        const FileKind* kind = fileKindOfName(name);
        if (allowed.effects.contains(effect) && kind && kind->type == kMail)
            return QString(name).replace('*', "mail").replace('?', '1');
    }
    return fail(ErrorCode::TaskNotPermitted, QString("The effect %1 takes no .eml file.").arg(effect));
}

Result<QStringList> recipientsIn(const Arguments& given, const QString& field)
{
    if (!given.has(field) || given.json()[field] == QJsonValue(QJsonValue::Array))
        return QStringList();
    return given.json()[field].isString() ? QStringList(TRY(given.text(field))) : given.texts(field);
}

/// The executor would refuse any other too, but only once a person had come to approve it.
Result<> checkRecipients(const MailDraft& draft, const EffectAllowance& effect)
{
    const MailTerms terms{draft.sender, orEmpty(effect.recipients)};
    const QStringList outsiders = TRY(outsidersAmong(draft.to + draft.cc + draft.bcc, terms));
    if (outsiders.isEmpty())
        return {};
    return fail(ErrorCode::TaskNotPermitted, QString("The policy sends no mail to %1, only to: %2.")
                                                 .arg(outsiders.front(), terms.recipients.join(", ")));
}

Result<MailDraft::Attachment> attachmentOf(const ToolCall& call, const Arguments& given)
{
    if (!given.has("path"))
        return MailDraft::Attachment{TRY(given.text("name")), TRY(given.content("text", "base64"))};
    const QString path = TRY(given.text("path"));
    auto read = TRY(call.task()).read(path, 0, kMaxAttachedBytes + 1);
    if (!read && read.error().code == ErrorCode::TaskNotPermitted)
        read.error().message += " Code can still attach it: use countersign.mail in run_code.";
    return MailDraft::Attachment{TRY(given.text("name", path.section('/', -1))), TRY(std::move(read)).body};
}

Result<MailDraft> draftOfMail(const ToolCall& call, const QString& sender)
{
    const Arguments& given = call.arguments;
    MailDraft draft{sender};
    for (const auto& [field, list] : {std::pair("to", &draft.to), {"cc", &draft.cc}, {"bcc", &draft.bcc}})
        *list = TRY(recipientsIn(given, field));
    draft.subject = TRY(given.text("subject"));
    draft.text = TRY(given.text("text"));
    if (!given.has("attachments") || given.json()["attachments"] == QJsonValue(QJsonValue::Array))
        return draft;
    qint64 bytes = 0;
    for (const Arguments& attachment : TRY(given.objects("attachments"))) {
        draft.attachments.push_back(TRY(attachmentOf(call, attachment)));
        bytes += draft.attachments.back().content.size();
        if (bytes > kMaxAttachedBytes)
            return fail(
                ErrorCode::LimitOutput,
                QString("A mail's attachments can be %1 in all.").arg(describeSize(kMaxAttachedBytes)));
    }
    return draft;
}

/// The file is kept out of outputs/, and does not stay.
Result<ArtifactId> handInFromTask(const RemoteSession& task, const QString& name, const QByteArray& mail,
                                  const ArtifactId& supersedes)
{
    const QString folder = newId("mail");
    TRY(task.write(folder + '/' + name, mail));
    auto handedIn = task.submit(folder + '/' + name, supersedes);
    std::ignore = task.remove(folder);
    return handedIn;
}

Result<ArtifactId> handInByItself(const Client& caller, const SubmitFile& request, const QString& name,
                                  const QByteArray& mail)
{
    // On a connection of its own, so that a refusal half way leaves no file behind for the next task.
    Client client = TRY(caller.another());
    TRY(upload(client, UploadInput{{}, request.policy, request.tenant}, name, TRY(File::inMemory(mail))));
    const TaskView task
        = TRY(client.askUntil(GetTask{TRY(client.ask(request)).task},
                              [](const TaskView& each) { return each.state != TaskState::Running; }));
    if (task.artifacts.empty())
        return Failure(task.error.value_or(Error{ErrorCode::Internal, "The mail was not kept."}));
    return task.artifacts.front().id;
}

} // namespace

Result<ToolResult> composeMail(const ToolCall& call)
{
    const QDeadlineTimer deadline(kLongestCall);
    const PolicyView policy = TRY(policyOfMail(call));
    const EffectAllowance effect = TRY(mailEffectOf(policy, TRY(call.arguments.text("effect", ""))));
    const QString name = TRY(fileNameOfMail(policy, effect.name));
    const MailDraft draft = TRY(draftOfMail(call, orEmpty(effect.sender)));
    const QByteArray mail = TRY(draft.toMime());
    TRY(checkRecipients(draft, effect));

    const ArtifactId supersedes = TRY(call.arguments.text("supersedes", ""));
    const ArtifactId id
        = TRY(call.arguments.has("task")
                  ? handInFromTask(TRY(call.task()), name, mail, supersedes)
                  : handInByItself(call.client, {policy.under(), supersedes, draft.subject}, name, mail));
    const ArtifactView checked = TRY(onceChecked(call, id, deadline));
    return waitingAction(checked.state == ArtifactState::Candidate
                             ? TRY(call.client.ask(AskForDelivery{id, effect.name}))
                             : checked);
}

} // namespace countersign::mcp
