// A million-row report in the Review screen, beside one of a hundred rows.
// Run it with: tests/support/desktop.sh build/release/bin/report-bench [ROWS]
#include "Filling.h"
#include "Measure.h"
#include "window/Workspace.h"

#include <QAbstractItemModel>
#include <QApplication>
#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QEventLoop>
#include <QScrollBar>
#include <QStackedWidget>
#include <QTableView>
#include <QTreeView>

#include <cstdio>

using namespace countersign;
using namespace countersign::test;

namespace {

constexpr int kRounds = 9;

constexpr const char* kColumns
    = R"({ name = "sku", required = true, from = "parts.sku" }, { name = "supplier", required = true },
    { name = "agreed", type = "number" }, { name = "quoted", type = "number" },
    { name = "status", one_of = ["match", "differs"] }, { name = "explanation" })";

void writeFiles(const Sandpit& pit, int rows)
{
    const QByteArray report = pricedReport(rows);
    QByteArray parts;
    for (const QByteArray& line : report.chopped(1).split('\n'))
        parts += line.first(line.indexOf(',')) + '\n';
    pit.write("report.csv", report);
    pit.write("parts.csv", parts);
    std::printf("%d rows, %.0f MB\n", rows, static_cast<double>(report.size()) / 1e6);
}

void benchWindow(const Installation& site, int rows)
{
    const TaskRequest request{.inputPaths
                              = {{"parts", site.path("parts.csv")}, {"whole", site.path("report.csv")}}};
    site.run("import shutil; shutil.copy('inputs/whole.csv', 'outputs/report.csv')", request);
    site.run("open('outputs/report.csv', 'w').writelines(open('inputs/whole.csv').readlines(11000))",
             request);

    ui::Workspace window(site.home(), site.identity("analyst-1"));
    window.resize(1366, 768);
    window.open({ui::Place::Review});
    window.show();
    const QWidget* review = window.findChild<QStackedWidget*>("screens")->currentWidget();
    auto* queue = review->findChild<QTreeView*>("queue");
    auto* grid = review->findChild<QTableView*>("preview");
    const QAbstractItemModel* model = grid->model();
    const auto isShown = [&](int row) { return model->index(row, 0).data().toString().startsWith("AR-"); };

    spinUntil([&] { return isShown(0); });

    const int largeEntry = model->rowCount() == rows ? 0 : 1;
    const auto select = [&](int entry) {
        QElapsedTimer timer;
        timer.start();
        queue->setCurrentIndex(queue->model()->index(entry, 0));
        spinUntil([&] { return (model->rowCount() == rows) == (entry == largeEntry) && isShown(0); });
        grid->viewport()->repaint();
        return millisecondsOf(timer);
    };
    StallWatch stalls;
    std::vector<double> large;
    std::vector<double> small;
    for (int round = 1; round <= kRounds; ++round) {
        large.push_back(select(largeEntry));
        const int row = static_cast<int>(qint64{rows - 1} * round / kRounds);
        grid->verticalScrollBar()->setValue(row);
        spinUntil([&] { return isShown(row); });
        grid->setCurrentIndex(model->index(row, 1));
        small.push_back(select(1 - largeEntry));
    }
    std::printf("first rows     %6.0f ms, %.2f times a 100-row report (%.0f ms); slowest %.0f ms\n",
                median(large), median(large) / median(small), median(small), std::ranges::max(large));
    std::printf("longest stall  %6.0f ms, while selecting and scrolling\n", stalls.longest());
}

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    const int rows = QApplication::arguments().value(1, "1000000").toInt();
    try {
        const Installation site;
        writeFiles(site, rows);
        const QString policy
            = site.policyText(
                      {.more = "[inputs.parts]\ncolumns = ['sku']\n[inputs.whole]", .columns = kColumns})
                  .replace("[effects.out]", "key = ['sku']\ntolerate = ['proof.missing']\n[effects.out]");
        site.write("policy.toml", policy.toUtf8());
        Client admin = site.as("admin");
        must(applyPolicy(admin, policy));
        benchWindow(site, rows);
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
