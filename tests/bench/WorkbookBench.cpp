// A workbook of 100,000 rows and one of a million, fully checked, beside python-calamine reading each in the
// same run. Run it with: build/release/bin/workbook-bench PYTHON, where that Python has python-calamine. It
// needs LibreOffice.

#include "Measure.h"
#include "support/Installation.h"

#include <QCoreApplication>

#include <cstdio>

using namespace countersign;
using namespace countersign::test;

namespace {

constexpr const char* kWorkbookPolicy = R"(name = "bench"
tenant = "acme"
purpose.result = "A priced list"
inputs.staff = { columns = ["account"], confidential = ["account"] }
[artifacts.book]
file = "*"
key = ["sku"]
columns = [{ name = "sku", required = true }, { name = "supplier" }, { name = "agreed", type = "number" },
           { name = "quoted", type = "number" }, { name = "day", type = "date" },
           { name = "status", one_of = ["match", "differs"] }]
)";

QString writeWorkbook(const Sandpit& pit, const QString& extension, int rows)
{
    return pit.write("book." + extension, makeFile(QString(R"py(
with open('rows.csv', 'w') as file:
    print('sku,supplier,agreed,quoted,day,status', file=file)
    for n in range(%1): print(f'AR-{n:08},Supplier {n % 89},{10 + n % 9973 / 7:.2f},{n % 7919 / 3:.2f},2030-01-{n % 28 + 1:02},differs', file=file)
convert('rows.csv', '%2'))py")
                                                       .arg(rows)
                                                       .arg(extension)));
}

/// Returns our time.
double compare(const Sandpit& pit, const QString& python, const QString& extension, int rows)
{
    const QString book = writeWorkbook(pit, extension, rows);
    std::vector<double> ours;
    std::vector<double> theirs;
    Cost check;
    Cost peer;
    for (int round = 0; round < 5; ++round) {
        check = measure(siblingProgram("countersign"),
                        {"inspect", book, "--rows", "0", "--policy", pit.path("policy.toml"), "--input",
                         "staff=" + pit.path("staff.csv")});
        peer = measure(python, {"-c",
                                "import sys, python_calamine as c; "
                                "c.load_workbook(sys.argv[1]).get_sheet_by_index(0).to_python()",
                                book});
        ours.push_back(check.milliseconds);
        theirs.push_back(peer.milliseconds);
    }
    std::printf(
        "%-4s %7d rows: %6.0f ms, %.2f times calamine (%.0f ms); %4.0f MB, %.2f times calamine (%.0f MB)\n",
        qPrintable(extension), rows, median(ours), median(ours) / median(theirs), median(theirs),
        check.megabytes, check.megabytes / peer.megabytes, peer.megabytes);
    return median(ours);
}

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const QString python = QCoreApplication::arguments().value(1, "python3");
    try {
        const Sandpit pit;
        pit.leaveOutSystemSignatures();
        qputenv("COUNTERSIGN_HOME", QFile::encodeName(pit.home().path()));
        pit.write("policy.toml", kWorkbookPolicy);
        QByteArray staff = "account\n";
        for (int row = 0; row < 10'000; ++row)
            staff += "AC-" + QByteArray::number(10'000'000 + 7 * row) + '\n';
        pit.write("staff.csv", staff);
        for (const char* extension : {"xlsx", "ods"}) {
            const double small = compare(pit, python, extension, 100'000);
            std::printf("ten times the rows: %.1f times the time\n",
                        compare(pit, python, extension, 1'000'000) / small);
        }
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
