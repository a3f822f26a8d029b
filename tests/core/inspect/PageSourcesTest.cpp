#include "Samples.h"
#include "inspect/sources/SourceTables.h"

namespace countersign::test {

/// A page's table is read as HTML and CSS have a browser lay it out.
class PageSourcesTest : public QObject {
    Q_OBJECT

private slots:
    void theLastRowIsAsItIsShown_data()
    {
        QTest::addColumn<QByteArray>("html");
        QTest::addColumn<QString>("cells");
        const auto row = [](const char* name, const QByteArray& html, const char* cells = "P-2|4.50") {
            QTest::newRow(name) << html << cells;
        };
        const QByteArray head = "<table><tr><th>Code<th>Price";
        const QByteArray plain = head + "<tr><td>P-2<td>4.50";
        row("plain", plain);
        row("a span of no columns", head + "<tr><td colspan=0>P-2<td>4.50");
        row("a span with a unit", head + "<tr><td>P-1<td rowspan=2px>4.50<tr><td>P-2");
        row("a tall span", head + "<tr><td>P-1<td rowspan=0>4.50" + QByteArray("<tr><td>P-2").repeated(150));
        row("a span ends with its group",
            "<table><thead><tr><th rowspan=2>Code<th>Price<tbody><tr><td>P-2<td>4.50");
        row("a script's comparisons",
            "<script>" + QByteArray("if(a<b&&c>d);").repeated(3000) + "</script>" + plain);
        row("Latin-1 by another name", "<meta charset=latin1>" + plain + " \x80", "P-2|4.50 €");
        const auto styled
            = [&](const QByteArray& css) { return "<style>" + css + "</style>" + plain + " <i>9</i>"; };
        row("an important rule", styled("i { display: none !important; display: inline }"));
        row("for the screen and for print", styled("@media screen, print { i { display: none } }"));
        row("for all but print", styled("@media not print { i { display: none } }"));
        row("only for print", styled("@media print, (max-width: 9px) { i { display: none } }"),
            "P-2|4.50\n9");
    }

    void theLastRowIsAsItIsShown()
    {
        QFETCH(QByteArray, html);
        const SourceTable table
            = must(chosenTableIn(sourceOf(html, "a.html"), {.spec = {{{"Code", {}}, {"Price", {}}}}}));
        const auto cell
            = [&](size_t column) { return toQString(table.rows.cell(table.rows.size() - 1, column)); };
        QTEST(cell(0) + '|' + cell(1), "cells");
    }
};

const bool kPageSourcesSuite = registerSuite<PageSourcesTest>();

} // namespace countersign::test

#include "PageSourcesTest.moc"
