#include "Samples.h"
#include "findings/MediaTypes.h"
#include "inspect/Rebuild.h"
#include "inspect/draw/DrawnSheets.h"
#include "inspect/sources/SourceTables.h"
#include "inspect/workbook/Workbook.h"
#include "inspect/workbook/WorkbookRows.h"

#include <QRandomGenerator>

namespace countersign::test {

/// ods and xls, and the clean copy of any workbook.
class OtherWorkbooksTest : public QObject {
    Q_OBJECT

    static QString valuesOf(const QByteArray& workbook)
    {
        const Source table = must(tableOf(sourceOf(workbook), {{{"item", {}}}}));
        return must(table.readAll(kMiB)).replace('"', "");
    }

    static QByteArray cleanCopyOf(const QByteArray& workbook)
    {
        QByteArray copy;
        must(writeCleanCopy(sourceOf(workbook, "a"), appendingTo(copy)));
        return copy;
    }

    /// One sheet, with a header and then `rows`.
    static QByteArray makeOds(const QString& rows, const QString& more = {})
    {
        return makeFile(QString(R"py(
N = ' '.join(f'xmlns:{p}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for p, n in dict(o='office', t='table', x='text', m='manifest', table='table', text='text').items())
def cell(text, own=''): return f'<t:table-cell o:value-type="string" {own}><x:p>{text}</x:p></t:table-cell>'
def row(cells, own=''): return f'<t:table-row {own}>{cells}</t:table-row>'
with zipfile.ZipFile('out', 'w') as z:
    z.writestr('mimetype', '%3')
    z.writestr('content.xml', f'<o:document-content {N}><o:body><o:spreadsheet><t:table t:name="a">' + row(cell('item')) + %1
               + '</t:table></o:spreadsheet></o:body></o:document-content>')
    manifest = ''
    %2
    z.writestr('META-INF/manifest.xml', f'<m:manifest {N}>{manifest}</m:manifest>'))py")
                            .arg(rows, more, kOds));
    }

    static constexpr const char* kEveryKind
        = "for v, f in [(datetime.date(2030, 1, 31), 'd-mmm'), (datetime.datetime(2030, 1, 31, 9, 30), "
          "'dd/mm/yy h:mm'),\n"
          "    (datetime.time(9, 30), 'h:mm'), (1.5, '[h]:mm'), (410, '00000'), (0.25, '0%'), (1234567.89, "
          "'#,##0'), (True, 'General'),\n"
          "    (' two  spaces\\n<€> _x0041', '@'), ('=B3*2', 'General'), ('=A3&\"s\"', 'General')]:\n"
          "  sheet.append(['x', v]); sheet.cell(sheet.max_row, 2).number_format = f\n";
    static constexpr const char* kAsMeant
        = "item,value\nbolt,-1.5\nnut,2\nx,2030-01-31\nx,2030-01-31 "
          "09:30:00\nx,09:30:00\nx,36:00:00\nx,00410\n"
          "x,0.25\nx,1234567.89\nx,TRUE\nx, two  spaces\n<€> _x0041\nx,4\nx,nuts\n";

private slots:
    void initTestCase() { NEEDS_PROGRAM("/usr/bin/soffice", "libreoffice"); }

    void valuesMeanTheSameInEveryFormatAndInItsCleanCopy_data()
    {
        QTest::addColumn<QString>("extension");
        for (const char* extension : {"xlsx", "ods", "xls"})
            QTest::newRow(extension) << extension;
    }
    void valuesMeanTheSameInEveryFormatAndInItsCleanCopy()
    {
        QFETCH(QString, extension);
        // To LibreOffice a boolean is a number in a format, and only ods says which.
        const QByteArray workbook = makeWorkbookAs(
            extension,
            QString(kEveryKind)
                .replace("(True, 'General')", extension == "ods" ? "('=1=1', 'BOOLEAN')" : "('TRUE', '@')"));
        QCOMPARE(valuesOf(workbook), kAsMeant);
        const QByteArray copy = cleanCopyOf(workbook);
        QCOMPARE(valuesOf(copy), kAsMeant);
        QCOMPARE(codesOf(checkGuarded(copy, "copy").findings), "");
    }

    void findsWhatAnOdsHides_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("codes");
        const auto saved = [](const char* edit, const char* codes) {
            QTest::newRow(edit) << makeWorkbookAs("ods", edit) << codes;
        };
        saved("book.create_sheet('S').sheet_state = 'hidden'", "hidden.sheet");
        saved("sheet.row_dimensions[2].hidden = sheet.column_dimensions['B'].hidden = True",
              "hidden.columns hidden.rows");
        saved("sheet['A2'].font = Font(color='FFFFFF')", "hidden.text");
        saved("sheet['B3'].number_format = ';;;'", "hidden.text");
        saved("sheet['A2'].comment = openpyxl.comments.Comment('AC-7731-90412', 'x')",
              "hidden.comment leak.confidential");
        const auto written
            = [](const char* name, const char* rows, const char* codes, const char* more = "") {
                  QTest::newRow(name) << makeOds(rows, more) << codes;
              };
        written("a million empty rows",
                "row('<t:table-cell t:number-columns-repeated=\"16384\"/>', "
                "'t:number-rows-repeated=\"1048575\"')",
                "");
        written("a million full ones",
                "row(cell('a', 't:number-columns-repeated=\"9999\"'), 't:number-rows-repeated=\"999999\"')",
                "uninspected.limit");
        const auto plainRow = [](const char* before, const char* after) {
            return QString("'%1<table:table-row><table:table-cell><text:p>AC-7731-90412</text:p></"
                           "table:table-cell></table:table-row>%2'")
                .arg(before, after)
                .toUtf8();
        };
        written("a plain row", plainRow("", ""), "leak.confidential");
        written("a plain row in an XML comment", plainRow("<!--", "-->"), "hidden.text leak.confidential");
        written("a plain row after its sheet", plainRow("</t:table>", "<t:table>"),
                "hidden.text leak.confidential");
        written("under a merge", "row(cell('a') + cell('b').replace('t:table-cell', 't:covered-table-cell'))",
                "hidden.text");
        written("text behind its value", "row(cell('AC-7731-90412', 'o:string-value=\"a\"'))",
                "hidden.text leak.confidential");
        written("formula that fetches", "row(cell('a', 't:formula=\"of:=WEBSERVICE([.A1])\"'))",
                "active.formula");
        written("another file", "row(cell('a', 't:formula=\"of:=[&apos;file:///b.ods&apos;#$S.A1]\"'))",
                "link.workbook");
        written("macro", "''", "active.macro", "z.writestr('Basic/Standard/a.txt', 'Sub Go')");
        written("stray part", "''", "uninspected.unsupported", "z.writestr('more', 'a')");
        written("password", "''", "uninspected.encrypted", "manifest = '<m:encryption-data/>'");
    }
    void findsWhatAnOdsHides()
    {
        QFETCH(QByteArray, bytes);
        QTEST(blockingCodes(checkGuarded(bytes, "a.ods")), "codes");
    }

    void aShapeIsADrawingThoughItHasNoZIndex()
    {
        for (const QString inside : {"", "<x:rect/>", "<x:regular-polygon/>"}) {
            const QByteArray ods = makeOds("row('<t:table-cell>" + inside + "</t:table-cell>')");
            const Zip zip = must(Zip::open(sourceOf(ods, "a.ods")));
            QCOMPARE(must(Workbook::open(zip))->mayHaveDrawings, !inside.isEmpty());
            QCOMPARE(hasDrawings(zip), !inside.isEmpty());
        }
    }

    void anXlsIsCheckedInFullOrHeld()
    {
        // Enough text that its store runs on through several records, in both widths.
        const QString strings = "for n in range(900): sheet.append([f'row {n} ' + 'é€'[n % 2] * 40, n])\n";
        const QByteArray plain = makeWorkbookAs("xls", strings);
        QCOMPARE(blockingCodes(checkGuarded(plain, "a.xls")), "");
        QCOMPARE(valuesOf(plain), valuesOf(makeWorkbook(strings)));
        QCOMPARE(blockingCodes(checkGuarded(
                     makeWorkbookAs(
                         "xls",
                         "book.create_sheet('S').sheet_state = 'hidden'; book['S']['A1'] = 'AC-7731-90412'\n"
                         "sheet.row_dimensions[2].hidden = sheet.column_dimensions['B'].hidden = True"),
                     "a.xls")),
                 "hidden.columns hidden.rows hidden.sheet leak.confidential");
        QCOMPARE(blockingCodes(checkGuarded(
                     makeWorkbookAs("xls", "sheet['B2'].font = Font(color='FFFFFF'); sheet['A2'].comment = "
                                           "openpyxl.comments.Comment('Too much', 'A')"),
                     "a.xls")),
                 "hidden.comment hidden.text");
        const ConverterScope none = withoutConverters();
        QRandomGenerator random(4);
        for (int round = 0; round < 200; ++round) {
            QByteArray bytes = plain;
            bytes[random.bounded(bytes.size())] = static_cast<char>(random.bounded(256));
            QVERIFY(isBlocking(checkGuarded(bytes, "a.xls").findings));
        }
    }

    void anXlsWhoseDirectoryLeadsNowhereIsStillSearched()
    {
        constexpr qsizetype kLinksOffset = 0x44; // To its two siblings and its child.
        const QByteArray plain = makeWorkbookAs("xls", "sheet['A2'] = 'AC-7731-90412'");
        const qsizetype entry = plain.indexOf(QByteArrayView("W\0o\0r\0k\0b\0o\0o\0k\0\0\0", 18));
        QVERIFY(entry > 0);
        for (const qsizetype link : {0, 4, 8}) {
            QByteArray bytes = plain;
            bytes.replace(entry + kLinksOffset + link, 4, QByteArrayView("\xF0\xFF\0\0", 4));
            VERIFY_CONTAINS(blockingCodes(checkGuarded(bytes, "a.xls")), "leak.confidential");
        }
    }

    void aCleanCopyHasOnlyWhatWasVisible()
    {
        const QString edit = "sheet.insert_cols(2); sheet['B1'] = 'account'; sheet['B2'] = 'AC-7731-90412'; "
                             "sheet.column_dimensions['B'].hidden = True\n"
                             "sheet.append(['secret', 0, 9]); sheet.row_dimensions[4].hidden = True\n"
                             "sheet.append(['=1+1', 0, 'pale']); sheet['A5'].data_type = 's'; "
                             "sheet['C5'].font = Font(color='FFFFFF')\n"
                             "sheet['A2'].comment = openpyxl.comments.Comment('Ask', 'x'); "
                             "book.create_sheet('S').sheet_state = 'hidden'";
        for (const auto& [extension, workbook] :
             {std::pair("xlsx", makeWorkbook(edit)), {"ods", makeWorkbookAs("ods", edit)}}) {
            const QByteArray copy = cleanCopyOf(workbook);
            const Inspection afresh = checkGuarded(copy, QString("a.") + extension);
            QCOMPARE(codesOf(afresh.findings), "");
            QCOMPARE(afresh.tables.size(), 1U);
            const QString visible = "item,value\nbolt,-1.5\nnut,2\n=1+1";
            QCOMPARE(valuesOf(copy), visible + '\n');
            // A real spreadsheet agrees, and does not work the text out.
            QCOMPARE(makeFile(QString("open('c.%1', 'wb').write(bytes.fromhex('%2')); convert('c.%1', 'csv')")
                                  .arg(extension, copy.toHex())),
                     visible + ",\n");
        }
    }

    void noCopyIsMadeWhereWhatIsVisibleIsInDoubt()
    {
        const QByteArray workbook
            = makeWorkbook("sheet.conditional_formatting.add('A2', "
                           "openpyxl.formatting.rule.FormulaRule(['1'], font=Font(color='FFFFFF')))");
        QByteArray copy;
        VERIFY_CONTAINS(messageOf(writeCleanCopy(sourceOf(workbook), appendingTo(copy))),
                        "conditional format");
    }
};

const bool kOtherWorkbooksSuite = registerSuite<OtherWorkbooksTest>();

} // namespace countersign::test

#include "OtherWorkbooksTest.moc"
