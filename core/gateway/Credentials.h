#pragma once

#include "gateway/Messages.h"
#include "outbound/Jobs.h"
#include "policy/NetworkRule.h"

#include <QNetworkCookieJar>

#include <map>
#include <mutex>

namespace countersign {

struct Credential {
    CredentialRule use;
    Result<QByteArray> value; ///< An error if the secret is not set.
};

/// One task's credentials, and the cookies that they earn. None of it reaches a cell. Safe on any thread.
class Keeper {
public:
    /// Adds the credentials that are for this request, and the cookies that are for its address. Says whether
    /// the cookies in its answer must be taken.
    Result<bool> addTo(WebRequest& request, const std::vector<Credential>& credentials);
    void takeCookies(const Url& url, AnswerHead& head);
    /// The credentials' headers and the cookies that are for this request. Nobody reviews them, so each is
    /// from the policy or the server, and none is the cell's own.
    Result<Headers> loginFor(const WebRequest& request, const std::vector<Credential>& credentials);
    /// Every secret and cookie that the task's requests have carried or earned.
    QByteArrayList toMask() const;

private:
    QNetworkCookieJar& jarFor(const Url& url);
    void forgetEarned(const std::vector<Credential>& credentials);
    void addCookies(WebRequest& request, const QList<QNetworkCookie>& cookies) const;
    void noteSecret(const QByteArray& secret);

    mutable std::mutex m_mutex;
    std::map<QString, QNetworkCookieJar> m_jars; ///< By scheme and port, which cookies themselves ignore.
    std::map<QString, QNetworkCookieJar> m_forgeryTokens; ///< As they were handed to the cell, by origin.
    std::vector<Credential> m_used;
    QByteArrayList m_secrets;
    QMap<QByteArray, QByteArrayList> m_tokens; ///< The latest values of each cookie that may be a login.
};

} // namespace countersign
