#include "Samples.h"
#include "inspect/Check.h"
#include "inspect/table/RowIndex.h"

#include <QRandomGenerator>

namespace countersign::test {

/// Reading tables and text, however they were saved.
class TablesTest : public QObject {
    Q_OBJECT

    static Rows randomRows(QRandomGenerator& random, int count)
    {
        const QStringList pieces{"a", "xyz", "0", " ", ",", ";", "\t", "\"", "\n", "é", "中", "😀"};
        Rows rows;
        for (int row = 0; row < count; ++row) {
            QStringList& fields = rows.emplace_back(QStringList{QString::number(row), {}, {}});
            for (int piece = random.bounded(30); piece > 0; --piece)
                fields[random.bounded(1, 3)] += pieces[random.bounded(pieces.size())];
        }
        return rows;
    }

private slots:
    void everySavedFormReadsAsTheCleanOne_data()
    {
        QTest::addColumn<QByteArray>("saved");
        const auto forms = savedTables();
        for (auto form = forms.begin(); form != forms.end(); ++form)
            QTest::newRow(qPrintable(form.key())) << *form;
    }

    void everySavedFormReadsAsTheCleanOne()
    {
        QFETCH(QByteArray, saved);
        const ContentRule rule{
            .type = "text/csv", .key = {"id"}, .columns = {{"ID"}, {"Name"}, {"price", ValueType::Number}}};
        for (const ContentRule& asked : {ContentRule(), rule}) {
            const Inspection seen = must(checkFile(sourceOf(saved), asked, {}));
            QCOMPARE(codesOf(seen.findings), "");
            QCOMPARE(seen.tables.at(0).columns, QStringList({"id", "name", "price"}));
            QCOMPARE(seen.tables.at(0).rowCount, 2);
            QCOMPARE(readRows(sourceOf(saved), seen.index, 0, 10),
                     Rows({{"007", "Müller, Ö", "-1.5"}, {"010", "two\nlines €", "20"}}));
        }
    }

    void findsTheHeader_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("header");
        QTest::addColumn<int>("titles");
        QTest::newRow("one column, one stray separator") << "name\nSmith; J\nDoe\nRoe\n" << "name" << 0;
        QTest::newRow("blank first heading") << ",a\n0,x\n1,y\n" << "|a" << 0;
        QTest::newRow("decimal commas") << "a;b\n1,5;2,5\n3,5;4,5\n" << "a|b" << 0;
        QTest::newRow("short first row") << "a,b,c\n1\n2,3,4\n" << "a|b|c" << 0;
        QTest::newRow("rows longer than the header") << "a,b\n1,2,3\n4,5,6\n" << "a|b" << 0;
        QTest::newRow("more titles than rows") << "One\nTwo\nThree\na,b\n1,2\n" << "a|b" << 3;
        QTest::newRow("merged cells over the header") << "Part,,Price,\na,b,c,d\n1,2,3,4\n" << "a|b|c|d" << 1;
        QTest::newRow("title and header alone") << "Prices\na,b\n" << "a|b" << 1;
    }

    void findsTheHeader()
    {
        QFETCH(QString, text);
        const Table table = must(checkFile(sourceOf(text.toUtf8()), {}, {})).tables.at(0);
        QTEST(table.columns.join('|'), "header");
        QTEST(static_cast<int>(table.aboveHeader.size()), "titles");
    }

    void textKeepsItsBlankLinesAndQuotes()
    {
        const Source text = sourceOf("\"one, two\r\n\r\n=three", "notes.txt");
        const Inspection seen = must(checkFile(text, {}, {}));
        QCOMPARE(seen.mediaType, "text/plain");
        QCOMPARE(readRows(text, seen.index, 0, 10), Rows({{"\"one, two"}, {""}, {"=three"}}));
    }

    /// Large enough that characters, quotes and line endings fall across the edges of blocks.
    void anyPageOfARandomTableReadsBackExactly()
    {
        QRandomGenerator random(3);
        const Rows rows = randomRows(random, 40'000);
        QString text = "n,a,b\n";
        for (QStringList fields : rows)
            text += '"' + fields.replaceInStrings("\"", "\"\"").join("\",\"") + "\"\n";
        const auto forms = savedForms(text);
        for (const char* form : {"clean", "CRLF", "CR", "UTF-16LE", "UTF-16BE"}) {
            const Source source = sourceOf(forms[form]);
            const Inspection seen = must(checkFile(source, {}, {}));
            QCOMPARE(seen.tables.at(0).rowCount, std::ssize(rows));
            Rows all;
            while (all.size() < rows.size()) {
                const Rows page = readRows(source, seen.index, std::ssize(all), random.bounded(1, 5000));
                QVERIFY(!page.empty());
                all.insert(all.end(), page.begin(), page.end());
            }
            QVERIFY2(all == rows, form);
        }
    }

    void aPairOfUtf16UnitsMayStraddleTwoBlocks()
    {
        const QString line = QString(kBlockBytes / 2 - 2, 'a') + "😀b";
        const Source text = sourceOf(savedForms(line + '\n')["UTF-16LE"], "notes.txt");
        QVERIFY(readRows(text, must(checkFile(text, {}, {})).index, 0, 2) == Rows({{line}}));
    }

    void noiseIsReadOrReportedButNeverFails()
    {
        QRandomGenerator random(4);
        const QByteArrayList pieces{"a",   ",",    ";",    "\"",   "\n",   "\r",
                                    "=",   "\xFF", "\xFE", "\xC3", "\xA9", QByteArray(1, '\0'),
                                    "sep="};
        for (int round = 0; round < 1500; ++round) {
            QByteArray bytes;
            for (int piece = random.bounded(24); piece > 0; --piece)
                bytes += pieces[random.bounded(pieces.size())];
            const Inspection seen = must(checkFile(sourceOf(bytes), {}, {}));
            const qint64 counted = seen.tables.empty() ? 0 : seen.tables[0].rowCount;
            QCOMPARE(std::ssize(readRows(sourceOf(bytes), seen.index, 0, 100)), counted);
            QVERIFY2(!seen.tables.empty() || isBlocking(seen.findings), bytes.toHex());
        }
    }
};

const bool kTablesSuite = registerSuite<TablesTest>();

} // namespace countersign::test

#include "TablesTest.moc"
