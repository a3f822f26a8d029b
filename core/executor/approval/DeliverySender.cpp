#include "executor/approval/DeliverySender.h"

#include "executor/approval/Addressing.h"
#include "executor/approval/ChangeSets.h"

namespace countersign {

namespace {

constexpr Duration kStallTime = 2s;

Result<DeliveryRequest> requestOf(const CachedStore& store, const DeliveryRecord& delivery)
{
    const ArtifactRecord artifact = referenced(store.artifact(delivery.artifact));
    const TaskContext context = store.context(artifact.task);
    const Policy approved = store.parsed(
        referenced(store.policy(delivery.tenant, context.task.policy, delivery.policyVersion)));
    EffectRule effect = *approved.effect(delivery.effect);
    // A later version may have mended the secret, or said where to look.
    if (const EffectRule* now = context.current.effect(delivery.effect); now && now->to == effect.to)
        std::tie(effect.secret, effect.verify) = std::tie(now->secret, now->verify);

    DeliveryRequest request = TRY(blankRequest(store, approved, effect));
    request.address = delivery.destination;
    request.artifact = artifact.id;
    request.name = artifact.name;
    request.mediaType = artifact.inspection.mediaType;
    request.digest = delivery.digest;
    request.size = artifact.size;
    request.files = delivery.files;
    for (const ArtifactRecord& file : store.filesOf(delivery))
        request.mediaTypes << file.inspection.mediaType;
    return request;
}

/// A server's silence is timed by the process that talks to it. Nothing there can time a path's.
Patience patienceFor(const EffectRule& effect, const SendControls& line)
{
    if (effect.path.isEmpty())
        return [](Duration) { return Result<>(); };
    // Longer than SQLite waits for a lock, so that it can say so itself.
    const Patience untilTimeout = patienceWith(effect.path, effect.timeout + kStallTime, {});
    return [=, hasStalled = false](Duration silence) mutable -> Result<> {
        if (silence < kStallTime)
            return {};
        if (!std::exchange(hasStalled, true))
            line.stalled();
        return untilTimeout(line.shutdown.stop_requested() || line.stop.stop_requested() ? Duration::max()
                                                                                         : silence);
    };
}

} // namespace

Result<DeliveryRequest> blankRequest(const CachedStore& store, const Policy& policy, const EffectRule& effect)
{
    DeliveryRequest request{.effect = effect, .authorities = store.home().file(kAuthoritiesFile)};
    if (effect.isDatabase())
        request.changeRule = referenced(policy.artifact(effect.artifacts.front())->changes);
    if (effect.kind == DestinationKind::Web || effect.kind == DestinationKind::S3)
        request.proxy = TRY(Proxy::of(store.home()));
    if (!effect.secret.isEmpty())
        request.secret = TRY(store.openSecret(policy.tenant, effect.secret));
    return request;
}

Result<QString> tryDestination(Outbound& outbound, const DeliveryRequest& request,
                               const std::stop_token& shutdown)
{
    return TRY(outbound.start(patienceFor(request.effect, {.shutdown = shutdown})))
        ->ask(TestDestination{request});
}

DeliverySender::DeliverySender(const CachedStore& store, Outbound& outbound, const DeliveryRecord& delivery)
    : m_outbound(outbound)
    , m_request(requestOf(store, delivery))
    , m_blobs(store.blobs())
    , m_home(store.home())
    , m_tenant(referenced(store.tenant(delivery.tenant)))
{
}

Result<DeliveryRequest> DeliverySender::loadedRequest() const
{
    DeliveryRequest request = TRY(m_request);
    if (request.effect.isDatabase()) {
        const File content = TRY(m_blobs.open(request.digest));
        TRY(checkIntact(content.digest(), request.digest));
        request.changes = TRY(readChangeSet(content, request.changeRule));
    }
    return request;
}

Result<> DeliverySender::checkPlace(OutboundProcess& process, const std::stop_token& shutdown) const
{
    const QString& path = m_request->effect.path;
    if (path.isEmpty())
        return {};
    const PathFacts facts = TRY(process.ask(LookAtPath{path}));
    if (facts.resolved != placeIn(m_request->address))
        return fail(ErrorCode::ApprovalDestination,
                    path + " now leads somewhere other than the place that was approved.");
    return PathJudge(m_outbound, m_home, shutdown).checkGranted(m_tenant, path, facts);
}

DeliveryResult DeliverySender::send(const SendControls& line) const
{
    bool hasPassedGate = false;
    const auto attempt = [&]() -> Result<DeliveryResult> {
        const DeliveryRequest request = TRY(loadedRequest());
        std::vector<File> contents;
        if (request.files.empty())
            contents.push_back(TRY(m_blobs.open(request.digest)));
        for (const SetFile& file : request.files)
            contents.push_back(TRY(m_blobs.open(file.sha256)));
        const auto process = TRY(m_outbound.start(patienceFor(request.effect, line), contents));
        const std::stop_callback forward(line.stop, [&] { process->askToStop(); });
        process->gate = [&] { return line.gate().map([&] { hasPassedGate = true; }); };
        TRY(checkPlace(*process, line.shutdown));
        return process->ask(SendDelivery{request});
    };
    const auto result = attempt();
    if (result)
        return *result;
    if (hasPassedGate)
        return {DeliveryOutcome::Uncertain, "It may have arrived. " + result.error().message};
    return unsent(line.stop.stop_requested() ? Error{ErrorCode::Cancelled, "It was stopped."}
                                             : result.error());
}

DeliveryResult DeliverySender::look(const std::stop_token& shutdown) const
{
    const auto found
        = loadedRequest().and_then([&](const DeliveryRequest& request) -> Result<DeliveryResult> {
              return TRY(m_outbound.start(patienceFor(request.effect, {.shutdown = shutdown})))
                  ->ask(LookForDelivery{request});
          });
    return found ? *found
                 : DeliveryResult{DeliveryOutcome::Uncertain,
                                  "It could not be looked for. " + found.error().message};
}

} // namespace countersign
