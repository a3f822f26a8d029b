#include "gateway/Transport.h"

namespace countersign {

namespace {

constexpr long kConnectSeconds = 15;
constexpr long kStallSeconds = 60;
constexpr qsizetype kMaxTunnelAttempts = 4;
constexpr qint64 kMaxResponseHeaderBytes = 256 * kKiB;

QString bracketed(const QHostAddress& address)
{
    return address.protocol() == QAbstractSocket::IPv6Protocol ? '[' + address.toString() + ']'
                                                               : address.toString();
}

/// A proxy is given one address at a time. IPv4 comes first, since many proxies have no other.
std::vector<Route> attemptsAt(const Route& route)
{
    if (!route.proxy.address || route.pinned.isEmpty())
        return {route};
    Addresses ordered = route.pinned;
    std::ranges::stable_partition(
        ordered, [](const QHostAddress& each) { return each.protocol() == QAbstractSocket::IPv4Protocol; });
    std::vector<Route> attempts;
    for (const QHostAddress& address : ordered.mid(0, kMaxTunnelAttempts))
        attempts.push_back({{address}, route.proxy, route.proxyAddresses});
    return attempts;
}

/// One exchange: what libcurl is told, and what its callbacks gather.
class Transfer {
public:
    Transfer(CurlOptions& options, const Route& route, const Transport::Listener& listener,
             std::stop_token stop)
        : m_options(options)
        , m_route(route)
        , m_dialled(route.proxy.address ? route.proxyAddresses : route.pinned)
        , m_listener(listener)
        , m_stop(std::move(stop))
    {
    }

    Result<> run(const WebRequest& request)
    {
        describe(request);
        confine(request.url);
        const CURLcode code = m_options.perform();
        TRY(m_outcome);
        if (code == CURLE_ABORTED_BY_CALLBACK)
            return fail(ErrorCode::NetworkFailed, "The task ended before the answer had come.");
        if (code == CURLE_PARTIAL_FILE)
            return fail(ErrorCode::NetworkFailed, "The answer was cut short.");
        if (m_options.tunnelStatus() == 403 && !m_route.pinned.isEmpty() && request.url.address().isEmpty())
            return fail(ErrorCode::NetworkFailed,
                        m_options.describe(code) + " It was asked for the name's IP address.");
        if (code != CURLE_OK)
            return fail(ErrorCode::NetworkFailed, m_options.describe(code));
        return endHead();
    }

private:
    void describe(const WebRequest& request)
    {
        m_options.set(CURLOPT_URL, request.url.text().toLatin1().constData());
        m_options.set(CURLOPT_ACCEPT_ENCODING, "gzip, deflate");
        m_options.set(CURLOPT_NOBODY, long{request.method == "HEAD"});
        if (request.method == "POST") {
            m_options.set(CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t{request.body.size()});
            m_options.set(CURLOPT_POSTFIELDS, request.body.constData());
            // libcurl sends a request again if a connection that it has used before is dropped.
            m_options.set(CURLOPT_FRESH_CONNECT, 1L);
        }
        QByteArrayList headers{"Expect:"};
        if (!request.headers.has("Content-Type")) // Or it would call any body a form.
            headers.append("Content-Type:");
        for (const Headers::Field& field : request.headers.fields)
            headers.append(field.value.isEmpty() ? field.name + ';' : field.name + ": " + field.value);
        m_options.setList(CURLOPT_HTTPHEADER, headers);
        m_options.set(CURLOPT_HEADERFUNCTION, &Transfer::onHeader);
        m_options.set(CURLOPT_WRITEFUNCTION, &Transfer::onBody);
        m_options.set(CURLOPT_XFERINFOFUNCTION, &Transfer::onProgress);
        m_options.set(CURLOPT_OPENSOCKETFUNCTION, &Transfer::onDial);
        for (const CURLoption context :
             {CURLOPT_HEADERDATA, CURLOPT_WRITEDATA, CURLOPT_XFERINFODATA, CURLOPT_OPENSOCKETDATA})
            m_options.set(context, this);
        m_options.set(CURLOPT_BUFFERSIZE, long{256 * kKiB});
    }

    void confine(const Url& url)
    {
        QStringList addresses;
        for (const QHostAddress& address : m_dialled)
            addresses.append(bracketed(address));
        if (const Url first = m_route.proxy.address.value_or(url); first.address().isEmpty())
            m_options.setList(CURLOPT_RESOLVE,
                              {QString("%1:%2:%3")
                                   .arg(first.host(), QString::number(first.port()), addresses.join(','))
                                   .toLatin1()});
        m_options.tunnelThrough(m_route.proxy);
        if (m_route.proxy.address && !m_route.pinned.isEmpty())
            m_options.setList(
                CURLOPT_CONNECT_TO,
                {QString("::%1:%2").arg(bracketed(m_route.pinned.front())).arg(url.port()).toLatin1()});
        m_options.set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
        m_options.set(CURLOPT_LOW_SPEED_LIMIT, 1L);
        m_options.set(CURLOPT_LOW_SPEED_TIME, kStallSeconds);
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
        else if (line.startsWith(' ') || line.startsWith('\t'))
            continueField(line.trimmed());
        else if (colon > 0 && isHeaderName(field.name) && isHeaderValue(field.value))
            m_response.headers.fields.push_back(field);
        return {};
    }

    void continueField(const QByteArray& more)
    {
        if (!m_response.headers.fields.empty() && isHeaderValue(more))
            m_response.headers.fields.back().value += ' ' + more;
    }

    Result<> endHead()
    {
        if (std::exchange(m_hasHead, true))
            return {};
        m_response.status = m_options.status();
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
        return self->m_dialled.contains(QHostAddress(&target->addr))
                   ? ::socket(target->family, target->socktype | SOCK_CLOEXEC, target->protocol)
                   : CURL_SOCKET_BAD;
    }

    CurlOptions& m_options;
    const Route& m_route;
    const Addresses& m_dialled;
    const Transport::Listener& m_listener;
    std::stop_token m_stop;
    WebResponse m_response;
    Result<> m_outcome;
    qint64 m_headerBytes = 0;
    bool m_hasHead = false;
};

} // namespace

Transport::Transport(QString authorities, std::stop_token stop)
    : m_authorities(std::move(authorities))
    , m_stop(std::move(stop))
{
}

CurlHandle Transport::takeHandle()
{
    const std::scoped_lock lock(m_mutex);
    if (m_idle.empty())
        return makeCurlHandle();
    CurlHandle handle = std::move(m_idle.back());
    m_idle.pop_back();
    return handle;
}

Result<> Transport::exchange(const WebRequest& request, const Route& route, const Listener& listener)
{
    CurlHandle handle = takeHandle();
    if (!handle)
        return fail(ErrorCode::NetworkFailed, "libcurl could not start.");
    Result<> outcome;
    for (const Route& attempt : attemptsAt(route)) {
        CurlOptions options(handle.get(), m_authorities);
        outcome = Transfer(options, attempt, listener, m_stop).run(request);
        if (outcome || options.tunnelStatus() < 500) // Otherwise there was no tunnel, so nothing was sent.
            break;
    }
    const std::scoped_lock lock(m_mutex);
    m_idle.push_back(std::move(handle));
    return outcome;
}

} // namespace countersign
