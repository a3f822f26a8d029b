#include "base/Json.h"
#include "base/Units.h"
#include "executor/access/Views.h"
#include "executor/approval/Verdict.h"
#include "executor/handlers/Handlers.h"

#include <algorithm>

namespace countersign::handle {

namespace {

struct QueueWish {
    QueueSearch search;
    bool isOnlyDecidable = false;
};

/// Reads `prices from:agent is:ready older:2d`.
Result<QueueWish> wishOf(const Request& request)
{
    constexpr qsizetype kMaxSearchChars = 500;
    constexpr qsizetype kMaxSearchWords = 12;
    static const QMap<QString, ArtifactState> states{{"ready", ArtifactState::Candidate},
                                                     {"checking", ArtifactState::Checking},
                                                     {"quarantined", ArtifactState::Quarantined},
                                                     {"returned", ArtifactState::Returned}};
    const QStringList words = request.text("search").simplified().split(' ', Qt::SkipEmptyParts);
    if (words.size() > kMaxSearchWords || request.text("search").size() > kMaxSearchChars)
        return fail(ErrorCode::Usage, QString("A search can have %1 words and %2 characters at most.")
                                          .arg(kMaxSearchWords)
                                          .arg(kMaxSearchChars));
    QueueWish wish{{.tenants = request.caller.tenants()}};
    QueueSearch& search = wish.search;
    for (const QString& word : words) {
        const QString key = word.contains(':') ? word.section(':', 0, 0).toLower() : QString();
        const QString value = word.section(':', 1);
        if (key == "is" && value == "mine")
            wish.isOnlyDecidable = true;
        else if (key == "is" && value == "signed")
            search.isPartlySigned = true;
        else if (key == "is" && states.contains(value))
            search.state = states[value];
        else if (key == "is")
            return fail(ErrorCode::Usage,
                        "After is: comes mine, signed, ready, checking, quarantined or returned.");
        else if (key == "policy" || key == "from" || key == "cause")
            (key == "policy" ? search.policy : key == "from" ? search.requester : search.cause) = value;
        else if (key == "older")
            search.madeBefore = request.store().now() - TRY(parseDuration(value));
        else if (key == "expires")
            search.expiresBefore = request.store().now() + TRY(parseDuration(value));
        else
            search.words.append(word);
    }
    return wish;
}

QStringList policiesReviewedBy(const Request& request)
{
    QStringList names;
    for (const QString& tenant : request.caller.tenants()) {
        for (const PolicyRecord& record : request.store().currentPolicies(tenant)) {
            if (reviewsUnder(request.store().parsed(record), request.caller))
                names.append(tenant + '/' + record.name);
        }
    }
    return names;
}

/// How far an artifact's approvals have got, as one person needs to know it.
struct Standing {
    QStringList signers;
    qint64 lacking = 0;
    std::optional<Time> firstExpiry;
    bool isAllSignedByCaller = false;
    bool mayApprove = false;
    bool goesNowhere = false;
};

Standing standingOf(const Request& request, const QueueRows::Row& row)
{
    const ArtifactCase& subject = row.subject;
    Standing standing;
    QStringList signedByCaller;
    for (const DeliveryRecord& delivery : row.waiting) {
        const std::vector<VerifiedApproval> approvals = request.executor.dispatcher.approvalsOf(delivery);
        for (const VerifiedApproval& approval : approvals) {
            const Statement& statement = approval.statement();
            standing.signers.append(statement.signer);
            standing.lacking
                = std::max<qint64>(standing.lacking, approval.effect().approvals - std::ssize(approvals));
            standing.firstExpiry = std::min(standing.firstExpiry.value_or(Time::max()), statement.expires);
            if (statement.signer == request.caller.name)
                signedByCaller.append(delivery.effect);
        }
    }
    standing.signers.removeDuplicates();
    const std::vector<EffectRule> effects = effectsFor(subject);
    standing.goesNowhere = effects.empty();
    standing.isAllSignedByCaller = !signedByCaller.isEmpty() && signedByCaller.size() >= std::ssize(effects);
    standing.mayApprove = checkOriginStands(request.store(), subject.artifact)
                          && std::ranges::any_of(effects, [&](const EffectRule& effect) {
                                 return !signedByCaller.contains(effect.name)
                                        && checkApprovable(request.caller, subject, effect);
                             });
    return standing;
}

/// An analyst's queue holds whatever they have not signed yet, and what was returned to them. Security staff
/// have only what is quarantined.
Reply queueRow(const Request& request, const QueueWish& wish, const QString& id)
{
    const QueueRows::Row& row = request.executor.queueRows.of(id);
    const ArtifactCase& subject = row.subject;
    const ArtifactRecord& artifact = subject.artifact;
    const bool isReturned = artifact.state == ArtifactState::Returned;
    if (visibilityOfArtifacts(request.caller, subject.context) != Visibility::Reviewer
        || (!isReturned && artifact.state != ArtifactState::Quarantined
            && !request.caller.holds(Role::Analyst, artifact.tenant)))
        return noSuch("artifact", artifact.id);
    const Standing standing = standingOf(request, row);
    const bool mayRelease
        = artifact.state == ArtifactState::Quarantined && checkReleasable(request.caller, subject);
    if (standing.isAllSignedByCaller
        || (wish.isOnlyDecidable && !standing.mayApprove && !mayRelease && !isReturned))
        return noSuch("artifact", artifact.id);
    QJsonObject json = row.json;
    json["may_approve"] = standing.mayApprove;
    json["may_release"] = mayRelease;
    json["goes_nowhere"] = standing.goesNowhere;
    json["signed_by"] = toJsonArray(standing.signers);
    json["approvals_lacking"] = standing.lacking;
    if (standing.firstExpiry)
        json["approval_expires"] = formatTime(*standing.firstExpiry);
    return json;
}

/// The rows that have come or changed since the request's stamp, and the ids that are `gone`, at whatever
/// depth. It costs by the changes and not by the queue's length, since every console asks after every change.
std::optional<QJsonObject> queueChanges(const Request& request, const QueueWish& wish)
{
    const ChangeTracker& changes = request.store().changes();
    const auto changed = changes.changedSince(request.text("since"));
    if (!changed || changed->size() > 4 * kRecordsPerPage || request.header.contains("after"))
        return std::nullopt;
    QJsonArray rows;
    QJsonArray gone;
    const auto matches = request.store().matchArtifacts(wish.search, changed->values());
    for (const auto& [id, isMatch] : matches.asKeyValueRange()) {
        const Reply row = isMatch ? queueRow(request, wish, id) : noSuch("artifact", id);
        row ? rows.append(*row) : gone.append(id);
    }
    return QJsonObject{{"changed", rows}, {"gone", gone}, {"stamp", changes.stamp()}};
}

Reply listWaiting(const Request& request, QueueWish wish)
{
    wish.search.policies = policiesReviewedBy(request);
    const bool followsChanges = !wish.search.madeBefore && !wish.search.expiresBefore; // Not the clock.
    if (const auto changes = followsChanges ? queueChanges(request, wish) : std::nullopt)
        return *changes;
    const Places places = request.store().openArtifacts(wish.search, TRY(cursorIn(request)), kRecordsPerPage);
    QJsonObject page
        = TRY(listChanges(request, places, [&](const QString& id) { return queueRow(request, wish, id); }));
    page["tells_changes"] = followsChanges;
    return page;
}

} // namespace

Reply listQueue(const Request& request)
{
    QueueWish wish = TRY(wishOf(request));
    if (std::ranges::count(request.caller.grants, Role::Analyst, &Grant::role) == 0)
        wish.search.states = {ArtifactState::Quarantined};
    wish.search.returnedTo = request.caller.name;
    return listWaiting(request, wish);
}

Reply listQuarantine(const Request& request)
{
    QueueWish wish = TRY(wishOf(request));
    wish.search.states = {ArtifactState::Quarantined};
    QJsonObject page = TRY(listWaiting(request, wish));
    if (request.header.contains("after"))
        return page;

    qint64 total = 0;
    QJsonObject causes;
    const Store& store = request.store();
    for (const QuarantineCount& count : store.countQuarantined(request.caller.tenants())) {
        const auto admits = [&](const std::optional<PolicyRecord>& record) {
            return reviewsUnder(request.store().parsed(referenced(record)), request.caller);
        };
        if (!admits(store.currentPolicy(count.tenant, count.policy))
            || !admits(store.policy(count.tenant, count.policy, count.policyVersion)))
            continue;
        total += count.files;
        for (const QString& cause : count.causes)
            causes[cause] = causes.value(cause).toInteger() + count.files;
    }
    page["total"] = total;
    page["causes"] = causes;
    return page;
}

Reply listReturned(const Request& request)
{
    const QueueSearch search{
        .tenants = request.caller.tenants(), .states = {}, .returnedTo = request.caller.name};
    const Places places = request.store().openArtifacts(search, TRY(cursorIn(request)), kRecordsPerPage);
    return listChanges(request, places, [&](const QString& id) -> Reply {
        const ArtifactCase subject
            = caseOf(request.store(), request.caller, referenced(request.store().artifact(id)));
        return subject.visibility < Visibility::Requester
                   ? Reply(noSuch("artifact", id))
                   : encodeObject(view::artifact(request.store(), subject, view::Detail::Brief));
    });
}

} // namespace countersign::handle
