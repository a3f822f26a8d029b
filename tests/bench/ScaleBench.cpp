// Work that must not be done twice: many files of one input, many sheets of one workbook, many pages of one
// sheet, and a queue of files after an edit of their policy. Run it with:
// build/release/bin/scale-bench [inputs] [sheets] [rechecks]

#include "Measure.h"
#include "base/Json.h"
#include "operations/RemoteFile.h"
#include "support/Installation.h"

#include <QCoreApplication>

using namespace countersign;
using namespace countersign::test;

namespace {

constexpr int kDepartments = 20;

constexpr const char* kStaffRules = R"(
[inputs.staff]
max_size = "1GiB"
columns = ["id", "dept", "grade", "account", "pay"]
confidential = ["account", "pay"]
[artifacts.note]
file = "note-*.csv"
[artifacts.summary]
file = "summary-*.csv"
key = ["dept"]
columns = [{ name = "dept", from = "staff.dept" }, { name = "mean pay", type = "number" }]
[artifacts.extract]
file = "extract-*.csv"
columns = [{ name = "id", from = "staff.id" }, { name = "grade", type = "number", from = "staff.grade" }, { name = "listed" }]
compare = { ours = "grade", theirs = "listed" }
)";

double millisecondsFor(const std::function<void()>& work)
{
    QElapsedTimer timer;
    timer.start();
    work();
    return millisecondsOf(timer);
}

void insistOnCandidates(const QJsonObject& task, int count)
{
    const std::vector<QJsonObject> files = objectsOf(task["artifacts"]);
    if (std::ranges::count_if(files, [](const QJsonObject& file) { return file["state"] == "candidate"; })
        != count)
        throw std::runtime_error(compactJson(task).left(2 * kKiB).toStdString());
}

QString writing(int count, const QString& kind, const QString& content)
{
    return QString("for n in range(%1): open(f'outputs/%2-{n}.csv', 'w').write('''%3''')")
        .arg(count)
        .arg(kind, content);
}

void timeFilesOfOneInput(int rows)
{
    const Installation site({.execution = "timeout = '10m'", .more = kStaffRules});
    site.leaveOutSystemSignatures();
    QByteArray staff = "id,dept,grade,account,pay\n";
    std::array<double, kDepartments> sums{};
    for (qint64 row = 0; row < rows; ++row) {
        const qint64 pay = 30'000 + row * 7919 % 90'001;
        sums.at(row % kDepartments) += static_cast<double>(pay);
        staff += "E" + QByteArray::number(1'000'000 + row) + ",Unit"
                 + static_cast<char>('A' + row % kDepartments) + ',' + QByteArray::number(row % 9 + 1)
                 + ",AC-" + QByteArray::number(10'000'000 + 7 * row) + ',' + QByteArray::number(pay) + '\n';
    }
    QString summary = "dept,mean pay\n";
    for (int unit = 0; unit < kDepartments; ++unit)
        summary += QString("Unit%1,%2\n")
                       .arg(QChar('A' + unit))
                       .arg(sums.at(unit) * kDepartments / rows, 0, 'f', 2);

    const TaskRequest request{.inputPaths = {{"staff", site.write("staff.csv", staff)}}};
    for (const auto& file : std::vector<std::pair<QString, QString>>{
             {"note", "item,value\nbolt,1.5\n"},
             {"summary", summary},
             {"extract", "id,grade,listed\nE1000000,1,1\nE1000004,5,5\n"}}) {
        const auto timeOf = [&](int count) {
            return millisecondsFor([&] {
                insistOnCandidates(site.run(writing(count, file.first, file.second), request), count);
            });
        };
        const double one = timeOf(1);
        const double twenty = timeOf(20);
        std::printf("%7d rows, %-7s: 1 file %5.0f ms, 20 files %5.0f ms, %.2f times\n", rows,
                    qPrintable(file.first), one, twenty, twenty / one);
    }
}

QString submitBook(const Installation& site, int sheets, int rows)
{
    const QString path = site.write("book.xlsx", makeFile(QString(R"py(
import openpyxl
book = openpyxl.Workbook(write_only=True)
for number in range(%1):
    sheet = book.create_sheet(f'Sheet {number}')
    sheet.append(['item', 'value'])
    for n in range(%2): sheet.append([f'P{number}-{n}', n])
book.save('out'))py")
                                                              .arg(sheets)
                                                              .arg(rows)));
    Caller agent = site.as("agent");
    const TaskId task = must(submitFile(agent, "plain", {}, path));
    return encodeObject(must(awaitTask(agent, task))).value("artifacts")[0]["id"].toString();
}

void timeSheets()
{
    const Installation site({.more = "[artifacts.book]\nfile = 'book.xlsx'"});
    site.leaveOutSystemSignatures();
    Caller analyst = site.as("analyst-1");
    for (const int sheets : {100, 1000}) {
        const RemoteFile book{{submitBook(site, sheets, 10)}};
        std::printf("The first rows of each of %4d sheets: %5.0f ms\n", sheets, millisecondsFor([&] {
                        for (int sheet = 0; sheet < sheets; ++sheet)
                            must(book.rows(analyst, {0, 10, sheet}));
                    }));
    }
    constexpr int kRows = 100'000;
    const RemoteFile book{{submitBook(site, 1, kRows)}};
    std::vector<double> pages;
    for (int first = kRows - 2000; first < kRows; first += 100)
        pages.push_back(millisecondsFor([&] { must(book.rows(analyst, {first, 100})); }));
    std::printf("The last 20 pages of 100,000 rows: %.0f ms for the first, %.0f for the second, and a median "
                "of %.1f\n",
                pages[0], pages[1], median(pages));
}

void timeRechecks(int hundreds)
{
    const QString notes = "[artifacts.note]\nfile = 'note-*.csv'\n";
    const Installation site({.more = notes});
    site.leaveOutSystemSignatures();
    std::vector<TaskId> tasks(hundreds);
    const double making = millisecondsFor([&] {
        for (TaskId& task : tasks)
            task = site.run(writing(100, "note", "item,value\nbolt,1.5\n")).value("task").toString();
    });
    std::printf("%4d files are made and checked in %.0f ms\n", 100 * hundreds, making);
    Caller agent = site.as("agent");
    const QString path = site.write("report.csv", kReport);
    for (const char* edit : {"# A comment", "block = ['link.external']"}) {
        site.apply({.more = notes + edit});
        const double waited
            = millisecondsFor([&] { must(awaitTask(agent, must(submitFile(agent, "plain", {}, path)))); });
        const double rest = millisecondsFor([&] {
            for (const TaskId& task : tasks)
                must(awaitTask(agent, task));
        });
        std::printf("     after `%s`: a new file takes %.0f ms, and all are back after %.0f ms\n", edit,
                    waited, waited + rest);
    }
}

} // namespace

int main(int argc, char** argv)
try {
    const QCoreApplication application(argc, argv);
    const QStringList parts = QCoreApplication::arguments().mid(1);
    const auto isWanted = [&](const char* part) { return parts.isEmpty() || parts.contains(part); };
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    if (isWanted("inputs"))
        std::ranges::for_each(std::array{1'000'000, 100'000}, timeFilesOfOneInput);
    if (isWanted("sheets"))
        timeSheets();
    if (isWanted("rechecks"))
        std::ranges::for_each(std::array{1, 10}, timeRechecks);
    return 0;
} catch (const std::exception& error) {
    qCritical("%s", error.what());
    return 1;
}
