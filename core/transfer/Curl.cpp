#include "transfer/Curl.h"

#include <QFile>
#include <QScopeGuard>

namespace countersign {

CurlHandle makeCurlHandle()
{
    static const bool isReady = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    return {isReady ? curl_easy_init() : nullptr, curl_easy_cleanup};
}

CurlConnections makeCurlConnections()
{
    return {curl_multi_init(), curl_multi_cleanup};
}

CurlOptions::CurlOptions(CURL* curl, const QString& authorities)
    : m_curl(curl)
    , m_authorities(QFile::exists(authorities) ? authorities : QString())
{
    set(CURLOPT_PROXY, "");
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_PATH_AS_IS, 1L);
    set(CURLOPT_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
    set(CURLOPT_CAPATH, "/etc/ssl/certs");
    set(CURLOPT_CAINFO, m_authorities.isEmpty() ? nullptr : QFile::encodeName(m_authorities).constData());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_NOPROGRESS, 0L);
}

CurlOptions::~CurlOptions()
{
    if (m_curl)
        curl_easy_reset(m_curl);
    for (curl_slist* list : m_lists)
        curl_slist_free_all(list);
}

void CurlOptions::setList(CURLoption option, const QByteArrayList& lines)
{
    curl_slist*& list = m_lists.emplace_back();
    for (const QByteArray& line : lines) {
        curl_slist* longer = curl_slist_append(list, line.constData());
        m_allTaken = m_allTaken && longer;
        list = longer ? longer : list;
    }
    set(option, list);
}

void CurlOptions::tunnelThrough(const Proxy& proxy)
{
    if (!proxy.address)
        return;
    m_isTunnelled = true;
    const Url& url = *proxy.address;
    // Every libcurl decodes a login in the address. Only some decode the options that are meant for it.
    const QByteArray login = proxy.user.isEmpty()
                                 ? QByteArray()
                                 : QByteArray(proxy.user.toUtf8().toPercentEncoding() + ':'
                                              + proxy.password.toUtf8().toPercentEncoding() + '@');
    const QByteArray address = url.scheme().toLatin1() + "://" + login + url.host().toLatin1() + ':'
                               + QByteArray::number(url.port());
    set(CURLOPT_PROXY, address.constData());
    set(CURLOPT_NOPROXY, "");
    set(CURLOPT_HTTPPROXYTUNNEL, 1L);
    set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    set(CURLOPT_PROXY_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
    set(CURLOPT_PROXY_CAPATH, "/etc/ssl/certs");
    set(CURLOPT_PROXY_CAINFO,
        m_authorities.isEmpty() ? nullptr : QFile::encodeName(m_authorities).constData());
}

CURLcode CurlOptions::perform()
{
    return m_allTaken ? curl_easy_perform(m_curl) : CURLE_FAILED_INIT;
}

CURLcode CurlOptions::perform(CURLM* connections, const std::function<bool()>& goOn)
{
    constexpr int kBetweenAsksMs = 20;
    if (!m_allTaken || curl_multi_add_handle(connections, m_curl) != CURLM_OK)
        return CURLE_FAILED_INIT;
    const auto leave = qScopeGuard([&] { curl_multi_remove_handle(connections, m_curl); });
    for (int running = 0; curl_multi_perform(connections, &running) == CURLM_OK;) {
        int queued = 0;
        if (const CURLMsg* ended = curl_multi_info_read(connections, &queued))
            return ended->data.result;
        if (!goOn())
            return CURLE_ABORTED_BY_CALLBACK;
        curl_multi_poll(connections, nullptr, 0, kBetweenAsksMs, nullptr);
    }
    return CURLE_FAILED_INIT;
}

int CurlOptions::status() const
{
    long status = 0;
    curl_easy_getinfo(m_curl, CURLINFO_RESPONSE_CODE, &status);
    return static_cast<int>(status);
}

QByteArray CurlOptions::header(const char* name) const
{
    QByteArrayList values;
    for (curl_header* found = nullptr;
         curl_easy_header(m_curl, name, static_cast<size_t>(values.size()), CURLH_HEADER, -1, &found)
         == CURLHE_OK;)
        values << found->value;
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values.join(", ");
}

int CurlOptions::tunnelStatus() const
{
    long status = 0;
    curl_easy_getinfo(m_curl, CURLINFO_HTTP_CONNECTCODE, &status);
    return static_cast<int>(status);
}

QString CurlOptions::describe(CURLcode code) const
{
    const int tunnel = tunnelStatus();
    if (tunnel == 401 || tunnel == 407)
        return QString("The proxy answered %1: it wants another user and password than %2 gives.")
            .arg(tunnel)
            .arg(kProxyFile);
    if (tunnel >= 300)
        return QString("The proxy answered %1: it %2.")
            .arg(tunnel)
            .arg(tunnel >= 500 ? "could not reach the server" : "allows no tunnel to that host and port");
    const bool missedProxy = code == CURLE_COULDNT_RESOLVE_PROXY || code == CURLE_COULDNT_CONNECT;
    return QString(m_isTunnelled && missedProxy ? "The proxy could not be reached: %1." : "%1.")
        .arg(curl_easy_strerror(code));
}

} // namespace countersign
