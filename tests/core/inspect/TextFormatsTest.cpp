#include "Verdict.h"
#include "findings/MediaTypes.h"
#include "inspect/text/WebPage.h"

namespace countersign::test {

/// Notebooks, XML, patches and other plain text, and what is routine in JSON and SVG.
class TextFormatsTest : public QObject {
    Q_OBJECT

    static constexpr const char* kDot = "R0lGODlhAQABAIAAAP8AAP///ywAAAAAAQABAAACAkQBADs=";

    static QString notebookOf(const QString& cells, const QString& metadata = {});
    static QString cellShowing(const QString& data);
    static QString proseCell(const QString& source, bool hasPicture = false);

    // Defined below, since moc misreads their raw strings.
private slots:
    void findsWhatMatters_data();
    void findsWhatMatters();
    void aBinaryFileInAPatchIsChecked();
    void eachKindBecomesOnePage();
};

QString TextFormatsTest::notebookOf(const QString& cells, const QString& metadata)
{
    return QString(R"({"cells": [%1], "metadata": {%2}, "nbformat": 4, "nbformat_minor": 4})")
        .arg(cells, metadata);
}

QString TextFormatsTest::cellShowing(const QString& data)
{
    return R"({"cell_type": "code", "execution_count": 7, "metadata": {}, "source": ["a < 1\n", "b"], "outputs": )"
           R"([{"output_type": "display_data", "metadata": {}, "data": {)"
           + data + "}}]}";
}

QString TextFormatsTest::proseCell(const QString& source, bool hasPicture)
{
    const QString attached = QString(R"(, "attachments": {"dot.gif": {"image/gif": "%1"}})").arg(kDot);
    return QString(R"({"cell_type": "markdown", "source": "%1"%2})").arg(source, hasPicture ? attached : "");
}

void TextFormatsTest::findsWhatMatters_data()
{
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("codes");
    const auto row = [](const char* name, const QString& text, const char* codes) {
        QTest::newRow(qPrintable(name + (": " + text.right(200).simplified()))) << name << text << codes;
    };
    const auto cells
        = [&](const QString& text, const char* codes) { row("a.ipynb", notebookOf(text), codes); };
    cells(cellShowing(R"("text/html": ["<table><tr><td>1</table>"], "text/plain": "1")"), "");
    cells(cellShowing(QString(R"("image/gif": "%1\n")").arg(kDot)), "");
    cells(cellShowing(R"("text/html": "<b>1</b>", "text/plain": ["AC-7731-", "90412"])"),
          "leak.confidential");
    cells(cellShowing(R"("text/plain": "AC-7731-\u001b[31m90412")"), "leak.confidential");
    cells(cellShowing(R"("text/plain": "1")")
              .replace("\"execution_count\": 7, \"metadata\": {}", R"("metadata": {"collapsed": true})"),
          "hidden.text(warning)");
    cells(cellShowing(R"("application/json": {"a": ["AC-7731-90412"]})"), "leak.confidential");
    cells(cellShowing(R"~("text/html": "<script>go()</script>")~"), "active.script");
    cells(cellShowing(R"~("application/javascript": "go()")~"), "active.script");
    cells(cellShowing(R"("image/png": "AAECAwQF")"), "uninspected.unsupported");
    cells(proseCell("![](attachment:dot.gif)", true), "");
    cells(proseCell("Prices", true), "hidden.attachment");
    cells(proseCell("```") + ',' + proseCell("a <script>go()</script>"), "active.script");
    cells(R"({"cell_type": "code", "source": "a", "metadata": {"jupyter": {"source_hidden": true}}})",
          "hidden.metadata(info) hidden.text(warning)");
    cells(R"({"cell_type": "code", "source": "a", "more": ["AC-7731-90412"]})",
          "hidden.metadata(warning) leak.confidential");
    cells(R"({"cell_type": "code", "source": "a", "source": "b"})", "uninspected.damaged");
    row("a.ipynb", notebookOf("", R"("kernelspec": {"name": "python3"})"), "hidden.metadata(info)");
    row("a.ipynb", notebookOf("", R"("authors": [{"name": "Ada"}])"), "hidden.metadata(warning)");
    row("a.ipynb", R"({"nbformat": 3, "worksheets": []})", "uninspected.damaged");

    row("a.xml", "<?xml version='1.0'?><data><row id='1'>bolt</row></data>", "");
    row("a.xml", "<table><form onhand='3'/></table>", "");
    row("a.txt", "<?xml version='1.0'?><data/>", "");
    row("a.xml", "<a><!-- by hand --></a>", "hidden.comment(info)");
    row("a.xml", "<a>AC-7731-<![CDATA[9]]>041&#50;</a>", "leak.confidential");
    row("a.xml", "<a b='AC-7731-9041&#50;'/>", "leak.confidential");
    row("a.xml", "<a><h:script xmlns:h='http://www.w3.org/1999/xhtml'>go()</h:script></a>", "active.script");
    row("a.xml", "<?xml-stylesheet href='a.xsl'?><a/>", "active.script");
    row("a.xml", "<?mso-application progid='Excel.Sheet'?><a/>", "uninspected.unsupported");
    row("a.xml", "<Workbook xmlns='urn:schemas-microsoft-com:office:spreadsheet'/>",
        "uninspected.unsupported");
    row("a.xml", "<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>", "uninspected.damaged");
    row("a.xml", "<!DOCTYPE a [<!ELEMENT a EMPTY>]><a/>", "");
    row("a.xml", "<a><b></a>", "uninspected.damaged");
    row("a.xsl", "<?xml version='1.0'?><stylesheet/>", "type.mismatch");

    row("a.patch", "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-a\n+b\n", "");
    row("a.diff", "diff --git a/a b/a\nGIT binary patch\ndelta 4\nAaaaaa\n\n", "uninspected.unsupported");
    row("a.diff", "diff --git a/a b/a\nGIT binary patch\nliteral 4\nOur floor price\n",
        "uninspected.damaged");
    row("a.ini", "[boot loader]\ntimeout=3\n", "");
    row("a.tex", "% Prices\n\\documentclass{article}\n", "");
    row(".gitignore", "build\n", "");

    row("a.json", "{\n// Why\n\"a\": [1, \"//\",], /* \" */ \"b\": NaN,\n} // End", "");
    row("a.json", R"({"//": "one", "a": 1, "//": "two", "a": 1})", "");
    row("a.json", R"({"a": {"b": 1}, "a": {"b": 2}})", "hidden.text");

    const auto picture
        = [&](const QString& body, const char* codes) { row("a.svg", "<svg>" + body + "</svg>", codes); };
    picture("<!-- Generator: Sketch 52 --><title>Prices</title><metadata><date>2030-01-31</date></metadata>",
            "hidden.metadata(info)");
    picture("<g id='text_1'><!-- bolts --><g/></g>", "hidden.metadata(info)");
    picture("<!-- a&#45;&gt;b --><g><title>a&#45;&gt;b</title></g>", "hidden.metadata(info)");
    picture("<!-- ask first --><g/>", "hidden.metadata(warning)");
    picture("<metadata><creator>Ada</creator></metadata>", "hidden.metadata(warning)");
}

void TextFormatsTest::findsWhatMatters()
{
    QFETCH(QString, name);
    QFETCH(QString, text);
    QTEST(codesAndSeverities(checkGuarded(text.toUtf8(), name)), "codes");
}

void TextFormatsTest::aBinaryFileInAPatchIsChecked()
{
    const QByteArray patch = makeFile(R"py(
import base64, zlib
packed = zlib.compress(b'item\nAC-7731-90412\n' + bytes(range(48, 123)))
lines = [bytes([len(p) + (64 if len(p) <= 26 else 70)]) + base64.b85encode(p, pad=True) for p in (packed[:52], packed[52:])]
open('out', 'wb').write(b'diff --git a/a.bin b/a.bin\nGIT binary patch\nliteral 94\n' + b'\n'.join(lines) + b'\n\nliteral 0\nHcmV?d00001\n\n'))py");
    const Inspection seen = checkGuarded(patch, "a.patch");
    QCOMPARE(blockingCodes(seen), "leak.confidential");
    QCOMPARE(seen.members.at(0).size, 94);
}

void TextFormatsTest::eachKindBecomesOnePage()
{
    const QString notebook
        = notebookOf(proseCell("# Prices\\n![](attachment:dot.gif)<!--", true) + ','
                     + cellShowing(R"("text/plain": "plain", "text/html": "<div hidden><b>rich")"));
    const QString page = must(webPageOf(sourceOf(notebook.toUtf8(), "a.ipynb"), kNotebook));
    for (const char* part : {"<h1>Prices</h1>", kDot, "[7]:", "a &lt; 1\nb", "<b>rich</b></div>"})
        VERIFY_CONTAINS(page, part);
    QVERIFY(!page.contains("plain") && !page.contains("<!--"));

    VERIFY_CONTAINS(must(webPageOf(sourceOf("|a|\n|---|\n|1|\n", "a.md"), kMarkdown)), "<td>1</td>");
    for (const QByteArray& saved : savedForms("<p>Müller\n"))
        QCOMPARE(must(webPageOf(sourceOf(saved, "a.html"), kHtml)).trimmed(), "<p>Müller");
}

const bool kTextFormatsSuite = registerSuite<TextFormatsTest>();

} // namespace countersign::test

#include "TextFormatsTest.moc"
