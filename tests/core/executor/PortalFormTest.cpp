#include "support/Website.h"

namespace countersign::test {

/// A form that Chromium fills in waits for a person, and is then sent with the gateway's login.
class PortalFormTest : public QObject {
    Q_OBJECT

    static PolicyParts portalPolicy(const Website& web)
    {
        return web.policy(
            {.identity
             = "credentials = [{ secret = 'shop', field = 'password', for = 'POST SITE/shop/login' }]",
             .more
             = QString(
                   "[artifacts.order]\nfile = '*.form'\n[effects.portal]\nartifacts = ['order']\nto = '%1'\n")
                   .arg(web.url("/shop/echo"))},
            "queries = ['POST SITE/shop/login']");
    }

    /// Logs in, and submits an order twice. Returns the task.
    static QJsonObject order(const Installation& site, const Website& web, const QString& form)
    {
        web.put("form.html",
                "<form action=login method=post><input name=password><button>Log in</button></form>");
        web.put("order.html",
                "<meta charset=utf-8><script>document.cookie = 'smuggled=1'</script><form method=post "
                    + form.toUtf8() + "><input name=item><button>Order</button></form>");
        Caller admin = site.as("admin");
        must(setSecret(admin, "acme", "shop", Website::kPassword));
        return site.run(web.script(R"(
browser.open(shop + 'form.html').click('Log in')
for _ in 'ab':
    try:
        print(browser.open(shop + 'order.html').fill('item', 'écrou & bolt').click('Order').text)
    except Exception as refusal:
        print(refusal))"));
    }

    static qsizetype ordersHeardBy(const Website& web) { return web.lines().count("POST /shop/echo"); }

private slots:
    void itWaitsAndIsSentOnceWithTheLogin_data()
    {
        QTest::addColumn<QString>("encoding");
        QTest::addColumn<QString>("body");
        QTest::newRow("URL-encoded") << "" << "item=%C3%A9crou+%26+bolt";
        QTest::newRow("multipart") << "enctype=multipart/form-data" << "crou & bolt";
    }

    void itWaitsAndIsSentOnceWithTheLogin()
    {
        QFETCH(const QString, encoding);
        QFETCH(const QString, body);
        const Website web;
        const Installation site(portalPolicy(web));
        const QJsonObject task = order(site, web, "action=echo " + encoding);
        VERIFY_CONTAINS(printedBy(task), "portal.form");
        QCOMPARE(ordersHeardBy(web), 0);
        // Chromium gives each multipart form a boundary of its own.
        QCOMPARE(task["artifacts"].toArray().size(), encoding.isEmpty() ? 1 : 2);
        QCOMPARE(task["artifacts"][0]["state"], "candidate");

        const QJsonObject sent = site.deliver(task["artifacts"][0]["id"].toString(), "portal");
        QCOMPARE(sent["state"], "accepted");
        QCOMPARE(ordersHeardBy(web), 1);
        const QString heard = compactJson(web.heard().last().toObject());
        VERIFY_CONTAINS(heard, body);
        VERIFY_CONTAINS(heard, Website::kSession);
        QVERIFY(!heard.contains("smuggled"));
        VERIFY_CONTAINS(sent["reply"]["text"].toString(), "session=****");
    }

    void anotherAddressIsOnlyRefused()
    {
        const Website web;
        const Installation site(portalPolicy(web));
        QCOMPARE(order(site, web, "action=echo?rush=1").value("artifacts").toArray().size(), 0);
        QVERIFY(!web.lines().join(' ').contains("echo"));
    }

    void theLoginFallsWithItsSecret()
    {
        const Website web;
        const Installation site(portalPolicy(web));
        const QJsonObject task = order(site, web, "action=echo");
        const Statement approval
            = site.approval(task["artifacts"][0]["id"].toString(), "analyst-1", "portal");
        Caller admin = site.as("admin");
        must(setSecret(admin, "acme", "shop", "another password"));
        QCOMPARE(codeOf(site.relay(approval)), "approval.policy_changed");
        QCOMPARE(ordersHeardBy(web), 0);
    }
};

const bool kPortalFormSuite = registerSuite<PortalFormTest>();

} // namespace countersign::test

#include "PortalFormTest.moc"
