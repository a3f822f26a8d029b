#include "Samples.h"
#include "base/Json.h"
#include "inspect/RowPager.h"
#include "inspect/prepared/AllowedValues.h"
#include "inspect/prepared/KeyTable.h"
#include "inspect/prepared/Prepared.h"

namespace countersign::test {

class ReadOnceTest : public QObject {
    Q_OBJECT

    /// Adds the bytes that are read of it to `count`.
    static Source metered(const QByteArray& bytes, const QString& name, std::atomic<qint64>& count)
    {
        return {name, bytes.size(), [bytes, &count](qint64 offset, qint64 length) -> Result<QByteArray> {
                    QByteArray piece = bytes.mid(offset, length);
                    count += piece.size();
                    return piece;
                }};
    }

    /// Each of its three departments has a hundred people, and the first a mean pay of 56,449.5.
    static QByteArray staff()
    {
        QByteArray rows = "id,name,dept,grade,currency,pay\n";
        for (int row = 0; row < 300; ++row)
            rows += QString("E-%1,Orla Quill%2%3,%4,%5,%6,%7\n")
                        .arg(1000 + row)
                        .arg(QChar('a' + row / 20))
                        .arg(QChar('a' + row % 20))
                        .arg(std::array{"Sales", "Works", "Legal"}.at(row % 3))
                        .arg(row % 7 + 1)
                        .arg(row == 4 ? "USD" : "EUR")
                        .arg(41'005 + 104 * row + row % 2)
                        .toUtf8();
        return rows;
    }

    static InputGuard guard()
    {
        return {"staff",
                {{"id", {}}, {"name", {}}, {"dept", {}}, {"grade", {}}, {"currency", {}}, {"pay", {}}},
                {"name", "pay"}};
    }

    static File packed(const QJsonObject& recipe)
    {
        File file = must(File::inMemory({}));
        must(writePrepared(recipe, {Source::of("staff", staff()), Source::of(guard().original(), staff())},
                           [&](QByteArrayView bytes) { return file.write(bytes); }));
        return file;
    }

private slots:
    void whatIsPreparedGivesTheSameFindingsWithNoInputRead_data()
    {
        QTest::addColumn<QString>("content");
        QTest::addColumn<bool>("isProven");
        QTest::addColumn<QString>("codes");
        QTest::newRow("nothing of it") << "a,b\nc,d\n" << false << "";
        QTest::newRow("a name") << "a,b\n\"Quillab, Orla\",d\n" << false << "leak.confidential";
        QTest::newRow("rounded pay")
            << "a\n41110\n41010\n41320\n41210\n41530\n41420\n41730\n41630\n41940\n41840\n"
            << false << "leak.confidential";
        QTest::newRow("a mean") << "dept,mean pay\nSales,56449.5\nWorks,56553.5\nLegal,56657.5\n"
                                << false << "";
        QTest::newRow("a maximum") << "dept,max pay\nSales,71894\nWorks,71997\nLegal,72102\n"
                                   << false << "leak.confidential";
        QTest::newRow("two labels") << "dept,grade,count\nSales,1,15\nWorks,2,15\nLegal,3,15\n"
                                    << false << "";
        QTest::newRow("true values") << "id,grade,listed\nE-1000,1,2\nE-1004,5,5\n" << true << "";
        QTest::newRow("a false value") << "id,grade,listed\nE-1000,1,2\nE-1004,6,5\n"
                                       << true << "proof.contradicted";
    }

    void whatIsPreparedGivesTheSameFindingsWithNoInputRead()
    {
        QFETCH(const QString, content);
        QFETCH(const bool, isProven);
        QFETCH(const QString, codes);
        ContentRule rule{.guards = {guard()}, .inputs = {guard()}};
        if (isProven) {
            rule.columns
                = {{.name = "id", .from = "staff.id"}, {.name = "grade", .from = "staff.grade"}, {"listed"}};
            rule.compare = ComparedColumns{"grade", "listed"};
        }
        std::atomic<qint64> read = 0;
        const auto check = [&] {
            return must(
                checkFile(sourceOf(content.toUtf8()), rule,
                          {metered(staff(), "staff", read), metered(staff(), guard().original(), read)}));
        };
        const Inspection alone = check();
        QCOMPARE(blockingCodes(alone), codes);
        QVERIFY(read.exchange(0) > 0);

        const PreparedScope scope(packed);
        QCOMPARE(check().toJson(), alone.toJson());
        QCOMPARE(read.load(), 0);
    }

    void aColumnsValuesArePreparedWithTheirKey()
    {
        const PreparedScope scope(packed);
        AllowedValues pay;
        must(prepare(pay, {{.type = ValueType::Number, .from = "staff.pay"}, {guard()}}, {}));
        QVERIFY(pay.has("41005") && pay.has("72102.00"));
        QVERIFY(!pay.has("41006") && !pay.has("E-1000"));
    }

    void aPreparedFileThatIsCutShortHoldsTheFile()
    {
        const PreparedScope scope([](const QJsonObject& recipe) {
            const File whole = packed(recipe);
            return must(File::inMemory(must(whole.readAt(0, whole.size() / 2))));
        });
        const Inspection found = must(checkFile(sourceOf("a,b\nc,d\n"), {.guards = {guard()}}, {}));
        QCOMPARE(blockingCodes(found), "uninspected.damaged");
    }

    void aKeyTableHasWhatWasAddedAndNothingElse()
    {
        KeyTable<quint32> table;
        for (quint32 key = 0; key < 5000; ++key)
            QVERIFY(table.add(quint64{key} * 2, key).second);
        QCOMPARE(table.add(14, 0).first, 7U);
        QCOMPARE(table.size(), 5000U);
        for (quint32 key = 0; key < 5000; ++key) {
            const quint32* value = table.find(quint64{key} * 2);
            QVERIFY(value && *value == key && !table.find(quint64{key} * 2 + 1));
        }
    }

    void pagingThroughASheetReadsItOnlyAFewTimes()
    {
        const QByteArray book = makeFile(R"(
import openpyxl
book = openpyxl.Workbook()
book.active.append(['item', 'value'])
for n in range(3000): book.active.append([f'P-{n}', '=1+1' if n % 500 == 0 else n])
book.create_sheet('Other').append(['item', 'value'])
book['Other'].append(['last', 1])
book.save('out'))");
        std::atomic<qint64> read = 0;
        const ShownFile file{metered(book, "book.xlsx", read)};
        const QJsonObject index = file.outline().index;
        read = 0;
        const Page whole = must(file.rows(index, {0, 3000}));
        QCOMPARE(whole.rows.size(), 3000U);
        const qint64 once = read.exchange(0);

        RowPager pager(file, index);
        Page paged;
        for (qint64 first = 0; first <= 3000; first += 30) {
            const Page page = must(pager.rows({first, 30}));
            paged.rows.insert(paged.rows.end(), page.rows.begin(), page.rows.end());
            paged.notes.insert(paged.notes.end(), page.notes.begin(), page.notes.end());
        }
        QCOMPARE(paged.toJson(), whole.toJson());
        QVERIFY2(read <= 8 * once, qPrintable(QString("%1 against %2").arg(read.load()).arg(once)));
        read = 0;
        QCOMPARE(must(pager.rows({2001, 1})).rows, Rows({{"P-2001", "2001"}}));
        QCOMPARE(read.load(), 0);
        QCOMPARE(must(pager.rows({0, 5, 1})).rows, Rows({{"last", "1"}}));
    }
};

const bool kReadOnceSuite = registerSuite<ReadOnceTest>();

} // namespace countersign::test

#include "ReadOnceTest.moc"
