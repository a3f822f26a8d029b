// Opening Home over 100,000 artifacts, all made within a day or two: half wait for review, three in ten are
// quarantined and the rest were sent. Run it as: tests/support/desktop.sh build/release/bin/home-bench
// [FILES]
#include "Filling.h"
#include "Measure.h"
#include "api/Overview.h"
#include "support/Installation.h"
#include "window/Workspace.h"

#include <QAbstractButton>
#include <QApplication>

#include <cstdio>
#include <future>

using namespace countersign;
using namespace countersign::test;

namespace {

constexpr int kOpenings = 5;

void benchRequest(const Installation& site)
{
    Caller watcher = site.as("support");
    auto asking = std::async(std::launch::async, [&site] {
        Caller owner = site.as("owner");
        std::vector<double> times(kOpenings);
        for (double& time : times) {
            QElapsedTimer timer;
            timer.start();
            must(owner.ask(GetOverview()));
            time = millisecondsOf(timer);
        }
        return times;
    });
    double slowest = 0;
    while (asking.wait_for(1ms) == std::future_status::timeout) {
        QElapsedTimer timer;
        timer.start();
        must(watcher.call("ping"));
        slowest = std::max(slowest, millisecondsOf(timer));
    }
    const std::vector<double> times = asking.get();
    std::printf("the request     %5.0f ms, and %.0f ms the first time; others waited %.0f ms at most\n",
                median(times), times.front(), slowest);
}

void benchOpening(const Installation& site)
{
    std::vector<double> times;
    double longestStall = 0;
    for (int round = 0; round < kOpenings; ++round) {
        ui::Workspace window(site.home(), site.identity("owner"));
        window.resize(1366, 768);
        window.open({ui::Place::People});
        window.show();
        QTest::qWait(1000);
        const auto* figure = window.findChild<QAbstractButton*>("sentFigure");
        const StallWatch stalls;
        QElapsedTimer timer;
        timer.start();
        window.open({ui::Place::Home});
        spinUntil([&] { return figure->isVisible(); });
        window.repaint();
        times.push_back(millisecondsOf(timer));
        QTest::qWait(200);
        longestStall = std::max(longestStall, stalls.longest());
    }
    std::printf("opening Home    %5.0f ms until it is painted\nlongest stall   %5.0f ms\n"
                "console memory  %5.0f MB at its peak\n",
                median(times), longestStall, peakMegabytes("self"));
}

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    const int files = QApplication::arguments().value(1, "100000").toInt();
    try {
        const Installation site;
        const QString sent = site.deliver(site.artifact())["id"].toString();
        const QString held = site.artifact("item,value\nbolt,=1+1\n");
        fillQueue(site, site.artifact("item,value\nnut,2\n"), files / 2);
        fillQueue(site, held, files * 3 / 10);
        fillSent(site, sent, files / 5);
        benchRequest(site);
        benchOpening(site);
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
