#pragma once

#include "support/Service.h"
#include "support/Suite.h"

namespace countersign::test {

/// An MCP server on the official SDK, over Streamable HTTP on loopback. Its tools, which all claim only to
/// read:
///
/// - `search {words}` says "PUR-4711 is about WORDS".
/// - `prices` gives `{"prices": [{"item": "bolt", "price": 4.5}, {"item": "nut", "price": 2}]}`.
/// - `whoami` repeats the Authorization header.
/// - `create {summary, priority?: low|high}` says "Opened PUR-4712".
/// - `erase`, which `connector` leaves out.
class ToolServer : public Service {
public:
    static constexpr const char* kToken = "tk-5e0c91b7a4d3f268";

    /// With OAuth, its sign-in lets anyone in at once, and each refresh token works once.
    enum class Login : std::uint8_t { None, Token, OAuth };

    explicit ToolServer(Login login = Login::None);
    static bool isInstalled();

    QString url() const { return "http://" + pair() + "/mcp"; }
    /// A policy's section for it, as "tickets", with these lines too. With a login, it names the secret
    /// "tickets".
    QString connector(const QString& more = {}) const;
    /// What to store as that secret: the token, or a grant that has no access token yet.
    QByteArray secret() const;

    /// How it takes calls from now on. It has no Manner::Busy.
    void behave(Manner manner) const { set("manner", nameOf(manner).toLatin1()); }
    /// Every call from now on has this result, byte for byte.
    void answerWith(const QByteArray& result) const { set("result", result); }
    /// Lays these fields over a tool's definition, or with null withdraws the tool. It undoes earlier
    /// changes.
    void redefine(const QString& tool, const QJsonValue& fields) const;
    /// With 0, its list never ends.
    void listInPagesOf(int tools) const { set("page", QByteArray::number(tools)); }
    /// Of the access tokens that it issues from now on.
    void setTokenLife(std::chrono::seconds life) const
    {
        set("life", QByteArray::number(qint64{life.count()}));
    }
    /// Forgets its sessions and its access tokens, as a restart would.
    void forget() const;

    /// Each call so far: its `name`, `arguments` and `headers`, and the request's whole `text`.
    std::vector<QJsonObject> calls() const { return records("calls"); }
    /// The same, each as `create {"summary":"Prices rose"}`.
    QStringList lines() const;
    /// Each `access_token` and `refresh_token` that it has issued, and whether its `grant` was a code or a
    /// refresh.
    std::vector<QJsonObject> tokens() const { return records("tokens"); }

private:
    Login m_login;
};

} // namespace countersign::test

#define NEEDS_TOOL_SERVER()                                                                                  \
    if (!countersign::test::ToolServer::isInstalled())                                                       \
    QSKIP("This needs: npm ci --prefix tests/clients")
