#pragma once

#include <QString>

#include <curl/curl.h>

#include <memory>

namespace countersign {

using CurlHandle = std::unique_ptr<CURL, void (*)(CURL*)>;

/// Null if libcurl cannot start.
CurlHandle makeCurlHandle();

/// The options of one transfer, which the handle forgets when this goes.
class CurlOptions {
public:
    /// Only http and https, with no proxy, no redirect and TLS 1.2 or later. `authorities` is a PEM file that
    /// is trusted beside the system's certificates, if it exists.
    CurlOptions(CURL* curl, const QString& authorities);
    ~CurlOptions();
    Q_DISABLE_COPY_MOVE(CurlOptions)

    template <class Value>
    void set(CURLoption option, Value value)
    {
        m_allTaken = curl_easy_setopt(m_curl, option, value) == CURLE_OK && m_allTaken;
    }

    void setList(CURLoption option, const QByteArrayList& lines);

    /// Does nothing unless every option was taken.
    CURLcode perform();
    int status() const;

private:
    CURL* m_curl;
    std::vector<curl_slist*> m_lists;
    bool m_allTaken = true;
};

} // namespace countersign
