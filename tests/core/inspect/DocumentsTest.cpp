#include "Samples.h"
#include "findings/MediaTypes.h"

namespace countersign::test {

/// Word documents and presentations.
class DocumentsTest : public QObject {
    Q_OBJECT

    /// A document whose second paragraph is `xml`, after any `edit` of `document`.
    static QByteArray makeDocument(const QString& xml, const QString& edit = {}, const QString& patch = {})
    {
        return makeFile(
            QString("import docx\ndocument = docx.Document(); document.add_paragraph('Prices rose.')\n%1\n"
                    "document.save('a.docx')\npatch('a.docx', r'''swap('word/document.xml', '<w:sectPr', "
                    "'<w:p>%2</w:p><w:sectPr')\n%3''')")
                .arg(edit, xml, patch));
    }

    /// One slide, with a title and then `shapes`.
    static QByteArray makeSlides(const QString& shapes, const QString& attributes = {},
                                 const QString& notes = {})
    {
        return makeFile(QString(R"py(
X = 'http://schemas.openxmlformats.org/'
N = f'xmlns:a="{X}drawingml/2006/main" xmlns:p="{X}presentationml/2006/main" xmlns:r="{X}officeDocument/2006/relationships"'
def shape(text, run='', x=0, own='', fill=''):
    return (f'<p:sp><p:nvSpPr><p:cNvPr id="1" name="s" {own}/></p:nvSpPr><p:spPr><a:xfrm><a:off x="{x}" y="0"/><a:ext cx="900" cy="900"/>'
            f'</a:xfrm>{fill}</p:spPr><p:txBody><a:p><a:r>{run}<a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>')
def solid(colour): return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'
def link(kind, target): return f'<Relationships><Relationship Id="r" Type="{X}{kind}" Target="{target}"/></Relationships>'
with zipfile.ZipFile('out', 'w') as z:
    z.writestr('[Content_Types].xml', '<Types><Override PartName="/p.xml" ContentType="%4.main+xml"/></Types>')
    z.writestr('_rels/.rels', link('officeDocument', 'p.xml'))
    z.writestr('p.xml', f'<p:presentation {N}><p:sldIdLst><p:sldId id="256" r:id="r"/></p:sldIdLst><p:sldSz cx="9000" cy="6000"/></p:presentation>')
    z.writestr('_rels/p.xml.rels', link('slide', 's.xml'))
    z.writestr('s.xml', f'<p:sld {N} %2><p:cSld><p:spTree>' + shape('Title') + %1 + '</p:spTree></p:cSld></p:sld>')
    z.writestr('_rels/s.xml.rels', link('notesSlide', 'n.xml'))
    z.writestr('n.xml', f'<p:notes {N}>' + shape('%3') + '</p:notes>'))py")
                            .arg(shapes, attributes, notes, kPptx));
    }

private slots:
    void findsWhatWordWouldNotShow_data()
    {
        QTest::addColumn<QString>("xml");
        QTest::addColumn<QString>("edit");
        QTest::addColumn<QString>("codes");
        const auto row = [](const char* name, const QString& xml, const char* codes, const char* edit = "") {
            QTest::newRow(name) << xml << edit << codes;
        };
        const auto run = [](const char* properties) {
            return QString("<w:r><w:rPr>%1</w:rPr><w:t>more</w:t></w:r>").arg(properties);
        };
        const auto field
            = [](const char* code) { return QString("<w:r><w:instrText> %1</w:instrText></w:r>").arg(code); };
        row("plain", run("<w:b/>"), "");
        row("hidden", run("<w:vanish/>"), "hidden.text");
        row("hiding switched off", run(R"(<w:vanish w:val="0"/>)"), "");
        row("switched off by a stranger", run(R"(<w:vanish xmlns:x="urn:x" x:val="0"/>)"), "hidden.text");
        row("only its pilcrow hidden", "<w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>" + run(""), "");
        row("hidden by a style's parent", R"(<w:pPr><w:pStyle w:val="Child"/></w:pPr>)" + run(""),
            "hidden.text",
            "parent = document.styles.add_style('Parent', 1); parent.font.hidden = True; "
            "document.styles.add_style('Child', 1).base_style = parent");
        row("white", run(R"(<w:color w:val="FEFEFE"/>)"), "hidden.text");
        row("white on blue",
            R"(<w:pPr><w:shd w:fill="000080"/></w:pPr>)" + run(R"(<w:color w:val="FFFFFF"/>)"), "");
        row("blacked out", run(R"(<w:highlight w:val="black"/>)"), "hidden.text");
        row("tiny", run(R"(<w:sz w:val="2"/>)"), "hidden.text");
        row("deleted", "<w:del><w:r><w:delText>AC-7731-90412</w:delText></w:r></w:del>",
            "hidden.tracked_change leak.confidential");
        row("leak across runs", "<w:r><w:t>AC-77</w:t></w:r><w:r><w:t>31-90412</w:t></w:r>",
            "leak.confidential");
        row("leak in a header", "", "leak.confidential",
            "document.sections[0].header.paragraphs[0].text = 'AC-7731-90412'");
        row("link", field("HYPERLINK \"https://a.example/\""), "");
        row("DDE in two pieces", field("DDE") + "<w:r><w:instrText>AUTO cmd</w:instrText></w:r>",
            "active.macro");
        row("included text", field("INCLUDETEXT \"x\""), "link.workbook");
    }
    void findsWhatWordWouldNotShow()
    {
        QFETCH(QString, xml);
        QFETCH(QString, edit);
        QTEST(blockingCodes(checkGuarded(makeDocument(xml, edit), "a.docx")), "codes");
    }

    void aFindingPointsAtItsMarkedParagraph()
    {
        const QByteArray document = makeDocument(
            "<w:r><w:t>We pay </w:t></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>too much</w:t></w:r>"
            "<w:del><w:r><w:delText>never</w:delText></w:r></w:del><w:ins><w:r><w:t>now</w:t></w:r></w:ins>");
        const Finding hidden = findingOf(checkGuarded(document, "a.docx"), "hidden.text");
        QCOMPARE(hidden.where, "paragraph 2");
        QCOMPARE(shownLines(document, "a.docx").at(hidden.line),
                 "We pay ⟦hidden: too much⟧⟦deleted: never⟧⟦inserted: now⟧");
    }

    void onlyARemoteTemplateHoldsADocumentBack()
    {
        const auto withTemplate = [](const QString& target) {
            return blockingCodes(
                checkGuarded(makeDocument({}, {},
                                          "swap('word/_rels/document.xml.rels', '</Rel', '<Relationship "
                                          "Id=\"t\" Type=\"a/attachedTemplate\" "
                                          "TargetMode=\"External\" Target=\""
                                              + target + "\"/></Rel')"),
                             "a.docx"));
        };
        QCOMPARE(withTemplate("file:///C:/Templates/Letter.dotx"), "");
        QCOMPARE(withTemplate("https://a.example/Letter.dotm"), "active.macro");
    }

    void findsWhatAShowWouldNotShow_data()
    {
        QTest::addColumn<QByteArray>("slides");
        QTest::addColumn<QString>("codes");
        QTest::newRow("plain") << makeSlides("shape('More')") << "";
        QTest::newRow("hidden slide") << makeSlides("''", "show=\"0\"") << "hidden.sheet";
        QTest::newRow("notes") << makeSlides("''", {}, "AC-7731-90412") << "hidden.comment leak.confidential";
        QTest::newRow("hidden shape") << makeSlides("shape('More', own='hidden=\"1\"')") << "hidden.text";
        QTest::newRow("off the slide") << makeSlides("shape('More', x=9500)") << "hidden.text";
        QTest::newRow("tiny") << makeSlides("shape('More', '<a:rPr sz=\"100\"/>')") << "hidden.text";
        const QString white = "'<a:rPr>' + solid('FFFFFF') + '</a:rPr>'";
        QTest::newRow("white") << makeSlides("shape('More', " + white + ")") << "hidden.text";
        QTest::newRow("white on blue")
            << makeSlides("shape('More', " + white + ", fill=solid('000080'))") << "";
    }
    void findsWhatAShowWouldNotShow()
    {
        QFETCH(QByteArray, slides);
        QTEST(blockingCodes(checkGuarded(slides, "a.pptx")), "codes");
    }

    void onlyATableCanHaveThePolicysColumns()
    {
        QCOMPARE(blockingCodes(checkGuarded(makeDocument({}), "a.docx", {.columns = {{"item"}}})),
                 "schema.columns");
    }
};

const bool kDocumentsSuite = registerSuite<DocumentsTest>();

} // namespace countersign::test

#include "DocumentsTest.moc"
