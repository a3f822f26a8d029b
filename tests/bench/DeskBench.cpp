// Sorting, filtering and comparing a million rows, beside DuckDB loading the file and doing the same; then
// the console's stalls and memory over those rows, a queue of 100,000 artifacts, and moving to the next file.
// Run it with DuckDB on PATH: tests/support/desktop.sh build/release/bin/desk-bench [ROWS] With 0 rows, it
// only times moving to the next file.

#include "Filling.h"
#include "Measure.h"
#include "api/Search.h"
#include "models/ListModel.h"
#include "operations/RemoteFile.h"
#include "preview/Preview.h"
#include "preview/RowModel.h"
#include "support/Installation.h"
#include "window/Workspace.h"

#include <QApplication>
#include <QEventLoop>
#include <QProcess>
#include <QScrollBar>
#include <QTabWidget>
#include <QTableView>
#include <QTimer>
#include <QTreeView>

#include <fcntl.h>

#include <cstdio>

using namespace countersign;
using namespace countersign::test;

namespace {

constexpr int kRounds = 3;
constexpr const char* kColumns
    = R"({ name = "item" }, { name = "supplier" }, { name = "ours" }, { name = "theirs" }, { name = "status" }, { name = "explanation" }]
key = ["item"]
compare = { ours = "ours", theirs = "theirs" }
block = [)";

/// In no order. The second version changes, drops and adds one row in a hundred each.
void writeReport(const QString& path, qint64 rows, int version)
{
    const File file = must(File::open(path, O_WRONLY | O_CREAT));
    QByteArray text = "item,supplier,ours,theirs,status,explanation\n";
    for (qint64 row = 0; row < rows; ++row) {
        const qint64 item = row * 7919 % rows + (version > 1 && row % 100 == 1 ? rows : 0);
        const double ours = 10 + static_cast<double>(item % 9973) / 7;
        const double theirs
            = ours * (0.8 + static_cast<double>(item % 401) / 1000) + (version > 1 && row % 100 == 0 ? 1 : 0);
        const bool isSame = QString::number(ours, 'f', 2) == QString::number(theirs, 'f', 2);
        text += QString::asprintf("AR-%08lld,Supplier %lld,%.2f,%.2f,%s,\"The last receipt, in March, "
                                  "differs from the price we had agreed\"\n",
                                  item, item % 89, ours, theirs, isSame ? "match" : "differs")
                    .toUtf8();
        if (text.size() > kMiB || row + 1 == rows)
            must(file.write(std::exchange(text, {})));
    }
}

QString submit(const Installation& site, const QString& path, const QString& supersedes)
{
    Caller agent = site.as("agent");
    return encodeObject(must(awaitTask(agent, must(submitFile(agent, "plain", {}, path, supersedes)))))
        .value("artifacts")[0]["id"]
        .toString();
}

/// It begins with no inspector, so that we too load the file.
double millisecondsToAnswer(const Installation& site, const QString& id, QueryRequest wanted)
{
    wanted.page.count = 250;
    must(stopExecutor(site.home()));
    Caller client = site.as("analyst-1");
    QElapsedTimer timer;
    timer.start();
    if (must(RemoteFile{id}.queryTable(client, wanted)).count == 0)
        throw std::runtime_error("The answer has no rows.");
    return millisecondsOf(timer);
}

void benchQuestion(const Installation& site, const char* name, const QString& id, const QueryRequest& wanted,
                   const QString& sql)
{
    std::vector<double> ours;
    std::vector<double> theirs;
    for (int round = 0; round < kRounds; ++round) {
        ours.push_back(millisecondsToAnswer(site, id, wanted));
        QElapsedTimer timer;
        timer.start();
        if (QProcess::execute(
                "duckdb",
                {"-c", QString("CREATE TABLE b AS FROM '%1'; %2").arg(site.path("2/report.csv"), sql)})
            != 0)
            throw std::runtime_error("DuckDB did not run.");
        theirs.push_back(millisecondsOf(timer));
    }
    std::printf("%-18s %5.0f ms, %.2f times DuckDB (%.0f ms)\n", name, median(ours),
                median(ours) / median(theirs), median(theirs));
}

void benchQuestions(const Installation& site, const QString& first, const QString& second)
{
    const QString keep = "CREATE TABLE r AS SELECT ";
    benchQuestion(site, "sort by text", second, {.query = {.sortColumn = 0}},
                  keep + "rowid FROM b ORDER BY lower(item)");
    benchQuestion(site, "sort by number", second, {.query = {.sortColumn = 2}},
                  keep + "rowid FROM b ORDER BY ours");
    benchQuestion(site, "largest first", second, {.query = {.sortColumn = 7, .isDescending = true}},
                  keep + "rowid FROM b ORDER BY abs(theirs / ours - 1) DESC");
    benchQuestion(site, "to decide", second, {.query = {.scope = RowScope::ToDecide}},
                  keep + "rowid FROM b ORDER BY status, abs(theirs - ours) DESC");
    benchQuestion(site, "filter a column", second, {.query = {{{2, Condition::Test::Greater, "1000"}}}},
                  keep + "rowid FROM b WHERE ours > 1000");
    benchQuestion(site, "filter by a word", second, {.query = {{{.text = "supplier 42"}}}},
                  keep
                      + "rowid FROM b WHERE lower(concat_ws('|', item, supplier, ours, theirs, status, "
                        "explanation)) LIKE '%supplier 42%'");
    benchQuestion(site, "compare by key", second, {.against = first},
                  QString("CREATE TABLE a AS FROM '%1'; ").arg(site.path("1/report.csv")) + keep
                      + "a.rowid, b.rowid FROM a FULL JOIN b ON a.item = b.item WHERE a IS DISTINCT FROM b");
}

void benchGrowth(const Installation& site, const QString& whole, qint64 rows)
{
    must(makePrivateFolder(site.path("tenth")));
    writeReport(site.path("tenth/report.csv"), rows / 10, 1);
    const QString tenth = submit(site, site.path("tenth/report.csv"), {});
    const QueryRequest sorted{.query = {.sortColumn = 0}};
    std::vector<double> ratios(kRounds);
    for (double& ratio : ratios)
        ratio = millisecondsToAnswer(site, whole, sorted) / millisecondsToAnswer(site, tenth, sorted);
    std::printf("ten times the rows %5.1f times the time to sort\n", median(ratios));
}

void benchScrolling(const Installation& site, qint64 rows)
{
    ui::Workspace window(site.home(), site.identity("analyst-1"));
    window.resize(1366, 768);
    window.open({ui::Place::Review});
    window.show();
    auto* grid = window.findChild<QWidget*>("reviewScreen")->findChild<QTableView*>("toDecide");
    auto* model = static_cast<ui::RowModel*>(grid->model());
    const auto isShown = [&](int row) { return model->index(row, 0).data().toString().startsWith("AR-"); };
    QElapsedTimer timer;
    timer.start();
    spinUntil([&] { return isShown(0); });
    const double toDecide = millisecondsOf(timer);
    grid = window.findChild<QWidget*>("reviewScreen")->findChild<QTableView*>("preview");
    model = static_cast<ui::RowModel*>(grid->model());
    window.findChild<QWidget*>("reviewScreen")
        ->findChild<QTabWidget*>("tabs")
        ->setCurrentWidget(grid->parentWidget());
    timer.restart();
    spinUntil([&] { return isShown(0); });
    std::printf("opening            %5.0f ms to the rows to decide, and %.0f ms more to all rows\n", toDecide,
                millisecondsOf(timer));
    spinUntil([&] { return model->summary().hasDiscrepancies(); });

    StallWatch stalls;
    for (const int column : {0, 2, 1}) {
        model->setQuery({.sortColumn = column});
        spinUntil([&] { return !model->isAnswering(); });
        grid->selectAll();
        for (qint64 step = 0; step < 200; ++step) {
            const int row = static_cast<int>(step % 2 == 0 ? (rows - 30) * step / 200
                                                           : grid->verticalScrollBar()->value() + 25);
            grid->verticalScrollBar()->setValue(row);
            spinUntil([&] { return isShown(row); });
        }
    }
    std::printf(
        "longest stall      %5.0f ms, while sorting and scrolling\nconsole memory     %5.0f MB at its peak\n",
        stalls.longest(), peakMegabytes("self"));
}

double millisecondsToOpenQueue(const Installation& site)
{
    site.as("analyst-1");
    std::vector<double> times;
    for (int round = 0; round < 5; ++round) {
        QElapsedTimer timer;
        timer.start();
        ui::Workspace window(site.home(), site.identity("analyst-1"));
        window.resize(1366, 768);
        window.open({ui::Place::Review});
        window.show();
        auto* queue = window.findChild<QWidget*>("reviewScreen")->findChild<QTreeView*>("queue");
        spinUntil([&] { return queue->model()->rowCount() > 0; });
        queue->viewport()->repaint();
        times.push_back(millisecondsOf(timer));
    }
    return median(times);
}

void benchQueue()
{
    const Installation site;
    const QString id = site.artifact();
    fillQueue(site, id, 100);
    const double few = millisecondsToOpenQueue(site);
    fillQueue(site, id, 99'900);
    const double many = millisecondsToOpenQueue(site);
    Caller client = site.as("analyst-1");
    QElapsedTimer timer;
    timer.start();
    must(client.list("queue.list", {{"search", "nothing-has-this"}}));
    std::printf("queue of 100,000   %5.0f ms from a new window, %.2f times one of 100 (%.0f ms); searched in "
                "%.0f ms\n",
                many, many / few, few, millisecondsOf(timer));
    for (const char* words : {"nothing-has-this", "report"}) {
        timer.restart();
        const size_t hits = must(client.ask(Search{words, 6})).items.size();
        std::printf("search of 100,000  %5.0f ms for %zu hits\n", millisecondsOf(timer), hits);
    }
}

/// From the key to the first paint of the next file's content, for someone who looks at each for a while.
void benchNextFile()
{
    constexpr int kEach = 4;
    const Installation site(
        {.more = "[artifacts.any]\nfile = '*'\n[effects.any]\nartifacts = ['any']\nto = 'file:///tmp'"});
    QImage chart(900, 600, QImage::Format_RGB32);
    for (int number = 0; number < kEach; ++number) {
        const QString stem = site.path(QString("next-%1").arg(number));
        writeReport(stem + ".csv", 120, 1);
        chart.fill(QColor(number, 90, 160));
        chart.save(stem + ".png");
        must(writePrivateFile(stem + ".md",
                              "# Spend\n\nIt rose by " + QByteArray::number(number) + " percent.\n"));
        for (const char* ending : {".csv", ".png", ".md"})
            submit(site, stem + ending, {});
    }
    ui::Workspace window(site.home(), site.identity("analyst-1"));
    window.resize(1366, 768);
    const auto* screen = window.findChild<QWidget*>("reviewScreen");
    auto* queue = screen->findChild<QTreeView*>("queue");
    bool isShown = false;
    QObject::connect(screen->findChild<ui::Preview*>(), &ui::Preview::shown, &window,
                     [&] { isShown = true; });
    window.open({ui::Place::Review});
    window.show();
    spinUntil([&] { return isShown; });

    StallWatch stalls;
    std::vector<double> times;
    for (int row = 1; row < queue->model()->rowCount(); ++row) {
        QEventLoop looking;
        QTimer::singleShot(2s, &looking, &QEventLoop::quit);
        looking.exec();
        isShown = false;
        QElapsedTimer timer;
        timer.start();
        queue->setCurrentIndex(queue->model()->index(row, 0));
        spinUntil([&] { return isShown; });
        times.push_back(millisecondsOf(timer));
    }
    std::printf("next file          %5.0f ms to paint; slowest %.0f ms, longest stall %.0f ms\n",
                median(times), std::ranges::max(times), stalls.longest());
}

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    const qint64 rows = QApplication::arguments().value(1, "1000000").toLongLong();
    try {
        benchNextFile();
        if (rows == 0)
            return EXIT_SUCCESS;
        const Installation site({.columns = kColumns});
        for (const int version : {1, 2}) {
            must(makePrivateFolder(site.path(QString::number(version))));
            writeReport(site.path(QString("%1/report.csv").arg(version)), rows, version);
        }
        const QString first = submit(site, site.path("1/report.csv"), {});
        const QString second = submit(site, site.path("2/report.csv"), first);
        benchQuestions(site, first, second);
        benchScrolling(site, rows);
        benchGrowth(site, second, rows);
        benchQueue();
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
