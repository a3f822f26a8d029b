#include "store/Records.h"

#include "base/Ids.h"
#include "base/Json.h"
#include "store/Columns.h"
#include "store/QueueSearch.h"

namespace countersign {

using namespace columns;

namespace {

Finding pauseFinding()
{
    return {.code = "task.paused",
            .where = kWholeFile,
            .message = "Work under this policy is paused. Resuming it lifts this quarantine."};
}

} // namespace

Row TenantRecord::toRow() const
{
    return {{"id", name},
            {"folders", stored(toJsonArray(folders))},
            {"max_cells", maxCells},
            {"max_bytes", maxBytes}};
}

TenantRecord TenantRecord::fromRow(const Row& row)
{
    const Columns c(row);
    return {c.text("id"), stringsOf(c.json("folders").array()), c.number("max_cells"), c.number("max_bytes")};
}

Row InvitationRecord::toRow() const
{
    return {{"id", id},
            {"tenant", tenant},
            {"name", name},
            {"roles", stored(toJsonArray(roles))},
            {"old_key", oldKey},
            {"credential", credential},
            {"inviter", inviter},
            {"created", stored(created)},
            {"expires", stored(expires)}};
}

InvitationRecord InvitationRecord::fromRow(const Row& row)
{
    const Columns c(row);
    return {c.text("id"),      c.text("tenant"),     c.text("name"),    stringsOf(c.json("roles").array()),
            c.text("old_key"), c.text("credential"), c.text("inviter"), c.time("created"),
            c.time("expires")};
}

QJsonObject Grant::toJson() const
{
    return {{"tenant", tenant}, {"role", nameOf(role)}, {"since", formatTime(since)}};
}

Grant Grant::fromJson(const QJsonObject& json)
{
    return {json["tenant"].toString(), intact(fromName<Role>(json["role"].toString())),
            intact(parseTime(json["since"].toString()))};
}

const Grant* Principal::grant(Role role, const QString& tenant) const
{
    const auto found
        = std::ranges::find_if(grants, [&](const Grant& g) { return g.role == role && g.tenant == tenant; });
    return found == grants.end() ? nullptr : &*found;
}

QStringList Principal::tenants() const
{
    QStringList names;
    for (const Grant& held : grants) {
        if (!held.tenant.isEmpty() && !names.contains(held.tenant))
            names.append(held.tenant);
    }
    return names;
}

Row Principal::toRow() const
{
    return {{"id", id},
            {"name", name},
            {"public_key", key ? key->pem() : QString()},
            {"credential", credential},
            {"grants", stored(toJsonArray(grants))},
            {"created", stored(created)},
            {"retired", int{isRetired}}};
}

Principal Principal::fromRow(const Row& row)
{
    const Columns c(row);
    const QString pem = c.text("public_key");
    return {c.text("id"),
            c.text("name"),
            pem.isEmpty() ? std::nullopt : std::optional(intact(PublicKey::fromPem(pem))),
            c.text("credential"),
            fromJsonArray<Grant>(c.json("grants").array()),
            c.time("created"),
            c.number("retired") != 0};
}

QString PolicyRecord::newEpoch()
{
    constexpr qsizetype kEpochBytes = 16;
    return randomBytes(kEpochBytes).toHex();
}

Row PolicyRecord::toRow() const
{
    return {{"tenant", tenant}, {"name", name},     {"version", version},        {"source", source},
            {"epoch", epoch},   {"author", author}, {"created", stored(created)}};
}

PolicyRecord PolicyRecord::fromRow(const Row& row)
{
    const Columns c(row);
    return {c.text("tenant"), c.text("name"),   c.number("version"), c.text("source"),
            c.text("epoch"),  c.text("author"), c.time("created")};
}

QJsonObject InputRecord::toJson() const
{
    return {{"name", name}, {"file", fileName}, {"sha256", digest.hex()}, {"original", original.hex()}};
}

InputRecord InputRecord::fromJson(const QJsonObject& json)
{
    return {json["name"].toString(), json["file"].toString(),
            intact(Digest::parse(json["sha256"].toString())),
            intact(Digest::parse(json["original"].toString()))};
}

TaskRecord TaskRecord::runningNothing(const PolicyRecord& policy, const Principal& requester, Time now)
{
    return {.id = newId("task"),
            .tenant = policy.tenant,
            .policy = policy.name,
            .policyVersion = policy.version,
            .requesterId = requester.id,
            .requester = requester.name,
            .kind = TaskKind::Submission,
            .state = TaskState::Succeeded,
            .exitCode = 0,
            .created = now,
            .expires = now,
            .ended = now};
}

Row TaskRecord::toRow() const
{
    return {{"id", id},
            {"tenant", tenant},
            {"policy", policy},
            {"policy_version", policyVersion},
            {"narrowing", stored(narrowing)},
            {"requester_id", requesterId},
            {"requester", requester},
            {"kind", nameOf(kind)},
            {"script_name", scriptName},
            {"script", script.hex()},
            {"inputs", stored(toJsonArray(inputs))},
            {"state", nameOf(state)},
            {"exit_code", exitCode},
            {"error", stored(error ? error->toJson() : QJsonObject())},
            {"stdout", standardOutput.hex()},
            {"stderr", standardError.hex()},
            {"created", stored(created)},
            {"expires", stored(expires)},
            {"ended", stored(ended)},
            {"erased", static_cast<int>(erased)},
            {"supersedes", supersedes},
            {"label", stored(label)}};
}

TaskRecord TaskRecord::fromRow(const Row& row)
{
    const Columns c(row);
    const QJsonObject failure = c.json("error").object();
    return {c.text("id"),
            c.text("tenant"),
            c.text("policy"),
            c.number("policy_version"),
            c.json("narrowing").object(),
            c.text("requester_id"),
            c.text("requester"),
            intact(fromName<TaskKind>(c.text("kind"))),
            c.text("script_name"),
            c.digest("script"),
            fromJsonArray<InputRecord>(c.json("inputs").array()),
            c.state<TaskState>(),
            c.number("exit_code"),
            failure.isEmpty() ? std::nullopt : std::optional(Error::fromJson(failure)),
            c.digest("stdout"),
            c.digest("stderr"),
            c.time("created"),
            c.time("expires"),
            c.time("ended"),
            static_cast<Erased>(c.number("erased")),
            c.text("supersedes"),
            c.json("label").object()};
}

ArtifactRecord ArtifactRecord::madeBy(const TaskRecord& task, const QString& name, const Digest& digest,
                                      qint64 size, Time now)
{
    return {.id = newId("art"),
            .tenant = task.tenant,
            .task = task.id,
            .name = name,
            .digest = digest,
            .size = size,
            .created = now,
            .policy = task.policy,
            .policyVersion = task.policyVersion,
            .requester = task.requester};
}

bool ArtifactRecord::isClosed() const
{
    using enum ArtifactState;
    return state == Returned || state == Rejected || state == Superseded || state == Deleted;
}

Row ArtifactRecord::toRow() const
{
    Inspection lasting = inspection;
    std::erase(lasting.findings, pauseFinding());
    return {{"id", id},
            {"tenant", tenant},
            {"task", task},
            {"name", name},
            {"sha256", digest.hex()},
            {"size", size},
            {"state", nameOf(state)},
            {"inspection", stored(lasting.toJson())},
            {"checked_version", checkedVersion},
            {"created", stored(created)},
            {"expires", stored(expires)},
            {"revoked", stored(revoked)},
            {"released", released.hex()},
            {"original", original},
            {"report", report},
            {"paused", int{isPaused}},
            {"held_by", heldBy},
            {"supersedes", supersedes},
            {"policy", policy},
            {"policy_version", policyVersion},
            {"requester", requester},
            {"handed_in", int{isFinished}},
            {"interrupted", int{wasInterrupted}},
            {"checked_secrets", stored(checkedSecrets)},
            {"asked_effect", askedEffect},
            {"folded_name", QueueSearch::folded(name)},
            {"causes", ' ' + blockingCodesOf(lasting.findings).join(' ') + ' '}};
}

ArtifactRecord ArtifactRecord::fromRow(const Row& row)
{
    const Columns c(row);
    ArtifactRecord record{c.text("id"),
                          c.text("tenant"),
                          c.text("task"),
                          c.text("name"),
                          c.digest("sha256"),
                          c.number("size"),
                          c.state<ArtifactState>(),
                          Inspection::fromJson(c.json("inspection").object()),
                          c.number("checked_version"),
                          c.time("created"),
                          c.time("expires"),
                          c.time("revoked"),
                          c.digest("released"),
                          c.text("original"),
                          c.text("report"),
                          c.number("paused") != 0,
                          c.text("held_by"),
                          c.text("supersedes"),
                          c.text("policy"),
                          c.number("policy_version"),
                          c.text("requester"),
                          c.number("handed_in") != 0,
                          c.text("asked_effect"),
                          c.number("interrupted") != 0,
                          c.time("checked_secrets")};
    if (record.isPaused)
        record.inspection.findings.insert(record.inspection.findings.begin(), pauseFinding());
    return record;
}

bool DeliveryRecord::hasLeft() const
{
    return state != DeliveryState::Waiting && state != DeliveryState::Failed
           && state != DeliveryState::Cancelled;
}

Row DeliveryRecord::toRow() const
{
    return {{"id", id},
            {"tenant", tenant},
            {"artifact", artifact},
            {"sha256", digest.hex()},
            {"effect", effect},
            {"destination", destination},
            {"state", nameOf(state)},
            {"detail", detail},
            {"due", stored(due)},
            {"created", stored(created)},
            {"policy_version", policyVersion},
            {"unsent", int{isUnsent}},
            {"name_taken", int{wasNameTaken}}};
}

DeliveryRecord DeliveryRecord::fromRow(const Row& row)
{
    const Columns c(row);
    return {c.text("id"),
            c.text("tenant"),
            c.text("artifact"),
            c.digest("sha256"),
            c.text("effect"),
            c.text("destination"),
            c.state<DeliveryState>(),
            c.text("detail"),
            c.time("due"),
            c.time("created"),
            c.number("policy_version"),
            c.number("unsent") != 0,
            c.number("name_taken") != 0};
}

bool PauseRecord::covers(const QString& otherTenant, const QString& otherPolicy) const
{
    return (tenant.isEmpty() || tenant == otherTenant) && (policy.isEmpty() || policy == otherPolicy);
}

Row PauseRecord::toRow() const
{
    return {{"id", id()},       {"tenant", tenant}, {"policy", policy},
            {"person", person}, {"reason", reason}, {"created", stored(created)}};
}

PauseRecord PauseRecord::fromRow(const Row& row)
{
    const Columns c(row);
    return {c.text("tenant"), c.text("policy"), c.text("person"), c.text("reason"), c.time("created")};
}

Row SecretRecord::toRow() const
{
    return {{"id", id()},
            {"tenant", tenant},
            {"name", name},
            {"sealed", QString(sealed.toBase64())},
            {"created", stored(created)}};
}

SecretRecord SecretRecord::fromRow(const Row& row)
{
    const Columns c(row);
    return {c.text("tenant"), c.text("name"), QByteArray::fromBase64(c.text("sealed").toLatin1()),
            c.time("created")};
}

Row DecisionRecord::toRow() const
{
    return {{"id", id},
            {"tenant", tenant},
            {"action", action},
            {"signer", signer},
            {"reason", reason},
            {"artifact", artifact},
            {"delivery", delivery},
            {"envelope", QString::fromUtf8(envelope)},
            {"document", QString::fromUtf8(document)},
            {"created", stored(created)}};
}

DecisionRecord DecisionRecord::fromRow(const Row& row)
{
    const Columns c(row);
    return {c.text("id"),
            c.text("tenant"),
            c.text("action"),
            c.text("signer"),
            c.text("reason"),
            c.text("artifact"),
            c.text("delivery"),
            c.text("envelope").toUtf8(),
            c.text("document").toUtf8(),
            c.time("created")};
}

} // namespace countersign
