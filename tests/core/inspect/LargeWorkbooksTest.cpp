#include "Samples.h"
#include "base/Limits.h"
#include "inspect/archive/Zip.h"
#include "inspect/workbook/RowRelay.h"

#include <QRandomGenerator>

namespace countersign::test {

/// Those whose parts are read in chunks, on several threads.
class LargeWorkbooksTest : public QObject {
    Q_OBJECT

    static QByteArray zipOf(const QByteArray& member)
    {
        QByteArray zipped;
        must(writeZip({{"part", member}}, appendingTo(zipped)));
        return zipped;
    }

    static QByteArray numberedLines(qint64 size)
    {
        QByteArray lines;
        while (lines.size() < size)
            lines += QByteArray::number(lines.size()) + QByteArray(100, '-') + '\n';
        return lines.first(size);
    }

    static Source largeMemberOf(const QByteArray& zipped)
    {
        return must(Zip::open(Source::of("a.zip", zipped))).largeMember("part").value();
    }

    static QByteArray longWorkbook(const QString& extension)
    {
        const QString edit = QString("for n in range(12000): sheet.append([f'item {n}', n])\n"
                                     "sheet.append(['%1', 1]); sheet.row_dimensions[9000].hidden = True\n"
                                     "book.create_sheet('Last').append(['the', 'end'])")
                                 .arg(kAccount);
        return makeWorkbookAs(extension, edit);
    }

private slots:
    void aLargeMemberIsReadFromAnyPlace()
    {
        QRandomGenerator random(1);
        for (const qint64 size : {kChunkBytes + 1, 2 * kChunkBytes, 12 * kChunkBytes + 77}) {
            const QByteArray member = numberedLines(size);
            const Source source = largeMemberOf(zipOf(member));
            QVERIFY(must(source.read(size - 1, 9)) == member.last(1));
            for (int round = 0; round < 40; ++round) {
                const qint64 offset = random.bounded(size);
                const qint64 length = random.bounded(2 * kChunkBytes);
                QVERIFY(must(source.read(offset, length)) == member.mid(offset, length));
            }
        }
    }

    void aLargeMemberIsHeldToItsSizeAndChecksum()
    {
        const QByteArray sound = zipOf(numberedLines(2 * kChunkBytes + 2));
        const qsizetype directory = sound.lastIndexOf("PK\1\2");
        constexpr qsizetype kCrcAt = 16;
        constexpr qsizetype kSizeAt = 24;
        for (const auto& [at, change] : std::map<qsizetype, int>{{directory + kCrcAt, 1},
                                                                 {directory + kSizeAt, 2},
                                                                 {directory + kSizeAt + 1, 1},
                                                                 {sound.size() / 2, 4}}) {
            QByteArray changed = sound;
            changed[at] = static_cast<char>(changed[at] ^ change);
            const auto read = largeMemberOf(changed).readAll(kGiB);
            QVERIFY(!read);
            QCOMPARE(read.error().code, ErrorCode::InputInvalid);
        }
        QVERIFY(largeMemberOf(sound).readAll(kGiB));
    }

    void everyRowOfALongSheetIsCheckedInOrder()
    {
        for (const QString extension : {"xlsx", "ods"}) {
            const QByteArray bytes = longWorkbook(extension);
            const Inspection inspection = checkGuarded(bytes, "a." + extension);
            QCOMPARE(blockingCodes(inspection), "hidden.rows leak.confidential");
            QCOMPARE(findingOf(inspection, "leak.confidential").row, 12'002);
            QCOMPARE(inspection.tables.at(0).rowCount, 12'003);
            QCOMPARE(inspection.tables.at(1).columns, QStringList({"the", "end"}));

            const auto book = must(Workbook::open(Source::of("a", bytes)));
            qint64 rows = 0;
            must(readOnOtherCore(*book, book->sheets.front(), {[&](const SheetRow& row) {
                ++rows;
                return row.record.start().line == rows && rows < 5000;
            }}));
            QCOMPARE(rows, 5000);
        }
    }
};

const bool kLargeWorkbooksSuite = registerSuite<LargeWorkbooksTest>();

} // namespace countersign::test

#include "LargeWorkbooksTest.moc"
