#include "Samples.h"
#include "inspect/Rebuild.h"

#include <QTemporaryDir>

namespace countersign::test {

/// What a copy leaves out, and what it keeps, in each format.
class RedactionTest : public QObject {
    Q_OBJECT

    static Result<QByteArray> copied(const QByteArray& bytes, const QString& name, const Redaction& redaction)
    {
        QByteArray copy;
        TRY(writeCleanCopy(sourceOf(bytes, name), redaction, appendingTo(copy)));
        return copy;
    }

    /// Of what has this code, or with none, as a clean copy.
    static Redaction removing(const QByteArray& bytes, const QString& name, const QString& code = {})
    {
        const Inspection seen = checkGuarded(bytes, name);
        Redaction redaction{!code.isEmpty()};
        for (const Finding& finding : seen.findings) {
            if (code.isEmpty() ? !isLeftOutByCleaning(finding.code) : finding.code != code)
                continue;
            Removal& removal = redaction.removals.emplace_back(Removal{finding});
            for (qint64 at = finding.member; at >= 0; at = seen.members[at].parent)
                removal.within.prepend(seen.members[at].name);
        }
        return redaction;
    }

    static QByteArray cleaned(const QByteArray& bytes, const QString& name)
    {
        return must(copied(bytes, name, removing(bytes, name)));
    }

    /// What a Python expression makes of a file, which it knows as `name` and as `data`.
    static QString asRead(const QByteArray& bytes, const QString& name, const QString& expression)
    {
        const QTemporaryDir folder;
        must(writePrivateFile(folder.filePath(name), bytes));
        return makeFile(QString("import docx, openpyxl, tarfile\nfrom PIL import Image\nname = '%1'; data = "
                                "open(name, 'rb').read()\n"
                                "open('out', 'w').write(str(%2))")
                            .arg(folder.filePath(name), expression));
    }

    static QString paragraphsOf(const QByteArray& document)
    {
        return asRead(document, "a.docx", "'|'.join(p.text for p in docx.Document(name).paragraphs)");
    }

    static QString everyPartOf(const QByteArray& zip)
    {
        return asRead(
            zip, "a.zip",
            "[(each, zipfile.ZipFile(name).read(each)) for each in zipfile.ZipFile(name).namelist()]");
    }

    static QString pdfTextOf(const QByteArray& pdf) { return shownLines(pdf, "a.pdf").join('|'); }

    /// 0 for black and 1 for white, at each of some points of a 400 by 300 page, as another viewer draws it.
    static QString shadesOf(const QByteArray& pdf, int page, const QString& points)
    {
        return asRead(
            pdf, "a.pdf",
            QString("[round(Image.open(io.BytesIO(subprocess.check_output(['pdftoppm', '-gray', '-r', '72', "
                    "'-f', '%1', '-l', '%1', name]))).getpixel(at) / 255) for at in [%2]]")
                .arg(page)
                .arg(points));
    }

    /// A document of the paragraph "Prices rose." and then `xml`, after any `edit` of `document`.
    static QByteArray documentWith(const QString& xml, const QString& edit = {})
    {
        return makeFile(
            QString("import docx\ndocument = docx.Document(); document.add_paragraph('Prices rose.')\n%1\n"
                    "document.save('a.docx')\npatch('a.docx', r'''swap('word/document.xml', '<w:sectPr', "
                    "'%2<w:sectPr')''')")
                .arg(edit, xml));
    }

    static QString run(const QString& text, const QString& format = {})
    {
        return QString(R"(<w:r><w:rPr>%1</w:rPr><w:t xml:space="preserve">%2</w:t></w:r>)").arg(format, text);
    }

    static QByteArray pdfWith(const QString& draw, const QString& after = {})
    {
        return makeFile("from reportlab.pdfgen import canvas\nc = canvas.Canvas('out', (400, 300))\n" + draw
                        + "\nc.save()\n" + after);
    }

private slots:
    void chosenWordsGoFromText_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("words");
        QTest::addColumn<QString>("after");
        const auto row = [](const char* name, const char* before, const char* words, const char* after) {
            QTest::addRow("%s, %s", name, words) << name << before << words << after;
        };
        row("a.txt", "Ann's annual plan\r\nby ANN\r\n", "ann", "[removed]'s annual plan\r\nby [removed]\r\n");
        row("a.txt", "4471, 44710 and 4471kg", "4471", "[removed], 44710 and [removed]kg");
        row("a.txt", "Ask O’Mu\u0308l\u00ADler\n  Ltd today", "o'müller ltd", "Ask [removed] today");
        row("a.txt", "底价是四千元", "四千", "底价是[removed]元");
        row("a.txt", "a\n-----BEGIN RSA PRIVATE KEY-----\nMIIB\n-----END RSA PRIVATE KEY-----\nb",
            "-----BEGIN RSA PRIVATE KEY-----", "a\n[removed]\nb");
        row("a.csv", "item;note\r\nbolt;\"Acme; Ltd\"\r\nAcme;1,5\r\n", "acme",
            "item;note\r\nbolt;\"[removed]; Ltd\"\r\n;1,5\r\n");
        row("a.json", "{\"to\": \"\\u0041cme \\\"x\\\"\",  \"n\": 1}", "acme",
            "{\"to\": \"[removed] \\\"x\\\"\",  \"n\": 1}");
        row("a.json", R"({"floor": 4471.5, "n": 1})", "4471", R"({"floor": null, "n": 1})");
        row("a.html", "<p title='Ac&amp;me'>To <b>Ac</b>&amp;me &lt;now&gt;</p>", "ac&me",
            "<p title=\"[removed]\">To <b>[removed]</b> &lt;now&gt;</p>");
        row("a.ipynb", R"({"nbformat": 4, "cells": [{"cell_type": "raw", "source": ["For Acme"]}]})", "acme",
            R"({"nbformat": 4, "cells": [{"cell_type": "raw", "source": ["For [removed]"]}]})");
        row("a.md", "# For Acme\n\n* one\n", "acme", "# For [removed]\n\n* one\n");
    }
    void chosenWordsGoFromText()
    {
        QFETCH(QString, name);
        QFETCH(QString, before);
        QFETCH(QString, words);
        QTEST(QString(must(copied(before.toUtf8(), name, {true, {words}}))), "after");
    }

    void textKeepsItsEncoding()
    {
        const auto before = savedForms("item,note\nMüller,5 € for Acme\n");
        const auto after = savedForms("item,note\nMüller,5 € for [removed]\n");
        for (const char* form : {"UTF-8 with a mark", "UTF-16LE", "UTF-16BE", "Windows-1252", "CRLF"})
            QCOMPARE(must(copied(before[form], "a.csv", {true, {"Acme"}})), after[form]);
    }

    void noCopyIsMadeThatWouldNotDoAsAsked()
    {
        VERIFY_CONTAINS(messageOf(copied("one two", "a.txt", {true, {"one", "three"}})),
                        "“three” are not in it");
        VERIFY_CONTAINS(messageOf(copied("a,b\n1,2\n", "a.csv", {true, {}, {"cost"}})), "no column “cost”");
        VERIFY_CONTAINS(messageOf(copied("a\n1\n", "a.csv", {true, {}, {"a"}})), "No column would be left");
        VERIFY_CONTAINS(messageOf(copied("one two", "a.txt", {})), "Nothing was found");
        VERIFY_CONTAINS(messageOf(copied("Acme\n" + QByteArray("the offer for Acme stands").toBase64(),
                                         "a.txt", {true, {"Acme"}})),
                        "cannot be taken out: line 2");
    }

    void aColumnGoesFromEveryKindOfTable()
    {
        QCOMPARE(must(copied("item,Unit Cost,price\nbolt,1,2\n", "a.csv", {true, {}, {"unit_cost"}})),
                 "item,price\nbolt,2\n");
        QCOMPARE(must(copied("item,cost,price\nbolt,1,2\n", "a.csv", {true, {}, {"C"}})),
                 "item,cost\nbolt,1\n");
        QCOMPARE(asRead(must(copied(makeWorkbook(), "a.xlsx", {true, {"nut"}, {"value"}})), "a.xlsx",
                        "list(openpyxl.load_workbook(name).active.values)"),
                 "[('item',), ('bolt',)]");
        const QByteArray document = documentWith({}, "for cell, text in zip(document.add_table(2, 2)._cells, "
                                                     "['cost', 'item', '7', 'bolt']): cell.text = text");
        QCOMPARE(asRead(must(copied(document, "a.docx", {true, {}, {"cost"}})), "a.docx",
                        "[c.text for c in docx.Document(name).tables[0]._cells]"),
                 "['item', 'bolt']");
    }

    void aLeakInACellEmptiesThatCell()
    {
        const QByteArray table = QByteArray("item,note\nbolt,fine\nnut,") + kAccount + '\n';
        QCOMPARE(must(copied(table, "a.csv", removing(table, "a.csv", "leak.confidential"))),
                 "item,note\nbolt,fine\nnut,\n");
        const QByteArray book = makeWorkbook(
            QString("sheet['A3'] = '%1'; sheet.row_dimensions[2].hidden = True").arg(kAccount));
        QCOMPARE(asRead(must(copied(book, "a.xlsx", removing(book, "a.xlsx", "leak.confidential"))), "a.xlsx",
                        "list(openpyxl.load_workbook(name).active.values)"),
                 "[('item', 'value'), (None, 2)]");
        QCOMPARE(cleaned("item,value\n=1+1,-2\n", "a.csv"), "item,value\n'=1+1,-2\n");
    }

    void aDocumentLosesWordsWhereverTheyStandAndStaysADocument()
    {
        const QByteArray document
            = documentWith("<w:p>" + run("Sold to North") + run("wind today", "<w:b/>") + "</w:p>",
                           "document.core_properties.title = 'For Northwind'\n"
                           "document.sections[0].header.paragraphs[0].text = 'NORTHWIND only'");
        const QByteArray copy = must(copied(document, "a.docx", {true, {"Northwind"}}));
        QCOMPARE(paragraphsOf(copy), "Prices rose.|Sold to [removed] today");
        QCOMPARE(asRead(copy, "a.docx", "docx.Document(name).paragraphs[1].runs[1].bold"), "True");
        QVERIFY(!everyPartOf(copy).contains("northwind", Qt::CaseInsensitive));
        QCOMPARE(must(copied(document, "a.docx", {true, {"Northwind"}})), copy);
    }

    void aCleanDocumentKeepsOnlyWhatWasShown_data()
    {
        QTest::addColumn<QString>("xml");
        QTest::addColumn<QString>("paragraphs");
        const QString white = R"(<w:color w:val="FFFFFF"/>)";
        const QString gone
            = R"(<w:del w:id="1" w:author="secret"><w:r><w:delText>secret</w:delText></w:r></w:del>)";
        QTest::newRow("vanished") << "<w:p>" + run("Yes") + run(" secret", "<w:vanish/>") + "</w:p>" << "Yes";
        QTest::newRow("white") << "<w:p>" + run("Yes ") + run("our secret floor", white) + "</w:p>" << "Yes ";
        QTest::newRow("white, and also shown")
            << "<w:p>" + run("Prices rose.", white) + "</w:p><w:p>" + run("Next") + "</w:p>" << "|Next";
        QTest::newRow("tracked") << "<w:p>" + gone + R"(<w:ins w:id="2" w:author="secret">)" + run("New")
                                        + "</w:ins></w:p>"
                                 << "New";
        QTest::newRow("paragraphs joined")
            << R"(<w:p><w:pPr><w:rPr><w:del w:id="3" w:author="secret"/></w:rPr></w:pPr>)" + run("One ")
                   + "</w:p><w:p>" + run("two") + "</w:p>"
            << "One two";
        const QString unended = R"(<w:p><w:pPr><w:rPr><w:del w:id="3"/></w:rPr></w:pPr>)";
        QTest::newRow("several joined, at the end")
            << unended + run("A") + "</w:p>" + unended + run("B") + "</w:p>" + unended + run("C") + "</w:p>"
            << "ABC";
        QTest::newRow("a field that starts a program")
            << R"(<w:p><w:r><w:fldChar w:fldCharType="begin"/><w:instrText>DDEAUTO secret</w:instrText><w:fldChar w:fldCharType="separate"/></w:r>)"
                   + run("42") + R"(<w:r><w:fldChar w:fldCharType="end"/></w:r></w:p>)"
            << "42";
    }
    void aCleanDocumentKeepsOnlyWhatWasShown()
    {
        QFETCH(QString, xml);
        const QByteArray copy
            = cleaned(documentWith(xml, "document.core_properties.author = 'secret'"), "a.docx");
        QTEST(paragraphsOf(copy).section('|', 1), "paragraphs");
        QVERIFY(paragraphsOf(copy).startsWith("Prices rose."));
        QVERIFY(!everyPartOf(copy).contains("secret"));
        QCOMPARE(blockingCodes(checkGuarded(copy, "a.docx")), "");
    }

    void oneFindingGoesAndAnotherStays()
    {
        const QByteArray document
            = documentWith("<w:p>" + run("a whisper", "<w:vanish/>")
                           + R"(</w:p><w:p><w:ins w:id="2" w:author="A">)" + run("New") + "</w:ins></w:p>");
        const QByteArray copy = must(copied(document, "a.docx", removing(document, "a.docx", "hidden.text")));
        QCOMPARE(blockingCodes(checkGuarded(copy, "a.docx")), "hidden.tracked_change");
    }

    void aCroppedPictureLosesWhatWasCroppedAway()
    {
        const QByteArray document = documentWith(
            {}, "from PIL import Image\nimage = Image.new('RGB', (40, 20), 'red'); image.paste('blue', (0, "
                "0, 10, 20)); image.save('a.png')\n"
                "document.add_picture('a.png')._inline.xpath('.//a:blip')[0].addnext(docx.oxml.parse_xml("
                "'<srcRect xmlns=\"http://schemas.openxmlformats.org/drawingml/2006/main\" l=\"25000\"/>'))");
        QCOMPARE(asRead(cleaned(document, "a.docx"), "a.docx",
                        "[Image.open(io.BytesIO(p.blob)).convert('RGB').getcolors() for p in "
                        "docx.Document(name).part.package.image_parts]"),
                 "[[(600, (255, 0, 0))]]");
    }

    void slidesLoseTheirNotesAndHiddenSlides_data()
    {
        QTest::addColumn<QString>("extension");
        QTest::newRow("pptx") << "pptx";
        QTest::newRow("odp") << "odp";
    }
    void slidesLoseTheirNotesAndHiddenSlides()
    {
        NEEDS_PROGRAM("/usr/bin/soffice", "libreoffice");
        QFETCH(QString, extension);
        const QByteArray slides = makeFile(QString(R"py(
N = ' '.join(f'xmlns:{p}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for p, n in dict(office='office', draw='drawing', text='text', style='style', presentation='presentation', svg='svg-compatible').items())
def box(text, own=''): return f'<draw:frame {own} svg:x="2cm" svg:y="2cm" svg:width="20cm" svg:height="3cm"><draw:text-box><text:p>{text}</text:p></draw:text-box></draw:frame>'
notes = box('secret floor', 'presentation:class="notes"')
open('a.fodp', 'w').write(f'''<?xml version="1.0"?><office:document {N} office:mimetype="application/vnd.oasis.opendocument.presentation">
<office:automatic-styles><style:style style:name="h" style:family="drawing-page"><style:drawing-page-properties presentation:visibility="hidden"/></style:style></office:automatic-styles>
<office:body><office:presentation><draw:page>{box('Our offer')}<presentation:notes>{notes}</presentation:notes></draw:page>
<draw:page draw:style-name="h">{box('secret plan')}</draw:page></office:presentation></office:body></office:document>''')
convert('a.fodp', '%1'))py")
                                               .arg(extension));
        VERIFY_CONTAINS(everyPartOf(slides), "secret floor");
        const QByteArray copy = cleaned(slides, "a." + extension);
        QVERIFY(!everyPartOf(copy).contains("secret"));
        QCOMPARE(pdfTextOf(
                     makeFile(QString("open('c.%1', 'wb').write(bytes.fromhex('%2')); convert('c.%1', 'pdf')")
                                  .arg(extension, copy.toHex())))
                     .section('|', 0, 0),
                 "Our offer");
    }

    void aCleanPageLosesWhatRunsOrHides()
    {
        QCOMPARE(cleaned("<!doctype html><h1 onclick='go()' id=a>Offer</h1><!-- our floor\nis low "
                         "--><script>go()</script>"
                         "<p style='display:none'>Go to 204,000</p><p>Thanks",
                         "a.html"),
                 "<!doctype html><h1  id=a>Offer</h1>\n<p style='display:none'></p><p>Thanks");
        QCOMPARE(cleaned("# Offer\n\n<!-- our floor is low -->\n\n`<script>` is a tag.\n", "a.md"),
                 "# Offer\n\n\n\n`<script>` is a tag.\n");
    }

    void anArchiveKeepsItsSoundMembersAsTheyAre()
    {
        const QByteArray zip = makeFile(
            "with zipfile.ZipFile('out', 'w') as z:\n z.comment = b'secret'\n"
            " z.writestr('in/a.csv', 'a,b\\n=1+1,\"2\"\\n'); z.writestr('b.csv', '\"a\",b\\n1,2')");
        QCOMPARE(everyPartOf(cleaned(zip, "a.zip")),
                 "[('in/a.csv', b\"a,b\\n'=1+1,2\\n\"), ('b.csv', b'\"a\",b\\n1,2')]");
        const QByteArray tar
            = makeFile("import tarfile\nopen('Acme.txt', 'w').write('For Acme'); open('run', "
                       "'wb').write(open('/bin/true', 'rb').read())\n"
                       "with tarfile.open('out', 'w:gz') as t: t.add('Acme.txt'); t.add('run')");
        Redaction redaction = removing(tar, "a.tgz", "active.executable");
        redaction.words = {"Acme"};
        QCOMPARE(asRead(must(copied(tar, "a.tgz", redaction)), "a.tgz",
                        "[(m.name, m.uname, tarfile.open(name, 'r:gz').extractfile(m).read()) for m in "
                        "tarfile.open(name)]"),
                 "[('[removed].txt', '', b'For [removed]')]");
    }

    void aPdfStaysTextAndSmallButForThePagesThatLoseSomething()
    {
        NEEDS_PROGRAM("/usr/bin/pdftoppm", "poppler-utils");
        const QByteArray pdf
            = pdfWith("c.setAuthor('Ann')\nfor n in range(60): c.drawString(20, 200, f'Sheet {n} is for ' + "
                      "('Northwind Traders' if n == 1 else 'all')); c.showPage()");
        QVERIFY(cleaned(pdf, "a.pdf").size() < pdf.size());

        QByteArray copy;
        const CleanCopy made
            = must(writeCleanCopy(sourceOf(pdf, "a.pdf"), {true, {"northwind traders"}}, appendingTo(copy)));
        QVERIFY(copy.size() < pdf.size() + 5 * kKiB);
        VERIFY_CONTAINS(pdfTextOf(copy), "Sheet 0 is for all|Sheet 2 is for all");
        QCOMPARE(made.pictured.size(), 1U);
        QCOMPARE(made.pictured[0].text.trimmed(), "Sheet 1 is for");
        QCOMPARE(shadesOf(copy, 2, "(104, 95), (180, 95), (240, 95)"), "[0, 0, 1]");
    }

    void onlyThePagesThatHideSomethingBecomePictures()
    {
        const QByteArray pdf = pdfWith("for n in range(50): c.setFillGray(n % 2); c.drawString(20, 200, "
                                       "f'Words of sheet {n}'); c.showPage()");
        const QStringList left = shownLines(cleaned(pdf, "a.pdf"), "a.pdf");
        QCOMPARE(std::pair(left.size(), left.last()), std::pair(qsizetype{25}, QString("Words of sheet 48")));
    }

    void whatOnlyABlackedOutPageDrawsGoesFromTheListThatAllShare()
    {
        const QByteArray pdf = makeFile(R"py(
def stream(text, keys=''): return f'<< {keys} /Length {len(text)} >> stream\n{text}\nendstream'
def page(contents): return f'<< /Type /Page /Parent 2 0 R /MediaBox [0 0 400 300] /Resources 5 0 R /Contents {contents} 0 R >>'
def tile(step): return stream('0 0 20 20 re f', f'/PatternType 1 /PaintType 1 /TilingType 1 /BBox [0 0 20 20] /XStep {step} /YStep 40 /Resources 5 0 R')
objects = ['<< /Type /Catalog /Pages 2 0 R >>', '<< /Type /Pages /Kids [3 0 R 4 0 R] /Count 2 >>', page(6), page(7),
           '<< /Pattern << /A 8 0 R /B 9 0 R >> /XObject << /F 10 0 R >> >>', stream('/Pattern cs /A scn 0 0 200 200 re f'), stream('/F Do'),
           tile(71), tile(73), stream('/Pattern cs /B scn 0 0 200 200 re f', '/Subtype /Form /BBox [0 0 400 300]')]
body, table = '%PDF-1.4\n', ''
for n, each in enumerate(objects, 1): table += f'{len(body):010} 00000 n \n'; body += f'{n} 0 obj\n{each}\nendobj\n'
open('out', 'w').write(f'{body}xref\n0 11\n0000000000 65535 f \n{table}trailer << /Size 11 /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n'))py");
        const QByteArray copy
            = must(copied(pdf, "a.pdf", {.keepsOtherHidden = true, .areas = {{0, {0, 0, 1, 1}}}}));
        QVERIFY(copy.contains("/XStep 73") && !copy.contains("/XStep 71"));
    }

    void anAreaIsBlackedOut()
    {
        NEEDS_PROGRAM("/usr/bin/pdftoppm", "poppler-utils");
        QByteArray copy;
        const Redaction area{.keepsOtherHidden = true, .areas = {{0, {0, 0, 1, 0.5}}}};
        const QByteArray pdf
            = pdfWith("c.drawString(20, 200, 'The floor'); c.drawString(20, 50, 'The offer')");
        QCOMPARE(must(writeCleanCopy(sourceOf(pdf, "a.pdf"), area, appendingTo(copy)))
                     .pictured.at(0)
                     .text.trimmed(),
                 "The offer");
        QCOMPARE(shadesOf(copy, 1, "(5, 5), (395, 145), (395, 155)"), "[0, 0, 1]");
        const QByteArray png
            = makeFile("from PIL import Image; Image.new('RGB', (10, 20), 'red').save('out', 'png')");
        QCOMPARE(asRead(must(copied(png, "a.png", area)), "a.png",
                        "[Image.open(name).getpixel((5, y))[0] for y in (0, 9, 19)]"),
                 "[0, 0, 255]");
    }

    void aFormKeepsWhatWasFilledIn()
    {
        const QString form
            = "c.drawString(20, 250, 'Order'); c.acroForm.textfield(name='n', value='forty boxes', "
              "x=20, y=200, width=200, height=20)";
        VERIFY_CONTAINS(pdfTextOf(cleaned(pdfWith(form), "a.pdf")), "forty boxes");
        const QByteArray undrawn = pdfWith(form).replace("/AP <<", "/XY <<");
        VERIFY_CONTAINS(pdfTextOf(cleaned(undrawn, "a.pdf")), "forty boxes");
        VERIFY_CONTAINS(
            messageOf(copied(QByteArray(undrawn).replace("(forty boxes)", "<FEFF4E2D>   "), "a.pdf", {})),
            "cannot be drawn");
    }

    void aMarkUpThatCoversWordsIsNotLifted()
    {
        NEEDS_PROGRAM("/usr/bin/pdftoppm", "poppler-utils");
        const QByteArray pdf
            = pdfWith("c.drawString(20, 200, 'The floor'); c.linkURL('x', (10, 190, 200, 220))")
                  .replace("/Link /Type /Annot", QByteArray("/Redact").leftJustified(18));
        const QByteArray copy = cleaned(pdf, "a.pdf");
        QCOMPARE(pdfTextOf(copy), "");
        QCOMPARE(shadesOf(copy, 1, "(150, 95), (250, 95)"), "[0, 1]");
    }
};

const bool kRedactionSuite = registerSuite<RedactionTest>();

} // namespace countersign::test

#include "RedactionTest.moc"
