#include "Samples.h"
#include "inspect/RowPager.h"
#include "inspect/workbook/WorkbookRows.h"

namespace countersign::test {

/// What a workbook shows in place of what it stores, and what is not worth an alarm.
class SheetLooksTest : public QObject {
    Q_OBJECT

    /// Each hidden thing of this severity or more, as "code severity".
    static QString hiddenIn(const QByteArray& bytes, const QString& name = "a.xlsx",
                            Severity least = Severity::Warning)
    {
        QStringList found;
        for (const Finding& finding : checkGuarded(bytes, name).findings) {
            if (finding.severity >= least && finding.code != "active.formula")
                found.append(finding.code + ' ' + nameOf(finding.severity));
        }
        return found.join(", ");
    }

    static QString quotedIn(const QByteArray& bytes, const QString& name = "a.xlsx")
    {
        QStringList quoted;
        for (const Finding& finding : checkGuarded(bytes, name).findings)
            quoted.append(finding.excerpt);
        return quoted.join('\n');
    }

    static QByteArray written(const QString& edit)
    {
        return makeFile(
            "import xlsxwriter\nbook = xlsxwriter.Workbook('out'); sheet = book.add_worksheet('Prices')\n"
            "for n, row in enumerate([['item', 'value'], ['bolt', -1.5], ['nut', 2], ['nut', 4]]): "
            "sheet.write_row(n, 0, row)\n"
            + edit + "\nbook.close()");
    }

    static QByteArray asOds(const QByteArray& xlsx)
    {
        return makeFile(QString("open('c.xlsx', 'wb').write(bytes.fromhex('%1')); convert('c.xlsx', 'ods')")
                            .arg(xlsx.toHex()));
    }

    struct LookCase {
        const char* edit;
        const char* found;
    };
    static constexpr const char* kUnseen = "hidden.text blocking";
    static constexpr const char* kHelpers
        = "from openpyxl.styles.colors import Color\n"
          "from openpyxl.formatting.rule import *\n"
          "def fill(colour): return PatternFill('solid', colour, colour)\n"
          "def rule(*made): [sheet.conditional_formatting.add('B2:B3', each) for each in made]\n"
          "cell = sheet['B3']; white = Font(color='FFFFFF'); blue = Font(color='0000FF')\n";
    static constexpr auto kLooks = std::to_array<LookCase>({
        {R"(cell.number_format = '[=0]0.00;"12.00"')", "hidden.value blocking"},
        {"sheet['B2'].number_format = '0.0;0.0'", "hidden.value warning"},
        {"sheet['B2'].number_format = '0.0;(0.0)'", ""},
        {"cell.number_format = '0,'", "hidden.value warning"},
        {R"(cell.number_format = '0,"k"')", ""},
        {"cell.value = datetime.date(1984, 3, 17); cell.number_format = 'yyyy'", "hidden.value warning"},
        {"sheet['B2'].number_format = cell.number_format = ';;;'", kUnseen},
        {"cell.number_format = '[White]0'", kUnseen},
        {"cell.number_format = '[White]0'; cell.fill = fill('000080')", ""},
        {"cell.font = Font(color=Color(theme=4)); cell.fill = fill('4F81BD')", kUnseen},
        {"cell.font = Font(color=Color(theme=4, tint=0.99))", kUnseen},
        {"cell.font = Font(color=Color(theme=0, tint=-0.5))", ""},
        {"cell.font = Font(color=Color(indexed=12)); cell.fill = fill('0000FF')", kUnseen},
        {"rule(CellIsRule('greaterThan', ['1'], font=white))", kUnseen},
        {"rule(CellIsRule('greaterThan', ['5'], font=white))", ""},
        {"rule(CellIsRule('between', ['3', '1'], font=white))", kUnseen},
        {"rule(FormulaRule(['$A2=\"nut\"'], font=white))", kUnseen},
        {"rule(FormulaRule(['ISERROR(B2)'], font=white))", ""},
        {"rule(FormulaRule(['TODAY()>1'], font=white))", kUnseen},
        {"cell.value = 0; rule(CellIsRule('equal', ['0'], font=white))", ""},
        {"cell.fill = fill('0000FF'); rule(CellIsRule('equal', ['2'], font=blue))", kUnseen},
        {R"x(sheet['A2'].number_format = '_(* 0_);_(* (0);_(* "-"_);_(@_)')x", ""},
        {"cell.font = white; rule(CellIsRule('equal', ['2'], fill=fill('0000FF')))", ""},
        {"rule(DataBarRule('min', None, 'max', None, '0000FF', showValue=False))", "hidden.value warning"},
    });

private slots:
    void findsValuesThatAreShownOtherwise_data()
    {
        QTest::addColumn<QString>("edit");
        QTest::addColumn<QString>("found");
        for (const auto& [edit, found] : kLooks)
            QTest::newRow(edit) << edit << found;
        QTest::newRow("a rule's fill")
            << "cell.font = blue; rule(CellIsRule('equal', ['2'], fill=fill('0000FF')))" << kUnseen;
        QTest::newRow("two rules together")
            << "rule(CellIsRule('equal', ['2'], font=blue), FormulaRule(['1'], fill=fill('0000FF')))"
            << kUnseen;
        QTest::newRow("a colour by its number") << "cell.number_format = '[Color2]0'" << kUnseen;
    }
    void findsValuesThatAreShownOtherwise()
    {
        QFETCH(QString, edit);
        QTEST(hiddenIn(makeWorkbook(kHelpers + edit)), "found");
    }

    void findsTheSameInOds()
    {
        NEEDS_PROGRAM("/usr/bin/soffice", "libreoffice");
        QString edit = "first = sheet\n";
        for (const LookCase& each : kLooks)
            edit += QString("sheet = book.copy_worksheet(first)\n") + kHelpers + each.edit + '\n';
        const Inspection seen = checkGuarded(makeWorkbookAs("ods", edit), "a.ods");
        for (qint64 sheet = 1; const LookCase& each : kLooks) {
            QStringList found;
            for (const Finding& finding : seen.findings) {
                if (finding.table == sheet)
                    found.append(finding.code + ' ' + nameOf(finding.severity));
            }
            QCOMPARE(each.edit + (": " + found.join(", ")), each.edit + QString(": ") + each.found);
            ++sheet;
        }
    }

    void findsAStaleResultOnce()
    {
        const QString formulas = R"py(
book.add_worksheet('My rates').write('A1', 3)
for n, (formula, result) in enumerate([('SUM(B2:B4)', 4.5), ('-B3^2+10%', 4.1), ("B3*'My rates'!$A$1", 6),
        ('IF(B2<0,A2&" "&B3,"")', 'bolt 2'), ('ROUND(AVERAGE(B:B)/7,2)', 0.21), ('SUMIF(A:A,"nut",B:B)', 6),
        ('COUNTIF(B2:B4,">=2")', 2), ('VLOOKUP("nut",A2:B4,2,FALSE)', 2), ('SUMPRODUCT(B2:B4,B2:B4)', 22.25)]):
    sheet.write_formula(1, 2 + n, formula, None, result + (WRONG * type(result)(1)))
)py";
        QCOMPARE(hiddenIn(written("WRONG = 0" + formulas)), "");
        QCOMPARE(hiddenIn(written("WRONG = 1" + formulas)).count("hidden.value warning"), 9);
        QCOMPARE(
            hiddenIn(written("sheet.write('C2', '=B3*2'); sheet.write_formula('C3', '=RAND()', None, 7)")),
            "");

        const QByteArray chain = written(
            "sheet.write_formula('C2', '=B3*2', None, 9); sheet.write_formula('D2', '=C2+1', None, 10)");
        QCOMPARE(hiddenIn(chain), "hidden.value warning");
        const Finding stale = findingOf(checkGuarded(chain, "a.xlsx"), "hidden.value");
        QCOMPARE(stale.excerpt, "9, where the formula gives 4");
        QCOMPARE(std::pair(stale.row, stale.column), std::pair(0LL, 2LL));
    }

    void aSharedFormulaMovesWithItsCell()
    {
        const auto endingIn = [](const char* result) {
            return hiddenIn(makeWorkbook({}, QString(R"(s = 'xl/worksheets/sheet1.xml'
swap(s, '<v>-1.5</v></c>', '<v>-1.5</v></c><c r="C2"><f t="shared" si="0" ref="C2:C3">B2*B$3</f><v>-3</v></c>')
swap(s, '<v>2</v></c>', '<v>2</v></c><c r="C3"><f t="shared" si="0"/><v>%1</v></c>'))")
                                                 .arg(result)));
        };
        QCOMPARE(endingIn("4"), "");
        QCOMPARE(endingIn("-3"), "hidden.value warning");
    }

    void findsAStaleResultInOds()
    {
        NEEDS_PROGRAM("/usr/bin/soffice", "libreoffice");
        const QByteArray sound = makeWorkbookAs("ods", "sheet['B4'] = '=SUM(B2:B3)*9'");
        QCOMPARE(hiddenIn(sound, "a.ods"), "");
        QCOMPARE(hiddenIn(makeFile(QString("open('c', 'wb').write(bytes.fromhex('%1'))\n"
                                           "patch('c', \"swap('content.xml', ')*9', ')*8')\")")
                                       .arg(sound.toHex())),
                          "a.ods"),
                 "hidden.value warning");
    }

    void quotesWhatIsOutOfSightWithoutAlarm()
    {
        const QByteArray book = written(R"py(
book.define_name('Floor', '="floor 4471"')
sheet.data_validation('C2', {'validate': 'list', 'source': ['listed', 'other']})
sheet.write('ZZ5000', 'far away')
sheet.insert_textbox('H20', 'Note', {'description': 'told aloud'})
chart = book.add_chart({'type': 'column'})
chart.add_series({'values': '=Prices!$B$2:$B$4', 'categories': '=Prices!$H$2:$H$3', 'categories_data': ['gone', 'nut']})
sheet.insert_chart('H2', chart)
sheet.conditional_format('B2:B4', {'type': 'data_bar', 'data_bar_2010': True})
sheet.set_column('D:F', None, None, {'hidden': True}); sheet.set_row(8, None, None, {'hidden': True}))py");
        QCOMPARE(hiddenIn(book), "");
        const QStringList quoted = quotedIn(book).split('\n');
        for (const char* words :
             {"Floor = \"floor 4471\"", "\"listed,other\"", "far away", "told aloud", "gone"})
            QVERIFY2(quoted.contains(words), words);
        VERIFY_CONTAINS(hiddenIn(book, "a.xlsx", Severity::Info), "hidden.rows info, hidden.columns info");

        NEEDS_PROGRAM("/usr/bin/soffice", "libreoffice");
        const QString inOds = quotedIn(asOds(book), "a.ods");
        for (const char* words : {"floor 4471", "listed", "far away", "told aloud"})
            VERIFY_CONTAINS(inOds, words);
    }

    void oneCauseGivesOneFinding()
    {
        QCOMPARE(
            hiddenIn(makeWorkbook(
                "for n in range(4, 90): sheet.append(['a', n]); sheet.row_dimensions[n].hidden = n % 2")),
            "hidden.rows blocking");
        const Inspection named
            = checkGuarded(makeWorkbook("book.properties.creator = 'Orla Quill'"), "a.xlsx");
        QCOMPARE(named.findings.size(), 1U);
        QCOMPARE(named.findings[0].severity, Severity::Warning);
        QVERIFY(named.findings[0].excerpt.startsWith("Orla Quill"));
        QCOMPARE(hiddenIn(makeWorkbook(), "a.xlsx", Severity::Info), "hidden.metadata info");
        QCOMPARE(hiddenIn(makeWorkbook({}, "parts['xl/more.bin'] = bytes(range(256))")),
                 "uninspected.unsupported blocking");
    }

    void googlesOwnPartIsOnlySearched()
    {
        const auto holding = [](const char* bytes) {
            return hiddenIn(makeWorkbook({}, QString(R"(parts['xl/metadata'] = b'\x08\x01%1'
swap('xl/_rels/workbook.xml.rels', '</Rel', '<Relationship Id="g" Target="metadata" Type="a/workbookmetadata"/></Rel'))")
                                                 .arg(bytes)));
        };
        QCOMPARE(holding("en_US"), "");
        QCOMPARE(holding(kAccount), "leak.confidential blocking");
    }

    void aPageHasValuesBothAsStoredAndAsShown()
    {
        const Page page = must(
            RowPager({sourceOf(makeWorkbook(
                                   "sheet['B2'].number_format = '0.0;0.0'; sheet['B3'].number_format = '0%'"),
                               "a.xlsx")},
                     {})
                .rows({0, 2}));
        QCOMPARE(page.rows, Rows({{"bolt", "-1.5"}, {"nut", "2"}}));
        QCOMPARE(page.notes[0].disguised, QList{1});
        QCOMPARE(Page::fromJson(page.toJson()).notes[1].shown, (QMap<int, QString>{{1, "200%"}}));
    }
};

const bool kSheetLooksSuite = registerSuite<SheetLooksTest>();

} // namespace countersign::test

#include "SheetLooksTest.moc"
