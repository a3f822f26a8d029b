#include "Command.h"
#include "Terminal.h"
#include "agents/agentcore/AgentCoreServer.h"
#include "agents/mcp/HttpTransport.h"
#include "agents/mcp/StdioTransport.h"
#include "base/Json.h"
#include "base/Units.h"

#include <QCoreApplication>

#include <unistd.h>

namespace countersign::cli {
namespace {

/// Never a person, whose key could approve.
Result<QString> agentToken(const Invocation& call)
{
    QString token = qEnvironmentVariable("COUNTERSIGN_TOKEN").trimmed();
    if (token.isEmpty() || call.has("--as"))
        return fail(ErrorCode::Usage, "This serves an agent, and never a person. Set COUNTERSIGN_TOKEN to a "
                                      "token from: countersign agent add NAME");
    return token;
}

void printAtOnce(const QByteArray& bytes)
{
    std::fwrite(bytes.data(), 1, bytes.size(), stdout);
    std::fflush(stdout);
}

Result<serving::Address> addressOf(const Invocation& call, const QString& usual = {})
{
    return serving::Address::parse(call.has("--listen") ? call.value("--listen") : usual,
                                   call.value("--tls-certificate"), call.value("--tls-key"));
}

Result<Outcome> serveMcpOverHttp(const Invocation& call)
{
    AgentLine line(call.home(), TRY(agentToken(call)));
    const serving::Address address = TRY(addressOf(call));
    TRY(line.client()); // A wrong token is found now, and not by the first client.
    mcp::HttpTransport server(line, address);
    const QString url = TRY(server.start());
    if (call.has("--json"))
        printAtOnce(compactJson({{"endpoint", url}}) + '\n');
    else
        printAtOnce(
            QString("Listening on %1\nClients send the agent's token, as Authorization: Bearer TOKEN.\n")
                .arg(url)
                .toUtf8());
    QCoreApplication::exec(); // Until a signal. Sessions are the executor's, and outlive this.
    return Outcome();
}

Result<Outcome> serveMcp(const Invocation& call)
{
    if (call.has("--listen") || call.has("--tls-certificate") || call.has("--tls-key"))
        return serveMcpOverHttp(call);
    if (call.has("--json"))
        return fail(ErrorCode::Usage, "Standard output is the protocol's, so there is no --json here.");
    AgentLine line(call.home(), TRY(agentToken(call)));
    if (::isatty(STDIN_FILENO))
        say("This waits for an MCP client on standard input. To set one up: countersign agent add NAME "
            "--print-mcp-config");
    mcp::StdioTransport server(line, printAtOnce);
    mcp::LineReader reader(STDIN_FILENO);
    while (const auto next = reader.next())
        server.take(*next);
    server.finish();
    return Outcome();
}

Result<Outcome> serveAgentCore(const Invocation& call)
{
    AgentLine line(call.home(), TRY(agentToken(call)));
    const serving::Address address = TRY(addressOf(call, "127.0.0.1:8731"));
    agentcore::Settings settings{.builtInPolicy = call.value("--policy"),
                                 .sendsFigures = call.has("--figures")};
    settings.quietTime = TRY(call.duration("--review-after", settings.quietTime));
    const auto service = TRY(agentcore::Service::create(line, settings));
    agentcore::Server server(*service, address);
    const QString url = TRY(server.start());
    if (call.has("--json"))
        printAtOnce(compactJson({{"endpoint", url}, {"access_key_id", service->keyId}}) + '\n');
    else
        printAtOnce(
            QString("Listening on %1\nThe access key id is %2, and the secret access key is its token.\n")
                .arg(url, service->keyId)
                .toUtf8());
    QCoreApplication::exec(); // Until a signal. Sessions are the executor's, and outlive this.
    return Outcome();
}

} // namespace

Commands agentCommands()
{
    const Option certificate{"--tls-certificate", Option::Optional,
                             "The server's certificate and its chain, in PEM", "FILE"};
    const Option key{"--tls-key", Option::Optional, "Its private key, in PEM", "FILE"};
    return {
        {"mcp",
         "Serve an agent over the Model Context Protocol, on standard input and output or HTTP",
         {{"--listen", Option::Optional, "Serve HTTP there. Beyond loopback, it needs TLS", "ADDRESS:PORT"},
          certificate,
          key},
         serveMcp},
        {"agentcore",
         "Serve an agent over the AgentCore Code Interpreter and Browser API",
         {{"--listen", Option::Optional, "127.0.0.1:8731 unless given. Beyond loopback, it needs TLS",
           "ADDRESS:PORT"},
          {"--policy", Option::Optional, "What AWS's built-in ids stand for, if the agent has several", "P"},
          {"--review-after", Option::Optional,
           "How long a session is quiet before its outputs go to review. 1m unless given", "DURATION"},
          {"--figures", Option::Flag,
           "Return figures as image blocks. Not for Strands, which prints their bytes"},
          certificate,
          key},
         serveAgentCore}};
}

} // namespace countersign::cli
