#include "gateway/Transport.h"

#include <QFile>

#include <curl/curl.h>

namespace countersign {

namespace {

constexpr long kConnectSeconds = 15;
constexpr long kStallSeconds = 60;
constexpr qint64 kMaxResponseHeaderBytes = 256 * kKiB;
constexpr const char* kSystemAuthorities = "/etc/ssl/certs";

class CurlList {
public:
    CurlList() = default;
    ~CurlList() { curl_slist_free_all(m_first); }
    Q_DISABLE_COPY_MOVE(CurlList)

    void add(const QByteArray& line) { m_first = curl_slist_append(m_first, line.constData()); }
    curl_slist* first() const { return m_first; }

private:
    curl_slist* m_first = nullptr;
};

/// One exchange: what libcurl is told, and what its callbacks gather.
class Transfer {
public:
    Transfer(CURL* curl, const Addresses& pinned, const Transport::Listener& listener, std::stop_token stop)
        : m_curl(curl)
        , m_pinned(pinned)
        , m_listener(listener)
        , m_stop(std::move(stop))
    {
    }
    ~Transfer() { curl_easy_reset(m_curl); }
    Q_DISABLE_COPY_MOVE(Transfer)

    Result<> run(const WebRequest& request, const QString& authorities)
    {
        describe(request);
        confine(request.url, authorities);
        if (!m_isConfigured)
            return fail(ErrorCode::NetworkFailed, "This libcurl lacks something that the gateway needs.");
        const CURLcode code = curl_easy_perform(m_curl);
        TRY(m_outcome);
        if (code == CURLE_ABORTED_BY_CALLBACK)
            return fail(ErrorCode::NetworkFailed, "The task ended before the answer had come.");
        if (code == CURLE_PARTIAL_FILE)
            return fail(ErrorCode::NetworkFailed, "The answer was cut short.");
        // Not its detailed message, which can quote what the server sent.
        if (code != CURLE_OK)
            return fail(ErrorCode::NetworkFailed, QString("%1.").arg(curl_easy_strerror(code)));
        return endHead();
    }

private:
    template <class Value>
    void set(CURLoption option, Value value)
    {
        m_isConfigured = curl_easy_setopt(m_curl, option, value) == CURLE_OK && m_isConfigured;
    }

    void describe(const WebRequest& request)
    {
        set(CURLOPT_URL, request.url.text().toLatin1().constData());
        set(CURLOPT_PATH_AS_IS, 1L);
        set(CURLOPT_ACCEPT_ENCODING, "gzip, deflate");
        set(CURLOPT_NOBODY, long{request.method == "HEAD"});
        if (request.method == "POST") {
            set(CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t{request.body.size()});
            set(CURLOPT_POSTFIELDS, request.body.constData());
        }
        m_headers.add("Expect:");
        for (const Headers::Field& field : request.headers.fields)
            m_headers.add(field.value.isEmpty() ? field.name + ';' : field.name + ": " + field.value);
        set(CURLOPT_HTTPHEADER, m_headers.first());
        set(CURLOPT_HEADERFUNCTION, &Transfer::onHeader);
        set(CURLOPT_WRITEFUNCTION, &Transfer::onBody);
        set(CURLOPT_XFERINFOFUNCTION, &Transfer::onProgress);
        set(CURLOPT_OPENSOCKETFUNCTION, &Transfer::onDial);
        for (const CURLoption context :
             {CURLOPT_HEADERDATA, CURLOPT_WRITEDATA, CURLOPT_XFERINFODATA, CURLOPT_OPENSOCKETDATA})
            set(context, this);
        set(CURLOPT_NOPROGRESS, 0L);
        set(CURLOPT_BUFFERSIZE, long{256 * kKiB});
    }

    void confine(const Url& url, const QString& authorities)
    {
        QStringList addresses;
        for (const QHostAddress& address : m_pinned)
            addresses.append(address.protocol() == QAbstractSocket::IPv6Protocol
                                 ? '[' + address.toString() + ']'
                                 : address.toString());
        if (url.address().isEmpty())
            m_names.add(QString("%1:%2:%3")
                            .arg(url.host(), QString::number(url.port()), addresses.join(','))
                            .toLatin1());
        set(CURLOPT_RESOLVE, m_names.first());
        set(CURLOPT_PROXY, "");
        set(CURLOPT_PROTOCOLS_STR, "http,https");
        set(CURLOPT_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
        set(CURLOPT_CAPATH, kSystemAuthorities);
        set(CURLOPT_CAINFO,
            QFile::exists(authorities) ? QFile::encodeName(authorities).constData() : nullptr);
        set(CURLOPT_NOSIGNAL, 1L);
        set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
        set(CURLOPT_LOW_SPEED_LIMIT, 1L);
        set(CURLOPT_LOW_SPEED_TIME, kStallSeconds);
    }

    Result<> addHeaderLine(const QByteArray& line)
    {
        m_headerBytes += line.size();
        if (m_headerBytes > kMaxResponseHeaderBytes)
            return fail(ErrorCode::NetworkFailed, "The answer's headers are too large.");
        const qsizetype colon = line.indexOf(':');
        const Headers::Field field{line.left(colon), line.mid(colon + 1).trimmed()};
        if (line.startsWith("HTTP/")) // What came before belonged to an interim answer.
            m_response.headers = {};
        else if (colon > 0 && isHeaderName(field.name) && isHeaderValue(field.value))
            m_response.headers.fields.push_back(field);
        return {};
    }

    Result<> endHead()
    {
        if (std::exchange(m_hasHead, true))
            return {};
        long status = 0;
        curl_easy_getinfo(m_curl, CURLINFO_RESPONSE_CODE, &status);
        m_response.status = static_cast<int>(status);
        if (m_response.headers.hasAmbiguousFraming())
            return fail(ErrorCode::NetworkFailed, "It is not clear where the answer's body ends.");
        return m_listener.head(m_response);
    }

    static size_t onHeader(char* bytes, size_t, size_t count, Transfer* self)
    {
        self->m_outcome = self->addHeaderLine({bytes, static_cast<qsizetype>(count)});
        return self->m_outcome ? count : CURL_WRITEFUNC_ERROR;
    }

    static size_t onBody(char* bytes, size_t, size_t count, Transfer* self)
    {
        self->m_outcome = self->endHead().and_then(
            [&] { return self->m_listener.body({bytes, static_cast<qsizetype>(count)}); });
        return self->m_outcome ? count : CURL_WRITEFUNC_ERROR;
    }

    static int onProgress(Transfer* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t)
    {
        return self->m_stop.stop_requested() ? 1 : 0;
    }

    /// libcurl has names of its own, such as localhost, so what it is about to dial is checked once more.
    static curl_socket_t onDial(Transfer* self, curlsocktype, curl_sockaddr* target)
    {
        return self->m_pinned.contains(QHostAddress(&target->addr))
                   ? ::socket(target->family, target->socktype | SOCK_CLOEXEC, target->protocol)
                   : CURL_SOCKET_BAD;
    }

    CURL* m_curl;
    const Addresses& m_pinned;
    const Transport::Listener& m_listener;
    std::stop_token m_stop;
    CurlList m_headers;
    CurlList m_names;
    WebResponse m_response;
    Result<> m_outcome;
    qint64 m_headerBytes = 0;
    bool m_isConfigured = true;
    bool m_hasHead = false;
};

} // namespace

Transport::Transport(QString authorities, std::stop_token stop)
    : m_authorities(std::move(authorities))
    , m_stop(std::move(stop))
{
}

Transport::Handle Transport::takeHandle()
{
    static const bool isReady = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    const std::scoped_lock lock(m_mutex);
    if (m_idle.empty())
        return {isReady ? curl_easy_init() : nullptr, curl_easy_cleanup};
    Handle handle = std::move(m_idle.back());
    m_idle.pop_back();
    return handle;
}

Result<> Transport::exchange(const WebRequest& request, const Addresses& pinned, const Listener& listener)
{
    Handle handle = takeHandle();
    if (!handle)
        return fail(ErrorCode::NetworkFailed, "libcurl could not start.");
    auto outcome = Transfer(handle.get(), pinned, listener, m_stop).run(request, m_authorities);
    const std::scoped_lock lock(m_mutex);
    m_idle.push_back(std::move(handle));
    return outcome;
}

} // namespace countersign
