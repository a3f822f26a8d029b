// How many open sessions one executor can carry, with cells that cost nothing. Meanwhile each session makes a
// call every ten seconds, and an analyst opens the queue and a review. Run it with:
// build/release/bin/carry-bench [SESSIONS]

#include "Measure.h"
#include "executor/sessions/Sessions.h"
#include "operations/Pauses.h"
#include "operations/RemoteSession.h"
#include "support/Installation.h"
#include "support/StandInCluster.h"

#include <QCoreApplication>
#include <QThread>

#include <cstdio>
#include <deque>
#include <thread>

using namespace countersign;
using namespace countersign::test;

namespace {

constexpr Duration kBetweenCalls = 10s;
constexpr Duration kWatched = 30s;

template <class Work>
double timed(Work work)
{
    QElapsedTimer timer;
    timer.start();
    work();
    return millisecondsOf(timer);
}

void showSpread(const char* what, std::vector<double> times)
{
    std::ranges::sort(times);
    std::printf("%-28s median %6.1f ms, 99th percentile %6.1f ms, of %zu\n", what, median(times),
                times.at(times.size() * 99 / 100), times.size());
}

} // namespace

int main(int argc, char** argv)
try {
    const QCoreApplication application(argc, argv);
    const qint64 wanted = QCoreApplication::arguments().value(1, "2000").toLongLong();
    Installation site;
    const QString report = site.artifact();
    QStringList agents;
    for (qint64 room = 0; room < wanted; room += Sessions::kMaxEach)
        site.addAgent(agents.emplace_back(QString("agent-%1").arg(agents.size())));
    Caller admin = site.as("admin");
    must(applyPolicy(
        admin, site.policyText().replace("requesters = [", "requesters = ['" + agents.join("', '") + "', ")));
    must(stopExecutor(site.home()));
    const StandInCluster cluster(site.home(), QString("sessions = %1").arg(wanted),
                                 siblingProgram("idle-cell"));

    std::deque<Caller> clients;
    std::vector<RemoteSession> sessions;
    std::vector<double> starts;
    while (std::ssize(sessions) < wanted) {
        if (sessions.size() % Sessions::kMaxEach == 0)
            clients.push_back(site.as(agents.at(std::ssize(clients))));
        starts.push_back(timed([&] {
            must(sessions.emplace_back(must(RemoteSession::open(clients.back(), {{"plain"}}))).run({"1"}));
        }));
    }
    showSpread("Opening a session", starts);

    std::vector<double> reviews;
    std::vector<double> calls;
    std::jthread reviewing([&](const std::stop_token& stop) {
        Caller analyst = site.as("analyst-1");
        for (; !stop.stop_requested(); QThread::msleep(50)) {
            reviews.push_back(timed([&] { must(analyst.ask(ListQueue())); }));
            reviews.push_back(timed([&] { must(analyst.ask(GetReview{report})); }));
        }
    });
    const auto began = std::chrono::steady_clock::now();
    for (qint64 call = 0; call < wanted * (kWatched / kBetweenCalls); ++call) {
        std::this_thread::sleep_until(began + call * std::chrono::microseconds(kBetweenCalls) / wanted);
        calls.push_back(timed([&] { must(sessions[call % wanted].run({"1"})); }));
    }
    reviewing = {};
    showSpread("A session's call", calls);
    showSpread("A reviewer's request", reviews);

    const QString pid = must(site.as("owner").call("status")).value("pid").toVariant().toString();
    const auto entriesIn = [&](const QString& folder) {
        return QDir("/proc/" + pid + folder)
            .entryList(QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot)
            .size();
    };
    std::printf("With %lld open: %.0f MB, %lld threads, %lld descriptors\n", wanted, residentMegabytes(pid),
                entriesIn("/task"), entriesIn("/fd"));
    Caller security = site.as("security");
    std::printf("A pause is in force after %.0f ms\n",
                timed([&] { must(pauseWork(security, {"acme"}, "A benchmark")); }));
    std::printf("All are recorded as ended %.0f ms later\n", timed([&] {
                    while (must(security.ask(PreviewPause{"acme"})).sessions > 0)
                        QThread::msleep(20);
                }));
    return 0;
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return 1;
}
