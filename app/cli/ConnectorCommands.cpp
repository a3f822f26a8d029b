#include "Format.h"
#include "Terminal.h"
#include "api/Connectors.h"
#include "base/Text.h"
#include "client/Signing.h"
#include "diff/LineDiff.h"
#include "operations/SignIn.h"
#include "wording/ToolWords.h"

#include <QProcess>

#include <unistd.h>

#include <limits>

namespace countersign::cli {
namespace {

Result<Outcome> listOfferedTools(Client& client)
{
    const std::vector<OfferedTool> tools = TRY(client.list(ListTools()));
    Rows rows{{"TOOL", "CALLS", "POLICY"}};
    for (const OfferedTool& tool : tools)
        rows.push_back({offeredToolName(tool.connector, tool.definition.name),
                        tool.writes ? "wait for approval" : "pass at once", tool.policy});
    return Outcome{encode(tools), tools.empty()
                                      ? "No policy offers you another server's tools. To see what a "
                                        "server has, give its address."
                                      : alignColumns(rows)};
}

Result<Outcome> runConnectorTools(const Invocation& call)
{
    Client client = TRY(call.logIn());
    if (!call.has("SERVER"))
        return listOfferedTools(client);
    const ProbeServer probe{call.value("SERVER"), call.value("--secret"), call.value("--secret-header"),
                            TRY(call.pairs("--header"))};
    const std::vector<ToolDefinition> tools
        = TRY(submitChange(client, TRY(call.tenant(client)), probe)).items;
    Rows rows;
    for (const ToolDefinition& tool : tools)
        rows.push_back({tool.name, tool.description.simplified()});
    return Outcome{encode(tools), tools.empty() ? "It has no tools." : barred(alignColumns(rows))};
}

QString describeToolChange(const ToolChange& change)
{
    const QStringList lines
        = changedLines(linesOfTool(change.before).join('\n'), linesOfTool(change.after).join('\n'));
    return QString("%1: %2 at %3 %4, as was noticed at %5. It is used by: %6\n%7")
        .arg(change.id, visible(change.tool), visible(change.server),
             change.isWithdrawal() ? "is gone" : "has changed", formatTime(change.noticed),
             change.policies.join(", "), barred(lines.join('\n')));
}

Result<Outcome> runConnectorChanges(const Invocation& call)
{
    QJsonArray json;
    QStringList described;
    for (const ToolChange& change : TRY(TRY(call.logIn()).list(ListToolChanges()))) {
        const QString digest = change.after.digest().hex();
        QJsonObject fields = encodeObject(change);
        fields["sha256"] = digest;
        json.append(fields);
        described << describeToolChange(change)
                         + QString("\nTo accept it: countersign connector accept %1 --digest %2")
                               .arg(change.id, digest);
    }
    return Outcome{json, described.isEmpty() ? "No tool has changed." : described.join("\n\n")};
}

Result<Outcome> runConnectorAccept(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const std::vector<ToolChange> changes = TRY(client.list(ListToolChanges()));
    const auto change = std::ranges::find(changes, call.value("CHANGE"), &ToolChange::id);
    if (change == changes.end())
        return fail(ErrorCode::NotFound, "There is no such change. See: countersign connector changes");
    if (!call.has("--digest"))
        TRY(confirm(describeToolChange(*change),
                    "With no terminal to confirm at, say which definition you accept with --digest."));
    const Digest shown = TRY(call.digest("--digest", change->after.digest()));
    TRY(submitChange(client, change->tenant, AcceptTool{change->id, shown}));
    return Outcome{encode(*change), QString("Accepted %1 as it now stands.").arg(visible(change->tool))};
}

void sendPersonTo(const QString& address)
{
    say("Sign in at this address, in a browser on this machine:\n" + address);
    const bool hasDisplay
        = !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
    if (!hasDisplay || !::isatty(STDERR_FILENO))
        return;
    QProcess opener;
    opener.setProgram("xdg-open");
    opener.setArguments({address});
    opener.setStandardOutputFile(QProcess::nullDevice());
    opener.setStandardErrorFile(QProcess::nullDevice());
    opener.startDetached();
}

Result<Outcome> runConnectorSignIn(const Invocation& call)
{
    const bool isAlone = call.has("--client-credentials");
    const bool hasSecret = isAlone || call.has("--client-secret");
    if (hasSecret && !call.has("--client-id"))
        return fail(ErrorCode::Usage, "Say whose secret it is, with --client-id.");
    if (call.has("--token-endpoint") && !isAlone)
        return fail(ErrorCode::Usage, "--token-endpoint is only for --client-credentials.");
    const qint64 port = TRY(call.count("--port", 0));
    if (port > std::numeric_limits<quint16>::max())
        return fail(ErrorCode::Usage, "--port takes a number up to 65535.");
    Client client = TRY(call.logIn());
    const SignInTerms terms{TRY(call.tenant(client)),
                            call.value("SERVER"),
                            call.value("--secret"),
                            call.value("--client-id"),
                            hasSecret ? QString::fromUtf8(readSecret("The client's secret: ")) : QString(),
                            static_cast<quint16>(port)};
    const SecretView secret = TRY(isAlone ? signInAsClient(client, terms, call.value("--token-endpoint"))
                                          : signInWithBrowser(client, terms, sendPersonTo));
    return Outcome{
        encode(secret),
        QString("Stored %1. Name it as a connector's secret, and its tokens are renewed as they expire.")
            .arg(secret.name)};
}

} // namespace

Commands connectorCommands()
{
    return {
        {"connector", "Other MCP servers, whose tools policies let agents use"},
        {"connector tools",
         "List a server's tools, or else those that policies offer you",
         {{"SERVER", Option::Optional, "Its address, such as https://tickets.example/mcp"},
          {"--secret", Option::Optional, "The stored secret to send it", "NAME"},
          {"--secret-header", Option::Optional, "Send that in this header, and not as a bearer token",
           "HEADER"},
          {"--header", Option::Repeated, "Another header to send", "NAME=VALUE"},
          kTenantOption},
         runConnectorTools},
        {"connector changes",
         "Show the tools that their servers have changed. Nobody can call those",
         {},
         runConnectorChanges},
        {"connector accept",
         "Sign that a changed tool may be called again",
         {{"CHANGE", Option::Required, "Its id, from connector changes"},
          {"--digest", Option::Optional, "Of the definition that you read. Without it, you are asked",
           "HEX"}},
         runConnectorAccept},
        {"connector sign-in",
         "Sign in to a server with OAuth, and store the grant as a secret",
         {{"SERVER", Option::Required, "Its address"},
          {"--secret", Option::Required, "The name to store it under", "NAME"},
          {"--client-id", Option::Optional,
           "Of a client that you registered there. Otherwise one is registered", "ID"},
          {"--client-secret", Option::Flag, "Read that client's secret from standard input"},
          {"--port", Option::Optional, "If that client must come back to http://127.0.0.1:N/callback", "N"},
          {"--client-credentials", Option::Flag,
           "Sign in as that client alone, by its secret, with no browser"},
          {"--token-endpoint", Option::Optional, "Where it gets tokens, if the server does not say", "URL"},
          kTenantOption},
         runConnectorSignIn}};
}

} // namespace countersign::cli
