#include "delivery/Bucket.h"

#include "address/Url.h"
#include "base/Ids.h"
#include "delivery/BucketError.h"
#include "delivery/BucketSigning.h"

#include <QUrlQuery>

namespace countersign {

namespace {

constexpr const char* kRegionHeader = "x-amz-bucket-region";
constexpr const char* kEncryptionHeader = "x-amz-server-side-encryption";

BucketError errorIn(const HttpAnswer& answer)
{
    return answer.isSuccess() ? BucketError()
                              : BucketError::in(answer.opening, answer.headers[kRegionHeader]);
}

} // namespace

QString BucketDestination::option(const QString& name) const
{
    return QUrlQuery(QUrl(request().address)).queryItemValue(name, QUrl::FullyDecoded);
}

QString BucketDestination::region() const
{
    return option("region").isEmpty() ? "us-east-1" : option("region");
}

QByteArray BucketDestination::encryption() const
{
    const QString asked = option("encryption");
    return asked.isEmpty() && !option("kms_key").isEmpty() ? "aws:kms" : asked.toLatin1();
}

HttpAnswer BucketDestination::ask(HttpCall call, const QString& key, const Digest& payload) const
{
    const QString bucket = QUrl(request().address).host();
    QString root = Url::parse(option("endpoint"))
                       .map(&Url::text)
                       .value_or(QString("https://s3.%1.amazonaws.com/").arg(region()))
                   + bucket;
    // Amazon prefers the bucket in the host, but its certificates do not cover a name with dots.
    if (option("endpoint").isEmpty() && !bucket.contains('.'))
        root = QString("https://%1.s3.%2.amazonaws.com").arg(bucket, region());
    call.url = root + QUrl::toPercentEncoding(key, "/");
    call.wanted = {kRegionHeader, kEncryptionHeader};
    signForBucket(call, payload, request().secret, region(), QDateTime::currentDateTimeUtc());
    HttpAnswer answer = call.make(request());
    answer.remark = errorIn(answer).describe(region());
    return answer;
}

Result<bool> BucketDestination::isThere() const
{
    // Some stores pass over If-None-Match, so no answer to this is no leave to write.
    const HttpAnswer there = ask({"HEAD"}, objectKey());
    if (there.status == 0 || there.status / 100 == 3 || there.status == 429 || there.status >= 500)
        return fail(ErrorCode::DeliveryFailed, there.describe());
    return there.status == 200;
}

DeliveryResult BucketDestination::send(const File& content, const Gate& gate, const std::stop_token& stop)
{
    const Result<bool> there
        = checkIntact(content.digest(), request().digest).and_then([this] { return isThere(); });
    if (!there)
        return unsent(there.error());
    if (!*there)
        return put(content, gate, stop);
    if (const auto allowed = gate(); !allowed)
        return unsent(allowed.error());
    return ofWhatIsThere();
}

DeliveryResult BucketDestination::put(const File& content, const Gate& gate, const std::stop_token& stop)
{
    const DeliveryRequest& sent = request();
    HttpCall call{.method = "PUT", .asksFirst = true, .body = HttpBody{&content}, .gate = gate, .stop = stop};
    call.headers << "Content-Type: " + sent.mediaType.toLatin1().toPercentEncoding("/+") << "If-None-Match: *"
                 << "x-amz-checksum-sha256: " + sent.digest.bytes().toBase64();
    if (!encryption().isEmpty())
        call.headers << kEncryptionHeader + (": " + encryption());
    if (const QString key = option("kms_key"); !key.isEmpty())
        call.headers << "x-amz-server-side-encryption-aws-kms-key-id: " + key.toLatin1();

    const HttpAnswer answer = ask(call, objectKey(), sent.digest);
    if (answer.status == 412 || answer.status == 304)
        return ofWhatIsThere();
    if (answer.status == 409 && errorIn(answer).code == "ConditionalRequestConflict")
        return {DeliveryOutcome::Unsent,
                "Nothing was stored, since another request for that name was under way. "
                    + answer.describe()};
    DeliveryResult result = answer.ofSending();
    if (result.outcome < DeliveryOutcome::Uncertain)
        return result;
    const DeliveryResult found = look();
    result = found.outcome == DeliveryOutcome::Verified
                 ? found
                 : DeliveryResult{result.outcome, result.detail + ' ' + found.detail};
    if (answer.isSuccess() && !encryption().isEmpty() && answer.headers[kEncryptionHeader] != encryption())
        result.detail += " The store did not say that it encrypted the file as it was asked to.";
    return result;
}

DeliveryResult BucketDestination::ofWhatIsThere() const
{
    const HttpAnswer back = ask({"GET"}, objectKey());
    if (back.ofReadingBack(request()).outcome == DeliveryOutcome::Verified)
        return {DeliveryOutcome::Verified, "These very bytes were there already."};
    // A key that may only write could never find out more.
    return back.showsOtherBytes(request()) || back.status == 403
               ? nameTaken()
               : DeliveryResult{DeliveryOutcome::Uncertain,
                                "A file of that name is there, and could not be read. " + back.describe()};
}

DeliveryResult BucketDestination::look()
{
    return ask({"GET"}, objectKey()).ofReadingBack(request());
}

/// Asks for a file that is not there. A store checks a key before its rights, and its code says how far it
/// got.
Result<QString> BucketDestination::test()
{
    const HttpAnswer answer = ask({"GET"}, objectKey().section('/', 0, -2) + '/' + newId("countersign-test"));
    const BucketError error = errorIn(answer);
    if (answer.status == 404 && error.code == "NoSuchKey")
        return "The bucket is there, and knows the key. Only a delivery can show that the key may write.";
    if (answer.status == 403 && error.code == "AccessDenied")
        return "The store finds no fault with the key, but does not let it look in the bucket. Only a "
               "delivery can "
               "show that it may write. Unless it may also read, deliveries will be accepted and not "
               "verified.";
    return fail(ErrorCode::DeliveryFailed, "A delivery would fail. " + answer.describe());
}

} // namespace countersign
