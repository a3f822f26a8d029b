#include "delivery/Smtp.h"

#include "base/Units.h"
#include "transfer/Curl.h"

#include <QDeadlineTimer>

namespace countersign {
namespace {

constexpr qint64 kMaxDialogueBytes = 256 * kKiB;

/// One connection to a mail server: what libcurl is told, and what its callbacks gather.
class SmtpDialogue {
public:
    SmtpDialogue(const DeliveryRequest& request, std::stop_token stop)
        : m_request(request)
        , m_route(MailRoute::of(request.address))
        , m_stop(std::move(stop))
        , m_silence(request.effect.timeout)
    {
        describeConnection();
    }
    Q_DISABLE_COPY_MOVE(SmtpDialogue)
    ~SmtpDialogue() = default;

    DeliveryResult send(const File& content, const Gate& gate)
    {
        m_content = &content;
        m_gate = gate;
        QByteArrayList recipients;
        for (const QString& address : m_route.recipients + m_route.blindCopies)
            recipients << '<' + address.toLatin1() + '>';
        m_options.set(CURLOPT_MAIL_FROM, QByteArray('<' + m_route.sender.toLatin1() + '>').constData());
        m_options.setList(CURLOPT_MAIL_RCPT, recipients); // If it refuses one, libcurl goes no further.
        m_options.set(CURLOPT_UPLOAD, 1L);
        m_options.set(CURLOPT_INFILESIZE_LARGE, curl_off_t{content.size()});

        DeliveryResult result = meaningOf(perform());
        // Only reviewers are shown a second line. The first thing that the server took was the sender.
        if (const QString refused = (m_route.recipients + m_route.blindCopies).value(m_taken - 1);
            isRefusal() && !refused.isEmpty())
            result.detail += QString("\nIt did not take the recipient %1.").arg(refused);
        if (m_status != 0 && (result.outcome == DeliveryOutcome::Accepted || isRefusal()))
            result.reply = replyOf(m_status, QString::fromUtf8(m_reply));
        return result;
    }

    Result<QString> test()
    {
        m_options.set(CURLOPT_CUSTOMREQUEST, "NOOP");
        m_options.set(CURLOPT_NOBODY, 1L);
        TRY(perform().map_error([](const Error& error) {
            return Error{ErrorCode::DeliveryFailed, "A delivery would fail. " + error.message};
        }));
        return QString(m_request.secret.isEmpty() ? "It answers."
                                                  : "It answers, and did not refuse the login.")
               + " Only a mail can show that it takes this sender and its recipients.";
    }

private:
    void describeConnection()
    {
        const QUrl& server = m_route.server;
        const long seconds = m_request.effect.timeout / 1s + 1;
        m_options.set(CURLOPT_PROTOCOLS_STR, "smtp,smtps");
        // The path is the name that it greets the server with.
        const QByteArray address
            = server.toEncoded(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery) + '/'
              + m_route.sender.section('@', 1).toLatin1();
        m_options.set(CURLOPT_URL, address.constData());
        m_options.set(CURLOPT_USE_SSL, long{!isLoopbackHost(server.host()) ? CURLUSESSL_ALL
                                            : server.query() == "tls=off"  ? CURLUSESSL_NONE
                                                                           : CURLUSESSL_TRY});
        if (!m_request.secret.isEmpty()) {
            const QString user = server.userName().isEmpty() ? m_route.sender : server.userName();
            m_options.set(CURLOPT_USERNAME, user.toUtf8().constData());
            m_options.set(CURLOPT_PASSWORD, m_request.secret.constData());
        }
        if (const auto asWeb
            = Url::parse("https://" + server.adjusted(QUrl::RemoveUserInfo).authority(QUrl::FullyEncoded));
            !isLoopbackHost(server.host()) && (!asWeb || m_request.proxy.carries(*asWeb)))
            m_options.tunnelThrough(m_request.proxy);
        m_options.set(CURLOPT_CONNECTTIMEOUT, seconds);
        m_options.set(CURLOPT_SERVER_RESPONSE_TIMEOUT, seconds);
        m_options.set(CURLOPT_PREREQFUNCTION, &SmtpDialogue::onReady);
        m_options.set(CURLOPT_READFUNCTION, &SmtpDialogue::onRead);
        m_options.set(CURLOPT_HEADERFUNCTION, &SmtpDialogue::onLine);
        m_options.set(CURLOPT_WRITEFUNCTION, +[](char*, size_t, size_t count, void*) { return count; });
        m_options.set(CURLOPT_XFERINFOFUNCTION, &SmtpDialogue::onProgress);
        for (const CURLoption context :
             {CURLOPT_PREREQDATA, CURLOPT_READDATA, CURLOPT_HEADERDATA, CURLOPT_XFERINFODATA})
            m_options.set(context, this);
    }

    Result<> perform()
    {
        const CURLcode code = m_options.perform();
        TRY(m_progress);
        if (code == CURLE_LOGIN_DENIED)
            return fail(ErrorCode::DeliveryFailed, "The mail server did not take the login.");
        if (code == CURLE_USE_SSL_FAILED)
            return fail(ErrorCode::DeliveryFailed, "The mail server does not offer TLS, which is required.");
        if (code != CURLE_OK)
            return fail(ErrorCode::DeliveryFailed, isRefusal()
                                                       ? QString("The mail server answered %1.").arg(m_status)
                                                       : m_options.describe(code));
        return {};
    }

    /// A server keeps nothing until it has had the line that ends the message.
    DeliveryResult meaningOf(const Result<>& ended) const
    {
        if (ended && isSentWhole())
            return {DeliveryOutcome::Accepted, "The mail server took it, for every recipient."};
        const Error cause
            = ended ? Error{ErrorCode::DeliveryFailed, "The mail server never asked for it."} : ended.error();
        if (m_hasPassedGate && m_status / 100 == 5)
            return {DeliveryOutcome::Refused, "Nobody was sent it. " + cause.message};
        if (!isSentWhole() || isRefusal())
            return unsent(cause);
        return {DeliveryOutcome::Uncertain,
                "It was sent, but the mail server did not say that it took it. " + cause.message};
    }

    bool isRefusal() const { return m_status / 100 == 4 || m_status / 100 == 5; }
    bool isSentWhole() const { return m_content && m_read > 0 && m_read == m_content->size(); }

    /// Says whether to go on.
    bool note(const Result<>& step)
    {
        if (m_progress)
            m_progress = step;
        return m_progress.has_value();
    }

    /// After TLS and the login, and before any address is named.
    static int onReady(SmtpDialogue* self, char*, char*, int, int)
    {
        if (self->m_hasPassedGate || (self->m_gate && !self->note(self->m_gate())))
            return CURL_PREREQFUNC_ABORT;
        self->m_hasPassedGate = true;
        return CURL_PREREQFUNC_OK;
    }

    static size_t onRead(char* buffer, size_t, size_t room, SmtpDialogue* self)
    {
        const auto bytes = self->m_content->readAt(self->m_read, static_cast<qint64>(room));
        if (!self->note(outcomeOf(bytes)))
            return CURL_READFUNC_ABORT;
        self->m_read += bytes->size();
        self->m_silence.setRemainingTime(self->m_request.effect.timeout);
        std::ranges::copy(*bytes, buffer);
        return bytes->size();
    }

    static size_t onLine(char* bytes, size_t, size_t count, SmtpDialogue* self)
    {
        const QByteArray line(bytes, static_cast<qsizetype>(count));
        // After a refusal, libcurl takes its leave at once. The answer to that would hide the reason.
        if (self->isRefusal() && line.startsWith("221 "))
            return count;
        if (std::exchange(self->m_hasReplyEnded, line.mid(3, 1) != "-"))
            self->m_reply.clear();
        self->m_reply += line.trimmed() + '\n';
        self->m_status = self->m_hasReplyEnded ? line.left(3).toInt() : 0;
        if (self->m_status != 0)
            self->m_silence.setRemainingTime(self->m_request.effect.timeout);
        if (self->m_hasPassedGate && self->m_status / 100 == 2)
            ++self->m_taken;
        self->m_heard += line.size();
        return self->note(self->m_heard <= kMaxDialogueBytes
                              ? Result<>()
                              : fail(ErrorCode::DeliveryFailed, "Its answer was too long."))
                   ? count
                   : CURL_WRITEFUNC_ERROR;
    }

    static int onProgress(SmtpDialogue* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t)
    {
        if (self->m_stop.stop_requested() && !self->isSentWhole())
            self->note(fail(ErrorCode::Cancelled, "It was stopped."));
        if (self->m_silence.hasExpired())
            self->note(
                fail(ErrorCode::DeliveryFailed,
                     QString("It was silent for %1.").arg(describeDuration(self->m_request.effect.timeout))));
        return self->m_progress ? 0 : 1;
    }

    const DeliveryRequest& m_request;
    MailRoute m_route;
    std::stop_token m_stop;
    QDeadlineTimer m_silence;
    const File* m_content = nullptr;
    Gate m_gate;
    Result<> m_progress;
    bool m_hasPassedGate = false;
    qint64 m_read = 0;
    qint64 m_heard = 0;
    qsizetype m_taken = 0; ///< How many addresses the server has agreed to.
    QByteArray m_reply; ///< The server's latest.
    bool m_hasReplyEnded = true;
    int m_status = 0;
    CurlHandle m_curl = makeCurlHandle();
    CurlOptions m_options{m_curl.get(), m_request.authorities};
};

} // namespace

DeliveryResult SmtpDestination::send(const File& content, const Gate& gate, const std::stop_token& stop)
{
    if (const auto intact = checkIntact(content.digest(), request().digest); !intact)
        return unsent(intact.error());

    const auto dialogue = std::make_shared<SmtpDialogue>(request(), stop);
    m_dialogue = dialogue;
    return dialogue->send(content, gate);
}

DeliveryResult SmtpDestination::look()
{
    return {DeliveryOutcome::Uncertain, "A mail server cannot be asked whether it has a mail."};
}

Result<QString> SmtpDestination::test()
{
    const auto dialogue = std::make_shared<SmtpDialogue>(request(), std::stop_token());
    m_dialogue = dialogue;
    return dialogue->test();
}

} // namespace countersign
