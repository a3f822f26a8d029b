#include "base/Units.h"
#include "executor/access/Views.h"
#include "executor/approval/Verdict.h"
#include "executor/handlers/Handlers.h"
#include "executor/server/SearchWords.h"

#include <algorithm>

namespace countersign::handle {

namespace {

struct QueueWish {
    QueueSearch search;
    bool isOnlyDecidable = false;
};

/// Reads `prices from:agent is:ready older:2d`.
Result<QueueWish> wishOf(const Request& request, const ListQueue& asked)
{
    static const QMap<QString, ArtifactState> states{{"ready", ArtifactState::Candidate},
                                                     {"checking", ArtifactState::Checking},
                                                     {"quarantined", ArtifactState::Quarantined},
                                                     {"returned", ArtifactState::Returned}};
    QueueWish wish{{.tenants = request.caller.tenants()}};
    QueueSearch& search = wish.search;
    for (const auto& [word, key, value] : TRY(searchWordsOf(asked.search))) {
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

template <auto field>
void setField(QJsonObject& artifact, const std::remove_cvref_t<decltype(ArtifactView().*field)>& value)
{
    static const QString key = codec::keyOf<ArtifactView>(field);
    artifact.insert(key, encode(value));
}

/// An analyst's queue holds whatever they have not signed yet, and what was returned to them. Security staff
/// have only what is quarantined.
Result<QJsonObject> queueRow(const Request& request, const QueueWish& wish, const ArtifactId& id)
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
    setField<&ArtifactView::mayApprove>(json, standing.mayApprove);
    setField<&ArtifactView::mayRelease>(json, mayRelease);
    setField<&ArtifactView::goesNowhere>(json, standing.goesNowhere);
    setField<&ArtifactView::signedBy>(json, standing.signers);
    setField<&ArtifactView::approvalsLacking>(json, standing.lacking);
    setField<&ArtifactView::approvalExpires>(json, standing.firstExpiry);
    return json;
}

void countQuarantined(const Request& request, QueuePage& page)
{
    const Store& store = request.store();
    for (const QuarantineCount& count : store.countQuarantined(request.caller.tenants())) {
        const auto admits = [&](const std::optional<PolicyRecord>& record) {
            return reviewsUnder(request.store().parsed(referenced(record)), request.caller);
        };
        if (!admits(store.currentPolicy(count.tenant, count.policy))
            || !admits(store.policy(count.tenant, count.policy, count.policyVersion)))
            continue;
        page.total += count.files;
        for (const QString& cause : count.causes)
            page.causes[cause] += count.files;
    }
}

} // namespace

Result<QJsonObject> listQueue(const Request& request, const Encoded<ListQueue>& asked)
{
    QueueWish wish = TRY(wishOf(request, asked));
    QueueSearch& search = wish.search;
    search.policies = policiesReviewedBy(request.store(), request.caller);
    if (asked.quarantine || std::ranges::count(request.caller.grants, Role::Analyst, &Grant::role) == 0)
        search.states = {ArtifactState::Quarantined};
    if (!asked.quarantine)
        search.returnedTo = request.caller.name;

    const Store& store = request.store();
    const auto rows = TRY(followedPage<QJsonObject>(
        request, asked,
        [&](const Cursor& after) { return store.openArtifacts(search, after, kRecordsPerPage); },
        [&](const QString& id) { return queueRow(request, wish, id); },
        [&](const QStringList& ids) { return store.matchArtifacts(search, ids); }));
    QueuePage page{{.next = rows.next, .gone = rows.gone}};
    if (!search.madeBefore && !search.expiresBefore) // The clock changes those, and no commit says so.
        page.stamp = rows.stamp;
    if (asked.quarantine && !asked.after)
        countQuarantined(request, page);
    QJsonObject json = encodeObject(page);
    json.insert(codec::keyOf<QueuePage>(&QueuePage::items), encode(rows.items));
    return json;
}

Result<ListPage<ArtifactView>> listReturned(const Request& request, const ListReturned& asked)
{
    const QueueSearch search{
        .tenants = request.caller.tenants(), .states = {}, .returnedTo = request.caller.name};
    const Places places = request.store().openArtifacts(search, orEmpty(asked.after), kRecordsPerPage);
    ListReturned::Reply page{.next = places.next};
    for (const Cursor& place : places.found) {
        const auto subject = findArtifact(request.store(), request.caller, place.id);
        if (subject && subject->visibility >= Visibility::Requester
            && subject->artifact.state == ArtifactState::Returned)
            page.items.push_back(view::artifact(request.store(), *subject, view::Detail::Brief));
    }
    return page;
}

} // namespace countersign::handle
