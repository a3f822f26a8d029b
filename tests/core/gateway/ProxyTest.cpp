#include "gateway/Gateway.h"
#include "support/Receivers.h"

#include <QRegularExpression>

namespace countersign::test {

/// Every way out, through a real tinyproxy. It alone knows the names under shop.test, as loopback.
class ProxyTest : public QObject {
    Q_OBJECT

    struct Tinyproxy : Service {
        Tinyproxy()
            : Service("servers.py", "proxy")
        {
        }

        QString settings(const QString& more = {}, const QString& password = "proxypassword") const
        {
            return QString("address = 'http://%1'\nuser = 'countersign'\npassword = '%2'\n%3")
                .arg(pair(), password, more);
        }

        /// The method and target of each request so far.
        QStringList asked() const
        {
            static const QRegularExpression request(R"(Request \(file descriptor \d+\): (\S+ \S+))");
            QStringList lines;
            for (const auto& found : request.globalMatch(must(readSmallFile(file("requests"), kMiB))))
                lines.append(found.captured(1));
            return lines;
        }
    };

    using Names = QMap<QString, QStringList>;

    static Resolver knowing(const Names& names)
    {
        return [names](const QString& name) -> Result<Addresses> {
            if (!names.contains(name))
                return fail(ErrorCode::NetworkFailed, "No such name.");
            Addresses found;
            for (const QString& address : names[name])
                found.append(QHostAddress(address));
            return found;
        };
    }

    static QString named(const Website& web)
    {
        return web.url("/echo").replace("127.0.0.1", "www.shop.test");
    }

    /// The status, or the error's code and sentence. 127.0.0.1 and 127.0.0.2 are exempt, at the site's port.
    static QString fetch(const Website& web, const QString& settings, const Names& names)
    {
        const NetworkRule rule{.allow = {must(UrlRule::parse("GET " + named(web)))},
                               .privatePairs = {{"127.0.0.1", web.port()}, {"127.0.0.2", web.port()}}};
        Outbound outbound;
        Gateway gateway(
            outbound,
            {[&] { return Permit{{rule}}; }, knowing(names), web.authority(), {}, Proxy::parse(settings)});
        const auto response
            = gateway.fetch(must(WebRequest::fromCall({{{"method", "GET"}, {"url", named(web)}}, {}})),
                            [](QByteArrayView) { return Result<>(); });
        return response ? QString::number(response->status) : codeOf(response) + ' ' + messageOf(response);
    }

    static Result<QJsonObject> retry(const Installation& site, const QJsonObject& delivery)
    {
        return site.as("analyst-1").call("delivery.retry", {{"id", delivery["id"]}});
    }

private slots:
    void init() { NEEDS_PROGRAM("/usr/bin/tinyproxy", "tinyproxy-bin"); }

    /// Nothing is dialled here.
    void theAddressRulesHoldOnEveryRoute_data()
    {
        QTest::addColumn<QString>("settings");
        QTest::addColumn<QString>("url");
        QTest::addColumn<QString>("route");
        const QString byName = "resolves_names = true";
        QTest::newRow("public") << "" << "https://public.example/" << "proxy 8.8.8.8";
        QTest::newRow("private") << "" << "https://private.example/" << "network.refused";
        QTest::newRow("private literal") << "" << "https://10.0.0.5/" << "network.refused";
        QTest::newRow("private and exempt") << "" << "https://private.example:8443/" << "proxy 10.0.0.5";
        QTest::newRow("exempt loopback") << "" << "https://loopback.example:8443/" << "direct 127.0.0.1";
        QTest::newRow("the proxy's own") << "" << "https://proxy.example/" << "network.refused";
        QTest::newRow("unknown") << "" << "https://unknown.example/" << "network.failed";
        QTest::newRow("direct name") << "direct = 'Public.Example'" << "https://public.example/"
                                     << "direct 8.8.8.8";
        QTest::newRow("direct domain")
            << "direct = '*.example'" << "https://public.example/" << "direct 8.8.8.8";
        QTest::newRow("part of a label")
            << "direct = '*.lic.example'" << "https://public.example/" << "proxy 8.8.8.8";
        QTest::newRow("direct subnet")
            << "direct = '10.0.0.0/8'" << "https://private.example:8443/" << "direct 10.0.0.5";
        QTest::newRow("direct is no exemption")
            << "direct = '10.0.0.0/8'" << "https://private.example/" << "network.refused";
        QTest::newRow("by name, public") << byName << "https://public.example/" << "proxy";
        QTest::newRow("by name, unknown") << byName << "https://unknown.example/" << "proxy";
        QTest::newRow("by name, private") << byName << "https://private.example/" << "network.refused";
        QTest::newRow("by name, partly private") << byName << "https://mixed.example/" << "proxy 8.8.8.8";
        QTest::newRow("by name, the proxy's own") << byName << "https://proxy.example/" << "network.refused";
        QTest::newRow("by name, plain and public") << byName << "http://public.example/" << "proxy 8.8.8.8";
        QTest::newRow("by name, plain and unknown")
            << byName << "http://unknown.example/" << "network.failed";
        QTest::newRow("by name, one label") << byName << "https://intranet/" << "network.failed";
        QTest::newRow("by name, internal") << byName << "https://erp.internal/" << "network.failed";
        QTest::newRow("by name, direct")
            << byName + "\ndirect = '*.example'" << "https://unknown.example/" << "network.failed";
    }

    void theAddressRulesHoldOnEveryRoute()
    {
        QFETCH(const QString, settings);
        QFETCH(const QString, url);
        Router router(knowing({{"public.example", {"8.8.8.8"}},
                               {"private.example", {"10.0.0.5"}},
                               {"mixed.example", {"10.0.0.5", "8.8.8.8"}},
                               {"loopback.example", {"127.0.0.1"}},
                               {"proxy.example", {"9.9.9.9"}}}),
                      Proxy::parse("address = 'http://proxy.example:3128'\n" + settings));
        const NetworkRule rule{.privatePairs = {{"10.0.0.5", 8443}, {"127.0.0.1", 8443}}};
        const auto route = router.routeTo(must(Url::parse(url)), {rule}, {});
        QStringList words{!route ? codeOf(route) : route->proxy.address ? "proxy" : "direct"};
        for (const QHostAddress& address : route.value_or(Route()).pinned)
            words << address.toString();
        QTEST(words.join(' '), "route");
    }

    void theProxyIsGivenTheCheckedAddress_data()
    {
        QTest::addColumn<QString>("scheme");
        QTest::newRow("http") << "http";
        QTest::newRow("https") << "https";
    }

    void theProxyIsGivenTheCheckedAddress()
    {
        QFETCH(const QString, scheme);
        const Website web(scheme);
        const Tinyproxy proxy;
        const QString settings = proxy.settings().replace("127.0.0.1", "localhost");
        Names names{{"localhost", {"127.0.0.1"}}, {"www.shop.test", {"127.0.0.3"}}};
        VERIFY_CONTAINS(fetch(web, settings, names), "network.refused This leads to a loopback address");
        QVERIFY(proxy.asked().isEmpty());

        names["www.shop.test"] = QStringList{"127.0.0.2", "127.0.0.1"}; // The site is not at the first.
        QCOMPARE(fetch(web, settings, names), "200");
        QCOMPARE(proxy.asked(),
                 (QStringList{QString("CONNECT 127.0.0.2:%1").arg(web.port()), "CONNECT " + web.pair()}));
        const QJsonValue headers = web.heard().last()["headers"];
        QCOMPARE(headers["host"], named(web).section('/', 2, 2));
        QVERIFY(headers["proxy-authorization"].isUndefined());
    }

    void aNameThatOnlyTheProxyKnowsNeedsLeaveAndHttps()
    {
        const Website secure("https");
        const Website plain;
        const Tinyproxy proxy;
        VERIFY_CONTAINS(fetch(secure, proxy.settings(), {}), "see resolves_names");
        VERIFY_CONTAINS(fetch(plain, proxy.settings("resolves_names = true"), {}), "Only an https address");
        QVERIFY(proxy.asked().isEmpty());
        QCOMPARE(fetch(secure, proxy.settings("resolves_names = true"), {}), "200");
        QCOMPARE(proxy.asked(), QStringList{"CONNECT " + named(secure).section('/', 2, 2)});
    }

    void aLoginIsSentAsItWasWritten()
    {
        const Website web;
        const Website listener;
        const QString settings = QString("address = 'http://%1'\nuser = 'CORP\\ana'\npassword = 'p%41:@ é'");
        VERIFY_CONTAINS(
            fetch(web, QString(settings).replace("%1", listener.pair()), {{"www.shop.test", {"127.0.0.1"}}}),
            "The proxy answered 404");
        QCOMPARE(listener.heard().last()["headers"]["proxy-authorization"],
                 QString("Basic " + QByteArray("CORP\\ana:p%41:@ é").toBase64()));
    }

    void aTaskFetchesThroughItAndNeverRoundIt()
    {
        const Website web("https");
        const Tinyproxy proxy;
        const Installation site(web.policy());
        QFile::copy(web.authority(), site.home().file("authorities.pem"));
        const auto fetchedWith = [&](const QString& settings) {
            site.write("home/proxy.toml", settings.toUtf8());
            return printedBy(site.run(web.script("print(*get(shop + 'echo'))")));
        };
        VERIFY_CONTAINS(fetchedWith(proxy.settings({}, "wrong")), "another user and password");
        VERIFY_CONTAINS(fetchedWith(QString("address = 'http://127.0.0.1:%1'").arg(freePort())),
                        "The proxy could not be reached");
        VERIFY_CONTAINS(fetchedWith("adress = ''"), "proxy.toml cannot be used");
        QCOMPARE(must(site.as("owner").call("health")).value("problems"), QJsonArray{"proxy"});
        QVERIFY(web.lines().isEmpty());
        VERIFY_CONTAINS(fetchedWith(proxy.settings()), "200 ");
        QCOMPARE(proxy.asked().size(), 2);
        VERIFY_CONTAINS(fetchedWith(proxy.settings("direct = ['127.0.0.1']")), "200 ");
        QCOMPARE(proxy.asked().size(), 2);
    }

    void aDeliveryThatTheProxyStopsIsUnsent()
    {
        const Website web("https");
        const Tinyproxy proxy;
        const QString origin = web.url({}).replace("127.0.0.1", "www.shop.test");
        const Installation site({.effect = "verify = '" + origin + "/{sha256}'", .to = origin + "/200/in"});
        QFile::copy(web.authority(), site.home().file("authorities.pem"));
        site.write("home/proxy.toml", proxy.settings({}, "wrong").toUtf8());
        const QJsonObject stopped = site.deliver(site.artifact());
        VERIFY_CONTAINS(stopped["detail"].toString(), "Nothing was sent. The proxy answered 40");
        site.write("home/proxy.toml", proxy.settings().toUtf8());
        QCOMPARE(site.settledState(must(retry(site, stopped))), "verified");
        QCOMPARE(proxy.asked(), QStringList(3, "CONNECT " + origin.section('/', 2)));

        site.apply({.to = QString("http://127.0.0.1:%1/in").arg(freePort())});
        VERIFY_CONTAINS(site.deliver(site.artifact()).value("detail").toString(),
                        "Nothing was sent. The proxy answered 500");
        site.apply({.to = "http://barred.shop.test/in"});
        VERIFY_CONTAINS(site.deliver(site.artifact()).value("detail").toString(),
                        "Nothing was sent. The proxy answered 403");
    }

    void aMailGoesThroughIt_data()
    {
        QTest::addColumn<bool>("startsInTheClear");
        QTest::newRow("STARTTLS") << true;
        QTest::newRow("implicit TLS") << false;
    }

    void aMailGoesThroughIt()
    {
        QFETCH(const bool, startsInTheClear);
        const MailServer server(startsInTheClear ? MailServer::Security::StartTls
                                                 : MailServer::Security::ImplicitTls);
        const Tinyproxy proxy;
        const Installation site({.more = server.sections().replace("127.0.0.1", "www.shop.test")});
        site.write("home/proxy.toml", proxy.settings().toUtf8());
        QVERIFY(QFile::copy(server.authority(), site.home().file(kAuthoritiesFile)));
        keepSecret(site, "mail", MailServer::kPassword);
        const QJsonObject delivery = site.deliver(submitted(site, "letter.eml", Letter().bytes()), "mail");
        QVERIFY2(delivery["state"] == "accepted", qPrintable(delivery["detail"].toString()));
        QCOMPARE(proxy.asked(), QStringList{QString("CONNECT www.shop.test:%1").arg(server.port())});
        QVERIFY(server.received().at(0).isEncrypted && server.received().at(0).isLoggedIn);
    }

    void aBucketAndTheWebhookAreReachedThroughIt()
    {
        const Website store;
        const Website chat;
        const Tinyproxy proxy;
        chat.put("hook", "Thanks");
        Installation site({.effect = "secret = 'key'", .to = "s3://reports/?endpoint=" + store.url({})});
        site.write("home/proxy.toml", proxy.settings().toUtf8());
        site.serveTeam("webhook = '" + chat.url("/hook") + "'");
        Caller admin = site.as("admin");
        must(setSecret(admin, "acme", "key", "TESTKEY:secret"));
        site.deliver(site.artifact());
        QCOMPARE(store.lines(), (QStringList{"HEAD /reports/report.csv", "PUT /reports/report.csv"}));
        QCOMPARE(proxy.asked().count("CONNECT " + store.pair()), 2);
        QTRY_COMPARE_WITH_TIMEOUT(chat.lines(), QStringList{"POST /hook"}, 30'000);
        QVERIFY(proxy.asked().contains("CONNECT " + chat.pair()));
    }

    void aMistakeIsNamedAndThePasswordIsNot_data()
    {
        QTest::addColumn<QString>("settings");
        QTest::addColumn<QString>("said");
        const QString sound = "address = 'http://proxy.example:80'\n";
        QTest::newRow("sound") << sound + "direct = ['erp', '*.corp.example', '10.0.0.5', 'FD00::/8', '::1']"
                               << "ok";
        QTest::newRow("empty") << "" << "address is required";
        QTest::newRow("no port") << "address = 'http://proxy.example'" << "a host and a port";
        QTest::newRow("socks") << "address = 'socks5://proxy.example:1080'" << "a host and a port";
        QTest::newRow("login in it") << "address = 'http://ana:tr0ub@proxy.example:80'"
                                     << "must not hold a login";
        QTest::newRow("no quotes") << sound + "password = tr0ub" << "line 2: This is not TOML";
        QTest::newRow("no user") << sound + "password = 'tr0ub'" << "user is required";
        for (const char* entry :
             {"*", "10.1", "10.0.0.0/33", "erp:443", "https://erp", "a.example,b.example"})
            QTest::newRow(entry) << sound + QString("direct = '%1'").arg(entry) << "line 2: direct has";
    }

    void aMistakeIsNamedAndThePasswordIsNot()
    {
        QFETCH(const QString, settings);
        QFETCH(const QString, said);
        const QString message = messageOf(Proxy::parse(settings));
        VERIFY_CONTAINS(message, said);
        QVERIFY(!message.contains("tr0"));
    }
};

const bool kProxySuite = registerSuite<ProxyTest>();

} // namespace countersign::test

#include "ProxyTest.moc"
