#include "gateway/Gateway.h"

#include "gateway/FormFinder.h"
#include "gateway/Masker.h"
#include "support/Website.h"

#include <QJsonDocument>
#include <QRandomGenerator>

#include <csignal>
#include <future>
#include <thread>

namespace countersign::test {

/// The gateway by itself, between a fake resolver and real servers. The E numbers are the requirements in
/// docs/network.md.
class GatewayTest : public QObject {
    Q_OBJECT

    /// Every name leads to loopback, and www.shop.test is allowed.
    struct Rig {
        explicit Rig(const QString& scheme = "http", bool trustsAuthority = true)
            : web(scheme)
            , origin(web.url({}).replace("127.0.0.1", "www.shop.test"))
            , permit{{{.allow = {rule("GET /*"), rule("GET /*?*")},
                       .queries = {rule("POST /*")},
                       .privatePairs = {{"127.0.0.1", web.port()}}}}}
            , gateway(outbound, {[this] { return permit; },
                                 [this](const QString& name) {
                                     lookedUp.append(name);
                                     return Addresses{answer};
                                 },
                                 trustsAuthority ? web.authority() : QString(), stop.get_token()})
        {
        }

        UrlRule rule(QString text) const
        {
            return must(UrlRule::parse(text.replace(" /", ' ' + origin + '/')));
        }

        /// The status and the body, or the error's code and sentence.
        QString fetch(const QString& path, const QJsonArray& headers = {}, const QByteArray& body = {},
                      const QString& serverName = {})
        {
            const Frame call{{{"method", body.isEmpty() ? "GET" : "POST"},
                              {"url", path.startsWith('/') ? origin + path : path},
                              {"headers", headers},
                              {"server_name", serverName}},
                             body};
            QByteArray text;
            const auto response = WebRequest::fromCall(call).and_then([&](const WebRequest& request) {
                return gateway.fetch(request, [&](QByteArrayView bytes) {
                    text.append(bytes);
                    return Result<>();
                });
            });
            lastHeaders = response ? response->headers : Headers();
            return response ? QString::number(response->status) + ' ' + text
                            : codeOf(response) + ' ' + messageOf(response);
        }

        QJsonValue lastHeard() const { return web.heard().last(); }

        Website web;
        QString origin;
        Permit permit;
        QHostAddress answer{QHostAddress::LocalHost};
        QStringList lookedUp;
        std::stop_source stop;
        Headers lastHeaders;
        Outbound outbound;
        Gateway gateway;
    };

    static QJsonArray headers(const QStringList& lines)
    {
        QJsonArray pairs;
        for (const QString& line : lines)
            pairs.append(QJsonArray{line.section(": ", 0, 0), line.section(": ", 1)});
        return pairs;
    }

    static QStringList childrenOf(const QString& pid)
    {
        QFile list(QString("/proc/%1/task/%1/children").arg(pid));
        return list.open(QIODevice::ReadOnly) ? QString(list.readAll()).split(' ', Qt::SkipEmptyParts)
                                              : QStringList();
    }

    /// Those that this program's own countersign-outbound has forked.
    static QStringList fetchers()
    {
        QStringList found;
        for (const QString& child : childrenOf(QString::number(QCoreApplication::applicationPid()))) {
            if (QFile name("/proc/" + child + "/comm");
                name.open(QIODevice::ReadOnly) && name.readAll().startsWith("countersign-out"))
                found += childrenOf(child);
        }
        return found;
    }

    /// The near ends of the connections that stand to that server.
    static QStringList connectionsTo(const Website& web)
    {
        QFile table("/proc/net/tcp");
        const QString lines = table.open(QIODevice::ReadOnly) ? table.readAll() : QByteArray();
        const QRegularExpression standing(
            QString(R"((\w+:\w+) 0100007F:%1 01 )")
                .arg(QString::number(web.port(), 16).toUpper().rightJustified(4, '0')));
        QStringList ends;
        for (const auto& match : standing.globalMatch(lines))
            ends << match.captured(1);
        return ends;
    }

private slots:
    void laterRequestsUseTheSameProcessAndConnection()
    {
        Rig rig;
        VERIFY_CONTAINS(rig.fetch("/echo"), "200 ");
        const QStringList first = fetchers() + connectionsTo(rig.web);
        QCOMPARE(first.size(), 2);
        VERIFY_CONTAINS(rig.fetch("/echo"), "200 ");
        QCOMPARE(fetchers() + connectionsTo(rig.web), first);
    }

    void aSlowRequestHoldsUpNoOtherAndItsProcessEndsWithItsTask()
    {
        Rig rig;
        auto slow = std::async(std::launch::async, [&] { return rig.fetch("/silence"); });
        const auto stopAtLast = qScopeGuard([&] { rig.stop.request_stop(); });
        QTRY_COMPARE(rig.web.lines().size(), 1);
        const QStringList waiting = fetchers();
        QCOMPARE(waiting.size(), 1);
        VERIFY_CONTAINS(rig.fetch("/echo"), "200 ");

        rig.stop.request_stop();
        VERIFY_CONTAINS(slow.get(), "network.failed");
        QTRY_VERIFY(!fetchers().contains(waiting.front()));
    }

    void aProcessThatDiesOrSticksCostsOneRequestButASlowServerIsWaitedFor()
    {
        Rig rig;
        auto slow = std::async(std::launch::async, [&] { return rig.fetch("/silence"); });
        const auto stopAtLast = qScopeGuard([&] { rig.stop.request_stop(); });
        QTRY_COMPARE(rig.web.lines().size(), 1);
        const QString waiting = fetchers().value(0);
        for (const int number : {SIGKILL, SIGSTOP}) {
            VERIFY_CONTAINS(rig.fetch("/echo"), "200 ");
            QStringList idle = fetchers();
            idle.removeAll(waiting);
            QCOMPARE(idle.size(), 1);
            QCOMPARE(::kill(idle.front().toInt(), number), 0);
            const QString outcome = rig.fetch("/echo");
            if (number == SIGSTOP)
                ::kill(idle.front().toInt(), SIGCONT);
            VERIFY_CONTAINS(outcome, "network.failed");
            QTRY_COMPARE(fetchers(), QStringList{waiting});
        }
        VERIFY_CONTAINS(rig.fetch("/echo"), "200 ");
        QCOMPARE(rig.web.lines().count("GET /echo"), 3); // Neither sent the request that was given up.
        QCOMPARE(slow.wait_for(0s), std::future_status::timeout);
    }

    void aLargeAnswerArrivesWholeAndInOrder()
    {
        Rig rig;
        QByteArray text;
        for (int line = 0; text.size() < 3 * kMiB; ++line)
            text += QByteArray::number(line) + '\n';
        rig.web.put("large.txt", text);
        QVERIFY(rig.fetch("/large.txt") == "200 " + text);
    }

    void aCookieGoesOnlyWhereAndWhileItsServerSaid()
    {
        Rig rig;
        rig.permit.credentials
            = {{{"key", {}, "password", rig.rule("POST /login")}, QByteArray(Website::kPassword)}};
        rig.web.putRaw("form", "HTTP/1.1 200 OK\r\nSet-Cookie: parent=1; Domain=shop.test; Max-Age=600\r\n"
                               "Set-Cookie: other=1; Domain=other.test\r\nSet-Cookie: deep=1; Path=/deep\r\n"
                               "Set-Cookie: secure=1; Secure\r\n"
                               "Set-Cookie: old=1; Expires=Sat, 01 Jan 2000 00:00:00 GMT\r\n\r\n");
        QCOMPARE(rig.fetch("/form"), "200 ");
        rig.fetch("/echo");
        QCOMPARE(rig.lastHeard()["headers"]["cookie"], "parent=1");
        rig.fetch("/deep/echo");
        QCOMPARE(rig.lastHeard()["headers"]["cookie"], "deep=1; parent=1");
    }

    void aPostIsSentOnceAndAsItWasGiven()
    {
        Rig rig;
        VERIFY_CONTAINS(rig.fetch("/echo"), "200 ");
        VERIFY_CONTAINS(rig.fetch("/hangup/in", {}, "once"), "network.failed");
        QCOMPARE(rig.web.lines(), QStringList({"GET /echo", "POST /hangup/in"}));
        QVERIFY(rig.lastHeard()["headers"]["content-type"].isUndefined());
    }

    void aFoldedHeaderIsReadWhole()
    {
        Rig rig;
        rig.web.putRaw(
            "old",
            "HTTP/1.1 200 OK\r\nContent-Type: text/plain;\r\n\tcharset=latin1\r\nContent-Length: 1\r\n\r\nx");
        QCOMPARE(rig.fetch("/old"), "200 x");
        QCOMPARE(rig.lastHeaders.value("Content-Type"), "text/plain; charset=latin1");
    }

    void e6_aRefusedNameIsNeverLookedUp()
    {
        Rig rig;
        VERIFY_CONTAINS(rig.fetch("http://the-data.shop.test/"), "network.refused No rule in network.allow");
        VERIFY_CONTAINS(rig.fetch("http://the-data.shop.test/"),
                        "This task may use: GET " + rig.origin + "/*");
        rig.permit.rules.clear();
        VERIFY_CONTAINS(rig.fetch("/echo"), "may use no address");
        QVERIFY(rig.lookedUp.isEmpty() && rig.web.lines().isEmpty());
    }

    void e3_e7_theNameThatWasMatchedIsLookedUpOnceAndItsAnswerIsDialled()
    {
        Rig rig;
        VERIFY_CONTAINS(
            rig.fetch(QString(rig.origin).replace("www.shop.test", "WWW.Shop.Test.") + "/a/../echo"), "200 ");
        QCOMPARE(rig.lookedUp, QStringList{"www.shop.test"});
        QCOMPARE(rig.lastHeard()["headers"]["host"], rig.origin.section('/', -1));

        rig.answer = QHostAddress("127.0.0.2");
        VERIFY_CONTAINS(rig.fetch("/echo"), "network.refused This leads to a loopback address");
        QCOMPARE(rig.web.lines(), QStringList{"GET /echo"});
    }

    void e11_itFollowsNoRedirect()
    {
        Rig rig;
        QCOMPARE(rig.fetch("/redirect?to=/echo"), "302 ");
        QCOMPARE(rig.web.lines().size(), 1);
    }

    void e12_theHostHeaderAndServerNameMustAgree()
    {
        Rig rig("https");
        const QString host = "Host: " + rig.origin.section('/', -1);
        VERIFY_CONTAINS(rig.fetch("/echo", headers({"Host: www.shop.test"})),
                        "network.refused The Host header");
        VERIFY_CONTAINS(rig.fetch("/echo", headers({host, "Host: b.shop.test"})),
                        "network.refused The Host header");
        VERIFY_CONTAINS(rig.fetch("/echo", {}, {}, "b.shop.test"), "network.refused The TLS server name");
        VERIFY_CONTAINS(rig.fetch("/echo",
                                  headers({host, "X-Forwarded-Host: b", "X_HTTP_Method_Override: PUT",
                                           "Range: bytes=0-1"}),
                                  {}, "www.shop.test"),
                        "200 ");
        QCOMPARE(rig.web.lines().size(), 1);
        QCOMPARE(rig.lastHeard()["headers"].toObject().keys().join(' '), "accept accept-encoding host");
    }

    void aCertificateMustBeTrustedAndForThatName()
    {
        Rig untrusted("https", false);
        VERIFY_CONTAINS(untrusted.fetch("/echo"), "network.failed SSL peer certificate");

        Rig rig("https");
        rig.origin.replace("shop.test", "other.test");
        rig.permit.rules[0].allow = {rig.rule("GET /*")};
        VERIFY_CONTAINS(rig.fetch("/echo"), "network.failed SSL peer certificate");
        QVERIFY(untrusted.web.lines().isEmpty() && rig.web.lines().isEmpty());
    }

    void e14_ambiguousFramingIsRefusedBothWays()
    {
        Rig rig;
        for (const QStringList& lines :
             QList<QStringList>{{"Content-Length: 3", "Transfer-Encoding: chunked"},
                                {"Content-Length: 3", "Content-Length: 4"},
                                {"Content-Length: +3"},
                                {"Content-Length: 2"},
                                {"Transfer-Encoding: gzip, chunked"},
                                {"A: b\r\nHost: c"},
                                {"A : b"}})
            VERIFY_CONTAINS(rig.fetch("/echo", headers(lines), "a=1"), "network.refused");
        QVERIFY(rig.web.lines().isEmpty());

        rig.web.putRaw(
            "both",
            "HTTP/1.1 200 OK\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n");
        VERIFY_CONTAINS(rig.fetch("/both"), "network.failed");
    }

    void aPackedAnswerIsWholeOrAnError()
    {
        Rig rig;
        const QByteArray text = QByteArray("sku,price\n").repeated(60'000);
        const QByteArray packed = qCompress(text).sliced(4);
        const auto fetch = [&](const QByteArray& encoding, const QByteArray& body) {
            rig.web.putRaw("packed", "HTTP/1.1 200 OK\r\nContent-Encoding: " + encoding
                                         + "\r\nContent-Length: " + QByteArray::number(body.size())
                                         + "\r\n\r\n" + body);
            return rig.fetch("/packed");
        };
        QVERIFY(fetch("deflate", packed).endsWith(text));
        QVERIFY(fetch("deflate", packed.sliced(2).chopped(4)).endsWith(text));
        QVERIFY(fetch("gzip", packed + packed).endsWith(text + text));
        for (const qsizetype missing : {1, 4, 300})
            VERIFY_CONTAINS(fetch("gzip", packed.chopped(missing)).left(200), "network.failed");
        VERIFY_CONTAINS(fetch("gzip", text), "network.failed");
        VERIFY_CONTAINS(fetch("br", packed), "network.failed");
    }

    void e16_sizeIsCappedHoweverItIsAnnounced()
    {
        Rig rig;
        rig.permit.rules[0].maxDownload = 100;
        rig.web.put("fits.txt", QByteArray(100, 'a'));
        rig.web.put("over.txt", QByteArray(101, 'a'));
        rig.web.putRaw("unannounced", "HTTP/1.1 200 OK\r\n\r\n" + QByteArray(101, 'a'));
        rig.web.putRaw("packed", "HTTP/1.1 200 OK\r\nContent-Encoding: deflate\r\n\r\n"
                                     + qCompress(QByteArray(9000, 'a')).sliced(4));
        VERIFY_CONTAINS(rig.fetch("/fits.txt"), "200 a");
        for (const char* path : {"/over.txt", "/unannounced", "/packed"})
            VERIFY_CONTAINS(rig.fetch(path), "network.failed The answer is larger than network.max_download");
        VERIFY_CONTAINS(rig.fetch("/echo", {}, QByteArray(WebRequest::kMaxBodyBytes + 1, 'a')),
                        "network.refused");
    }

    void e16_theRateIsCappedAfterABurst()
    {
        Pace pace;
        const auto now = std::chrono::steady_clock::now();
        for (int request = 0; request < Pace::kBurst; ++request)
            QCOMPARE(pace.delayAt(now), 0ms);
        QCOMPARE(pace.delayAt(now), Pace::kInterval);
        QCOMPARE(pace.delayAt(now), 2 * Pace::kInterval);
        QCOMPARE(pace.delayAt(now + 1s), 0ms);
    }

    void e16_aSilentServerDoesNotOutlastItsTask()
    {
        Rig rig;
        const std::jthread ending([&] {
            while (rig.web.lines().isEmpty())
                std::this_thread::sleep_for(10ms);
            rig.stop.request_stop();
        });
        VERIFY_CONTAINS(rig.fetch("/silence"), "network.failed The task ended");
    }

    void anAnswerThatIsCutShortFails()
    {
        Rig rig;
        rig.web.putRaw("short", "HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nabc");
        rig.web.putRaw("chunks", "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n");
        for (const char* path : {"/short", "/chunks"})
            QCOMPARE(rig.fetch(path), "network.failed The answer was cut short.");
    }

    void aHeaderGoesOnlyWhereItsRuleSaysAndIsMaskedIfEchoed()
    {
        Rig rig;
        rig.permit.credentials
            = {{{"key", "Authorization", {}, rig.rule("GET /api/*")}, QByteArray("Bearer k-81d4fae77dec")}};
        const QString answer = rig.fetch("/api/echo", headers({"Authorization: mine"}));
        QCOMPARE(rig.lastHeard()["headers"]["authorization"], "Bearer k-81d4fae77dec");
        VERIFY_CONTAINS(answer, QString(21, '*'));
        QCOMPARE(rig.lastHeaders.value("X-Heard"), QByteArray(21, '*'));

        rig.web.put("later.txt", "k-81d4fae77dec");
        QCOMPARE(rig.fetch("/later.txt"), "200 " + QString(14, '*'));
        QVERIFY(rig.lastHeard()["headers"]["authorization"].isUndefined());
    }

    void aLoginsCookieStaysHereAndEndsWithItsCredential()
    {
        Rig rig("https");
        rig.permit.credentials
            = {{{"key", {}, "password", rig.rule("POST /login")}, QByteArray(Website::kPassword)}};
        VERIFY_CONTAINS(rig.fetch("/account"), "401");
        QCOMPARE(rig.fetch("/login", {}, "user=buyer&password=anything"), "303 ");
        QVERIFY(!rig.lastHeaders.has("Set-Cookie"));
        const QString account = rig.fetch("/account");
        VERIFY_CONTAINS(account, "200 <h1>Your prices");
        QVERIFY(!account.contains(Website::kSession));

        rig.permit.credentials.clear();
        VERIFY_CONTAINS(rig.fetch("/account"), "401");
    }

    void aSitesCookiesStayHereButOnlyTokensAreMasked()
    {
        Rig rig;
        rig.permit.credentials
            = {{{"key", {}, "password", rig.rule("POST /login")}, QByteArray(Website::kPassword)}};
        rig.web.putRaw(
            "form",
            "HTTP/1.1 200 OK\r\nSet-Cookie: seen=AR-5381-BLACK\r\nSet-Cookie: sid=0123456789abcdef\r\n"
            "Set-Cookie: csrf=1\r\n\r\nseen=AR-5381-BLACK 0123456789abcdef");
        QCOMPARE(rig.fetch("/form"), "200 seen=AR-5381-BLACK " + QString(16, '*'));
        QCOMPARE(rig.lastHeaders.values("Set-Cookie"), QByteArrayList{"csrf=1"});
        rig.fetch("/echo");
        VERIFY_CONTAINS(rig.lastHeard()["headers"]["cookie"].toString(), "sid=0123456789abcdef");
    }

    void aSecretIsMaskedHoweverItsCharactersAreEscaped()
    {
        const auto quoted = [](const QByteArray& text) { return compactJson({{"t", QString(text)}}); };
        QRandomGenerator random(7);
        const auto escaped = [&](char32_t c) -> QString {
            const QString plain = QString::fromUcs4(&c, 1);
            QString units;
            for (const QChar unit : plain)
                units += "\\u" + QString::number(unit.unicode(), 16).rightJustified(4, '0').toUpper();
            const QStringList ways{plain,
                                   plain,
                                   units,
                                   units.toLower(),
                                   c == '/' ? "\\/" : plain,
                                   "&#x" + QString::number(uint{c}, 16).toUpper() + ';',
                                   "\\u0026#" + QString::number(uint{c}) + ';',
                                   '%' + plain.toUtf8().toHex('%')};
            return ways.at(random.bounded(ways.size()));
        };
        for (const QString secret : {"tok/En+9f8A7b6C5d4E3f2G1h0==", "/p<ä>'\"`&ss\\🔑-81d4\\"}) {
            const Masker masker({secret.toUtf8()});
            for (int round = 0; round < 300; ++round) {
                QByteArray text = "(";
                for (const uint c : secret.toUcs4())
                    text += escaped(c).toUtf8();
                text += ')';
                for (int level = 0; level < 3; ++level, text = quoted(text)) {
                    QByteArray shown = masker.masked(text);
                    for (int left = level; left > 0; --left)
                        shown = QJsonDocument::fromJson(shown)["t"].toString().toUtf8();
                    static const QRegularExpression hidden(R"(\A\(\*+(\\|\\u005c|&.*;|\\u0026.92;|%5c)?\)\z)",
                                                           QRegularExpression::CaseInsensitiveOption);
                    QVERIFY2(QString(shown).contains(hidden), text + " as " + shown);
                }
            }
            const QByteArray other = "tok\\/En\\u002B9f8A7b6C5d4E3f2G1h1== 100% &amp; \\";
            QCOMPARE(masker.masked(other), other);
        }
        QCOMPARE(Masker({"tok/81d4fae"}).masked("\\n\\tok\\/81d4fae\\n"), "\\n*************\\n");
    }

    void headersThatAreNamedAsTheConnectionsOwnGoWithIt()
    {
        Headers headers{{{"Connection", "close, X-Hop"}, {"x-hop", "1"}, {"X-Kept", "2"}}};
        headers.removeHopByHop();
        QCOMPARE(headers.toJson(), (QJsonArray{QJsonValue(QJsonArray{"X-Kept", "2"})}));
    }

    void everyPlaceOfEveryFormIsFound()
    {
        QRandomGenerator random(8);
        for (int round = 0; round < 300; ++round) {
            QByteArray text(random.bounded(1, 200), 'a');
            std::ranges::generate(text, [&] { return random.bounded(5) == 0 ? 'b' : 'a'; });
            QByteArrayList forms;
            QList<std::pair<qsizetype, qsizetype>> places;
            for (int count = 0; count < 3; ++count) {
                forms << text.mid(random.bounded(text.size()), random.bounded(1, 40));
                for (qsizetype at = -1; (at = text.indexOf(forms.back(), at + 1)) >= 0;)
                    places.emplace_back(at, at + forms.back().size());
            }
            FormFinder(forms).forEachPlaceIn(text, [&](qsizetype begin, qsizetype end) {
                QVERIFY(places.removeOne(std::pair(begin, end)));
            });
            QVERIFY(places.isEmpty());
        }
    }

    void maskingDoesNotDependOnWhereAStreamIsCut()
    {
        const QByteArray secret = "p@ss/word 81d4";
        const QByteArray text
            = "a " + secret + secret + " b " + secret.toBase64() + " c " + secret.toPercentEncoding() + " d "
              + secret.toHex() + " e " + "p\\u0040ss\\\\/word&#x20;81d4"
              + QByteArray("\\u0026#x" + secret.toHex(';').replace(";", ";\\u0026#x") + ';');
        const QByteArray whole = Masker({secret}).masked(text);
        QVERIFY2(QRegularExpression(R"(\Aa \*+ b \*+.{0,2} c \*+ d \*+ e \*+\z)").match(whole).hasMatch(),
                 whole);
        QRandomGenerator random(6);
        for (int round = 0; round < 200; ++round) {
            Masker masker({secret});
            QByteArray shown;
            const ChunkSink sink = [&](QByteArrayView bytes) {
                shown.append(bytes);
                return Result<>();
            };
            for (qsizetype at = 0, size = 0; at < text.size(); at += size) {
                size = random.bounded(1, 40);
                must(masker.add(text.mid(at, size), sink));
            }
            must(masker.finish(sink));
            QCOMPARE(shown, whole);
        }
    }
};

const bool kGatewaySuite = registerSuite<GatewayTest>();

} // namespace countersign::test

#include "GatewayTest.moc"
