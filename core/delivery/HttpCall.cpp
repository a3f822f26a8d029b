#include "delivery/HttpCall.h"

#include "base/Text.h"
#include "base/Units.h"
#include "transfer/Curl.h"

#include <QDeadlineTimer>

namespace countersign {

namespace {

constexpr qint64 kLongestOtherAnswer = 64 * kKiB;
/// An answer that brings less than this within the timeout counts as silence, so none can trickle for ever.
constexpr qint64 kLeastProgressBytes = 16 * kKiB;
/// A stream that has said all that was wanted gets this long to end, and so to leave its connection open.
constexpr Duration kTimeToEnd = 15ms;

/// What libcurl's callbacks gather during one call.
class CallInProgress {
public:
    CallInProgress(const HttpCall& call, const DeliveryRequest& request)
        : m_call(call)
        , m_request(request)
        , m_silence(request.effect.timeout)
    {
    }

    HttpAnswer run()
    {
        const CurlHandle handle = makeCurlHandle();
        CurlOptions options(handle.get(), m_request.authorities);
        describe(options);
        const CurlConnections own = makeCurlConnections();
        const CURLcode code = options.perform(m_call.connections ? m_call.connections : own.get(),
                                              [this] { return goesOn(); });
        m_answer.wasCutOff = code != CURLE_OK && m_answer.transfer && m_end.isForever();
        // libcurl would repeat a request whose reused connection closed, and says only that it could not.
        if (m_answer.wasCutOff)
            m_answer.transfer = fail(ErrorCode::DeliveryFailed,
                                     code == CURLE_SEND_FAIL_REWIND
                                         ? QString("The server closed the connection without answering.")
                                         : options.describe(code));
        m_answer.status = options.status() >= 200 ? options.status() : 0;
        m_answer.wasSentWhole = isSentWhole();
        m_answer.digest = m_answer.transfer ? m_hasher.finish() : Digest();
        for (const QByteArray& name : m_call.wanted)
            m_answer.headers[name] = options.header(name);
        return m_answer;
    }

private:
    void describe(CurlOptions& options)
    {
        options.set(CURLOPT_URL, m_call.url.toLatin1().constData());
        options.set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
        options.set(CURLOPT_CONNECTTIMEOUT_MS, long{m_request.effect.timeout.count()});
        options.set(CURLOPT_NOBODY, long{m_call.method == "HEAD"});
        if (m_call.body) {
            options.set(CURLOPT_UPLOAD, 1L);
            options.set(CURLOPT_INFILESIZE_LARGE, curl_off_t{m_call.body->size()});
            options.set(CURLOPT_UPLOAD_BUFFERSIZE, long{kChunkBytes});
        }
        options.set(CURLOPT_CUSTOMREQUEST, m_call.method.constData());
        options.set(CURLOPT_USERAGENT, "Countersign");
        options.setList(CURLOPT_HTTPHEADER,
                        m_call.asksFirst ? m_call.headers : m_call.headers + QByteArrayList{"Expect:"});
        if (const auto url = Url::parse(m_call.url); !url || m_request.proxy.carries(*url))
            options.tunnelThrough(m_request.proxy);
        options.set(CURLOPT_PREREQFUNCTION, &CallInProgress::onConnected);
        options.set(CURLOPT_READFUNCTION, &CallInProgress::onRead);
        options.set(CURLOPT_WRITEFUNCTION, &CallInProgress::onWrite);
        options.set(CURLOPT_XFERINFOFUNCTION, &CallInProgress::onProgress);
        for (const CURLoption context :
             {CURLOPT_PREREQDATA, CURLOPT_READDATA, CURLOPT_WRITEDATA, CURLOPT_XFERINFODATA})
            options.set(context, this);
    }

    bool isSentWhole() const { return !m_call.body || m_read == m_call.body->size(); }

    /// Says whether to go on.
    bool note(const Result<>& step)
    {
        if (m_answer.transfer)
            m_answer.transfer = step;
        return m_answer.transfer.has_value();
    }

    static int onConnected(CallInProgress* self, char*, char*, int, int)
    {
        if (self->m_answer.hasLeft || (self->m_call.gate && !self->note(self->m_call.gate())))
            return CURL_PREREQFUNC_ABORT;
        self->m_answer.hasLeft = true;
        self->m_silence.setRemainingTime(self->m_request.effect.timeout);
        return CURL_PREREQFUNC_OK;
    }

    static size_t onRead(char* buffer, size_t, size_t room, CallInProgress* self)
    {
        const auto bytes = self->m_call.body->readAt(self->m_read, static_cast<qint64>(room));
        if (!self->note(outcomeOf(bytes)))
            return CURL_READFUNC_ABORT;
        self->m_read += bytes->size();
        std::ranges::copy(*bytes, buffer);
        return bytes->size();
    }

    static size_t onWrite(char* bytes, size_t, size_t count, CallInProgress* self)
    {
        self->m_hasher.add({bytes, static_cast<qsizetype>(count)});
        const qint64 kept = self->m_call.keptBytes;
        self->m_answer.opening.append(
            bytes, std::min(static_cast<qint64>(count), kept - self->m_answer.opening.size()));
        self->m_written += static_cast<qint64>(count);
        const bool fits = self->m_written <= std::max({self->m_request.size, kLongestOtherAnswer, kept});
        if (fits && self->m_end.isForever() && self->m_call.listen
            && self->m_call.listen({bytes, static_cast<qsizetype>(count)}))
            self->m_end.setRemainingTime(kTimeToEnd);
        self->m_answer.isTooLong = !fits;
        return self->note(fits ? Result<>() : fail(ErrorCode::DeliveryFailed, "Its answer was too long."))
                   ? count
                   : CURL_WRITEFUNC_ERROR;
    }

    static int onProgress(CallInProgress* self, curl_off_t, curl_off_t received, curl_off_t, curl_off_t sent)
    {
        if (const qint64 moved = received / kLeastProgressBytes + sent;
            std::exchange(self->m_moved, moved) != moved)
            self->m_silence.setRemainingTime(self->m_request.effect.timeout);
        return 0;
    }

    bool goesOn()
    {
        if (m_call.stop.stop_requested() && (!isSentWhole() || !m_call.gate))
            note(fail(ErrorCode::Cancelled, "It was stopped."));
        if (m_silence.hasExpired())
            note(fail(ErrorCode::DeliveryFailed,
                      QString(m_written > 0 ? "Its answer had not ended after %1." : "It was silent for %1.")
                          .arg(describeDuration(m_request.effect.timeout))));
        return m_answer.transfer && !m_end.hasExpired();
    }

    const HttpCall& m_call;
    const DeliveryRequest& m_request;
    HttpAnswer m_answer;
    Hasher m_hasher;
    QDeadlineTimer m_silence;
    QDeadlineTimer m_end{QDeadlineTimer::Forever};
    qint64 m_read = 0;
    qint64 m_written = 0;
    qint64 m_moved = 0;
};

} // namespace

Result<QByteArray> HttpBody::readAt(qint64 offset, qint64 length) const
{
    const qint64 fileEnds = size() - after.size();
    if (offset < before.size())
        return before.mid(offset, length);
    return offset < fileEnds ? file->readAt(offset - before.size(), length)
                             : after.mid(offset - fileEnds, length);
}

HttpCall HttpCall::to(const QByteArray& method, const QString& url, const DeliveryRequest& request)
{
    const auto originOf
        = [](const QString& address) { return Url::parse(address).map(&Url::origin).value_or(address); };
    HttpCall call{method, Url::parse(url).map(&Url::text).value_or(QString())};
    if (originOf(url) != originOf(request.address))
        return call;
    const WebTerms& terms = request.effect.web;
    for (auto header = terms.headers.begin(); header != terms.headers.end(); ++header)
        call.headers << header.key().toLatin1() + ": " + header->toLatin1();
    if (const QByteArray& secret = request.secret; !secret.isEmpty())
        call.headers << (!terms.secretHeader.isEmpty() ? terms.secretHeader.toLatin1() + ": " + secret
                         : secret.contains(' ')        ? "Authorization: " + secret
                                                       : "Authorization: Bearer " + secret);
    for (const Headers::Field& field : request.login.fields)
        call.addUsual(field.name, field.value);
    return call;
}

void HttpCall::addUsual(const QByteArray& name, const QByteArray& value)
{
    if (std::ranges::none_of(
            headers, [&](const QByteArray& line) { return line.toLower().startsWith(name.toLower() + ':'); }))
        headers << name + ": " + value;
}

HttpAnswer HttpCall::make(const DeliveryRequest& request) const
{
    const auto breaksLine = [](const QByteArray& text) {
        return std::ranges::any_of(text, [](unsigned char c) { return c < ' '; });
    };
    if (std::ranges::any_of(headers, breaksLine))
        return {.transfer = fail(ErrorCode::DeliveryFailed,
                                 "The secret has a control character, so it cannot go in a header.")};
    return CallInProgress(*this, request).run();
}

ReceiverReply HttpAnswer::asReply() const
{
    const QByteArray location = headers.value("Location");
    const bool leadsOn = !location.isEmpty() && (status / 100 == 3 || opening.trimmed().isEmpty());
    return replyOf(status, leadsOn ? "Location: " + QString::fromUtf8(location) : decodeSavedText(opening));
}

QString HttpAnswer::describe() const
{
    return status != 0 || transfer ? QString("It answered %1.").arg(status) + remark
                                   : transfer.error().message;
}

DeliveryResult HttpAnswer::ofSending() const
{
    // 302 and 303 often follow a POST that worked. 409 can mean that an earlier try is still being handled.
    static const QList<int> unclear{302, 303, 409};
    if (!hasLeft)
        return unsent({ErrorCode::DeliveryFailed, describe()});
    if (isSuccess() && wasSentWhole)
        return {DeliveryOutcome::Accepted, QString("The receiver answered %1.").arg(status)};
    if ((status / 100 == 3 || status / 100 == 4) && !unclear.contains(status))
        return {DeliveryOutcome::Refused,
                QString("The receiver did not take it: it answered %1.%2")
                        .arg(status)
                        .arg(status / 100 == 3 ? " A redirect is never followed." : "")
                    + remark};
    return {DeliveryOutcome::Uncertain,
            "It was sent, but the receiver did not say that it arrived. " + describe()};
}

DeliveryResult HttpAnswer::ofReadingBack(const DeliveryRequest& request) const
{
    if (status == 200 && digest == request.digest)
        return {DeliveryOutcome::Verified, "It arrived, and was read back unchanged."};
    if (status == 200)
        return {DeliveryOutcome::Uncertain, showsOtherBytes(request)
                                                ? "What was read back differs."
                                                : "It could not be read back. " + transfer.error().message};
    return {DeliveryOutcome::Uncertain, "It could not be read back. " + describe()};
}

} // namespace countersign
