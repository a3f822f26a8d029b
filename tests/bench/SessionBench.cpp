// Sessions beside a Jupyter kernel, in the same run. It needs python3-ipykernel, runsc and the clients in
// tests/clients. Run it with: build/release/bin/session-bench

#include "Measure.h"
#include "operations/RemoteSession.h"
#include "support/BackEnds.h"
#include "support/Installation.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QProcess>
#include <QThread>

#include <cstdio>

using namespace countersign;
using namespace countersign::test;

namespace {

constexpr const char* kFirstCode = "import pandas as pd; pd.DataFrame({'a': [1, 2, 3]}).a.sum()";
constexpr int kStarts = 15;
constexpr int kBurst = 10;
constexpr int kInputRows = 1000;
constexpr int kCalls = 500;
constexpr int kIdleSessions = 50;
constexpr unsigned long kRestMs = 1000;

QJsonObject reportOf(const QString& program, const QStringList& arguments)
{
    QProcess process;
    process.start(program, arguments);
    if (!process.waitForFinished(-1) || process.exitCode() != 0)
        throw std::runtime_error(program.toStdString() + " failed. "
                                 + process.readAllStandardError().toStdString());
    return QJsonDocument::fromJson(process.readAllStandardOutput()).object();
}

double medianOf(const QJsonValue& list)
{
    std::vector<double> values;
    for (const QJsonValue value : list.toArray())
        values.push_back(value.toDouble());
    return median(values);
}

void expect(const RemoteSession& task, const QByteArray& code, const QString& value)
{
    if (const JobNews news = must(task.run({code})); news.value != value)
        throw std::runtime_error("A wrong result. " + news.standardError.toStdString());
}

RemoteSession startAndRun(Caller& agent, const QString& input = {})
{
    if (!input.isEmpty())
        must(uploadInput(agent, {"plain"}, "data", input));
    RemoteSession task = must(RemoteSession::open(agent, {{"plain"}}));
    expect(task, kFirstCode, "6");
    return task;
}

/// Each is new, so that nothing made for another can serve.
QString newTable(const Installation& site)
{
    QByteArray text = "item,value,note\n";
    for (int row = 0; row < kInputRows; ++row)
        text += QString("%1,%2,none\n").arg(newId("item")).arg(row).toUtf8();
    return site.write("data.csv", text);
}

/// With `site`, each brings an input. A burst has no rest between one session and the next.
std::vector<double> timeStarts(Caller& agent, const Installation* site = nullptr, bool isBurst = false)
{
    std::vector<double> times;
    std::vector<RemoteSession> tasks;
    QThread::msleep(3 * kRestMs);
    for (int round = 0; round < (isBurst ? kBurst : kStarts); ++round) {
        const QString input = site ? newTable(*site) : QString();
        QThread::msleep(isBurst ? 0 : kRestMs);
        QElapsedTimer timer;
        timer.start();
        tasks.push_back(startAndRun(agent, input));
        times.push_back(millisecondsOf(timer));
    }
    for (const RemoteSession& task : tasks)
        must(task.close());
    return times;
}

/// For cells that take a while to make. `rest` is long enough for that.
std::vector<double> timeStartsFromSpares(Caller& agent, Duration rest)
{
    constexpr int kRemoteStarts = 5;
    must(agent.ask(PrepareSessions{{"plain"}}));
    QThread::msleep(rest / 1ms);
    std::vector<double> times;
    for (int round = 0; round < kRemoteStarts; ++round) {
        QThread::msleep(rest / 2ms);
        QElapsedTimer timer;
        timer.start();
        const RemoteSession task = startAndRun(agent);
        times.push_back(millisecondsOf(timer));
        must(task.close());
    }
    QThread::msleep(rest / 2ms);
    return times;
}

double timeCalls(Caller& agent)
{
    const RemoteSession task = startAndRun(agent);
    QThread::msleep(kRestMs);
    std::vector<double> times;
    for (int round = 0; round < kCalls; ++round) {
        QElapsedTimer timer;
        timer.start();
        expect(task, "1 + 1", "2");
        times.push_back(millisecondsOf(timer));
    }
    must(task.close());
    return median(times);
}

/// The PSS of a process and all that descend from it.
double megabytesUnder(const QString& pid)
{
    const auto read = [](const QString& path) {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? QString::fromLatin1(file.readAll()) : QString();
    };
    const QString folder = "/proc/" + pid;
    double total
        = read(folder + "/smaps_rollup").section("\nPss:", 1).section("kB", 0, 0).toDouble() * 1024 / 1e6;
    if (total == 0) // Only root may read the executor's shares. This counts shared pages in full.
        total = residentMegabytes(pid);
    for (const QFileInfo& thread : QDir(folder + "/task").entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        for (const QString& child : read(thread.filePath() + "/children").split(' ', Qt::SkipEmptyParts))
            total += megabytesUnder(child);
    }
    return total;
}

QJsonObject timeAwsClient(const Installation& site)
{
    qputenv("COUNTERSIGN_HOME", site.home().path().toUtf8());
    qputenv("COUNTERSIGN_TOKEN", site.identity("agent").token.toUtf8());
    QProcess server;
    server.start(siblingProgram("countersign"), {"agentcore", "--json", "--listen", "127.0.0.1:0"});
    server.waitForReadyRead();
    const QString endpoint = QJsonDocument::fromJson(server.readLine())["endpoint"].toString();
    QJsonObject report = reportOf("node", {sourcePath("tests/clients/bench.js"), endpoint, kFirstCode,
                                           QString::number(kStarts), QString::number(kCalls)});
    server.terminate();
    server.waitForFinished();
    return report;
}

} // namespace

int main(int argc, char** argv)
try {
    const QCoreApplication application(argc, argv);
    const QJsonObject peer = reportOf(
        "/usr/bin/python3", {sourcePath("tests/bench/jupyter_peer.py"), kFirstCode, QString::number(kStarts),
                             QString::number(kCalls), QString::number(kIdleSessions)});
    const auto show = [&](const char* what, const char* peers, double milliseconds) {
        std::printf("%-36s %8.2f ms, %6.1f times as fast as Jupyter (%.2f ms)\n", what, milliseconds,
                    medianOf(peer[peers]) / milliseconds, medianOf(peer[peers]));
    };
    if (QCoreApplication::arguments().contains("--remote")) { // As tests/backends/run.sh runs it.
        for (const bool isInPod : {true, false}) {
            const Installation remote(
                {.execution = isInPod ? "" : "isolation = 'microvm-emulated'\nimage = 'usual'"});
            lendBackEnds(remote.home(), isInPod);
            Caller asker = remote.as("agent");
            std::puts(isInPod ? "In a Pod:" : "In an emulated machine:");
            show("  first result, from a spare", "starts",
                 median(timeStartsFromSpares(asker, isInPod ? 8s : 60s)));
            show("  a trivial call", "calls", timeCalls(asker));
        }
        return 0;
    }
    const Installation site;
    Caller agent = site.as("agent");
    QElapsedTimer timer;
    timer.start();
    const RemoteSession first = startAndRun(agent);
    show("First result, an executor's first", "starts", millisecondsOf(timer));
    must(first.close());
    show("First result, warm", "starts", median(timeStarts(agent)));
    show("A trivial call", "calls", timeCalls(agent));
    const QJsonObject aws = timeAwsClient(site);
    show("First result, through AWS's client", "starts", medianOf(aws["starts"]));
    show("A trivial call, through AWS's client", "calls", medianOf(aws["calls"]));

    std::vector<RemoteSession> idle;
    const auto megabytesWith = [&](size_t sessions) {
        while (idle.size() < sessions)
            idle.push_back(startAndRun(agent));
        QThread::msleep(kRestMs);
        return megabytesUnder(must(site.as("owner").call("status")).value("pid").toVariant().toString());
    };
    const double withTenth = megabytesWith(kIdleSessions / 10);
    const double megabytes = megabytesWith(kIdleSessions);
    std::printf("Ten times the sessions: %.1f times the memory\n", megabytes / withTenth);
    std::printf("%d idle sessions, with the executor: %.0f MB, %.2f of Jupyter's (%.0f MB)\n", kIdleSessions,
                megabytes, megabytes / peer["megabytes"].toDouble(), peer["megabytes"].toDouble());
    for (const RemoteSession& task : idle)
        must(task.close());

    for (const auto& [kind, keys] :
         {std::pair{"a file", ""}, {"a table to cut down", "columns = ['item', 'value']"}}) {
        site.apply({.more = QString("[inputs.data]\n") + keys});
        std::printf("With %s as its input:\n", kind);
        show("  first result", "starts", median(timeStarts(agent, &site)));
        const std::vector<double> burst = timeStarts(agent, &site, true);
        show("  in a burst of ten", "starts", median(burst));
        show("  the slowest of those", "starts", std::ranges::max(burst));
    }
    site.apply(
        {.execution = "shares = 'nothing'",
         .more = QString("[inputs.data]\ncolumns = ['item', 'value']\nsource = '%1'").arg(newTable(site))});
    show("First result, rehearsed", "starts", median(timeStarts(agent)));
    show("A trivial call, rehearsed", "calls", timeCalls(agent));

    site.apply({.execution = "isolation = 'gvisor'"});
    show("First result, gVisor", "starts", median(timeStarts(agent)));
    show("A trivial call, gVisor", "calls", timeCalls(agent));
    return 0;
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return 1;
}
