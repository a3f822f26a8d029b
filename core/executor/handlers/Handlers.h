#pragma once

#include "executor/server/ListPages.h"

/// What each request does. RequestTable.cpp says who may make it; each of these then checks the caller
/// against the tenant of the record at hand. Those that take `respond` answer after slow work.
namespace countersign::handle {

// ConnectionHandlers.cpp
Reply hello(const Request& request);
Reply ping(const Request& request);
Reply login(const Request& request);
Reply subscribe(const Request& request);

Reply stop(const Request& request);
Reply initialise(const Request& request);
Reply resetClock(const Request& request);

// StatusHandlers.cpp
Reply status(const Request& request);
Reply health(const Request& request);

// team/InvitationHandlers.cpp
Reply invite(const Request& request);
Reply inviteOperator(const Request& request);
Reply listInvitations(const Request& request);
Reply withdrawInvitation(const Request& request);
Reply join(const Request& request);

// TenantHandlers.cpp
Result<> addTenant(const Request& request, const Respond& respond);
Result<> setTenant(const Request& request, const Respond& respond);
Reply listTenants(const Request& request);

// DirectoryHandlers.cpp
Reply addPerson(const Request& request);
Reply removePerson(const Request& request);
Reply replaceKey(const Request& request);
Reply addAgent(const Request& request);
Reply removeAgent(const Request& request);
Reply listPrincipals(const Request& request);

// PolicyHandlers.cpp
Result<> applyPolicy(const Request& request, const Respond& respond);
Reply listPolicies(const Request& request);
Reply getPolicy(const Request& request);
Result<> getPolicyHistory(const Request& request, const Respond& respond);
Result<> previewPolicy(const Request& request, const Respond& respond);

/// Reads the policy in the request's body on a worker, and goes on with it if the caller administers its
/// tenant.
Result<> withDraft(const Request& request, const Respond& respond,
                   const std::function<Result<>(const Request&, const Policy&)>& then);

// TrialHandlers.cpp
Reply uploadSample(const Request& request);
Result<> readSample(const Request& request, const Respond& respond);
Result<> tryAddress(const Request& request, const Respond& respond);
Result<> tryFile(const Request& request, const Respond& respond);
Result<> replayTasks(const Request& request, const Respond& respond);

// TaskHandlers.cpp
TaskAsker answerWithTask(const Respond& respond);
Result<PolicyRecord> requestedPolicy(const Request& request);
Reply upload(const Request& request);
/// Adds a piece to one of the connection's files.
Reply receiveUpload(const Request& request, const QString& tenant,
                    const std::function<Result<>(qint64 size)>& checkSize);
Result<> startTask(const Request& request, const Respond& respond);
Result<> submit(const Request& request, const Respond& respond);
Reply getTask(const Request& request);
Reply listTasks(const Request& request);
Reply cancelTask(const Request& request);

// sessions/SessionHandlers.cpp
Reply prepareSessions(const Request& request);
Result<> openSession(const Request& request, const Respond& respond);
Reply getSession(const Request& request);
Reply listSessions(const Request& request);
Reply closeSession(const Request& request);
Result<> runJob(const Request& request, const Respond& respond);
Result<> awaitJob(const Request& request, const Respond& respond);
Reply interruptJob(const Request& request);

// sessions/FileHandlers.cpp
Result<> touchFile(const Request& request, const Respond& respond);
Result<> handInFile(const Request& request, const Respond& respond);

// sessions/BrowserHandlers.cpp
Result<> browse(const Request& request, const Respond& respond);
Result<> automate(const Request& request, const Respond& respond);

// RequesterHandlers.cpp
Reply listOwnArtifacts(const Request& request);
Reply askForDelivery(const Request& request);

// StepHandlers.cpp
Reply listSteps(const Request& request);
Reply getStep(const Request& request);
Result<> watchBrowser(const Request& request, const Respond& respond);

// AskHandlers.cpp
Reply askAdministrator(const Request& request);
Reply listAsks(const Request& request);
Reply closeAsk(const Request& request);

// ComparisonHandlers.cpp
Result<> sampleInput(const Request& request, const Respond& respond);
Result<> runComparison(const Request& request, const Respond& respond);
Reply saveComparison(const Request& request);
Reply scheduleComparison(const Request& request);
Reply removeComparison(const Request& request);
Reply getComparison(const Request& request);
Reply listComparisons(const Request& request);

// QueueHandlers.cpp
Reply listQueue(const Request& request);
Reply listQuarantine(const Request& request);
Reply listReturned(const Request& request);

// ReviewHandlers.cpp

Reply getArtifact(const Request& request);
Reply stopCheck(const Request& request);
Result<> getReview(const Request& request, const Respond& respond);
Reply reject(const Request& request);
Reply sendBack(const Request& request);
Reply revoke(const Request& request);

// PreviewHandlers.cpp
Result<> getOutline(const Request& request, const Respond& respond);
Result<> getRows(const Request& request, const Respond& respond);
Result<> getLines(const Request& request, const Respond& respond);
Result<> getPicture(const Request& request, const Respond& respond);
Result<> getBytes(const Request& request, const Respond& respond);
Result<> queryTable(const Request& request, const Respond& respond);

// RowEvidenceHandlers.cpp
Result<> getRowEvidence(const Request& request, const Respond& respond);

// CleanCopyHandlers.cpp
Result<> makeCleanCopy(const Request& request, const Respond& respond);

// SecretHandlers.cpp
Reply setSecret(const Request& request);
Reply removeSecret(const Request& request);
Reply listSecrets(const Request& request);

// QuarantineHandlers.cpp

Reply release(const Request& request);
Reply deleteArtifact(const Request& request);
Reply hold(const Request& request);
Reply unhold(const Request& request);

// DeliveryHandlers.cpp
Result<> relay(const Request& request, const Respond& respond);
Reply getDelivery(const Request& request);
Reply listDeliveries(const Request& request);
Result<> reconcile(const Request& request, const Respond& respond);
Reply markDelivery(const Request& request);
Reply retryDelivery(const Request& request);
Result<> testDestination(const Request& request, const Respond& respond);

// ProposalHandlers.cpp
Result<> propose(const Request& request, const Respond& respond);

// PauseHandlers.cpp
Reply pause(const Request& request);
Reply previewPause(const Request& request);
Reply resume(const Request& request);
Reply listPauses(const Request& request);

// EvidenceHandlers.cpp
Reply getReceipt(const Request& request);
Reply getLogHead(const Request& request);

// BackupHandlers.cpp
Result<> backUp(const Request& request, const Respond& respond);
Result<> checkPlaceForKey(const Request& request, const Respond& respond);

// RecoveryHandlers.cpp
Reply getRecoveryKey(const Request& request);
Reply noteRecoveryKeySaved(const Request& request);
Reply renewRecoveryKey(const Request& request);
Reply enrolByRecoveryKey(const Request& request);
/// Whether an operator has a copy of the one that the home has now.
bool isRecoveryKeySaved(const CachedStore& store);

// AuditHandlers.cpp
Reply listAudit(const Request& request);
Reply getCheckpoints(const Request& request);
Reply getLeaves(const Request& request);

} // namespace countersign::handle
