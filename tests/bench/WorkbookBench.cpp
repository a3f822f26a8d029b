// Workbooks of several shapes and writers, at two sizes, fully checked, beside python-calamine reading each
// in the same run. Run it with: build/release/bin/workbook-bench PYTHON, where that Python has
// python-calamine. It needs LibreOffice, openpyxl and XlsxWriter.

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
)";

constexpr const char* kListColumns = R"(key = ["sku"]
columns = [{ name = "sku", required = true }, { name = "supplier" }, { name = "agreed", type = "number" },
           { name = "quoted", type = "number" }, { name = "day", type = "date" },
           { name = "status", one_of = ["match", "differs"] }]
)";

struct Shape {
    const char* name;
    const char* extension;
    const char* script; ///< Python that writes it, `scale` times its usual size.
    const char* rule = "";
};

constexpr const char* kListScript = R"py(
with open('rows.csv', 'w') as file:
    print('sku,supplier,agreed,quoted,day,status', file=file)
    for n in range(100_000 * scale): print(f'AR-{n:08},Supplier {n % 89},{10 + n % 9973 / 7:.2f},{n % 7919 / 3:.2f},2030-01-{n % 28 + 1:02},differs', file=file)
convert('rows.csv', extension))py";

constexpr auto kShapes = std::to_array<Shape>({
    {"list", "xlsx", kListScript, kListColumns},
    {"list", "ods", kListScript, kListColumns},
    {"wide", "xlsx", R"py(
with xlsxwriter.Workbook('out') as book:
    sheet = book.add_worksheet()
    sheet.write_row(0, 0, [f'c{n}' for n in range(200)])
    for row in range(1, 2000 * scale): sheet.write_row(row, 0, [random.random() * 1000 if n % 2 else random.randrange(9999) for n in range(200)]))py"},
    {"sheets", "xlsx", R"py(
with xlsxwriter.Workbook('out') as book:
    for n in range(100 * scale):
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ['item', 'count', 'price'])
        for row in range(1, 600): sheet.write_row(row, 0, [f'I{n}-{row}', row, round(random.random() * 99, 2)]))py"},
    {"formulas", "xlsx", R"py(
with xlsxwriter.Workbook('out') as book:
    sheet = book.add_worksheet()
    sheet.write_row(0, 0, ['count', 'price', 'total'])
    for row in range(1, 50_000 * scale):
        sheet.write_row(row, 0, [row % 97, row % 89])
        sheet.write_formula(row, 2, f'=A{row + 1}*B{row + 1}', None, row % 97 * (row % 89)))py"},
    {"text", "xlsx", R"py(
book = openpyxl.Workbook(write_only=True)
sheet = book.create_sheet()
sheet.append(['id', 'note'])
words = 'the order was late and we asked for another from a café near R&D'.split()
for n in range(50_000 * scale): sheet.append([n, ' '.join(random.choices(words, k=30))])
book.save('out'))py"},
});

/// Returns our time.
double compare(const Sandpit& pit, const QString& python, const Shape& shape, int scale)
{
    const QString opening
        = QString("import openpyxl, random, xlsxwriter\nrandom.seed(1)\nscale, extension = %1, '%2'")
              .arg(scale)
              .arg(shape.extension);
    const QString book = pit.write(QString("book.") + shape.extension, makeFile(opening + shape.script));
    pit.write("policy.toml", QByteArray(kWorkbookPolicy) + shape.rule);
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
                                "book = c.load_workbook(sys.argv[1])\n"
                                "for name in book.sheet_names: book.get_sheet_by_name(name).to_python()",
                                book});
        ours.push_back(check.milliseconds);
        theirs.push_back(peer.milliseconds);
    }
    std::printf(
        "%-8s %-4s x%-2d: %6.0f ms, %.2f times calamine (%.0f ms); %4.0f MB, %.2f times calamine (%.0f MB)\n",
        shape.name, shape.extension, scale, median(ours), median(ours) / median(theirs), median(theirs),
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
        QByteArray staff = "account\n";
        for (int row = 0; row < 10'000; ++row)
            staff += "AC-" + QByteArray::number(10'000'000 + 7 * row) + '\n';
        pit.write("staff.csv", staff);
        for (const Shape& shape : kShapes) {
            const double small = compare(pit, python, shape, 1);
            std::printf("ten times the size: %.1f times the time\n", compare(pit, python, shape, 10) / small);
        }
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
