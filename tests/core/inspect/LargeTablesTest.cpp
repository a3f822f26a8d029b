#include "inspect/Check.h"
#include "inspect/FindAnyOf.h"
#include "inspect/query/KeyedSort.h"
#include "inspect/query/QueriedTable.h"
#include "inspect/scan/Cues.h"
#include "support/Suite.h"

#include <QRandomGenerator>

namespace countersign::test {

/// What is done differently for speed must find what the plain way would.
class LargeTablesTest : public QObject {
    Q_OBJECT

    static QueriedFile queried(const QByteArray& table)
    {
        const Source file = Source::of("a.csv", table);
        return {{file}, must(checkFile(file, {}, {}))};
    }

private slots:
    void findAnyOfAgreesWithTheStandardSearch()
    {
        QRandomGenerator random(1);
        for (int round = 0; round < 20'000; ++round) {
            std::string text(random.bounded(50), 'a');
            for (int marks = random.bounded(3); marks > 0 && !text.empty(); --marks)
                text[random.bounded(static_cast<int>(text.size()))] = ",\0\xFF"[random.bounded(3)];
            QCOMPARE(findAnyOf(text, ',', '\0'),
                     std::min(text.find_first_of(std::string_view(",\0", 2)), text.size()));
        }
    }

    void theSortAgreesWithTheStandardStableOne()
    {
        QRandomGenerator64 random(1);
        for (const size_t count : {0, 1, 1999, 2001, 30'001}) {
            for (const quint64 bits : {~0ULL, 0x3ULL, 0x8000'0F00'0000'1001ULL, 0xFFULL << 56}) {
                std::vector<Keyed> ours(count);
                for (RowNumber row = 0; row < count; ++row)
                    ours[row] = {random() & bits, row};
                std::vector<Keyed> theirs = ours;
                sortKeyed(ours);
                std::ranges::stable_sort(theirs, {}, &Keyed::key);
                QVERIFY(std::ranges::equal(ours, theirs, {}, &Keyed::row, &Keyed::row));
            }
        }
    }

    void aTableReadInHalvesIsWholeAndInOrder()
    {
        constexpr int kRows = 30'001;
        const auto version = [](int changed) {
            QByteArray table = "item,value,note\n";
            for (int row = 0; row < kRows; ++row)
                table += "item " + QByteArray::number(row) + ','
                         + QByteArray::number(row == changed ? 0 : row % 1000)
                         + ",\"Two\r\nlines, and \"\"a quote\"\"\"\n\n";
            return queried(table);
        };
        const QueriedFile file = version(-1);
        QueriedTable table = must(QueriedTable::of(file, {}, {}));
        const QueryResult middle = table.answer({.page = {kRows / 2 - 1, 2}});
        QCOMPARE(middle.count, kRows);
        QCOMPARE(middle.page.rows.at(0), QStringList({"item 14999", "999", "Two\nlines, and \"a quote\""}));
        QCOMPARE(middle.page.rows.at(1).front(), "item 15000");
        QCOMPARE(middle.page.notes.at(1).number, 15'001);

        const QueryResult largest = table.answer({{29, 2}, {{{.text = "ITEM"}}, RowMark::None, 1, true}});
        QCOMPARE(largest.page.rows.at(0).front() + largest.page.rows.at(1).front(), "item 29999item 998");
        QCOMPARE(table.answer({{0, 1}, {{{1, Condition::Test::Greater, "997"}}}}).count, 60);

        const QueryResult changes
            = must(QueriedTable::of(version(20'001), file, {})).answer({.page = {0, 9}});
        QCOMPARE(changes.count, 1);
        QCOMPARE(changes.page.rows.at(0).front(), "item 20001");
    }

    void rowsWithOneKeyArePairedWithTheMostAlike()
    {
        const auto changesOf = [](const QByteArray& before, const QByteArray& after) {
            QStringList listed;
            const QueryResult changes = must(QueriedTable::of(queried("key,name,price\n" + after),
                                                              queried("key,name,price\n" + before), {}))
                                            .answer({.page = {0, 9}});
            for (size_t at = 0; at < changes.page.rows.size(); ++at)
                listed << QString(nameOf(changes.page.notes.at(at).mark)) + ' '
                              + changes.page.rows.at(at).at(1);
            return listed.join(", ");
        };
        QCOMPARE(changesOf("A,bolt,10\nA,nut,20\n", "A,nut,21\n"), "changed nut, removed bolt");
        QCOMPARE(changesOf("A,nut,20\n", "A,bolt,10\nA,nut,21\n"), "added bolt, changed nut");
    }

    void longIdsAreSortedByEveryDigit()
    {
        QueriedTable table = must(QueriedTable::of(
            queried("id,name\n1790000000000000003,e\n-1790000000000000001,b\n1790000000000000001,c\n"
                    "-1790000000000000002,a\n1790000000000000002,d\n"),
            {}, {}));
        for (const bool isDescending : {false, true}) {
            QString order;
            for (const QStringList& row :
                 table.answer({{0, 9}, {.sortColumn = 0, .isDescending = isDescending}}).page.rows)
                order += row.at(1);
            QCOMPARE(order, isDescending ? "edcba" : "abcde");
        }
    }

    void aFileThatEndsInMidRowWarns()
    {
        const auto warns = [](const QByteArray& rows) {
            const Findings found
                = must(checkFile(Source::of("a.csv", "item,name,price\n" + rows), {}, {})).findings;
            return found.size() == 1 && found.front().severity == Severity::Warning;
        };
        QVERIFY(warns("A,bolt,1\nZ,na"));
        QVERIFY(!warns("A,bolt,1\nZ,na\n"));
        QVERIFY(!warns("A,bolt,1\nZ,nail,2"));
        QVERIFY(!warns("A,bolt,1\nB,nut\nZ,nail"));
    }

    void aCueIsFoundWhereverItStands()
    {
        const Cues cues({"/bin/sh", "PowerShell"});
        const auto isFound = [&](qsizetype before, const QByteArray& text, qsizetype after) {
            return must(cues.areIn(Source::of({}, QByteArray(before, '.') + text + QByteArray(after, '.'))));
        };
        const QByteArray wide = QByteArray("p o w e r s h e l l ").replace(' ', '\0');
        for (const qsizetype edge : {qint64{24}, 256 * kKiB}) {
            for (qsizetype before = edge - 24; before < edge + 4; ++before) {
                QVERIFY(isFound(before, "/bin/sh", 0));
                QVERIFY(isFound(before, "POWERsHELL", 9));
                QVERIFY(isFound(before, wide, 0));
                QVERIFY(!isFound(before, "/bin/s power shell" + wide.chopped(2), 9));
            }
        }
    }

    void findingsAreInTheOrderOfTheirRows_data()
    {
        QTest::addColumn<int>("rows");
        QTest::newRow("on one core") << 30;
        QTest::newRow("on two") << 40'000;
    }
    void findingsAreInTheOrderOfTheirRows()
    {
        QFETCH(int, rows);
        QByteArray table = "item,value\na,x\n=b,1\n=c,y\n";
        for (int row = 0; row < rows; ++row)
            table += "item " + QByteArray::number(row) + ",1\n";
        const ContentRule rule{.key = {"item"},
                               .columns = {{.name = "item"}, {.name = "value", .type = ValueType::Number}}};
        QStringList found;
        for (const Finding& each :
             must(checkFile(Source::of("a.csv", table + "a,1\n=d,1\n"), rule, {})).findings)
            found << each.code + ' ' + QString::number(each.row < 3 ? each.row : each.row - rows);
        QCOMPARE(found.join(", "), "schema.value 0, active.formula 1, schema.value 2, active.formula 2, "
                                   "schema.key 3, active.formula 4");
    }
};

const bool kLargeTablesSuite = registerSuite<LargeTablesTest>();

} // namespace countersign::test

#include "LargeTablesTest.moc"
