#include "base/Json.h"
#include "delivery/EventStream.h"
#include "delivery/ToolDestination.h"
#include "delivery/WebBody.h"
#include "delivery/WebOutcome.h"
#include "findings/MediaTypes.h"
#include "outbound/Jobs.h"
#include "support/Suite.h"

#include <QRandomGenerator>

namespace countersign::test {

/// What a web request carries, and what its answer means, with no network.
class WebRequestTest : public QObject {
    Q_OBJECT

    /// Its type and its bytes, read a few at a time. EDGE stands for the file's
    /// digest.
    static QString bodyFor(const QByteArray& content, const WebTerms& terms, const QString& type = kJson)
    {
        const File file = must(File::inMemory(content));
        const DeliveryRequest request{
            .effect = {.web = terms}, .name = "a\"b.json", .mediaType = type, .digest = Digest::of(content)};
        const auto body = WebBody::of(file, request);
        if (!body)
            return codeOf(body);
        QByteArray bytes;
        while (bytes.size() < body->content.size())
            bytes += must(body->content.readAt(bytes.size(), 7));
        return body->digest == Digest::of(bytes)
                   ? QString(body->type + '\n' + bytes).replace(request.digest.hex(), "EDGE")
                   : "another digest";
    }

    static McpAnswer toolSaying(const QString& text, const QJsonValue& structured = {})
    {
        const QJsonObject result{{"content", QJsonArray{QJsonObject{{"type", "text"}, {"text", text}}}},
                                 {"structuredContent", structured}};
        return {{.status = 200, .hasLeft = true, .wasSentWhole = true}, {{"result", result}}};
    }

private slots:
    void aStreamOfEventsMayBeginWithAByteOrderMark()
    {
        QCOMPARE(EventStream().add(QByteArray("\xEF\xBB\xBF") + "data: 1\n\n"), QByteArrayList{"1"});
    }

    void aFileGoesAsItStandsOrAsAFormsFields()
    {
        const QByteArray json
            = R"({"note": "a&b=é +", "n": 1.50, "tags": ["x", true], "none": null, "no": []})";
        const WebTerms form{.body = BodyEncoding::Form, .fields = {{"team", "7"}}};
        QCOMPARE(bodyFor(json, {}), "application/json\n" + json);
        QCOMPARE(bodyFor(json, form), "application/"
                                      "x-www-form-urlencoded\nteam=7&note=a%26b%3D%"
                                      "C3%A9%20%2B&n=1.50&tags=x&tags=true&none=");
        for (const char* unfit : {R"({"team": "8"})", R"({"a": {"b": 1}})", "[1]"})
            QCOMPARE(bodyFor(unfit, form), "input.invalid");
    }

    void multipartHoldsTheFieldsOrTheFile()
    {
        const QString type = "multipart/form-data; boundary=EDGE\n";
        const QString part = "--EDGE\r\nContent-Disposition: form-data; name=";
        WebTerms terms{.body = BodyEncoding::Multipart, .fields = {{"team", "7"}}};
        QCOMPARE(bodyFor(R"({"a\u0022\r\nb": "c\nd"})", terms),
                 type + part + "\"team\"\r\n\r\n7\r\n" + part
                     + "\"a%22%0D%0Ab\"\r\n\r\nc\nd\r\n--EDGE--\r\n");
        terms.fileField = "upload";
        QCOMPARE(bodyFor("{}", terms), type + part + "\"team\"\r\n\r\n7\r\n" + part
                                           + "\"upload\"; filename=\"a%22b.json\"\r\nContent-Type: "
                                             "application/json\r\n\r\n{}\r\n--EDGE--\r\n");
    }

    void aBrowsersFormGoesByteForByte()
    {
        QCOMPARE(bodyFor("a=b+c", {}, kWebForm), "application/x-www-form-urlencoded\na=b+c");
        QCOMPARE(bodyFor("--x\r\n--x--", {}, kWebForm), "multipart/form-data; boundary=x\n--x\r\n--x--");
    }

    void anAnswerIsJudgedByItsContentToo_data()
    {
        QTest::addColumn<QString>("outcome");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, int status, const QByteArray& body, const QString& expected,
                            const SuccessRule& rule = {}, const Result<>& transfer = {}) {
            const HttpAnswer answer{.status = status,
                                    .hasLeft = true,
                                    .transfer = transfer,
                                    .wasSentWhole = true,
                                    .opening = body};
            QTest::newRow(name) << nameOf(outcomeOfSending(answer, {.success = rule}).outcome) << expected;
        };
        const SuccessRule open{.fields = {{"data.state", "open"}, {"code", "0"}}};
        const Result<> brokeOff = fail(ErrorCode::DeliveryFailed, "It broke off.");
        row("no content", 204, "", "accepted");
        row("ok", 200, R"({"ok": true, "error": null, "errors": [], "data": {"ok": false}})", "accepted");
        row("not ok", 200, R"({"ok": false})", "refused");
        row("no success", 201, R"({"success": false})", "refused");
        row("errors beside data", 200, R"({"data": 1, "errors": [{"message": "No"}]})", "uncertain");
        row("a status of error", 200, R"({"status": "ERROR"})", "uncertain");
        row("a status of failed", 200, R"({"Status": "failed"})", "uncertain");
        row("another status of its own", 200, R"({"status": "open", "last": {"status": "failed"}})",
            "accepted");
        row("capitals", 200, R"({"Success": false})", "refused");
        row("a list that failed", 200, R"([{"success": false, "errors": ["x"]}])", "refused");
        row("a list that failed in part", 200, R"([{"success": true}, {"success": false}])", "uncertain");
        row("a list that worked", 200, R"([{"success": true, "errors": []}])", "accepted");
        row("a list that broke off", 200, "[1, ", "uncertain", {}, brokeOff);
        const QByteArray gzipped
            = QByteArray::fromHex("1f8b0800000000000203ab56cacf56b24a4bcc294ead05005bb4e1d20c000000");
        row("gzipped", 200, gzipped, "refused");
        row("gzipped, with its fields", 200, gzipped, "accepted", {.fields = {{"ok", "false"}}});
        row("gzipped and cut short", 200, gzipped.first(14), "uncertain");
        row("JSON that broke off", 200, R"({"ok": fal)", "uncertain", {}, brokeOff);
        row("a page that broke off", 200, "<p>Tha", "accepted", {}, brokeOff);
        row("ok, but refused", 422, R"({"ok": true})", "refused");
        row("a login form", 200, "<form><INPUT name=p type='password'></form>", "uncertain");
        row("a form with a complaint", 200, R"(<ul class="errorlist"><li>Too many</li></ul>)", "uncertain");
        row("a field at fault", 200, R"(<input aria-invalid="true" name=qty>)", "uncertain");
        row("a place for errors", 200, R"(<div class="error"></div><p class="error-free">Thanks)",
            "accepted");
        row("thanks above a login form", 200, "Thanks <input type=password>", "accepted", {.text = "Thanks"});
        for (const auto& [location, expected] : {std::pair{"/login?next=/orders", "uncertain"},
                                                 {"https://id.example/oauth2/authorize", "uncertain"},
                                                 {"/users/sign_in", "uncertain"},
                                                 {"/orders/new?error=1", "uncertain"},
                                                 {"/orders/17/thanks", "accepted"},
                                                 {"/authors/blogin", "accepted"}}) {
            const HttpAnswer answer{
                .status = 303, .hasLeft = true, .wasSentWhole = true, .headers = {{"Location", location}}};
            QTest::newRow(location) << nameOf(outcomeOfSending(answer, {.success = {{303}}}).outcome)
                                    << expected;
        }
        row("ok, but broken", 500, R"({"ok": true})", "uncertain");
        row("its fields", 200, R"({"data": {"state": "open"}, "code": 0.0, "ok": false})", "accepted", open);
        row("another value", 200, R"({"data": {"state": "shut"}, "code": 0})", "refused", open);
        row("a field lacking", 200, R"({"code": 0})", "uncertain", open);
        row("a page for fields", 200, "<p>Log in", "uncertain", open);
        row("its words", 200, "<p>Thank you", "accepted", {.text = "Thank you"});
        row("other words", 200, "<p>Log in", "uncertain", {.text = "Thank you"});
        row("a redirect", 303, "", "uncertain");
        row("its redirect", 303, "", "accepted", {{303}});
        row("another status", 200, "", "uncertain", {{303}});
        row("its status, not ok", 201, R"({"ok": false})", "refused", {{201}});
    }

    void anAnswerIsJudgedByItsContentToo()
    {
        QFETCH(const QString, outcome);
        QTEST(outcome, "expected");
    }

    void aToolsResultIsJudgedAsAReplyIs()
    {
        const auto outcome = [](const McpAnswer& answer) { return nameOf(outcomeOfCall(answer).outcome); };
        QCOMPARE(outcome(toolSaying(R"({"ok": false, "error": "channel_not_found"})")), "refused");
        QCOMPARE(outcome(toolSaying(R"([{"ok": true}, {"error": "No"}])")), "uncertain");
        QCOMPARE(outcome(toolSaying("Done", QJsonObject{{"status", "failure"}})), "uncertain");
        QCOMPARE(outcome(toolSaying(R"({"ok": true})")), "accepted");
        QCOMPARE(outcome(toolSaying("Fixed the error")), "accepted");
    }

    void theOneJsonValueInAReadIsItsEvidence()
    {
        const auto evidence = [](const QString& text) {
            const auto [answer, body] = must(answerOfRead(toolSaying(text)));
            return QString(body.sliced(answer.resultBytes));
        };
        const QString json = R"([{"sku": "A-1", "price": 1.50}])";
        for (const QString form :
             {"%1", "Found 1 product [1]:\n%1", "```json\n%1\n```", "Here:\n```\n%1\n```\nBye."})
            QCOMPARE(evidence(form.arg(json)), json);
        for (const QString form : {"Old: %1\nNew: %1", "Cut short: [%1, ", "Not JSON: {a: %1}",
                                   "sku,price,more\nB-2,22.75,\nC-3,4.10,\nD-4,1.25,%1"})
            QCOMPARE(evidence(form.arg(json)), form.arg(json));
    }

    void aRecordMustHoldEveryFieldInOnePlace()
    {
        const QByteArray sent = R"({"note": "007", "n": 1.50, "tags": ["a"]})";
        QVERIFY(holdsEveryField(R"({"id": 9, "tags": ["a"], "n": 1.5, "note": "007"})", sent));
        QVERIFY(holdsEveryField(R"({"fields": {"tags": ["a"], "n": "1.5", "note": "007"}})", sent));
        for (const char* record :
             {R"({"tags": ["a"], "n": 1.5, "note": 7})", R"({"tags": [], "n": 1.5, "note": "007"})",
              R"({"a": {"tags": ["a"]}, "n": 1.5, "note": "007"})", "{}", "<p>"})
            QVERIFY2(!holdsEveryField(record, sent), record);
        QVERIFY(!holdsEveryField("{}", "{}"));
    }

    void eventsAreTheSameHoweverTheirBytesAreCut()
    {
        const QByteArray stream = ": hello\n\nevent: message\r\nid: 1\r\ndata: {\r\ndata:  }\r\n\r\n"
                                  "data:b\r\rdatum: c\n\ndata: unfinished\n";
        QRandomGenerator random(23);
        for (int round = 0; round < 200; ++round) {
            EventStream reader;
            QByteArrayList events;
            for (qsizetype at = 0, count = 0; at < stream.size(); at += count) {
                count = random.bounded(round + 2);
                events += reader.add(stream.mid(at, count));
            }
            QCOMPARE(events, (QByteArrayList{"{\n }", "b"}));
        }
    }
};

const bool kWebRequestSuite = registerSuite<WebRequestTest>();

} // namespace countersign::test

#include "WebRequestTest.moc"
