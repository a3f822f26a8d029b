#pragma once

#include "http/Proxy.h"

#include <curl/curl.h>

#include <memory>

namespace countersign {

using CurlHandle = std::unique_ptr<CURL, void (*)(CURL*)>;

/// Null if libcurl cannot start.
CurlHandle makeCurlHandle();

/// Keeps a connection open from one transfer to the next.
using CurlConnections = std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)>;
CurlConnections makeCurlConnections();

/// The options of one transfer, which the handle forgets when this goes.
class CurlOptions {
public:
    /// Only http and https, with no redirect, no proxy of the environment's and TLS 1.2 or later.
    /// `authorities` is a PEM file that is trusted beside the system's certificates, if it exists.
    CurlOptions(CURL* curl, const QString& authorities);
    ~CurlOptions();
    Q_DISABLE_COPY_MOVE(CurlOptions)

    template <class Value>
    void set(CURLoption option, Value value)
    {
        m_allTaken = curl_easy_setopt(m_curl, option, value) == CURLE_OK && m_allTaken;
    }

    void setList(CURLoption option, const QByteArrayList& lines);
    /// Sends the transfer through a tunnel, if `proxy` has an address.
    void tunnelThrough(const Proxy& proxy);

    /// Does nothing unless every option was taken.
    CURLcode perform();
    /// The same over one of `connections`. `goOn` is asked many times a second, and can break it off.
    CURLcode perform(CURLM* connections, const std::function<bool()>& goOn);
    int status() const;
    /// The value of one header of the server's answer, or empty. A repeated one's are joined by commas.
    QByteArray header(const char* name) const;
    /// What the proxy answered when it was asked for a new tunnel, or 0.
    int tunnelStatus() const;
    /// A sentence on why `perform` failed. It quotes neither the address nor anything that a server sent.
    QString describe(CURLcode code) const;

private:
    CURL* m_curl;
    std::vector<curl_slist*> m_lists;
    QString m_authorities;
    bool m_isTunnelled = false;
    bool m_allTaken = true;
};

} // namespace countersign
