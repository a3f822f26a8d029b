#include "Samples.h"

namespace countersign::test {

/// HTML, SVG, Markdown, JSON and scripts.
class MarkupTest : public QObject {
    Q_OBJECT

private slots:
    void findsWhatWouldRunOrNotBeSeen_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("codes");
        const auto row = [](const char* name, const QString& text, const char* codes) {
            QTest::newRow(qPrintable(name + (": " + text.left(90)))) << name << text << codes;
        };
        const auto page
            = [&](const QString& body, const char* codes) { row("a.html", body + "<p>Prices</p>", codes); };
        page("<title>Prices</title><meta charset=utf-8><style>p { color: #333 } .gone { display: none "
             "}</style>",
             "");
        page("<a href='https://a.example/'>x</a>", "link.external");
        page("<a href='#top'>x</a><img src='chart.png'>", "");
        page("<img src='//a.example/p.png'>", "link.external");
        page("<style>@import 'https://a.example/s.css';</style>", "link.external");
        for (const char* css : {"a::after { content: '/*' } a { background: url(//a.example/) }",
                                "a { background: \\75\trl(//a.example/) }",
                                "a { background: image-set('a.png' 1x, '//a.example/' 2x) }"})
            page(QString("<style>%1</style>").arg(css), "link.external");
        page("<link rel=preload imagesrcset='a.png 1x, //a.example/ 2x'>", "link.external");
        page("<SCRIPT>go()</SCRIPT>", "active.script");
        page("<img src=x onerror=go()>", "active.script");
        page("<a href='jav&#x09;ascript:go()'>x</a>", "active.script");
        page("<iframe srcdoc='x'></iframe>", "active.script");
        page("<meta http-equiv=Refresh content=0>", "active.script");
        page("<!-- ask first -->", "hidden.comment");
        page("<div hidden><b>x</b></div>", "hidden.text");
        page("<template>x</template>", "hidden.text");
        page("<input type=hidden value=x>", "hidden.text");
        page("<style>@media screen { div .Note { disp\\lay: /**/ none } }</style><div><i class='a "
             "note'>floor</i></div>",
             "hidden.text");
        for (const char* style : {"opacity:0", "font-size:0", "color:#fff", "background:var(--b);color:white",
                                  "position:absolute;left:-9999px", "height:0;overflow:hidden",
                                  "color:rgba(0,0,0,0)", "background:navy;color:rgb(0,0,128)"})
            page(QString("<p style='%1'>floor</p>").arg(style), "hidden.text");
        for (const char* style : {"opacity:.5", "font-size:0.8em", "background:navy;color:#fff",
                                  "color:rgb(9,9,0)", "--b:navy;background:var(--b);color:white"})
            page(QString("<p style='%1'>floor</p>").arg(style), "");
        page("<p>AC-<b>77</b>31-9041&#50;</p>", "leak.confidential");
        page("<img alt='AC-7731-90412'>", "hidden.metadata leak.confidential");
        page("<a href='data:text/plain;base64,QUMtNzczMS05MDQxMg=='>x</a>",
             "hidden.attachment leak.confidential");
        page(QString("<div>").repeated(100'000), "uninspected.limit");

        const auto picture = [&](const QString& body, const char* codes) {
            row("a.svg", "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 200 100'>" + body + "</svg>",
                codes);
        };
        const auto label = [&](const char* attributes, const char* codes) {
            QTest::newRow(attributes)
                << "a.svg"
                << QString("<svg viewBox='0 0 200 100'><text y='20' %1>Prices</text></svg>").arg(attributes)
                << codes;
        };
        picture("<script>go()</script>", "active.script");
        picture("<rect onLoad='go()'/>", "active.script");
        picture("<image href='https://a.example/p'/>", "link.external");
        picture("<foreignObject/>", "uninspected.unsupported");
        picture("<title>AC-7731-90412</title>", "hidden.metadata leak.confidential");
        picture("<path fill='navy'/><text fill='white'>x</text>", "");
        picture("<g>stray</g>", "hidden.text");
        label("x='10'", "");
        for (const char* attributes :
             {"display='none'", "x='900'", "fill='#fff'", "fill='none'", "font-size='0.1'"})
            label(attributes, "hidden.text");
        row("a.svg", "<!DOCTYPE svg [<!ENTITY a 'b'>]><svg>&a;</svg>", "uninspected.damaged");

        row("a.md", "# Prices\n\n`<script>`\n\n    <!-- code -->\n\n[a][1]\n\n[1]: prices.csv\n", "");
        row("a.md", "![](https://a.example/?q=1)\n", "link.external");
        row("a.md", "Prices <script>go()</script>\n", "active.script");
        row("a.md", "[x](javascript:go())\n", "active.script");
        row("a.md", "Prices\n\n<!-- ask first -->\n", "hidden.comment");
        row("a.md", "Prices\n\n[//]: # (ask first)\n", "hidden.comment");

        row("a.json", R"({"a": [1, NaN, -Infinity, "NaN"], "b": {"a": null}})", "");
        row("a.json", "{\"a\": 1}\n{\"a\": 2}\n", "");
        row("a.json", R"({"a": 1, "a": 2})", "hidden.text");
        row("a.json", R"(["\u0041C-7731-9041\u0032"])", "leak.confidential");
        row("a.json", R"({"a": [1, 2)", "uninspected.damaged");
        row("a.json", QString(100'000, '['), "uninspected.limit");
        row("a.log", "{\"a\": 1}\n", "");

        row("a.py", "print(1)\n", "active.script");
        row("a.ps1", "dir\n", "active.script");
        row("run", "#!/bin/sh\nls\n", "active.script");
        row("a.txt", "#!/bin/sh\nls\n", "active.script type.mismatch");
    }
    void findsWhatWouldRunOrNotBeSeen()
    {
        QFETCH(QString, name);
        QFETCH(QString, text);
        QTEST(codesOf(checkGuarded(text.toUtf8(), name).findings), "codes");
    }

    void aCommentBlocksOnlyIfItSaysSomething()
    {
        const auto severityOf = [](const QString& comment) {
            return findingOf(checkGuarded(("<p>Prices<!--" + comment + "-->").toUtf8(), "a.html"),
                             "hidden.comment")
                .severity;
        };
        for (const char* label : {" TOC ", " ==== Summary table ==== ", " markdownlint-disable MD013 ",
                                  " Converter v5.0.2 ", "[if IE]><link><![endif]"})
            QVERIFY2(severityOf(label) == Severity::Info, label);
        for (const char* remark :
             {" ask first ", " floor 4471 ", " <td>$9</td> ", " the supplier will settle for much less "})
            QVERIFY2(severityOf(remark) == Severity::Blocking, remark);
    }

    void aPageReadsTheSameHoweverItWasSaved()
    {
        const auto forms = savedForms("<html>\n<p>Müller</p>\n<p hidden>5 €</p>\n");
        for (auto form = forms.begin(); form != forms.end(); ++form) {
            const Finding hidden = findingOf(checkGuarded(*form, "a.html"), "hidden.text");
            QVERIFY2(hidden.where == "line 3", qPrintable(form.key()));
            QCOMPARE(shownLines(*form, "a.html").at(hidden.line), "<p hidden>⟦hidden: 5 €⟧</p>");
        }
    }

    void aLongLineIsShownWholeInPieces()
    {
        const QString text = "[\"" + QString("é€😀 ").repeated(200'000) + "\",\n\"AC-7731-90412\"]";
        const Inspection inspection = checkGuarded(text.toUtf8(), "a.json");
        QCOMPARE(blockingCodes(inspection), "leak.confidential");
        const ShownFile file{sourceOf(text.toUtf8(), "a.json")};
        QString joined;
        for (const Line& line :
             must(collectLines({0, inspection.lineCount}, [&](const PageRequest& wanted) -> Result<Lines> {
                 return file.lines(wanted);
             })))
            joined += (line.label == "2" ? "\n" : "") + Line::fromJson(line.toJson()).text;
        QVERIFY(joined == text);
        QCOMPARE(inspection.findings.at(0).line, inspection.lineCount - 1);
    }

    void sourceIsColoured()
    {
        const Line line = ShownFile{sourceOf("if n > 12: print('#') # why\n", "a.py")}.lines({0, 1}).at(0);
        QCOMPARE(line.spans, std::vector<Span>({{0, 2, Mark::Keyword},
                                                {7, 2, Mark::Number},
                                                {17, 3, Mark::String},
                                                {22, 5, Mark::Comment}}));
    }
};

const bool kMarkupSuite = registerSuite<MarkupTest>();

} // namespace countersign::test

#include "MarkupTest.moc"
