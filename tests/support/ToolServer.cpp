#include "support/ToolServer.h"

#include "base/Ids.h"
#include "policy/OAuthGrant.h"

namespace countersign::test {

ToolServer::ToolServer(Login login)
    : Service("tool-server.mjs", login == Login::OAuth   ? "oauth"
                                 : login == Login::Token ? "token"
                                                         : "none")
    , m_login(login)
{
}

bool ToolServer::isInstalled()
{
    return QFile::exists(sourcePath("tests/clients/node_modules/@modelcontextprotocol/sdk"));
}

QString ToolServer::connector(const QString& more) const
{
    return QString("[connectors.tickets]\nserver = '%1'\nreads = ['search', 'prices', 'whoami']\n"
                   "writes = ['create']\n%2%3\n")
        .arg(url(), m_login == Login::None ? "" : "secret = 'tickets'\n", more);
}

QByteArray ToolServer::secret() const
{
    if (m_login != Login::OAuth)
        return kToken;
    return compactJson(encodeObject(OAuthGrant{.tokenEndpoint = "http://" + pair() + "/token",
                                               .clientId = "tester",
                                               .resource = url(),
                                               .refreshToken = "rt-first-90c4e1a7"}));
}

void ToolServer::redefine(const QString& tool, const QJsonValue& fields) const
{
    set("changes", compactJson({{tool, fields}}));
}

void ToolServer::forget() const
{
    set("era", newId("era").toLatin1());
}

QStringList ToolServer::lines() const
{
    QStringList lines;
    for (const QJsonObject& call : calls())
        lines << call["name"].toString() + ' ' + QString::fromUtf8(compactJson(call["arguments"].toObject()));
    return lines;
}

} // namespace countersign::test
