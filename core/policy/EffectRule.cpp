#include "policy/EffectRule.h"

#include "address/Url.h"
#include "base/Text.h"

#include <QDir>
#include <QMap>
#include <QRegularExpression>
#include <QUrlQuery>

namespace countersign {

namespace {

/// Each option in the query must be known, and have its form.
bool hasOnlyOptions(const QUrl& url, const QMap<QString, QString>& forms)
{
    return !url.hasFragment()
           && std::ranges::all_of(QUrlQuery(url).queryItems(QUrl::FullyDecoded), [&](const auto& option) {
                  const QRegularExpression form(
                      QRegularExpression::anchoredPattern(forms.value(option.first)));
                  return forms.contains(option.first) && form.match(option.second).hasMatch();
              });
}

bool isWellFormed(DestinationKind kind, const QString& text)
{
    static const QRegularExpression bucket(R"(\A[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]\z)");
    static const QRegularExpression dotSegment(R"(/\.\.?(/|\z))");
    const QUrl url(text);
    const QUrlQuery query(url);
    const QString endpoint = query.queryItemValue("endpoint", QUrl::FullyDecoded);
    switch (kind) {
    case DestinationKind::Folder:
    case DestinationKind::Sqlite:
        return url.authority().isEmpty() && url.path().startsWith('/') && hasOnlyOptions(url, {});
    case DestinationKind::Web:
    case DestinationKind::Tool:
        return Url::parse(text).has_value();
    case DestinationKind::Mail:
        return !url.host().isEmpty() && url.path().size() <= 1
               && hasOnlyOptions(
                   url, {{"tls", url.scheme() == "smtp" && isLoopbackHost(url.host()) ? "off" : "(?!)"}});
    case DestinationKind::S3:
        return bucket.match(url.authority()).hasMatch() && !dotSegment.match(url.path()).hasMatch()
               && hasOnlyOptions(url,
                                 {{"endpoint", "https?://[^/?#]+/?"},
                                  {"region", "[a-z0-9-]+"},
                                  {"encryption", query.hasQueryItem("kms_key") ? "aws:kms(:dsse)?"
                                                                               : "AES256|aws:kms(:dsse)?"},
                                  {"kms_key", "[A-Za-z0-9:/_-]+"}})
               && (endpoint.isEmpty() || Url::parse(endpoint));
    case DestinationKind::Postgres:
        return !url.host().isEmpty() && !url.userName().isEmpty() && url.path().size() > 1
               && hasOnlyOptions(url, {{"sslmode", "disable|require|verify-ca|verify-full"}});
    }
    return false;
}

QString formOfDestination(DestinationKind kind)
{
    const QStringList forms{
        Tr::tr("a full path after file://, such as file:///srv/inbox"),
        Tr::tr("a plain web address, such as https://erp.example/reports"),
        Tr::tr("like s3://bucket/folder/?region=eu-west-1, and may add &endpoint=https://host:port, "
               "&kms_key=KEY, or &encryption= with aws:kms, aws:kms:dsse or, with no key, AES256"),
        Tr::tr("a full path after sqlite://, such as sqlite:///srv/erp.db"),
        Tr::tr("like postgresql://user@host:5432/database, and may add ?sslmode=disable"),
        Tr::tr("like smtp://user@mail.example:587 or smtps://user@mail.example. Only smtp:// on this machine "
               "may add ?tls=off"),
        Tr::tr("a plain web address, such as https://tickets.example/mcp")};
    return forms.at(static_cast<qsizetype>(kind));
}

} // namespace

std::optional<DestinationKind> kindOfDestination(const QUrl& address)
{
    using enum DestinationKind;
    static const QMap<QString, std::optional<DestinationKind>> kinds{
        {"file", Folder},   {"https", Web},           {"http", Web},  {"s3", S3},
        {"sqlite", Sqlite}, {"postgresql", Postgres}, {"smtp", Mail}, {"smtps", Mail}};
    if (!ToolRoute::of(address.toString(QUrl::FullyEncoded)).tool.isEmpty())
        return Tool;
    return address.isValid() ? kinds.value(address.scheme()) : std::nullopt;
}

void EffectRule::readDestination(const Section& section)
{
    section.require("to");
    to = section.text("to");
    toLine = section.lineOf("to");
    secret = section.name("secret");
    timeout = section.duration("timeout", timeout);
    web = WebTerms::read(section);
    if (!section.has("to"))
        return;

    const QUrl url(to);
    const auto known = kindOfDestination(url);
    kind = known == DestinationKind::Tool ? DestinationKind::Web : known.value_or(kind);
    if (!known || visible(to + url.path()) != to + url.path())
        section.complain("to",
                         Tr::tr("must be an address such as file:///srv/inbox. Its kind is one of: file, "
                                "https, http, s3, sqlite, postgresql, smtp, smtps."));
    else if (!url.password().isEmpty())
        section.complain("to", Tr::tr("must not hold a password. Name a secret instead."));
    else if (!isWellFormed(kind, to))
        section.complain("to", Tr::tr("must be %1.").arg(formOfDestination(kind)));
    else if (kind == DestinationKind::Folder || kind == DestinationKind::Sqlite)
        path = QDir::cleanPath(url.path());
    else if (kind == DestinationKind::S3 && secret.isEmpty())
        section.complain("secret", Tr::tr("is required for S3. It holds ACCESS_KEY_ID:SECRET_ACCESS_KEY."));
    if (kind == DestinationKind::Mail)
        mail = MailTerms::read(section);

    const auto refuseUnless = [&](DestinationKind needed, const QStringList& keys, const QString& why) {
        for (const QString& each : keys) {
            if (known && kind != needed && section.has(each))
                section.complain(each, why);
        }
    };
    refuseUnless(DestinationKind::Web, WebTerms::ownKeys(), Tr::tr("is only for a web address."));
    refuseUnless(DestinationKind::Mail, {"sender", "recipients"}, Tr::tr("is only for mail."));
}

void EffectRule::readServer(const Section& section)
{
    section.require("server");
    kind = DestinationKind::Tool;
    to = section.text("server");
    toLine = section.lineOf("server");
    secret = section.name("secret");
    timeout = section.duration("timeout", timeout);
    web = WebTerms::read(section);
    tools = ToolTerms::read(section);
    if (const auto url = Url::parse(to))
        to = url->text();
    else if (!to.isEmpty())
        section.complain("server", Tr::tr("must be %1.").arg(formOfDestination(kind)));
}

} // namespace countersign
