#include "policy/Gaps.h"

#include "address/Url.h"

#include <QUrlQuery>

namespace countersign {
namespace {

QString sslModeIn(const EffectRule& effect)
{
    return effect.kind == DestinationKind::Postgres
               ? QUrlQuery(QUrl(effect.to)).queryItemValue("sslmode", QUrl::FullyDecoded)
               : QString();
}

/// Reading a file back carries its bytes, and the secret, as sending it does.
bool isUnencrypted(const EffectRule& effect)
{
    const QUrlQuery options{QUrl(effect.to)};
    const auto isPlain = [](const QString& address) {
        return Url::parse(address).map([](const Url& url) { return url.scheme() == "http"; }).value_or(false);
    };
    switch (effect.kind) {
    case DestinationKind::Web:
        return isPlain(effect.to) || effect.web.verify.startsWith("http:", Qt::CaseInsensitive);
    case DestinationKind::Tool:
        return isPlain(effect.to);
    case DestinationKind::S3:
        return isPlain(options.queryItemValue("endpoint", QUrl::FullyDecoded));
    case DestinationKind::Postgres:
        return sslModeIn(effect) == "disable";
    case DestinationKind::Mail: // Only on this machine can it go without TLS.
    case DestinationKind::Folder:
    case DestinationKind::Sqlite:
        break;
    }
    return false;
}

} // namespace

std::vector<Gap> gapsOf(const Policy& policy)
{
    const bool confidential
        = policy.classification == Classification::Confidential || policy.hasConfidentialColumns();
    const bool networked = policy.network.isOpen() || policy.readsThroughConnectors();
    const bool browses = policy.execution.tools.contains("browser");
    const bool sharesKernel = policy.execution.isolation <= Isolation::Namespaces;

    std::vector<Gap> gaps;
    gaps.reserve(policy.network.queries.size());
    for (const UrlRule& rule : policy.network.queries)
        gaps.push_back({"network.query", Tr::tr("the remote site"),
                        Tr::tr("Only the site knows whether %1 changes anything there.").arg(rule.text())});
    for (const QString& rule : policy.network.texts().filter("://*."))
        gaps.push_back(
            {"network.wildcard", Tr::tr("the name servers"),
             Tr::tr("Under %1, a task could slip data out in the names of the sites that it looks up.")
                 .arg(rule)});
    if (networked && confidential)
        gaps.push_back({"network.confidential", Tr::tr("the gateway"),
                        Tr::tr("A task has both confidential data and web access, so it could send that data "
                               "to an allowed site.")});
    if (confidential && policy.execution.shares != Shares::Nothing)
        gaps.push_back({"shares.confidential", Tr::tr("the requester"),
                        Tr::tr("Whoever starts a task sees some of its results before any review, and those "
                               "could hold confidential data.")});
    if (sharesKernel && (browses || confidential))
        gaps.push_back({"isolation.kernel", Tr::tr("the host's kernel"),
                        Tr::tr("Tasks run in the standard sandbox, which a flaw in this machine's operating "
                               "system could let them escape. A virtual machine or gVisor is stronger.")});
    for (const EffectRule& effect : policy.effects) {
        if (!effect.tools.reads.isEmpty())
            gaps.push_back({"connector.reads", Tr::tr("the remote server"),
                            Tr::tr("Only the server \"%1\" knows whether these change anything there: %2.")
                                .arg(effect.name, effect.tools.reads.join(", "))});
        if (effect.kind == DestinationKind::Web && effect.web.verify.isEmpty())
            gaps.push_back({"effect.unverified", Tr::tr("the receiver"),
                            Tr::tr("Files sent to \"%1\" cannot be confirmed to have arrived, as it has no "
                                   "address to read them back from.")
                                .arg(effect.name)});
    }

    for (const EffectRule& effect : policy.effects) {
        if (isUnencrypted(effect))
            gaps.push_back({effect.isConnector() ? "connector.unencrypted" : "effect.unencrypted",
                            Tr::tr("the network"),
                            Tr::tr("Deliveries to \"%1\" are not encrypted on their way.").arg(effect.name)});
        else if (sslModeIn(effect) == "require")
            gaps.push_back(
                {"effect.unencrypted", Tr::tr("the network"),
                 Tr::tr("Deliveries to \"%1\" check no certificate, so they can be read on their way.")
                     .arg(effect.name)});
    }
    return gaps;
}

Question Gap::question() const
{
    return code.startsWith("network.")     ? Question::Network
           : code.startsWith("effect.")    ? Question::Effects
           : code.startsWith("connector.") ? Question::Connectors
                                           : Question::Execution;
}

} // namespace countersign
