#include "policies/ServerDialog.h"

#include "address/Url.h"
#include "api/Connectors.h"
#include "base/Ids.h"
#include "base/Limits.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "client/Signing.h"
#include "operations/SignIn.h"
#include "policy/Gaps.h"
#include "wording/PlainWords.h"

#include <QClipboard>
#include <QComboBox>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLineEdit>

namespace countersign::ui {
namespace {

Result<QStringList> secretsOfTenant(Client& client, const QString& tenant)
{
    QStringList names;
    for (const SecretView& secret : TRY(client.list(ListSecrets()))) {
        if (secret.tenant == tenant)
            names << secret.name;
    }
    return names;
}

/// Another policy may rely on a secret of the obvious name.
Result<QString> freeSecretName(Client& client, const QString& tenant, const QString& connector)
{
    const QStringList taken = TRY(secretsOfTenant(client, tenant));
    QString name = connector + "-login";
    for (int number = 2; taken.contains(name); ++number)
        name = connector + "-login-" + QString::number(number);
    return name;
}

Result<std::vector<ToolDefinition>> toolsOfConnector(Client& client, const QString& tenant,
                                                     const QJsonObject& keys)
{
    ProbeServer probe{
        keys["server"].toString(), keys["secret"].toString(), keys["secret_header"].toString(), {}};
    const QVariantMap headers = keys["headers"].toObject().toVariantMap();
    for (auto header = headers.begin(); header != headers.end(); ++header)
        probe.headers.insert(header.key(), header->toString());
    std::vector<ToolDefinition> tools = TRY(submitChange(client, tenant, probe)).items;
    std::erase_if(tools, [](const ToolDefinition& tool) { return !isToolName(tool.name); });
    if (tools.empty())
        return fail(ErrorCode::NotFound, Tr::tr("The server answered, and has no tool that can be offered."));
    return tools;
}

} // namespace

ServerDialog::ServerDialog(Link& link, QWidget* parent, const PolicyText& policy, const QString& connector)
    : WorkDialog(link, parent,
                 connector.isEmpty() ? Tr::tr("Add a server") : Tr::tr("Ask %1 for its tools").arg(connector),
                 Tr::tr("Sign and fetch its tools"))
    , m_tenant(policy.value({"tenant"}).toString())
    , m_takenNames(policy.keysOf({nameOf(Question::Connectors)}) + policy.keysOf({nameOf(Question::Effects)}))
    , m_keys(policy.value({nameOf(Question::Connectors), connector}).toObject())
    , m_name(named(new QLineEdit(connector), "name", {}))
    , m_address(named(new QLineEdit(m_keys.value("server").toString()), "address", {}))
    , m_login(named(new QComboBox, "login", {}))
    , m_token(named(new QLineEdit, "token", {}))
    , m_header(named(new QLineEdit(m_keys.value("secret_header").toString()), "header", {}))
    , m_clientId(named(new QLineEdit, "clientId", {}))
    , m_clientSecret(named(new QLineEdit, "clientSecret", {}))
    , m_signIn(named(new Banner(Tr::tr("Copy the address"), Qt::CTRL | Qt::SHIFT | Qt::Key_C), "signIn", {}))
{
    m_takenNames.removeAll(connector);
    m_name->setEnabled(connector.isEmpty());
    m_name->setPlaceholderText(Tr::tr("As in tickets. Agents see it before each tool's name"));
    m_address->setPlaceholderText(Tr::tr("As in https://tickets.example/mcp"));
    m_header->setPlaceholderText(Tr::tr("Only if it is no bearer token, as in X-Api-Key"));
    m_clientId->setPlaceholderText(Tr::tr("Only if the server gave you one"));
    m_clientSecret->setPlaceholderText(m_clientId->placeholderText());
    for (QLineEdit* field : {m_token, m_clientSecret}) {
        field->setEchoMode(QLineEdit::Password);
        field->setMaxLength(kMaxSecretBytes + 1);
    }
    m_login->addItems(
        {Tr::tr("It needs none"), Tr::tr("A token or key"), Tr::tr("Sign in with a browser (OAuth)")});
    if (const QString secret = m_keys.value("secret").toString(); !secret.isEmpty()) {
        offerSecret(secret);
        m_login->setCurrentIndex(Stored);
    }

    addRow(new Paragraph(Tr::tr("Countersign asks this MCP server which tools it has, and calls none of "
                                "them. It keeps the login as a secret, which no agent sees."),
                         Tone::Muted));
    addRow(Tr::tr("Name"), m_name);
    addRow(Tr::tr("Address"), m_address);
    addRow(Tr::tr("Login"), m_login);
    addRow(Tr::tr("Token"), m_token);
    addRow(Tr::tr("Header"), m_header);
    addRow(Tr::tr("Client id"), m_clientId);
    addRow(Tr::tr("Client secret"), m_clientSecret);
    addStatus(m_signIn);
    showLogin();

    connect(m_login, &QComboBox::currentIndexChanged, this, &ServerDialog::showLogin);
    connect(this, &ServerDialog::signInWanted, this, &ServerDialog::showSignIn);
    connect(m_signIn, &Banner::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(m_signInAddress); });
    link.run(
        this, [tenant = m_tenant](Client& client) { return secretsOfTenant(client, tenant); },
        [this](const Result<QStringList>& names) {
            for (const QString& name : names.value_or(QStringList()))
                offerSecret(name);
        });
}

ServerDialog::Login ServerDialog::login() const
{
    return static_cast<Login>(std::min<int>(m_login->currentIndex(), Stored));
}

void ServerDialog::offerSecret(const QString& name)
{
    if (m_login->findData(name) < 0)
        m_login->addItem(Tr::tr("The stored secret %1").arg(visible(name)), name);
}

void ServerDialog::showLogin()
{
    form()->setRowVisible(m_token, login() == Token);
    form()->setRowVisible(m_header, login() == Token || login() == Stored);
    form()->setRowVisible(m_clientId, login() == SignIn);
    form()->setRowVisible(m_clientSecret, login() == SignIn);
    refit();
}

/// The server chose this address, so it is never given to the desktop's opener.
void ServerDialog::showSignIn(const QString& address)
{
    m_signInAddress = address;
    m_signIn->display(
        address.isEmpty()
            ? QString()
            : Tr::tr(
                  "Copy the address into your browser, and sign in at %1. This waits for up to ten minutes.")
                  .arg(plainServer(QUrl(address))),
        Tone::Plain);
    refit();
}

Result<ServerDialog::StoreLogin> ServerDialog::newLogin() const
{
    if (login() == Token) {
        const QByteArray token = m_token->text().trimmed().toUtf8();
        if (token.isEmpty())
            return fail(ErrorCode::Usage, Tr::tr("Give its token or key."));
        return [tenant = m_tenant, token](Client& client, const QString& secret) -> Result<> {
            TRY(submitChange(client, tenant, SetSecret{secret}, {.value = token}));
            return {};
        };
    }
    if (login() != SignIn)
        return StoreLogin();
    const SignInTerms terms{
        m_tenant, m_address->text().trimmed(), {}, m_clientId->text().trimmed(), m_clientSecret->text()};
    const auto show = [self = QPointer(this), link = &link()](const QString& address) {
        QMetaObject::invokeMethod(
            link,
            [self, address] {
                if (self)
                    emit self->signInWanted(address);
            },
            Qt::QueuedConnection);
    };
    return [terms, show](Client& client, const QString& secret) -> Result<> {
        SignInTerms own = terms;
        own.secret = secret;
        const Result<SecretView> stored = signInWithBrowser(client, own, show, client.stopToken());
        show({});
        return stored ? Result<>() : Failure(stored.error());
    };
}

Result<WorkDialog::Work> ServerDialog::work() const
{
    ProbedServer given{m_name->text().trimmed(), m_keys, {}};
    if (!checkName(given.name, {}) || given.name.contains('.'))
        return fail(ErrorCode::Usage, Tr::tr("Give it a name of letters, digits, dashes and underscores."));
    if (m_takenNames.contains(given.name))
        return fail(ErrorCode::Usage, Tr::tr("That name is taken."));
    if (!Url::parse(m_address->text().trimmed()))
        return fail(ErrorCode::Usage, Tr::tr("Give its address, such as https://tickets.example/mcp."));
    const auto set = [&](const char* key, const QString& text) {
        given.keys.insert(key, text.isEmpty() ? QJsonValue(QJsonValue::Undefined) : text);
    };
    set("server", m_address->text().trimmed());
    set("secret", m_login->currentData().toString());
    set("secret_header", form()->isRowVisible(m_header) ? m_header->text().trimmed() : QString());

    return [this, given, tenant = m_tenant, storeLogin = TRY(newLogin())](Client& client) -> Result<Done> {
        ProbedServer server = given;
        std::function<Result<>(Client&)> forgetLogin;
        if (storeLogin) {
            const QString secret = TRY(freeSecretName(client, tenant, server.name));
            TRY(storeLogin(client, secret));
            server.keys["secret"] = secret;
            forgetLogin = [tenant, secret](Client& later) -> Result<> {
                TRY(submitChange(later, tenant, RemoveSecret{secret}));
                return {};
            };
        }
        const auto tools = toolsOfConnector(client, tenant, server.keys);
        if (!tools && forgetLogin) {
            client.stopWith({});
            std::ignore = forgetLogin(client);
        }
        server.tools = TRY(tools);
        return Done{.then = [this, server] { emit answered(server); }, .undo = forgetLogin};
    };
}

} // namespace countersign::ui
