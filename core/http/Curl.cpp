#include "http/Curl.h"

#include <QFile>

namespace countersign {

CurlHandle makeCurlHandle()
{
    static const bool isReady = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    return {isReady ? curl_easy_init() : nullptr, curl_easy_cleanup};
}

CurlOptions::CurlOptions(CURL* curl, const QString& authorities)
    : m_curl(curl)
{
    set(CURLOPT_PROXY, "");
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_PATH_AS_IS, 1L);
    set(CURLOPT_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
    set(CURLOPT_CAPATH, "/etc/ssl/certs");
    set(CURLOPT_CAINFO, QFile::exists(authorities) ? QFile::encodeName(authorities).constData() : nullptr);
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

CURLcode CurlOptions::perform()
{
    return m_allTaken ? curl_easy_perform(m_curl) : CURLE_FAILED_INIT;
}

int CurlOptions::status() const
{
    long status = 0;
    curl_easy_getinfo(m_curl, CURLINFO_RESPONSE_CODE, &status);
    return static_cast<int>(status);
}

} // namespace countersign
