#include "Samples.h"
#include "inspect/office/WordFields.h"

namespace countersign::test {

/// What Word marks, and what its fields do.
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

    void aLinkLeadsOutsideOnlyIfItHasAnAddress()
    {
        QCOMPARE(kindOfWordField(R"( HYPERLINK  \l "_Toc1" \h )"), WordField::Bookmark);
        QCOMPARE(kindOfWordField(R"(hyperlink \l "top" "a.docx")"), WordField::Link);
        QCOMPARE(kindOfWordField(R"(HYPERLINK"a.docx")"), WordField::Link);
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
