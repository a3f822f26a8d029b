#include "support/Website.h"

#include <thread>

namespace countersign::test {

/// Downloads, and what a report may say of the pages that its task asked for.
class SourcesTest : public QObject {
    Q_OBJECT

    static PolicyParts citing()
    {
        return {
            .columns
            = R"({ name = "url", from = "sources" }, { name = "status", one_of = ["match", "unresolved"] })"};
    }

    static QJsonObject reportAfter(const Installation& site, const Website& web, const QString& fetches,
                                   const QString& row)
    {
        const QJsonObject task = site.run(
            web.script(fetches + "\nopen('outputs/report.csv', 'w').write(f'url,status\\n" + row + "\\n')"));
        return site.show(task["artifacts"][0]["id"].toString());
    }

    static PolicyParts provingPolicy(const Website& web)
    {
        return web.policy(
            {.more = "[inputs.ours]", .columns = R"({ name = "item", from = "ours.sku" }, { name = "ours" },
{ name = "theirs" }, { name = "url", from = "sources" }]
key = ["item"]
compare = { ours = "ours", theirs = "theirs" }
block = [)"});
    }

    /// The counts, for a report that gives A1 the price 4.5 from that page.
    static QString proofAfter(const Installation& site, const Website& web, const QString& visit,
                              const QString& page)
    {
        site.write("ours.csv", "sku,price\nA1,4\n");
        const QJsonObject task = site.run(
            web.script(visit
                       + "\nopen('outputs/report.csv', 'w').write(f'item,ours,theirs,url\\nA1,4,4.5,{shop}"
                       + page + "\\n')"),
            {.inputPaths = {{"ours", site.path("ours.csv")}}});
        return must(decode<ProofCounts>(site.show(task["artifacts"][0]["id"].toString())["proof"]))
            .describe();
    }

private slots:
    void aRowsSourceIsDrawnWithItsKeyAndValueMarked()
    {
        NEEDS_PROGRAM("/usr/bin/soffice", "libreoffice-calc");
        const Website web;
        web.put("list.html", "<table><tr><td>A0<td>$1.00<tr><td>A1<td>$4<sup>50</sup></table>");
        web.put("list.pdf", makeWorkbookAs("pdf", "sheet.append(['A1', 'Bolt', '$4.50'])"));
        const Installation site(provingPolicy(web));
        Caller analyst = site.as("analyst-1");
        for (const QString page : {"list.html", "list.pdf"}) {
            QCOMPARE(proofAfter(site, web, "downloads.get(shop + '" + page + "', 'copy')", page),
                     "1 of 1 row proven");
            const std::vector<ArtifactView> queue = must(analyst.list(ListQueue()));
            const RowInView row{std::ranges::max(queue, {}, &ArtifactView::created).id};
            QCOMPARE(must(analyst.ask(GetRowEvidence{row})).proof.ours.value().number(), 2);
            const Picture picture = must(analyst.ask(GetEvidencePicture{row}));
            qsizetype amber = 0;
            for (const auto* pixel = reinterpret_cast<const uchar*>(picture.rgba.cbegin());
                 pixel != reinterpret_cast<const uchar*>(picture.rgba.cend()); pixel += 4)
                amber += pixel[0] > 200 && pixel[2] < 60 ? 1 : 0;
            QVERIFY2(amber > 100, qPrintable(page));
        }
    }

    void onlyWhatTheGatewayFetchedProvesARow()
    {
        const Website web;
        web.put("list.html", "<table><tr><td>A1<td>$4.50</table>");
        web.put("items.json", R"([["A1", 4.5]])");
        web.put("app.html",
                "<table id=t></table><script>fetch('items.json').then(r => r.json()).then(items => "
                "t.innerHTML = `<tr><td>${items[0][0]}<td>$${items[0][1]}`)</script>");
        web.put(
            "form.html",
            "<table><tr><td>A1<td id=p></table><input id=i oninput='p.innerText = value'><script></script>");
        web.putRaw("error.html", "HTTP/1.1 500 No\r\nContent-Length: 6\r\n\r\nA1,4.5");
        const Installation site(provingPolicy(web));
        const QString proven = "1 of 1 row proven";
        const QString unproven = "0 of 1 row proven, 1 unproven";
        const auto fetching
            = [&](const QString& page) { return proofAfter(site, web, "get(shop + '" + page + "')", page); };
        QCOMPARE(fetching("redirect?to=list.html"), proven);
        QCOMPARE(fetching("list.html?price=4.50"), unproven);
        QCOMPARE(fetching("error.html"), unproven);
        QCOMPARE(fetching("app.html"), unproven);
        QCOMPARE(proofAfter(site, web, "browser.open(shop + 'app.html')", "app.html"), proven);
        QCOMPARE(proofAfter(site, web, "browser.open(shop + 'form.html').fill('#i', '$4.50')", "form.html"),
                 unproven);
    }

    void whatAnEarlierAttemptFetchedProvesNothing()
    {
        const Website web;
        web.put("list.html", "<table><tr><td>A1<td>$4.50</table>");
        PolicyParts retrying = provingPolicy(web);
        retrying.more += "\n[failure]\nretries = 1";
        const Installation site(retrying);
        // Only the site can tell the second attempt from the first.
        const std::jthread marker([&](const std::stop_token& stop) {
            while (!stop.stop_requested() && web.lines().count("GET /shop/tried") < 2)
                QTest::qSleep(10);
            web.put("list.html", "<table><tr><td>A2<td>$1.00</table>");
            web.put("tried", "Once");
        });
        QCOMPARE(proofAfter(site, web, R"(
if get(shop + 'tried')[0] != 200:
    get(shop + 'list.html')
    while get(shop + 'tried')[0] != 200:
        time.sleep(0.05)
    exit(1)
get(shop + 'list.html'))",
                            "list.html"),
                 "0 of 1 row proven, 1 unproven");
    }

    void aPageThatCannotBeRebuiltWholeProvesNothingByItsScripts()
    {
        const Website web;
        // Each visit asks for a script of another name, which might have put another price there.
        web.put("app.html", "<table><tr><th>Code<th>Price<tr><td>A1<td id=p></table><script>"
                            "p.innerText = '$4.50'; const name = crypto.randomUUID().replace(/[^a-f]/g, '');"
                            "document.write(`<script src=${name}.js></scr` + 'ipt>')</script>");
        const Installation site(provingPolicy(web));
        QCOMPARE(proofAfter(site, web, "browser.open(shop + 'app.html')", "app.html"),
                 "0 of 1 row proven, 1 unproven");
    }

    void aPageThatChangedBeforeTheTaskContradictsNothing_data()
    {
        QTest::addColumn<QByteArray>("script");
        QTest::addColumn<QString>("visit");
        QTest::addColumn<QString>("expected");
        const QString unproven = "0 of 1 row proven, 1 unproven";
        const QByteArray late = "setTimeout(() => p.innerText = '$4.50', 2500)";
        QTest::newRow("a click") << QByteArray("b.onclick = () => p.innerText = '$4.50'")
                                 << "page.click('Go')" << unproven;
        QTest::newRow("a wait") << late << "page.wait(text='4.50')" << unproven;
        QTest::newRow("a pause in the code") << late << "import time; time.sleep(3); page.text" << unproven;
        QTest::newRow("a click that changes no figure")
            << QByteArray("b.onclick = () => b.remove()") << "page.click('Go')"
            << "0 of 1 row proven, 1 contradicted";
        QTest::newRow("what was waited for was not sent")
            << QByteArray("p.innerText = '$4.50'") << "page.wait(text='4.50')" << "1 of 1 row proven";
    }

    void aPageThatChangedBeforeTheTaskContradictsNothing()
    {
        QFETCH(const QByteArray, script);
        QFETCH(const QString, visit);
        QFETCH(const QString, expected);
        const Website web;
        web.put("app.html",
                "<button id=b>Go</button><table><tr><th>Code<th>Price<tr><td>A1<td id=p>$5.40</table><script>"
                    + script + "</script>");
        const Installation site(provingPolicy(web));
        QCOMPARE(proofAfter(site, web, "page = browser.open(shop + 'app.html')\n" + visit, "app.html"),
                 expected);
    }

    void eachFetchIsASourceWithASnapshot()
    {
        const Website web;
        web.put("price.html", "<p>9.50");
        const Installation site(web.policy(citing()));
        const QJsonObject report
            = reportAfter(site, web, "get(shop + 'price.html')", "{shop}price.html,match");
        QCOMPARE(report["state"], "candidate");
        const QJsonValue source = report["sources"][0];
        QCOMPARE(source["url"], web.url("/shop/price.html"));
        QCOMPARE(source["status"], 200);
        QCOMPARE(source["sha256"], Digest::of("<p>9.50").hex());
        QVERIFY(QDateTime::fromString(source["time"].toString(), Qt::ISODate).isValid());

        web.put("price.html", "<p>99.00");
        const QJsonObject step = stepsOf(site, report["task"].toString()).at(0);
        QCOMPARE(must(site.as("analyst-1")
                          .exchange("artifact.bytes",
                                    {{"id", step["id"]}, {"page", PageRequest{0, 100}.toJson()}}))
                     .body,
                 "<p>9.50");
    }

    void aRowIsHeldToAPageThatWasFetched()
    {
        const Website web;
        web.put("price.html", "<p>9.50");
        web.putRaw("short.html", "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<p>9");
        const Installation site(web.policy(citing()));
        const QString fetches = "[get(shop + page) for page in ('redirect?to=price.html', 'gone', "
                                "'redirect?to=gone', 'short.html', '../admin', 'echo?a%5Bb%5D')]";
        const QList<std::pair<QString, QString>> rows{{"{shop}redirect?to=price.html,match", ""},
                                                      {"{shop}price.html#bolts,match", ""},
                                                      {"{shop}gone,unresolved", ""},
                                                      {"{shop}echo?a[b],match", ""},
                                                      {"{SITE}/admin,unresolved", ""},
                                                      {"{shop}gone,match", "schema.source"},
                                                      {"{shop}redirect?to=gone,match", "schema.source"},
                                                      {"{shop}short.html,match", "schema.source"},
                                                      {"{SITE}/admin,match", "schema.source"},
                                                      {"{shop}never,match", "schema.source"},
                                                      {"{shop}never,unresolved", "schema.source"}};
        for (const auto& [row, codes] : rows)
            QCOMPARE(row + ' ' + codesOf(reportAfter(site, web, fetches, row)), row + ' ' + codes);
    }

    void aDownloadIsInspectedBeforeCodeSeesIt()
    {
        const Website web;
        const QByteArray clean = makeWorkbook();
        const QByteArray hidden
            = makeWorkbook("sheet.append(['rebate', 7]); sheet.row_dimensions[4].hidden = True");
        web.put("clean.xlsx", clean);
        web.put("hidden.xlsx", hidden);
        web.put("disguised.html", hidden);
        web.putRaw("short.xlsx", "HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n" + clean);
        const Installation site(web.policy());
        const QJsonObject task = site.run(web.script(R"(
print(downloads.get(shop + 'clean.xlsx').stat().st_size)
print(attempt(lambda: downloads.get(shop + 'hidden.xlsx'))[:63])
print(get(shop + 'disguised.html')[0], attempt(lambda: downloads.get(shop + 'short.xlsx')))
print([row[0] for row in downloads.values(shop + 'hidden.xlsx')['Prices']]))"));
        QCOMPARE(printedBy(task),
                 QString::number(clean.size())
                     + "\ndownload.withheld: This download is quarantined (hidden.rows), \n"
                       "403 network.failed: The answer was cut short.\n['item', 'bolt', 'nut']");
        QCOMPARE(timelineOf(site, task),
                 "download done clean.xlsx, download withheld hidden.xlsx, download withheld disguised.html, "
                 "request failed short.xlsx, call done hidden.xlsx");
        QVERIFY(must(site.as("security").list(ListQueue{.quarantine = true})).empty());
        QVERIFY(must(site.as("analyst-1").list(ListQueue())).empty());
    }
};

const bool kSourcesSuite = registerSuite<SourcesTest>();

} // namespace countersign::test

#include "SourcesTest.moc"
