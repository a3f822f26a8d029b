#include "delivery/Web.h"

#include "address/Url.h"

namespace countersign {

/// The secret goes only to the site that it is for.
HttpCall WebDestination::callTo(const QByteArray& method, const QString& url) const
{
    const auto originOf
        = [](const QString& address) { return Url::parse(address).map(&Url::origin).value_or(address); };
    const QByteArray& secret = request().secret;
    HttpCall call{method, Url::parse(url).map(&Url::text).value_or(QString())};
    if (!secret.isEmpty() && originOf(url) == originOf(request().address))
        call.headers << "Authorization: " + (secret.contains(' ') ? secret : "Bearer " + secret);
    return call;
}

DeliveryResult WebDestination::send(const File& content, const Gate& gate, const std::stop_token& stop)
{
    const DeliveryRequest& sent = request();
    if (const auto intact = checkIntact(content.digest(), sent.digest); !intact)
        return unsent(intact.error());

    // The same for a second approval of the same artifact, so that a receiver can tell that it is a repeat.
    const QString key = Digest::of(QString(sent.artifact + ' ' + sent.address).toUtf8()).hex();
    HttpCall call = callTo(sent.effect.method.toLatin1(), sent.address);
    call.headers << "Content-Type: " + sent.mediaType.toLatin1().toPercentEncoding("/+")
                 << "Content-Disposition: attachment; filename*=UTF-8''" + QUrl::toPercentEncoding(sent.name)
                 << "Content-Digest: sha-256=:" + sent.digest.bytes().toBase64() + ':'
                 << "Idempotency-Key: \"" + key.toLatin1() + '"';
    if (call.method == "PUT")
        call.headers << "If-None-Match: *";
    call.body = &content;
    call.gate = gate;
    call.stop = stop;

    const HttpAnswer answer = call.make(sent);
    DeliveryResult result = answer.status == 412 ? nameTaken() : answer.ofSending();
    const auto back = result.outcome >= DeliveryOutcome::Uncertain ? readBack() : std::nullopt;
    if (!back)
        return result;
    DeliveryResult found = back->ofReadingBack(sent);
    if (found.outcome == DeliveryOutcome::Verified)
        return found;
    return {back->showsOtherBytes(sent) ? DeliveryOutcome::Uncertain : result.outcome,
            result.detail + ' ' + found.detail};
}

std::optional<HttpAnswer> WebDestination::readBack() const
{
    const QString url = request().effect.verifyAddress(request().name, request().digest.hex());
    return url.isEmpty() ? std::nullopt : std::optional(callTo("GET", url).make(request()));
}

DeliveryResult WebDestination::look()
{
    const auto back = readBack();
    return back ? back->ofReadingBack(request())
                : DeliveryResult{DeliveryOutcome::Uncertain,
                                 "The policy gives no verify address at which to look."};
}

Result<QString> WebDestination::test()
{
    const HttpAnswer answer = callTo("OPTIONS", request().address).make(request());
    if (answer.status == 0 || answer.status == 401 || answer.status == 403 || answer.status / 100 == 3)
        return fail(ErrorCode::DeliveryFailed, "A delivery would fail. " + answer.describe());
    return QString("It can be reached, and answered OPTIONS with %1. Only a delivery can show that it takes "
                   "files.")
        .arg(answer.status);
}

} // namespace countersign
