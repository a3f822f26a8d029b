#include "executor/server/RequestTable.h"

#include "executor/Log.h"
#include "executor/handlers/Handlers.h"

namespace countersign {

template <class Asked, class Reply, class... Later>
RequestRule::RequestRule(Result<Reply> (*handler)(const Request&, const Asked&, const Later&...),
                         std::vector<Role> whoMay, Refusals ifRefused, Guests withoutLogin)
    : op(Asked::kName)
    , roles(std::move(whoMay))
    , refusals(ifRefused)
    , guests(withoutLogin)
{
    constexpr bool isSigned = std::derived_from<Asked, SignedChange>;
    if constexpr (isSigned)
        fields = codec::keysOf<typename Asked::Header>();
    else
        fields = codec::keysOf<Asked>();

    serve = [handler](const Request& request, const Responder& responder) -> Result<> {
        const Respond<typename Asked::Reply> respond{responder};
        const auto read = [&] {
            if constexpr (isSigned)
                return Asked::of(request);
            else
                return decode<Asked>(request.header);
        };
        if constexpr (sizeof...(Later) > 0)
            return handler(request, TRY(read()), respond);
        else
            return handler(request, TRY(read())).map(respond);
    };
}

const std::vector<RequestRule>& requestTable()
{
    using enum Role;
    using enum Refusals;
    using enum Guests;
    const std::vector people{Analyst, Security, Admin, Support, Operator};
    const std::vector guards{Security, Admin, Operator};
    const std::vector everyone{Analyst, Security, Admin, Support, Operator, Agent};

    // clang-format off
    static const std::vector<RequestRule> table{
        {handle::hello,                {},                  Unlogged, Anyone},
        {handle::health,               {},                  Unlogged, Anyone},
        {handle::ping,                 everyone,            Unlogged, Owner},
        {handle::login,                {},                  Logged,   Anyone},
        {handle::join,                 {},                  Logged,   Anyone},
        {handle::status,               everyone,            Unlogged, Owner},
        {handle::getOverview,          people},
        {handle::stop,                 {},                  Logged,   Owner},
        {handle::initialise,           {},                  Unlogged, Owner},
        {handle::inviteOperator,       {},                  Logged,   Owner},
        {handle::subscribe,            everyone},
        {handle::resetClock,           {Operator},          Logged},

        {handle::backUp,               {Operator},          Logged},
        {handle::checkPlaceForKey,     {Operator}},
        {handle::getRecoveryKey,       {Operator},          Logged},
        {handle::noteRecoveryKeySaved, {Operator},          Logged},
        {handle::renewRecoveryKey,     {Operator},          Logged},
        {handle::enrolByRecoveryKey,   {},                  Logged, Owner},
        {handle::previewPause,         guards,              Unlogged, Owner},
        {handle::pause,                guards,              Logged},
        {handle::resume,               {Admin, Operator},   Logged},
        {handle::listPauses,           people},

        {handle::addTenant,            {Operator},          Logged},
        {handle::setTenant,            {Operator},          Logged},
        {handle::listTenants,          people},
        {handle::addPerson,            {Admin, Operator},   Logged},
        {handle::removePerson,         {Admin, Operator},   Logged},
        {handle::replaceKey,           people,              Logged},
        {handle::setSecurityKey,       people,              Logged},
        {handle::getProfile,           people},
        {handle::namePerson,           people,              Logged},
        {handle::getDisplayNames,      people},
        {handle::invite,               {Admin, Operator},   Logged},
        {handle::withdrawInvitation,   {Admin, Operator},   Logged},
        {handle::listInvitations,      {Admin, Operator}},
        {handle::addAgent,             {Admin},             Logged},
        {handle::removeAgent,          {Admin},             Logged},
        {handle::listPrincipals,       people},

        {handle::setSecret,            {Admin},             Logged},
        {handle::removeSecret,         {Admin},             Logged},
        {handle::listSecrets,          {Admin}},

        {handle::listTools,            everyone},
        {handle::callTool,             everyone,            Logged},
        {handle::probeServer,          {Admin},             Logged},
        {handle::listToolChanges,      {Admin}},
        {handle::acceptTool,           {Admin},             Logged},
        {handle::beginSignIn,          {Admin},             Logged},
        {handle::finishSignIn,         {Admin},             Logged},

        {handle::applyPolicy,          {Admin},             Logged},
        {handle::listPolicies,         everyone},
        {handle::getPolicy,            people},

        {handle::getPolicyHistory,     people},
        {handle::previewPolicy,        {Admin}},
        {handle::uploadSample,         {Admin},             Logged},
        {handle::readSample,           {Admin},             Logged},
        {handle::tryAddress,           {Admin},             Logged},
        {handle::tryFile,              {Admin},             Logged},
        {handle::replayTasks,          {Admin},             Logged},
        {handle::upload,               everyone,            Logged},
        {handle::startTask,            everyone,            Logged},
        {handle::submit,               everyone,            Logged},
        {handle::getTask,              everyone},
        {handle::listTasks,            everyone},
        {handle::cancelTask,           everyone,            Logged},

        {handle::prepareSessions,      everyone},
        {handle::openSession,          everyone,            Logged},
        {handle::getSession,           everyone},
        {handle::listSessions,         everyone},
        {handle::closeSession,         everyone},
        {handle::runJob,               everyone,            Logged},
        {handle::awaitJob,             everyone},
        {handle::interruptJob,         everyone},
        {handle::touchFile,            everyone,            Logged},
        {handle::handInFile,           everyone,            Logged},
        {handle::browse,               everyone,            Logged},
        {handle::automate,             everyone,            Logged},
        {handle::listOwnArtifacts,     everyone},
        {handle::askForDelivery,       everyone,            Logged},

        {handle::listSteps,            everyone},
        {handle::getStep,              everyone},
        {handle::watchBrowser,         everyone},
        {handle::askAdministrator,     everyone,            Logged},
        {handle::listAsks,             everyone},
        {handle::askForException,      {Security},          Logged},
        {handle::closeAsk,             {Admin},             Logged},

        {handle::sampleInput,          people,              Logged},
        {handle::samplePage,           everyone,            Logged},
        {handle::runComparison,        everyone,            Logged},
        {handle::saveComparison,       people,              Logged},
        {handle::scheduleComparison,   people,              Logged},
        {handle::removeComparison,     people,              Logged},
        {handle::getComparison,        people},
        {handle::listComparisons,      people},

        {handle::listQueue,            {Analyst, Security}},
        {handle::listReturned,         everyone},
        {handle::getArtifact,          everyone},
        {handle::getRows,              everyone},
        {handle::getOutline,           everyone},
        {handle::getLines,             everyone},
        {handle::getPicture,           everyone},
        {handle::getBytes,             everyone},
        {handle::queryTable,           everyone},
        {handle::getRowEvidence,       {Analyst, Security}},
        {handle::getEvidencePicture,   {Analyst, Security}},
        {handle::getEvidencePage,      {Analyst, Security}},
        {handle::listMarks,            {Analyst, Security}},
        {handle::setMarks,             {Analyst, Security}, Logged},
        {handle::getReview,            {Analyst, Security}},
        {handle::getSetOffers,         {Analyst, Security}},
        {handle::reject,               {Analyst, Security}, Logged},
        {handle::sendBack,             {Analyst, Security}, Logged},
        {handle::revoke,               {Analyst},           Logged},

        {handle::makeCleanCopy,        {Analyst, Security}, Logged},
        {handle::stopCheck,            {Analyst, Security}, Logged},
        {handle::release,              {Security},          Logged},
        {handle::deleteArtifact,       {Security},          Logged},

        {handle::hold,                 {Security},          Logged},
        {handle::unhold,               {Security},          Logged},
        {handle::propose,              {Analyst},           Logged},
        {handle::proposeReverse,       {Analyst},           Logged},
        {handle::relay,                {Analyst, Security}, Logged},
        {handle::getDelivery,          everyone},
        {handle::listDeliveries,       everyone},
        {handle::reconcile,            {Analyst},           Logged},
        {handle::retryDelivery,        {Analyst},           Logged},
        {handle::getReceipt,           everyone},
        {handle::testDestination,      {Admin},             Logged},
        {handle::markDelivery,         {Analyst},           Logged},

        {handle::search,               people},
        {handle::listAudit,            people},
        {handle::exportAudit,          people},
        {handle::getCheckpoints,       people},
        {handle::getLogHead,           people},
        {handle::getLeaves,            people},
    };
    // clang-format on
    return table;
}

namespace {

using Step = std::function<Result<>(const Request&)>;

constexpr Duration kSlowRequest = 500ms;

Result<> checkCaller(const RequestRule& rule, const Peer& peer, const Principal& caller)
{
    if (rule.guests == Guests::Anyone || (rule.guests == Guests::Owner && !peer.isRemote()))
        return {};
    if (caller.id.isEmpty())
        return fail(ErrorCode::LoginFailed, "Log in first.");
    if (rule.roles.empty())
        return fail(ErrorCode::RoleMissing,
                    "This is done only on the executor's own machine, as its own user.");
    QStringList names;
    for (const Role role : rule.roles) {
        if (std::ranges::find(caller.grants, role, &Grant::role) != caller.grants.end())
            return {};
        names.append(nameOf(role));
    }
    if (!caller.isActive())
        return fail(ErrorCode::RoleMissing, QString("%1 has been removed.").arg(caller.name));
    return fail(
        ErrorCode::RoleMissing,
        QString("%1 may not do this. It takes one of these roles: %2.").arg(caller.name, names.join(", ")));
}

Result<> serveByTable(Executor& executor, Peer& peer, const QString& op, const Frame& frame,
                      const Responder& respond, const Step& step)
{
    const auto rule = std::ranges::find(requestTable(), op, &RequestRule::op);
    if (rule == requestTable().end())
        return fail(ErrorCode::Usage, "The executor does not know this request.");

    const Request request{frame, op, executor, peer, peer.principalIn(executor.store)};
    const QString before = executor.store.changes().stamp();
    const auto began = std::chrono::steady_clock::now();
    auto outcome = checkCaller(*rule, peer, request.caller).and_then([&] {
        return step ? step(request) : rule->serve(request, respond);
    });
    if (const auto took = std::chrono::steady_clock::now() - began; took > kSlowRequest)
        Log::warn("request.slow", {{"request", op}, {"milliseconds", qint64{took / 1ms}}});
    // As a revocation can be, which is in the log as done.
    const auto wasOnlyLate = [&] {
        return outcome.error().code == ErrorCode::ArtifactState && executor.store.changes().stamp() != before;
    };
    if (!outcome && rule->refusals == Refusals::Logged
        && exitStatusOf(outcome.error().code) == ExitStatus::Refused && !wasOnlyLate()
        && !executor.store.reserve().isDrawnOn() // What room is left is for decisions.
        && (!peer.isRemote() || executor.refusalsLogged.take(request.caller.id))) {
        // One who belongs to several tenants is the operator's business, lest one tenant learn of another.
        const QStringList tenants = request.caller.tenants();
        executor.store.commit({"request.refused",
                               tenants.size() == 1 ? tenants.front() : QString(),
                               request.caller.name,
                               {{"request", op}, {"code", nameOf(outcome.error().code)}}});
    }
    return outcome;
}

} // namespace

void serveRequest(Executor& executor, Peer& peer, const QString& op, const Frame& frame,
                  const Responder& respond, const Step& step)
{
    if (const auto outcome
        = guardStore([&] { return serveByTable(executor, peer, op, frame, respond, step); });
        !outcome) {
        if (outcome.error().code == ErrorCode::Storage)
            Log::warn("store.failed", {{"request", op.left(40)}, {"cause", outcome.error().message}});
        respond.send(Failure(outcome.error()));
    }
}

} // namespace countersign
