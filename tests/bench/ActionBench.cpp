// What `countersign mcp` adds to a read of another server's tool, and the time from an approval to its
// receiver. It needs python3-aiosmtpd and the clients in tests/clients. Run it with:
// build/release/bin/action-bench

#include "Measure.h"
#include "delivery/McpClient.h"
#include "support/Receivers.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QThread>

#include <cstdio>

using namespace countersign;
using namespace countersign::test;

namespace {

constexpr int kWarmingReads = 300;
constexpr int kReads = 1000;
constexpr int kApprovals = 31;

/// An agent's end of `countersign mcp`.
class AgentLine {
public:
    explicit AgentLine(const Installation& site)
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("COUNTERSIGN_HOME", site.home().path());
        environment.insert("COUNTERSIGN_TOKEN", site.identity("agent").token);
        m_process.setProcessEnvironment(environment);
        m_process.start(siblingProgram("countersign"), {"mcp"});
        ask("initialize", {{"protocolVersion", "2025-11-25"},
                           {"capabilities", QJsonObject()},
                           {"clientInfo", QJsonObject{{"name", "bench"}, {"version", "1"}}}});
        m_process.write(compactJson({{"jsonrpc", "2.0"}, {"method", "notifications/initialized"}}) + '\n');
        ask("tools/list", {});
    }

    ~AgentLine()
    {
        m_process.closeWriteChannel();
        m_process.waitForFinished();
    }
    Q_DISABLE_COPY_MOVE(AgentLine)

    QJsonObject ask(const QString& method, const QJsonObject& params)
    {
        m_process.write(
            compactJson({{"jsonrpc", "2.0"}, {"id", ++m_lastId}, {"method", method}, {"params", params}})
            + '\n');
        while (m_process.canReadLine() || m_process.waitForReadyRead()) {
            const QJsonObject message = m_process.canReadLine()
                                            ? QJsonDocument::fromJson(m_process.readLine()).object()
                                            : QJsonObject();
            if (message["id"] == m_lastId)
                return message["result"].toObject();
        }
        throw std::runtime_error("No answer came. " + m_process.readAllStandardError().toStdString());
    }

private:
    QProcess m_process;
    int m_lastId = 0;
};

double ninetyFifthOf(std::vector<double> values)
{
    std::ranges::sort(values);
    return values[values.size() * 95 / 100];
}

/// The direct call keeps its connection and its session too. The two take turns.
void compareReads()
{
    const ToolServer server(ToolServer::Login::Token);
    const Installation site({.more = server.connector()});
    keepSecret(site, "tickets", server.secret());
    McpClient direct({.address = server.url(), .secret = server.secret()}, {});
    AgentLine agent(site);

    std::vector<double> ours;
    std::vector<double> theirs;
    for (int round = -kWarmingReads; round < kReads; ++round) {
        const QString words = QString("bolt %1").arg(round);
        const QJsonObject arguments{{"words", words}};
        const auto time = [&](std::vector<double>& times, const auto& read) {
            QElapsedTimer timer;
            timer.start();
            const QJsonObject result = read();
            if (round >= 0)
                times.push_back(millisecondsOf(timer));
            if (!compactJson(result).contains("PUR-4711 is about " + words.toUtf8()))
                throw std::runtime_error("A wrong result: " + compactJson(result).toStdString());
            QThread::msleep(5); // Or what one does after its answer would be counted against the other.
        };
        time(theirs, [&] { return must(direct.read("search", compactJson(arguments))).result(); });
        time(ours, [&] {
            return agent.ask("tools/call", {{"name", "tickets__search"}, {"arguments", arguments}});
        });
    }
    std::printf(
        "a read: %.2f ms through countersign mcp and %.2f ms directly, so it adds %.2f ms (95th percentiles: "
        "%.2f and %.2f ms)\n",
        median(ours), median(theirs), median(ours) - median(theirs), ninetyFifthOf(ours),
        ninetyFifthOf(theirs));
}

/// From handing in the signed approval until the receiver has written down all of it.
void timeApprovals(const QString& effect)
{
    const Receivers receivers;
    const Installation site({.more = receivers.sections()});
    Caller analyst = site.as("analyst-1");
    std::vector<double> times;
    for (int round = 0; round < kApprovals; ++round) {
        const QByteArray words = "Round " + QByteArray::number(round) + '.';
        const QByteArray envelope = must(signStatement(
            analyst, site.approval(Receivers::propose(site, effect, words), "analyst-1", effect)));
        QThread::msleep(200);
        QElapsedTimer timer;
        timer.start();
        const DeliveryView delivery = must(analyst.ask(RelayApproval(), envelope));
        while (receivers.copiesOf(words) == 0 && !timer.hasExpired(10'000))
            QThread::usleep(500);
        times.push_back(millisecondsOf(timer));
        if (must(awaitDelivery(analyst, delivery.id)).state != DeliveryState::Accepted)
            throw std::runtime_error("It was not delivered.");
    }
    std::printf("approval to receiver, %s: %.1f ms (95th percentile: %.1f ms)\n",
                effect == "tickets" ? "tool" : qPrintable(effect), median(times), ninetyFifthOf(times));
}

} // namespace

int main(int argc, char** argv)
try {
    const QCoreApplication application(argc, argv);
    compareReads();
    for (const QString& effect : Receivers::effects())
        timeApprovals(effect);
    return 0;
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return 1;
}
