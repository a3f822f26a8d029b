#include "executor/approval/DeliverySender.h"

#include "base/JsonFields.h"
#include "executor/approval/Addressing.h"
#include "executor/approval/ChangeSets.h"
#include "findings/MediaTypes.h"
#include "gateway/Masker.h"
#include "secrets/SecretParts.h"

namespace countersign {

namespace {

constexpr Duration kStallTime = 2s;

Result<Endpoint> endpointFor(const CachedStore& store, Tokens& tokens, const DeliveryRecord& delivery)
{
    const ArtifactRecord artifact = referenced(store.artifact(delivery.artifact));
    const TaskContext context = store.context(artifact.task);
    const Policy approved = store.parsed(
        referenced(store.policy(delivery.tenant, context.task.policy, delivery.policyVersion)));
    EffectRule effect = *approved.effect(delivery.effect);
    // A later version may have mended the secret, or said where to look.
    if (const EffectRule* now = context.current.effect(delivery.effect); now && now->to == effect.to)
        std::tie(effect.secret, effect.web.verify) = std::tie(now->secret, now->web.verify);
    Endpoint endpoint = TRY(receiverOf(tokens, approved, effect));
    DeliveryRequest& request = endpoint.request;
    request.address = delivery.destination;
    request.artifact = artifact.id;
    request.name = artifact.name;
    request.mediaType = artifact.inspection.mediaType;
    request.digest = delivery.digest;
    request.size = artifact.size;
    request.files = delivery.files;
    for (const ArtifactRecord& file : store.filesOf(delivery))
        request.mediaTypes << file.inspection.mediaType;
    request.replyFields = delivery.replyFields;
    if (const QByteArray sealed = orEmpty(artifact.action).login; !sealed.isEmpty()) {
        const QByteArray login
            = TRY(store.openSecret({artifact.tenant, ActionTerms::nameOfLogin(artifact.task), sealed}));
        request.login = TRY(decode<Headers>(TRY(parseStrictJson(login))));
    }
    return endpoint;
}

/// A receiver may repeat what it was shown, and what it says is shown more widely than a secret should be.
DeliveryResult withoutSecrets(DeliveryResult result, const DeliveryRequest& request)
{
    QByteArrayList secrets{request.secret};
    for (const Headers::Field& field : request.login.fields) {
        if (field.name == "Cookie") {
            for (const QByteArray& cookie : field.value.split(';'))
                secrets << cookie.mid(cookie.indexOf('=') + 1);
        } else if (field.name != "Origin" && field.name != "Referer") {
            secrets << field.value;
        }
    }
    secrets.removeIf([](const QByteArray& secret) { return secret.size() < kShortestSecretBytes; });
    const Masker masker(secrets);
    const auto mask = [&](QString& text) { text = QString::fromUtf8(masker.masked(text.toUtf8())); };
    mask(result.detail);
    std::ranges::for_each(result.replyFields, mask);
    if (result.reply) {
        mask(result.reply->text);
        result.reply->text.truncate(ReceiverReply::kMaxChars);
    }
    return result;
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

Result<Endpoint> receiverOf(Tokens& tokens, const Policy& policy, const EffectRule& effect)
{
    Endpoint endpoint = TRY(tokens.endpointOf(policy.tenant, effect));
    if (effect.isDatabase())
        endpoint.request.changeRule = referenced(policy.artifact(effect.artifacts.front())->changes);
    return endpoint;
}

Result<QString> tryDestination(Outbound& outbound, const Endpoint& receiver, const std::stop_token& shutdown)
{
    return receiver.reach(receiver.request, shutdown, [&](const DeliveryRequest& request) -> Result<QString> {
        return TRY(outbound.start(patienceFor(request.effect, {.shutdown = shutdown})))
            ->ask(TestDestination{request});
    });
}

DeliverySender::DeliverySender(const CachedStore& store, Outbound& outbound, Tokens& tokens,
                               const DeliveryRecord& delivery)
    : m_outbound(outbound)
    , m_endpoint(endpointFor(store, tokens, delivery))
    , m_blobs(store.blobs())
    , m_home(store.home())
    , m_tenant(referenced(store.tenant(delivery.tenant)))
{
}

Result<DeliveryRequest> DeliverySender::loadedRequest() const
{
    DeliveryRequest request = TRY(m_endpoint).request;
    if (!request.effect.web.verify.isEmpty() && request.mediaType == kJson && request.size <= kMaxFieldsBytes)
        request.json = m_blobs.read(request.digest).value_or(QByteArray());
    if (request.effect.isDatabase()) {
        const File content = TRY(m_blobs.open(request.digest));
        TRY(checkIntact(content.digest(), request.digest));
        request.changes = TRY(readChangeSet(content, request.changeRule));
    }
    return request;
}

Result<> DeliverySender::checkPlace(OutboundProcess& process, const std::stop_token& shutdown) const
{
    const QString& path = m_endpoint->request.effect.path;
    if (path.isEmpty())
        return {};
    const PathFacts facts = TRY(process.ask(LookAtPath{path}));
    if (facts.resolved != placeIn(m_endpoint->request.address))
        return fail(ErrorCode::ApprovalDestination,
                    path + " now leads somewhere other than the place that was approved.");
    return PathJudge(m_outbound, m_home, shutdown).checkGranted(m_tenant, path, facts);
}

DeliveryResult DeliverySender::send(const SendControls& line) const
{
    bool hasPassedGate = false;
    const auto attempt = [&](const DeliveryRequest& request) -> Result<DeliveryResult> {
        std::vector<File> contents;
        if (request.files.empty())
            contents.push_back(TRY(m_blobs.open(request.digest)));
        for (const SetFile& file : request.files)
            contents.push_back(TRY(m_blobs.open(file.sha256)));
        const auto process = TRY(m_outbound.start(patienceFor(request.effect, line), contents));
        const std::stop_callback forward(line.stop, [&] { process->askToStop(); });
        process->gate = [&] { return line.gate().map([&] { hasPassedGate = true; }); };
        TRY(checkPlace(*process, line.shutdown));
        const DeliveryResult result = TRY(process->ask(SendDelivery{request}));
        if (result.wantsNewToken && !hasPassedGate && m_endpoint->token)
            return fail(ErrorCode::LoginFailed,
                        "The server will not have its token. An administrator must sign in again.");
        return withoutSecrets(result, request);
    };
    const auto result = loadedRequest().and_then(
        [&](const DeliveryRequest& request) { return m_endpoint->reach(request, line.stop, attempt); });
    if (result)
        return *result;
    if (hasPassedGate)
        return {DeliveryOutcome::Uncertain, "It may have arrived. " + result.error().message};
    return unsent(line.stop.stop_requested() ? Error{ErrorCode::Cancelled, "It was stopped."}
                                             : result.error());
}

DeliveryResult DeliverySender::look(const std::stop_token& shutdown) const
{
    const auto attempt = [&](const DeliveryRequest& request) -> Result<DeliveryResult> {
        const auto process = TRY(m_outbound.start(patienceFor(request.effect, {.shutdown = shutdown})));
        return withoutSecrets(TRY(process->ask(LookForDelivery{request})), request);
    };
    const auto found = loadedRequest().and_then(
        [&](const DeliveryRequest& request) { return m_endpoint->reach(request, shutdown, attempt); });
    return found ? *found
                 : DeliveryResult{DeliveryOutcome::Uncertain,
                                  "It could not be looked for. " + found.error().message};
}

} // namespace countersign
