#include "Command.h"
#include "Terminal.h"
#include "agents/agentcore/AgentCoreServer.h"
#include "agents/mcp/McpServer.h"
#include "base/Json.h"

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

Result<Outcome> serveMcp(const Invocation& call)
{
    if (call.has("--json"))
        return fail(ErrorCode::Usage, "Standard output is the protocol's, so there is no --json here.");
    AgentLine line(call.home(), TRY(agentToken(call)));
    if (::isatty(STDIN_FILENO))
        say("This waits for an MCP client on standard input. To set one up: countersign agent add NAME "
            "--print-mcp-config");
    mcp::Server server(line, printAtOnce);
    mcp::LineReader reader(STDIN_FILENO);
    while (const auto next = reader.next())
        server.take(*next);
    server.finish();
    return Outcome();
}

Result<Outcome> serveAgentCore(const Invocation& call)
{
    AgentLine line(call.home(), TRY(agentToken(call)));
    const auto address
        = TRY(serving::Address::parse(call.has("--listen") ? call.value("--listen") : "127.0.0.1:8731",
                                      call.value("--tls-certificate"), call.value("--tls-key")));
    const auto service = TRY(agentcore::Service::create(line, call.value("--policy")));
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
    return {
        {"mcp", "Serve an agent over the Model Context Protocol, on standard input and output", {}, serveMcp},
        {"agentcore",
         "Serve an agent over the AgentCore Code Interpreter and Browser API",
         {{"--listen", Option::Optional, "127.0.0.1:8731 unless given. Beyond loopback, it needs TLS",
           "ADDRESS:PORT"},
          {"--policy", Option::Optional, "What AWS's built-in ids stand for, if the agent has several", "P"},
          {"--tls-certificate", Option::Optional, "The server's certificate and its chain, in PEM", "FILE"},
          {"--tls-key", Option::Optional, "Its private key, in PEM", "FILE"}},
         serveAgentCore}};
}

} // namespace countersign::cli
