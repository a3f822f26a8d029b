#include "delivery/Web.h"

#include "address/Url.h"
#include "base/JsonFields.h"
#include "delivery/WebBody.h"
#include "delivery/WebOutcome.h"
#include "findings/MediaTypes.h"

namespace countersign {

DeliveryResult WebDestination::send(const File& content, const Gate& gate, const std::stop_token& stop)
{
    const DeliveryRequest& sent = request();
    const auto body
        = checkIntact(content.digest(), sent.digest).and_then([&] { return WebBody::of(content, sent); });
    if (!body)
        return unsent(body.error());

    // The same for a second approval of the same artifact, so that a receiver can tell that it is a repeat.
    const QString key = Digest::of(QString(sent.artifact + ' ' + sent.address).toUtf8()).hex();
    HttpCall call = HttpCall::to(sent.effect.web.method.toLatin1(), sent.address, sent);
    call.addUsual("Content-Type", body->type);
    if (body->isJustTheFile() && sent.mediaType != kWebForm)
        call.addUsual("Content-Disposition",
                      "attachment; filename*=UTF-8''" + QUrl::toPercentEncoding(sent.name));
    call.addUsual("Content-Digest", "sha-256=:" + body->digest.bytes().toBase64() + ':');
    call.addUsual("Idempotency-Key", '"' + key.toLatin1() + '"');
    if (call.method == "PUT")
        call.addUsual("If-None-Match", "*");
    call.wanted = {"Location", "Content-Encoding"};
    call.body = body->content;
    call.gate = gate;
    call.stop = stop;
    call.keptBytes = kMiB;

    DeliveryResult result = outcomeOfSending(call.make(sent), sent.effect.web);
    const auto back
        = result.outcome >= DeliveryOutcome::Uncertain ? readBack(result.replyFields) : std::nullopt;
    if (back && back->found.outcome == DeliveryOutcome::Verified)
        std::tie(result.outcome, result.detail) = std::tie(back->found.outcome, back->found.detail);
    else if (back)
        std::tie(result.outcome, result.detail)
            = std::pair(back->contradicts ? DeliveryOutcome::Uncertain : result.outcome,
                        result.detail + ' ' + back->found.detail);
    return result;
}

std::optional<WebDestination::ReadBack>
WebDestination::readBack(const QMap<QString, QString>& replyFields) const
{
    const WebTerms& terms = request().effect.web;
    const QString url = terms.verifyAddress(request().name, request().digest.hex(), replyFields);
    if (terms.verify.isEmpty())
        return std::nullopt;
    if (url.isEmpty())
        return ReadBack{
            {DeliveryOutcome::Uncertain, QString("It cannot be read back, as no reply gave its %1.")
                                             .arg(terms.wantedOfReply().join(" and "))}};

    HttpCall call = HttpCall::to("GET", url, request());
    call.headers.removeIf([](const QByteArray& line) { return line.toLower().startsWith("content-"); });
    call.keptBytes = request().json.isEmpty() ? call.keptBytes : kMaxFieldsBytes;
    const HttpAnswer answer = call.make(request());
    if (answer.showsOtherBytes(request()) && holdsEveryField(answer.opening, request().json))
        return ReadBack{
            {DeliveryOutcome::Verified, "It arrived, and each of its fields was read back unchanged."}};
    // A record under the id that came back shows that it arrived, whatever the receiver has made of it.
    if (answer.showsOtherBytes(request()) && !terms.wantedOfReply().isEmpty())
        return ReadBack{{DeliveryOutcome::Uncertain,
                         "Its record is there, but does not hold all that was sent, as it was sent."}};
    return ReadBack{answer.ofReadingBack(request()), answer.showsOtherBytes(request())};
}

DeliveryResult WebDestination::look()
{
    const auto back = readBack(request().replyFields);
    return back ? back->found
                : DeliveryResult{DeliveryOutcome::Uncertain,
                                 "The policy gives no verify address at which to look."};
}

Result<QString> WebDestination::test()
{
    const HttpAnswer answer = HttpCall::to("OPTIONS", request().address, request()).make(request());
    if (answer.status == 0 || answer.status == 401 || answer.status == 403 || answer.status / 100 == 3)
        return fail(ErrorCode::DeliveryFailed, "A delivery would fail. " + answer.describe());
    return QString("It can be reached, and answered OPTIONS with %1. Only a delivery can show that it takes "
                   "files.")
        .arg(answer.status);
}

} // namespace countersign
