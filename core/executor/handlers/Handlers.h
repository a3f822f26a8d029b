#pragma once

#include "api/Audit.h"
#include "api/Comparisons.h"
#include "api/Connections.h"
#include "api/Connectors.h"
#include "api/Control.h"
#include "api/Deliveries.h"
#include "api/EvidencePage.h"
#include "api/Marks.h"
#include "api/Names.h"
#include "api/Overview.h"
#include "api/Reviews.h"
#include "api/Search.h"
#include "api/Sessions.h"
#include "api/Sets.h"
#include "executor/server/ListPages.h"

/// What each request does. RequestTable.cpp says who may make it; each of these then checks the caller
/// against the tenant of the record at hand.
namespace countersign::handle {

template <class Asked>
using Handler = Result<typename Asked::Reply>(const Request& request, const Asked& asked);
/// Answers after slow work. If it returns an error, that is the answer.
template <class Asked>
using SlowHandler
    = Result<>(const Request& request, const Asked& asked, const Respond<typename Asked::Reply>& respond);

/// The same request, for a handler that keeps its replies encoded.
template <class Asked>
struct Encoded : Asked {
    using Reply = QJsonObject;
    BOOST_DESCRIBE_CLASS(Encoded, (Asked), (), (), ())
};

// ConnectionHandlers.cpp
Handler<Hello> hello;
Handler<Ping> ping;
Handler<LogIn> login;
Handler<Subscribe> subscribe;
Handler<Stop> stop;
Handler<Initialise> initialise;
Handler<Signed<ResetClock>> resetClock;

// StatusHandlers.cpp
Handler<GetStatus> status;
Handler<GetHealth> health;

// overview/OverviewHandlers.cpp
SlowHandler<GetOverview> getOverview;

// team/InvitationHandlers.cpp
Handler<Signed<Invite>> invite;
Handler<InviteOperator> inviteOperator;
Handler<ListInvitations> listInvitations;
Handler<Signed<WithdrawInvitation>> withdrawInvitation;
Handler<Join> join;

// TenantHandlers.cpp
SlowHandler<Signed<AddTenant>> addTenant;
SlowHandler<Signed<SetTenant>> setTenant;
Handler<ListTenants> listTenants;

// DirectoryHandlers.cpp
Handler<Signed<AddPerson>> addPerson;
Handler<Signed<RemovePerson>> removePerson;
Handler<Signed<ReplaceKey>> replaceKey;
Handler<NamePerson> namePerson;
Handler<GetDisplayNames> getDisplayNames;
Handler<Signed<AddAgent>> addAgent;
Handler<Signed<RemoveAgent>> removeAgent;
Handler<ListPrincipals> listPrincipals;

// SecurityKeyHandlers.cpp
Handler<GetProfile> getProfile;
Handler<Signed<SetSecurityKey>> setSecurityKey;

// connectors/ConnectorHandlers.cpp
SlowHandler<ListTools> listTools;
SlowHandler<CallTool> callTool;
SlowHandler<Signed<ProbeServer>> probeServer;
Handler<ListToolChanges> listToolChanges;
Handler<Signed<AcceptTool>> acceptTool;
SlowHandler<BeginSignIn> beginSignIn;
SlowHandler<FinishSignIn> finishSignIn;

// PolicyHandlers.cpp
SlowHandler<Signed<ApplyPolicy>> applyPolicy;
Handler<ListPolicies> listPolicies;
Handler<GetPolicy> getPolicy;
SlowHandler<GetPolicyHistory> getPolicyHistory;
SlowHandler<PreviewPolicy> previewPolicy;

// TrialHandlers.cpp
Handler<UploadSample> uploadSample;
SlowHandler<ReadSample> readSample;
SlowHandler<TryAddress> tryAddress;
SlowHandler<TryFile> tryFile;
SlowHandler<ReplayTasks> replayTasks;

// TaskHandlers.cpp
Handler<UploadInput> upload;
SlowHandler<StartTask> startTask;
SlowHandler<SubmitFile> submit;
Handler<GetTask> getTask;
Handler<ListTasks> listTasks;
Handler<CancelTask> cancelTask;

// sessions/SessionHandlers.cpp
Handler<PrepareSessions> prepareSessions;
SlowHandler<OpenSession> openSession;
Handler<GetSession> getSession;
Handler<ListSessions> listSessions;
Handler<CloseSession> closeSession;
SlowHandler<RunJob> runJob;
SlowHandler<AwaitJob> awaitJob;
Handler<InterruptJob> interruptJob;

// sessions/FileHandlers.cpp
SlowHandler<TouchFile> touchFile;
SlowHandler<HandInFile> handInFile;

// sessions/BrowserHandlers.cpp
SlowHandler<Browse> browse;
SlowHandler<Automate> automate;

// RequesterHandlers.cpp
Handler<ListOwnArtifacts> listOwnArtifacts;
Handler<AskForDelivery> askForDelivery;

// StepHandlers.cpp
Handler<ListSteps> listSteps;
Handler<GetStep> getStep;
SlowHandler<WatchBrowser> watchBrowser;

// AskHandlers.cpp
Handler<AskAdministrator> askAdministrator;
Handler<AskForException> askForException;
Handler<ListAsks> listAsks;
Handler<CloseAsk> closeAsk;

// ComparisonHandlers.cpp
SlowHandler<SampleInput> sampleInput;
SlowHandler<SamplePage> samplePage;
SlowHandler<RunComparison> runComparison;
Handler<SaveComparison> saveComparison;
Handler<ScheduleComparison> scheduleComparison;
Handler<RemoveComparison> removeComparison;
Handler<GetComparison> getComparison;
Handler<ListComparisons> listComparisons;

// QueueHandlers.cpp
Handler<Encoded<ListQueue>> listQueue;
Handler<ListReturned> listReturned;

// ReviewHandlers.cpp
Handler<GetArtifact> getArtifact;
Handler<StopCheck> stopCheck;
SlowHandler<GetReview> getReview;
Handler<Decide<Action::Reject>> reject;
Handler<Decide<Action::Return>> sendBack;
Handler<Decide<Action::Revoke>> revoke;

// PreviewHandlers.cpp
SlowHandler<GetOutline> getOutline;
SlowHandler<GetRows> getRows;
SlowHandler<GetLines> getLines;
SlowHandler<GetPicture> getPicture;
SlowHandler<GetBytes> getBytes;
SlowHandler<QueryTable> queryTable;

// RowEvidenceHandlers.cpp
SlowHandler<GetRowEvidence> getRowEvidence;
SlowHandler<GetEvidencePicture> getEvidencePicture;
SlowHandler<GetEvidencePage> getEvidencePage;

// MarkHandlers.cpp
Handler<ListMarks> listMarks;
Handler<SetMarks> setMarks;

// CleanCopyHandlers.cpp
SlowHandler<MakeCleanCopy> makeCleanCopy;

// SecretHandlers.cpp
Handler<Signed<SetSecret>> setSecret;
Handler<Signed<RemoveSecret>> removeSecret;
Handler<ListSecrets> listSecrets;

// QuarantineHandlers.cpp
Handler<Decide<Action::Release>> release;
Handler<Decide<Action::Delete>> deleteArtifact;
Handler<Decide<Action::Hold>> hold;
Handler<Decide<Action::Unhold>> unhold;

// SetHandlers.cpp
SlowHandler<GetSetOffers> getSetOffers;

// DeliveryHandlers.cpp
SlowHandler<RelayApproval> relay;
Handler<GetDelivery> getDelivery;
Handler<ListDeliveries> listDeliveries;
SlowHandler<ReconcileDelivery> reconcile;
Handler<MarkDelivery> markDelivery;
Handler<RetryDelivery> retryDelivery;
SlowHandler<TryEffect> testDestination;

// ProposalHandlers.cpp
SlowHandler<Propose> propose;
SlowHandler<ProposeReverse> proposeReverse;

// PauseHandlers.cpp
Handler<Signed<Pause>> pause;
Handler<PreviewPause> previewPause;
Handler<Signed<Resume>> resume;
Handler<ListPauses> listPauses;

// EvidenceHandlers.cpp
Handler<GetReceipt> getReceipt;
Handler<GetLogHead> getLogHead;

// BackupHandlers.cpp
SlowHandler<Signed<BackUp>> backUp;
SlowHandler<CheckPlaceForKey> checkPlaceForKey;

// RecoveryHandlers.cpp
Handler<GetRecoveryKey> getRecoveryKey;
Handler<Signed<NoteRecoveryKeySaved>> noteRecoveryKeySaved;
Handler<Signed<RenewRecoveryKey>> renewRecoveryKey;
Handler<EnrolByRecoveryKey> enrolByRecoveryKey;

// SearchHandlers.cpp
SlowHandler<Search> search;

// AuditHandlers.cpp
Handler<ListAudit> listAudit;
Handler<ExportAudit> exportAudit;
Handler<GetCheckpoints> getCheckpoints;
Handler<GetLeaves> getLeaves;

// What several of them share.

Result<PolicyRecord> policyOf(const Request& request, const UnderPolicy& named);
/// Reads the policy in the request's body on a worker, and goes on with it if the caller administers its
/// tenant.
Result<> withDraft(const Request& request, const Responder& respond,
                   const std::function<Result<>(const Request&, const Policy&)>& then);
TaskAsker answerWithTask(const Respond<TaskTicket>& respond);
/// Adds a piece to one of the connection's files.
Result<Nothing> receiveUpload(const Request& request, const FilePiece& piece, const QString& name,
                              const QString& tenant, const std::function<Result<>(qint64 size)>& checkSize);
/// Whether an operator has a copy of the one that the home has now.
bool isRecoveryKeySaved(const CachedStore& store);

} // namespace countersign::handle
