#include "executor/server/RequestTable.h"

#include "executor/Log.h"
#include "executor/handlers/Handlers.h"

namespace countersign {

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
        {"hello",              {},                  handle::hello,          Unlogged, Anyone},
        {"health",             {},                  handle::health,         Unlogged, Anyone},
        {"ping",               everyone,            handle::ping,           Unlogged, Owner},
        {"login",              {},                  handle::login,          Logged,   Anyone},
        {"join",               {},                  handle::join,           Logged,   Anyone},
        {"status",             everyone,            handle::status,         Unlogged, Owner},
        {"stop",               {},                  handle::stop,           Logged,   Owner},
        {"init",               {},                  handle::initialise,     Unlogged, Owner},
        {"team.invite",        {},                  handle::inviteOperator, Logged,   Owner},
        {"subscribe",          everyone,            handle::subscribe},
        {"clock.reset",        {Operator},          handle::resetClock,     Logged},

        {"backup",             {Operator},          handle::backUp,         Logged},
        {"recovery.place",     {Operator},          handle::checkPlaceForKey},
        {"recovery.get",       {Operator},          handle::getRecoveryKey, Logged},
        {"recovery.saved",     {Operator},          handle::noteRecoveryKeySaved, Logged},
        {"recovery.renew",     {Operator},          handle::renewRecoveryKey, Logged},
        {"recovery.enrol",     {},                  handle::enrolByRecoveryKey, Logged, Owner},
        {"pause.preview",      guards,              handle::previewPause,   Unlogged, Owner},
        {"pause",              guards,              handle::pause,          Logged},
        {"resume",             {Admin, Operator},   handle::resume,         Logged},
        {"pause.list",         people,              handle::listPauses},

        {"tenant.add",         {Operator},          handle::addTenant,      Logged},
        {"tenant.set",         {Operator},          handle::setTenant,      Logged},
        {"tenant.list",        people,              handle::listTenants},
        {"person.add",         {Admin, Operator},   handle::addPerson,      Logged},
        {"person.remove",      {Admin, Operator},   handle::removePerson,   Logged},
        {"person.key",         people,              handle::replaceKey,     Logged},
        {"invitation.add",     {Admin, Operator},   handle::invite,         Logged},
        {"invitation.withdraw", {Admin, Operator},  handle::withdrawInvitation, Logged},
        {"invitation.list",    {Admin, Operator},   handle::listInvitations},
        {"agent.add",          {Admin},             handle::addAgent,       Logged},
        {"agent.remove",       {Admin},             handle::removeAgent,    Logged},
        {"principal.list",     people,              handle::listPrincipals},

        {"secret.set",         {Admin},             handle::setSecret,      Logged},
        {"secret.remove",      {Admin},             handle::removeSecret,   Logged},
        {"secret.list",        {Admin},             handle::listSecrets},

        {"policy.apply",       {Admin},             handle::applyPolicy,    Logged},
        {"policy.list",        everyone,            handle::listPolicies},
        {"policy.get",         people,              handle::getPolicy},

        {"policy.history",     people,              handle::getPolicyHistory},
        {"policy.preview",     {Admin},             handle::previewPolicy},
        {"sample.upload",      {Admin},             handle::uploadSample,   Logged},
        {"sample.read",        {Admin},             handle::readSample,     Logged},
        {"try.address",        {Admin},             handle::tryAddress,     Logged},
        {"try.file",           {Admin},             handle::tryFile,        Logged},
        {"try.replay",         {Admin},             handle::replayTasks,    Logged},
        {"task.upload",        everyone,            handle::upload,         Logged},
        {"task.start",         everyone,            handle::startTask,      Logged},
        {"task.submit",        everyone,            handle::submit,         Logged},
        {"task.get",           everyone,            handle::getTask},
        {"task.list",          everyone,            handle::listTasks},
        {"task.cancel",        everyone,            handle::cancelTask,     Logged},

        {"session.prepare",    everyone,            handle::prepareSessions},
        {"session.open",       everyone,            handle::openSession,    Logged},
        {"session.get",        everyone,            handle::getSession},
        {"session.list",       everyone,            handle::listSessions},
        {"session.close",      everyone,            handle::closeSession},
        {"session.run",        everyone,            handle::runJob,         Logged},
        {"session.job",        everyone,            handle::awaitJob},
        {"session.interrupt",  everyone,            handle::interruptJob},
        {"session.file",       everyone,            handle::touchFile,      Logged},
        {"session.submit",     everyone,            handle::handInFile,     Logged},
        {"session.browse",     everyone,            handle::browse,         Logged},
        {"session.automate",   everyone,            handle::automate,       Logged},
        {"artifact.own",       everyone,            handle::listOwnArtifacts},
        {"artifact.ask",       everyone,            handle::askForDelivery, Logged},

        {"step.list",          everyone,            handle::listSteps},
        {"step.get",           everyone,            handle::getStep},
        {"browser.watch",      everyone,            handle::watchBrowser},
        {"ask.file",           everyone,            handle::askAdministrator, Logged},
        {"ask.list",           everyone,            handle::listAsks},
        {"ask.close",          {Admin},             handle::closeAsk,       Logged},

        {"input.sample",       people,              handle::sampleInput,    Logged},
        {"comparison.run",     everyone,            handle::runComparison,  Logged},
        {"comparison.save",    people,              handle::saveComparison, Logged},
        {"comparison.timing",  people,              handle::scheduleComparison, Logged},
        {"comparison.remove",  people,              handle::removeComparison, Logged},
        {"comparison.get",     people,              handle::getComparison},
        {"comparison.list",    people,              handle::listComparisons},

        {"queue.list",         {Analyst, Security}, handle::listQueue},
        {"returned.list",      everyone,            handle::listReturned},
        {"artifact.get",       everyone,            handle::getArtifact},
        {"artifact.rows",      everyone,            handle::getRows},
        {"artifact.outline",   everyone,            handle::getOutline},
        {"artifact.lines",     everyone,            handle::getLines},
        {"artifact.picture",   everyone,            handle::getPicture},
        {"artifact.bytes",     everyone,            handle::getBytes},
        {"artifact.query",     everyone,            handle::queryTable},
        {"artifact.evidence",  {Analyst, Security}, handle::getRowEvidence},
        {"artifact.review",    {Analyst, Security}, handle::getReview},
        {"artifact.reject",    {Analyst, Security}, handle::reject,         Logged},
        {"artifact.return",    {Analyst},           handle::sendBack,       Logged},
        {"artifact.revoke",    {Analyst},           handle::revoke,         Logged},

        {"artifact.clean",     {Analyst, Security}, handle::makeCleanCopy,  Logged},
        {"check.stop",         {Analyst, Security}, handle::stopCheck,      Logged},
        {"quarantine.list",    {Analyst, Security}, handle::listQuarantine},
        {"artifact.release",   {Security},          handle::release,        Logged},
        {"artifact.delete",    {Security},          handle::deleteArtifact, Logged},

        {"artifact.hold",      {Security},          handle::hold,           Logged},
        {"artifact.unhold",    {Security},          handle::unhold,         Logged},
        {"artifact.propose",   {Analyst},           handle::propose,        Logged},
        {"approval.relay",     {Analyst, Security}, handle::relay,          Logged},
        {"delivery.get",       everyone,            handle::getDelivery},
        {"delivery.list",      everyone,            handle::listDeliveries},
        {"delivery.reconcile", {Analyst},           handle::reconcile,      Logged},
        {"delivery.retry",     {Analyst},           handle::retryDelivery,  Logged},
        {"delivery.receipt",   everyone,            handle::getReceipt},
        {"destination.test",   {Admin},             handle::testDestination, Logged},
        {"delivery.mark",      {Analyst},           handle::markDelivery,   Logged},

        {"audit.list",         people,              handle::listAudit},
        {"audit.checkpoints",  people,              handle::getCheckpoints},
        {"audit.head",         people,              handle::getLogHead},
        {"audit.leaves",       people,              handle::getLeaves},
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

Result<> callHandler(const RequestRule& rule, const Request& request, const Respond& respond,
                     const Step& step)
{
    TRY(checkCaller(rule, request.peer, request.caller));
    if (step)
        return step(request);
    if (const auto* later = std::get_if<RequestRule::AnswersLater>(&rule.handler))
        return (*later)(request, respond);
    respond(TRY(std::get<RequestRule::Answers>(rule.handler)(request)));
    return {};
}

Result<> serveByTable(Executor& executor, Peer& peer, const Frame& frame, const Respond& respond,
                      const Step& step)
{
    const QString op = frame.text("op");
    const auto rule = std::ranges::find_if(requestTable(), [&](const RequestRule& r) { return op == r.op; });
    if (rule == requestTable().end())
        return fail(ErrorCode::Usage, "The executor does not know this request.");

    const Request request{frame, executor, peer, peer.principalIn(executor.store)};
    const auto began = std::chrono::steady_clock::now();
    auto outcome = callHandler(*rule, request, respond, step);
    if (const auto took = std::chrono::steady_clock::now() - began; took > kSlowRequest)
        Log::warn("request.slow", {{"request", op}, {"milliseconds", qint64{took / 1ms}}});
    if (!outcome && rule->refusals == Refusals::Logged
        && exitStatusOf(outcome.error().code) == ExitStatus::Refused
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

void serveRequest(Executor& executor, Peer& peer, const Frame& frame, const Respond& respond,
                  const Step& step)
{
    if (const auto outcome = guardStore([&] { return serveByTable(executor, peer, frame, respond, step); });
        !outcome) {
        if (outcome.error().code == ErrorCode::Storage)
            Log::warn("store.failed",
                      {{"request", frame.text("op").left(40)}, {"cause", outcome.error().message}});
        respond(Failure(outcome.error()));
    }
}

} // namespace countersign
