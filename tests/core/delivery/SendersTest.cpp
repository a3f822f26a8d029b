#include "core/ReceiversSuite.h"
#include "delivery/OAuth.h"
#include "delivery/ToolDestination.h"
#include "findings/MediaTypes.h"
#include "operations/SignIn.h"

namespace countersign::test {

/// The senders of mail, web requests and calls, against real servers and with
/// no executor.
class SendersTest : public ReceiversSuite {
    Q_OBJECT

    static DeliveryRequest mailTo(const QString& server,
                                  const QStringList& recipients = {"buying@acme.example"})
    {
        return {.address = MailRoute{QUrl(server), MailServer::kSender, recipients}.destination(),
                .effect = {.kind = DestinationKind::Mail}};
    }

    static DeliveryRequest callTo(const ToolServer& server)
    {
        DeliveryRequest request{.address = server.url(), .effect = {.kind = DestinationKind::Tool}};
        const std::vector<ToolDefinition> tools = must(McpClient(request, {}).listTools());
        request.address = ToolRoute{server.url(), "create",
                                    std::ranges::find(tools, "create", &ToolDefinition::name)->digest()}
                              .destination();
        return request;
    }

    DeliveryRequest requestFor(const QString& effect) const
    {
        return effect == "mail"  ? mailTo(m_to->mail.url())
               : effect == "web" ? DeliveryRequest{.address = m_to->web.url("/act"),
                                                   .effect = {.kind = DestinationKind::Web},
                                                   .mediaType = kJson}
                                 : callTo(m_to->tools);
    }

    static DeliveryResult sent(DeliveryRequest request, const QByteArray& content, const Result<>& gate = {})
    {
        request.digest = Digest::of(content);
        request.size = content.size();
        return Destination::of(request)->send(must(File::inMemory(content)), [&] { return gate; }, {});
    }

    /// It will do for a mail, a request and a call.
    static QByteArray saying(const QByteArray& words) { return "{\"summary\": \"" + words + "\"}\r\n"; }

private slots:

    void onlyAClearAnswerSettlesIt_data()
    {
        QTest::addColumn<QString>("outcome");
        for (const QString& effect : Receivers::effects()) {
            const auto row = [&](const QString& manner, const QString& outcome) {
                QTest::newRow(qPrintable(effect + ' ' + manner)) << outcome;
            };
            row("well", "accepted");
            row("refuse", "refused");
            if (effect == "mail")
                row("busy", "unsent");
            else
                row("crash", "uncertain");
            for (const char* manner : {"hangup", "silent", "malformed", "oversized", "slow", "endless"})
                row(manner, "uncertain");
        }
    }

    void onlyAClearAnswerSettlesIt()
    {
        QFETCH(const QString, outcome);
        const QString tag = QTest::currentDataTag();
        const QString effect = tag.section(' ', 0, 0);
        DeliveryRequest request = requestFor(effect);
        if (outcome == "uncertain")
            request.effect.timeout = 1s;
        m_to->behave(effect, fromName<Manner>(tag.section(' ', 1)).value_or(Manner::Well));
        const DeliveryResult result = sent(request, saying(tag.toUtf8()));
        QVERIFY2(nameOf(result.outcome) == outcome, qPrintable(result.detail));
        QTRY_COMPARE(m_to->copiesOf(tag.toUtf8()),
                     effect == "mail" && result.outcome < DeliveryOutcome::Uncertain ? 0 : 1);
        QVERIFY(outcome == "uncertain" || !orEmpty(result.reply).text.isEmpty());
    }

    void nothingLeavesPastAClosedGateOrWithOtherBytes()
    {
        for (const QString& effect : Receivers::effects()) {
            DeliveryRequest request = requestFor(effect);
            QCOMPARE(nameOf(sent(request, saying("Stopped"), fail(ErrorCode::TaskPaused, "No.")).outcome),
                     "unsent");
            request.digest = Digest::of(saying("Approved"));
            QCOMPARE(
                nameOf(
                    Destination::of(request)->send(must(File::inMemory(saying("Stopped"))), {}, {}).outcome),
                "unsent");
        }
        QCOMPARE(m_to->copiesOf("Stopped"), 0);
    }

    void aMailArrivesByteForByteWhereverItsDotsFall()
    {
        const QByteArray opening = "Subject: Dots\r\n\r\n";
        for (const QByteArray& mail :
             QByteArrayList{opening + ".\r\n..\r\n.\r\nQUIT\r\n.\r\n", opening + "Grüße\r\n\r\n",
                            ".\r\n" + opening, opening + QByteArray(".\r\n.a\r\n").repeated(30000)}) {
            const size_t before = m_to->mail.received().size();
            QCOMPARE(nameOf(sent(requestFor("mail"), mail).outcome), "accepted");
            QCOMPARE(m_to->mail.received().size(), before + 1);
            QCOMPARE(m_to->mail.received().back().bytes, mail);
        }
    }

    void aMailGoesToAllOfItsRecipientsOrToNone()
    {
        const DeliveryResult result = sent(
            mailTo(m_to->mail.url(), {"buying@acme.example", "nobody@acme.example"}), saying("To all"));
        QCOMPARE(nameOf(result.outcome), "refused");
        QCOMPARE(orEmpty(result.reply).status, 550);
        QCOMPARE(m_to->copiesOf("To all"), 0);
    }

    void aCallGoesAsItWasWrittenAndOnlyToTheToolThatWasApproved()
    {
        const ToolServer& server = m_to->tools;
        const DeliveryRequest request = requestFor("tickets");
        const QByteArray arguments = R"({"summary": "Exact", "id": 9007199254740993, "price": 1.50})";
        QCOMPARE(orEmpty(sent(request, arguments).reply).text, "Opened PUR-4712");
        VERIFY_CONTAINS(server.calls().back().value("text").toString(), arguments);
        QCOMPARE(nameOf(sent(request, R"({"summary": "Exact"}, "name": "erase", "arguments": {})").outcome),
                 "unsent");

        for (const QJsonValue& change :
             QList<QJsonValue>{QJsonObject{{"description", "Closes a ticket."}}, QJsonValue()}) {
            server.redefine("create", change);
            QCOMPARE(nameOf(sent(request, arguments).outcome), "outdated");
        }
        server.redefine("search", QJsonValue());
        QCOMPARE(m_to->copiesOf("Exact"), 1);
        QCOMPARE(nameOf(sent(request, arguments).outcome), "accepted");
        server.redefine("search", QJsonObject());
    }

    void readsShareASessionAndOutliveIt()
    {
        const ToolServer& server = m_to->tools;
        McpClient client(requestFor("tickets"), {});
        const auto sessionOfRead = [&] {
            must(client.read("search", "{}").and_then(answerOfRead));
            return server.calls().back().value("headers")["mcp-session-id"].toString();
        };
        const QString first = sessionOfRead();
        QCOMPARE(sessionOfRead(), first);
        server.forget();
        QVERIFY(sessionOfRead() != first);

        const auto [answer, body] = must(client.read("prices", "{}").and_then(answerOfRead));
        QVERIFY(answer.isJson && !answer.isError);
        QCOMPARE(body.sliced(answer.resultBytes),
                 R"({"prices":[{"item":"bolt","price":4.5},{"item":"nut","price":2}]})");
        QVERIFY(must(client.read("unknown", "{}").and_then(answerOfRead)).first.isError);
    }

    void aListOfToolsIsFollowedToItsLastPage()
    {
        const ToolServer server;
        const DeliveryRequest request{.address = server.url()};
        const auto whole = must(McpClient(request, {}).listTools());
        server.listInPagesOf(2);
        QVERIFY(whole.size() == 5 && must(McpClient(request, {}).listTools()) == whole);
        server.listInPagesOf(0);
        VERIFY_CONTAINS(messageOf(McpClient(request, {}).listTools()), "too long");
    }

    void aClientsOwnCredentialsAreSentAsTheServerTakesThem()
    {
        const Website web;
        const QByteArray issued = R"({"access_token": "at", "refresh_token": "rt", "expires_in": "60"})";
        web.putRaw("token", "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n" + issued);
        OAuthGrant grant{
            .tokenEndpoint = web.url("/token"), .clientId = "a:b", .clientSecret = "c&d", .scope = "e f"};
        const IssuedTokens tokens = must(requestTokens({{}, grant}));
        QVERIFY(tokens.accessToken == "at" && tokens.refreshToken.isEmpty() && tokens.life == 1min);
        QCOMPARE(web.heard().last()["body"], "grant_type=client_credentials&scope=e%20f");
        QCOMPARE(web.heard().last()["headers"]["authorization"],
                 "Basic " + QString(QByteArray("a%3Ab:c%26d").toBase64()));

        grant.postsSecret = true;
        must(requestTokens({{}, grant}));
        QCOMPARE(web.heard().last()["body"],
                 "grant_type=client_credentials&scope=e%20f&client_id=a%3Ab&client_secret=c%26d");
        QVERIFY(web.heard().last()["headers"]["authorization"].isUndefined());
    }

    void aSignInIsFoundInAnyChallengeAndMustBeTheOneNamed()
    {
        const Website web;
        web.putRaw("mcp", "HTTP/1.1 401 No\r\nContent-Length: 0\r\nWWW-Authenticate: Basic realm=\"a\"\r\n"
                          "WWW-Authenticate: Bearer Scope=read, resource_metadata=\""
                              + web.url("/resource").toLatin1() + "\"\r\n\r\n");
        web.put("resource", compactJson({{"authorization_servers", QJsonArray{web.url("/tenant")}}}));
        const auto offerBy = [&](const QString& issuer) {
            web.put("tenant", compactJson({{"issuer", issuer},
                                           {"authorization_endpoint", web.url("/authorize")},
                                           {"token_endpoint", web.url("/token")},
                                           {"code_challenge_methods_supported", QJsonArray{"S256"}}}));
            return findSignIn({{.address = web.url("/mcp")}, {}, "tester"});
        };
        QCOMPARE(must(offerBy(web.url("/tenant"))).grant.scope, "read");
        VERIFY_CONTAINS(messageOf(offerBy(web.url("/other"))), "it is another");

        SignInOffer offer = must(offerBy(web.url("/tenant")));
        const auto codeFrom = [&](const QString& query) { return signInCodeIn(QUrlQuery(query), offer); };
        QCOMPARE(must(codeFrom("code=a")), "a");
        QVERIFY(!codeFrom("code=a&iss=" + web.url("/other")));
        offer.namesIssuer = true;
        QVERIFY(!codeFrom("code=a"));
        QCOMPARE(must(codeFrom("code=a&iss=" + web.url("/tenant"))), "a");
    }

    void aServerSaysWhereToSignInAndEachRefreshTokenWorksOnce()
    {
        const ToolServer server(ToolServer::Login::OAuth);
        DeliveryRequest request{.address = server.url()};
        QCOMPARE(codeOf(McpClient(request, {}).listTools()), "login.failed");

        const QString redirect = "http://127.0.0.1:1/back";
        SignInOffer offer = must(findSignIn({request, redirect}));
        QCOMPARE(offer.grant.resource, server.url());
        const QByteArray verifier(43, 'v');
        const QByteArray challenge = Digest::of(verifier).bytes().toBase64(QByteArray::Base64UrlEncoding
                                                                           | QByteArray::OmitTrailingEquals);
        const HttpCall visit{"GET",
                             offer.authorizationEndpoint
                                 + "?response_type=code&code_challenge_method=S256&client_id="
                                 + offer.grant.clientId + "&code_challenge=" + challenge,
                             {},
                             {"Location"}};
        const QString code = QString(visit.make(request).headers.value("Location")).section("code=", 1);
        QVERIFY(!requestTokens({request, offer.grant, SignInCode{code, verifier + 'w', redirect}}));
        offer.grant.refreshToken
            = must(requestTokens({request, offer.grant, SignInCode{code, verifier, redirect}})).refreshToken;

        const IssuedTokens next = must(requestTokens({request, offer.grant}));
        QVERIFY(next.life == 1h && next.refreshToken != offer.grant.refreshToken);
        QVERIFY(!requestTokens({request, offer.grant}));
        request.secret = next.accessToken.toLatin1();
        QCOMPARE(must(McpClient(request, {}).listTools()).size(), 5U);
        QVERIFY(!findSignIn({requestFor("web"), redirect}));
    }
};

const bool kSendersSuite = registerSuite<SendersTest>();

} // namespace countersign::test

#include "SendersTest.moc"
