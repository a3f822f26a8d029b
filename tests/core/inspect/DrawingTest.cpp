#include "FlatOffice.h"
#include "Samples.h"
#include "inspect/Rebuild.h"
#include "inspect/draw/Convert.h"
#include "inspect/redact/FoldedText.h"

#include <QRgb>

namespace countersign::test {

/// The one rule for hidden things: stored, and not legible on the page.
class DrawingTest : public QObject {
    Q_OBJECT

    static QByteArray makePage(const QString& draw)
    {
        return makeFile(QString(R"py(
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen import canvas
shot = Image.new('RGB', (900, 300), 'white')
for n in range(5): ImageDraw.Draw(shot).text((20, 20 + 55 * n), 'Account 4471 9902 of Northwind', 'black', ImageFont.truetype('DejaVuSans.ttf', 40))
shot, photo = ImageReader(shot), ImageReader(Image.frombytes('L', (12, 4), bytes(40 + n * 37 % 60 for n in range(48))).resize((600, 200)).convert('RGB'))
c = canvas.Canvas('out', (400, 300))
c.drawString(20, 270, 'Our offer stands')
def secret(): c.drawString(20, 200, 'floor price 4471')
%1
c.save())py")
                            .arg(draw));
    }

    static QStringList excerptsOf(const Inspection& inspection, const QString& code)
    {
        QStringList excerpts;
        for (const Finding& finding : inspection.findings) {
            if (finding.code == code && finding.severity == Severity::Blocking)
                excerpts << finding.excerpt;
        }
        excerpts.sort();
        return excerpts;
    }

    static Picture pageOf(const QByteArray& bytes, const QString& name, const PictureRequest& wanted = {})
    {
        return must(ShownFile{sourceOf(bytes, name)}.picture({}, wanted));
    }

    static qsizetype pixelsOf(const Picture& picture, QRgb colour)
    {
        const std::array<uchar, 4> wanted{uchar(qRed(colour)), uchar(qGreen(colour)), uchar(qBlue(colour)),
                                          255};
        return picture.rgba.count(QByteArrayView(wanted));
    }

private slots:
    void aPdfIsHeldToItsPixels_data()
    {
        QTest::addColumn<QString>("draw");
        QTest::addColumn<QString>("codes");
        const auto row = [](const char* name, const char* draw, const char* codes) {
            QTest::newRow(name) << draw << codes;
        };
        row("under a photograph", "secret(); c.drawImage(photo, 10, 150, 300, 100)", "hidden.text");
        row("white on a photograph", "c.drawImage(photo, 10, 150, 300, 100); c.setFillGray(1); secret()", "");
        row("hatched", "secret(); [c.line(x, 194, x + 8, 214) for x in range(10, 130, 2)]", "hidden.text");
        row("struck through", "secret(); c.line(20, 204, 110, 204)", "");
        row("on a pale band", "c.setFillGray(.9); c.rect(0, 190, 400, 30, 0, 1); c.setFillGray(0); secret()",
            "");
        row("under a pale band", "secret(); c.setFillGray(.9); c.rect(0, 190, 400, 30, 0, 1)", "hidden.text");
        row("transparent", "c.setFillAlpha(0); secret()", "hidden.text");
        row("a watermark",
            "secret(); c.setFillAlpha(.15); c.setFontSize(70); c.rotate(30); c.drawString(80, 60, 'DRAFT')",
            "");
        row("clipped away", "path = c.beginPath(); path.rect(0, 0, 9, 9); c.clipPath(path, 0); secret()",
            "hidden.text");
        row("white, a letter at a time",
            "c.setFillGray(1); [c.drawString(20 + 8 * n, 200, letter) for n, letter in "
            "enumerate('floor4471')]",
            "hidden.text");
        row("white, beneath other words",
            "c.setFillGray(1); secret(); c.setFillGray(0); c.drawString(20, 200, 'We thank you all')",
            "hidden.text");
        row("a figure covered by a new one",
            "c.drawString(20, 200, '61,375.00'); c.setFillGray(1); c.rect(18, 196, 60, 15, 0, 1); "
            "c.setFillGray(0); c.drawString(20, 200, '61,875.00')",
            "hidden.text");
        row("a screenshot", "c.drawImage(shot, 20, 100, 300, 100)", "");
        row("a box on a screenshot", "c.drawImage(shot, 20, 100, 300, 100); c.rect(80, 155, 90, 22, 0, 1)",
            "hidden.picture");
        row("a white box on a screenshot",
            "c.drawImage(shot, 20, 100, 300, 100); c.setFillGray(1); c.rect(80, 155, 90, 22, 0, 1)",
            "hidden.picture");
        row("a frame on a screenshot", "c.drawImage(shot, 20, 100, 300, 100); c.rect(80, 155, 90, 22, 1, 0)",
            "");
        row("a caption's panel on a photograph",
            "c.drawImage(photo, 10, 150, 300, 100); c.setFillGray(1); c.rect(10, 190, 300, 26, 0, 1); "
            "c.setFillGray(0); secret()",
            "");
        const char* scan
            = "c.drawImage(shot, 20, 100, 300, 100); t = c.beginText(28, 181); t.setTextRenderMode(3); "
              "t.textOut('Account 4471 9902 of Northwind'); c.drawText(t)";
        row("a searchable scan", scan, "");
        QTest::newRow("a searchable scan, blacked out")
            << QString(scan) + "; c.rect(80, 176, 70, 18, 0, 1)" << "hidden.picture hidden.text";
    }

    void aPdfIsHeldToItsPixels()
    {
        QFETCH(QString, draw);
        QTEST(blockingCodes(checkGuarded(makePage(draw), "a.pdf")), "codes");
    }

    void hiddenPartsCanBeShownAndWordsFound()
    {
        const QByteArray pdf = makePage("secret(); c.rect(15, 195, 120, 18, 0, 1)");
        const Finding covered = findingOf(checkGuarded(pdf, "a.pdf"), "hidden.text");
        QCOMPARE(covered.excerpt, "floor price 4471");
        QVERIFY(covered.box.contains(60.0 / 400, 96.0 / 300));

        constexpr QRgb kRevealedGround = 0xFFEFED;
        QCOMPARE(pixelsOf(pageOf(pdf, "a.pdf"), kRevealedGround), 0);
        const Picture revealed
            = pageOf(pdf, "a.pdf", {.revealsHidden = true, .sought = {"offer stands", "absent"}});
        QVERIFY(pixelsOf(revealed, kRevealedGround) > 1000);
        QVERIFY(revealed.found.at(0).contains(70.0 / 400, 26.0 / 300));
        QVERIFY(revealed.found.at(1).isNull());
    }

    void aDocumentInAnyFormat_data()
    {
        QTest::addColumn<QString>("extension");
        for (const char* extension : {"docx", "odt", "doc", "rtf"})
            QTest::newRow(extension) << extension;
    }

    void aDocumentInAnyFormat()
    {
        QFETCH(QString, extension);
        const QString name = "a." + extension;
        const QString styles
            = R"(text('tiny', 'fo:font-size="1pt"') + text('none', 'text:display="none"') + text('capitals', 'fo:text-transform="uppercase"'))";
        const QString honest = "p('Plain words') + p('Straße, ﬁne café', 'capitals') + ''.join(p(f'Clause "
                               "{n} holds. ' * 30) for n in range(20))";
        const Inspection plain = checkGuarded(makeOffice("text", styles, honest, extension), name);
        QCOMPARE(blockingCodes(plain), "");
        QVERIFY(plain.pageCount > 1 && plain.checks.contains("hidden"));

        const QByteArray sly = makeOffice(
            "text", styles,
            honest
                + " + p('in white', 'white') + p('too small to read', 'tiny') + p('AC-7731-90412', 'none')",
            extension);
        const Inspection found = checkGuarded(sly, name);
        QCOMPARE(blockingCodes(found), "hidden.text leak.confidential");
        QCOMPARE(excerptsOf(found, "hidden.text"),
                 QStringList({"AC-7731-90412", "in white", "too small to read"}));
        const Finding white = findingOf(found, "hidden.text");
        QCOMPARE(white.page, found.pageCount - 1);
        QCOMPARE(shownLines(sly, name).at(white.line), "⟦hidden: in white⟧");
    }

    void slidesInAnyFormat_data()
    {
        QTest::addColumn<QString>("extension");
        for (const char* extension : {"pptx", "odp", "ppt"})
            QTest::newRow(extension) << extension;
    }

    void slidesInAnyFormat()
    {
        QFETCH(QString, extension);
        const QString name = "a." + extension;
        const QString styles
            = R"('<style:style style:name="skipped" style:family="drawing-page"><style:drawing-page-properties presentation:visibility="hidden"/></style:style>')";
        const QString honest = "box(p('Our offer'), 1) + box(p('White on blue', 'white'), 3, 'navy')";
        QCOMPARE(blockingCodes(checkGuarded(
                     makeOffice("presentation", styles, "slide(" + honest + ")", extension), name)),
                 "");

        const QString body
            = "slide(" + honest
              + R"( + box(p('white on white', 'white'), 5) + box(p('under a cover'), 7) + box('', 7, 'black')
            + box(p('beside the slide'), 9, x=60) + '<presentation:notes><draw:frame presentation:class="notes"><draw:text-box>' + p('Say nothing of this')
            + '</draw:text-box></draw:frame></presentation:notes>') + slide(box(p('A spare slide'), 1), 'skipped'))";
        const Inspection found
            = checkGuarded(makeOffice("presentation", styles, '(' + body + ')', extension), name);
        QCOMPARE(excerptsOf(found, "hidden.text"),
                 QStringList({"beside the slide", "under a cover", "white on white"}));
        QCOMPARE(excerptsOf(found, "hidden.comment"), {"Say nothing of this"});
        QCOMPARE(excerptsOf(found, "hidden.sheet"), {"A spare slide"});
    }

    void oldSlidesKeepTheirMacrosAmongTheirRecords()
    {
        const QByteArray slides = makeOffice("presentation", "''", "slide(box(p('aaaaaaaaaa'), 1))", "ppt");
        const auto hasMacros = [&](const char* flag) {
            const QByteArray atom
                = QByteArray::fromHex(QByteArray("020000040C00000003000000") + flag + "00000002000000");
            const auto scope = withoutConverters();
            return blockingCodes(
                       checkGuarded(QByteArray(slides).replace(QByteArray("a\0", 2).repeated(10), atom),
                                    "a.ppt"))
                .contains("active.macro");
        };
        QVERIFY(hasMacros("01") && !hasMacros("00"));
    }

    void everyPageIsJudgedWhereAllShareTheirPictures()
    {
        const Inspection seen = checkGuarded(
            makePage("for n in range(120): c.drawImage(photo, 10, 150, 300, 100); c.setFillGray(1); "
                     "c.drawString(20, 50 if n in (31, 32, 96, 119) else 200, f'Sheet {n}'); c.showPage()"),
            "a.pdf");
        QCOMPARE(excerptsOf(seen, "hidden.text"),
                 QStringList({"Sheet 119", "Sheet 31", "Sheet 32", "Sheet 96"}));
    }

    void aListsLabelIsOnThePageAndNowhereInTheText()
    {
        const QByteArray document = makeFile(R"py(
import docx
document = docx.Document(); document.add_paragraph('Bolts', 'List Number'); document.save('a.docx')
patch('a.docx', '''swap('word/numbering.xml', '<w:lvlText w:val="%1."/>', '<w:lvlText w:val="floor 4471"/><w:rPr><w:color w:val="FFFFFF"/></w:rPr>')'''))py");
        QCOMPARE(excerptsOf(checkGuarded(document, "a.docx"), "hidden.text"), {"floor 4471"});
    }

    void aChartHidesOnlyTheCellsThatItCovers()
    {
        const auto withChartAt = [](const QString& cell) {
            return makeWorkbook(
                QString("from openpyxl.chart import BarChart, Reference\nchart = BarChart()\n"
                        "chart.add_data(Reference(sheet, 2, 2, 2, 3)); sheet['E9'] = 'floor 4471'; "
                        "sheet['A4'] = 'a long text in a narrow column'; sheet['B4'] = 1\n"
                        "sheet.add_chart(chart, '%1')")
                    .arg(cell));
        };
        QCOMPARE(blockingCodes(checkGuarded(withChartAt("G2"), "a.xlsx")), "");
        QCOMPARE(excerptsOf(checkGuarded(withChartAt("D5"), "a.xlsx"), "hidden.text"), {"floor 4471"});
        QByteArray copy;
        QCOMPARE(messageOf(writeCleanCopy(sourceOf(withChartAt("G2"), "a.xlsx"), {}, appendingTo(copy))),
                 "ok");
        VERIFY_CONTAINS(
            messageOf(writeCleanCopy(sourceOf(withChartAt("D5"), "a.xlsx"), {}, appendingTo(copy))),
            "would uncover");
    }

    void aWorkbookWithAChartThatIsTooLargeToDrawGetsNoCopy()
    {
        const QString large = "for n in range(600): sheet.append([n])\nsheet.cell(2, 1000, 1)\n";
        const QString chart = "from openpyxl.chart import BarChart\nsheet.add_chart(BarChart(), 'A1')";
        const auto copying = [](const QString& edit) {
            QByteArray copy;
            return messageOf(writeCleanCopy(sourceOf(makeWorkbook(edit), "a.xlsx"), {}, appendingTo(copy)));
        };
        QCOMPARE(copying(large), "ok");
        VERIFY_CONTAINS(copying(large + chart), "would uncover");
    }

    void aWorkbookIsDrawnWithoutItsHiddenSheets()
    {
        const QByteArray book
            = makeWorkbook("book.create_sheet('Costs').sheet_state = 'hidden'; book['Costs']['A1'] = 1\n"
                           "book.create_sheet('Last')['A1'] = 0.25; book['Last']['A1'].number_format = '0%'");
        const Picture last = pageOf(book, "a.xlsx", {.page = 1, .sought = {"25%"}});
        QCOMPARE(last.pageCount, 2);
        QVERIFY(!last.found.at(0).isEmpty());
    }

    void aFootnotesMarkAndASpareHeaderHoldNothingBack()
    {
        const QString note
            = "'<text:p>Sales rose<text:note "
              "text:note-class=\"footnote\"><text:note-citation>1</text:note-citation>"
              "<text:note-body>' + p('In May') + '</text:note-body></text:note> again.</text:p>'";
        QCOMPARE(blockingCodes(checkGuarded(makeOffice("text", "''", note, "docx"), "a.docx")), "");
        const QByteArray letter = makeFile(
            "import docx\nd = docx.Document(); d.add_paragraph('Dear supplier'); s = d.sections[0]\n"
            "s.different_first_page_header_footer = True; s.header.paragraphs[0].text = 'Letter, continued'; "
            "d.save('out')");
        QCOMPARE(findingOf(checkGuarded(letter, "a.docx"), "hidden.text").severity, Severity::Warning);
    }

    void markdownDropsACellPastItsHeader()
    {
        const QByteArray table
            = "| Part | Cost |\n|---|---|\n| Bolt | 2 |\n| `a|b` | 3 |\n\nA | bar | in prose\n";
        QCOMPARE(blockingCodes(checkGuarded(table, "a.md")), "");
        QCOMPARE(excerptsOf(checkGuarded(QByteArray(table).replace("2 |", "2 | floor 4471 |"), "a.md"),
                            "hidden.text"),
                 {"floor 4471 |"});
    }

    void wordsToRemoveAreFoundAcrossAHyphenAndInAnAddress()
    {
        for (const char* text :
             {"pay North-\nwind Traders now", "?q=Northwind%20Traders&", "anti-Northwind Traders"})
            QVERIFY2(FoldedText(text).find(FoldedText("Northwind Traders")).size() == 1, text);
    }

    void aMetafileIsReadForItsWords()
    {
        const Inspection picture = checkGuarded(
            makeOffice("presentation", "''", "slide(box(p('AC-7731-90412'), 1))", "emf"), "a.emf");
        QCOMPARE(picture.mediaType, kEmf);
        QCOMPARE(blockingCodes(picture), "leak.confidential");
    }

    void whatAReaderWouldUnfoldOrScrollToIsNotHidden()
    {
        const QString page
            = "<style>p { color: #222 } @media print { h1 { display: none } }</style><h1>Offer</h1>"
              "<nav style='position: fixed; top: 0; right: 0; background: #eee'>Contents</nav>"
              "<details><summary>More</summary><p>The small print</details>"
              "<pre style='width: 300px; overflow: auto'>"
              + QString("a long line ").repeated(30)
              + "of code</pre>"
                "<div style='height: 80px; overflow: scroll'>"
              + QString("<p>One of many rows").repeated(90)
              + "<p>The last row</div>"
                "<select><option>Bolts<option>Washers</select>"
                "<b style='background: linear-gradient(#f06, #40f); background-clip: text; color: "
                "transparent'>1.2 million</b>"
                "<footer style='position: fixed; bottom: 0; height: 90px; width: 100%; background: "
                "#eee'>Acme</footer>";
        QCOMPARE(blockingCodes(checkGuarded(page.toUtf8(), "a.html")), "");
    }

    void markdownIsDrawnWithThePicturesBesideIt()
    {
        const QByteArray bundle
            = makeFile("from PIL import Image\nImage.new('RGB', (200, 100), '#123456').save('c.png')\n"
                       "with zipfile.ZipFile('out', 'w') as z: z.writestr('r/a.md', '# "
                       "Spend\\n\\n![](../art/c.png)'); z.write('c.png', 'art/c.png')");
        const ShownFile report = must(ShownFile::within(sourceOf(bundle, "a.zip"), {0}));
        QVERIFY(pixelsOf(must(report.picture({}, {})), 0x123456) > 10'000);
    }

    void aFileThatCannotBeDrawnIsHeldWithTheCause()
    {
        const ConverterScope hung([](const QByteArray&, const Conversion&) {
            return fail(ErrorCode::LimitTime, "It took too long.");
        });
        const QByteArray document
            = makeFile("import docx\nd = docx.Document(); d.add_paragraph('AC-7731-90412'); d.save('out')");
        const Inspection inspection = checkGuarded(document, "a.docx");
        QCOMPARE(blockingCodes(inspection), "leak.confidential uninspected.limit");
        VERIFY_CONTAINS(findingOf(inspection, "uninspected.limit").message, "It took too long.");
        QVERIFY(!inspection.checks.contains("hidden"));
    }

    /// Long paragraphs run over pages, past headers, footers and numbers. One word at a time is made white.
    void exactlyThePlantedWordsAreFound()
    {
        const QByteArray document = makeFile(R"py(
import docx, random
random.seed(20)
words = 'the price of each bolt and nut rose by 12 or 4.5 per cent, as agreed with our well-known supplier in May'.split()
document = docx.Document()
document.sections[0].header.paragraphs[0].text = 'The price of each part'
document.sections[0].footer.paragraphs[0].text = 'As agreed in May'
for n in range(40):
    place = document.add_table(1, 3).cell(0, n % 3).paragraphs[0] if n % 5 == 0 else document.add_paragraph(style='List Number' if n % 3 else None)
    place.add_run(' '.join(random.choices(words, k=random.randint(1, 200))) + ' ')
    if n % 4 == 0: place.add_run(f'planted{n:02}').font.color.rgb = docx.shared.RGBColor(255, 255, 255)
    place.add_run(' ' + ' '.join(random.choices(words, k=random.randint(0, 60))))
document.save('out'))py");
        QStringList planted;
        for (int n = 0; n < 40; n += 4)
            planted << QString("planted%1").arg(n, 2, 10, QChar('0'));
        QCOMPARE(excerptsOf(checkGuarded(document, "a.docx"), "hidden.text"), planted);
    }
};

const bool kDrawingSuite = registerSuite<DrawingTest>();

} // namespace countersign::test

#include "DrawingTest.moc"
