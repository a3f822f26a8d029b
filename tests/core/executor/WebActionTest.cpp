#include "support/Receivers.h"

namespace countersign::test {

class WebActionTest : public QObject {
    Q_OBJECT

    static constexpr const char* kKey = "k-81d4fae77dec";
    static constexpr const char* kTicket = R"({"summary": "Prices rose", "cost": 1.50})";

    /// Its effect "web" sends any JSON file to the site's /tickets.
    struct Tracker : Installation {
        Tracker() { keepSecret(*this, "key", kKey); }

        void sendWith(const QString& keys, const QString& artifactKeys = {}) const
        {
            apply({.more = QString("[artifacts.ticket]\nfile = "
                                   "'*.json'\n%1\n[effects.web]\nartifacts = ['ticket']\n"
                                   "to = 'SITE/tickets'\nsecret = 'key'\n%2")
                               .arg(artifactKeys, keys)
                               .replace("SITE", web.url({}))});
        }

        DeliveryView sent(int status = 201, const QByteArray& reply = "{}",
                          const QByteArray& ticket = kTicket) const
        {
            web.putRaw("tickets", "HTTP/1.1 " + QByteArray::number(status) + " So\r\nContent-Length: "
                                      + QByteArray::number(reply.size()) + "\r\n\r\n" + reply);
            return must(decode<DeliveryView>(deliver(submitted(*this, "ticket.json", ticket), "web")));
        }

        Website web;
    };

    /// The fields of the last request, as Python's own parsers read them.
    static QString fieldsHeard(const Website& web)
    {
        const QJsonValue request = web.heard().last();
        const QString message = "Content-Type: " + request["headers"]["content-type"].toString() + "\r\n\r\n"
                                + request["body"].toString();
        return makeFile("import email, urllib.parse\nform = "
                        "email.message_from_bytes(bytes.fromhex('"
                        + message.toUtf8().toHex()
                        + "'))\n"
                          "fields = [(p.get_param('name', header='content-disposition'), "
                          "p.get_payload()) for p in form.get_payload()] \\\n"
                          "    if form.is_multipart() else "
                          "urllib.parse.parse_qsl(form.get_payload(), strict_parsing=True)\n"
                          "open('out', 'w').write('; '.join(f'{name}={value}' for name, value in "
                          "fields))");
    }

private slots:
    void onlyStrictJsonIsSentAsJson()
    {
        const Tracker site;
        const auto approved = [&](const QString& keys, const QByteArray& body) {
            site.sendWith(keys);
            return codeOf(
                site.relay(site.approval(submitted(site, "ticket.json", body), "analyst-1", "web")));
        };
        QCOMPARE(approved({}, R"({"cost": NaN})"), "approval.destination");
        QCOMPARE(approved("headers.content-type = 'application/merge-patch+json'", "[1,]"),
                 "approval.destination");
        QVERIFY(site.web.lines().isEmpty());
        QCOMPARE(approved("headers.content-type = 'application/x-ndjson'", "[1]\n[2]\n"), "ok");
    }

    void theRequestIsShapedByThePolicy()
    {
        const Tracker site;
        site.sendWith("method = 'PATCH'\nsecret_header = 'X-Api-Key'\n"
                      "headers = { Accept = 'text/plain', Content-Type = "
                      "'application/merge-patch+json' }");
        QCOMPARE(nameOf(site.sent().state), "accepted");
        QCOMPARE(site.web.lines(), QStringList{"PATCH /tickets"});
        const QJsonValue request = site.web.heard().last();
        QCOMPARE(request["body"], kTicket);
        QCOMPARE(request["headers"]["accept"], "text/plain");
        QCOMPARE(request["headers"]["content-type"], "application/merge-patch+json");
        QCOMPARE(request["headers"]["x-api-key"], kKey);
        QVERIFY(request["headers"]["authorization"].isUndefined());

        for (const QString body : {"form", "multipart"}) {
            site.sendWith("fields.team = 'R&D'\nbody = '" + body + "'");
            site.sent();
            QCOMPARE(fieldsHeard(site.web), "team=R&D; summary=Prices rose; cost=1.50");
            const QString nested = submitted(site, "ticket.json", R"({"a": {"b": 1}})");
            QCOMPARE(codeOf(site.relay(site.approval(nested, "analyst-1", "web"))), "approval.destination");
        }
        site.sendWith("body = 'multipart'\nfile_field = 'upload'");
        site.sent();
        QCOMPARE(fieldsHeard(site.web), QString("upload=") + kTicket);
    }

    void aSecretThatIsAGrantSendsOnlyItsAccessToken()
    {
        NEEDS_TOOL_SERVER();
        const ToolServer issuer(ToolServer::Login::OAuth);
        const Tracker site;
        keepSecret(site, "key", issuer.secret());
        site.sendWith({});
        QCOMPARE(nameOf(site.sent().state), "accepted");
        QCOMPARE(site.web.heard().last()["headers"]["authorization"].toString(),
                 "Bearer " + issuer.tokens().at(0).value("access_token").toString());
        QCOMPARE(nameOf(site.sent(401).state), "failed");
        QCOMPARE(site.web.lines().size(), 2); // No request is repeated for a new token's sake.
    }

    void aBodyThatBreaksItsSchemaIsHeld()
    {
        const Tracker site;
        site.sendWith({}, R"(schema = '{"properties": {"cost": {"maximum": 100}}}')");
        const QString id = submitted(site, "ticket.json", R"({"cost": 101})");
        QCOMPARE(codesOf(site.show(id)), "schema.value");
        QCOMPARE(codeOf(site.relay(site.approval(id, "analyst-1", "web"))), "artifact.quarantined");
        QCOMPARE(nameOf(site.sent().state), "accepted");
    }

    void theReplyIsKeptWithoutTheSecret()
    {
        const Tracker site;
        site.sendWith({});
        const DeliveryView created = site.sent(201, R"({"key": "PUR-4711"})");
        QCOMPARE(orEmpty(created.reply), (ReceiverReply{201, R"({"key": "PUR-4711"})"}));

        const DeliveryView refused = site.sent(422, QByteArray("Cost is too high for ") + kKey);
        QCOMPARE(nameOf(refused.state), "failed");
        QCOMPARE(orEmpty(refused.reply).status, 422);
        QVERIFY(orEmpty(refused.reply).text.startsWith("Cost is too high for "));
        QVERIFY(!compactJson(encodeObject(refused)).contains(kKey) && !refused.detail.contains("Cost"));

        const QByteArray escaped = QByteArray(kKey).replace("-", "\\u002D").replace("4", "&#x34;");
        QCOMPARE(orEmpty(site.sent(201, escaped).reply).text, QString(escaped.size(), '*'));

        // Not even a part of it, where the reply is cut.
        const QString cut = orEmpty(site.sent(201, QByteArray(ReceiverReply::kMaxChars - 10, ' ').prepend('a')
                                                       + kKey + " and more")
                                        .reply)
                                .text;
        QVERIFY(cut.size() == ReceiverReply::kMaxChars && !cut.contains("81d4f"));

        must(stopExecutor(site.home()));
        QCOMPARE(must(site.as("agent").ask(GetDelivery{created.id})).reply, created.reply);
        QVERIFY(!orEmpty(site.as("support").ask(GetDelivery{created.id}).value_or(DeliveryView()).reply)
                     .text.contains("PUR"));
    }

    void aReplyCanSayThatItFailed()
    {
        const Tracker site;
        site.sendWith({});
        const DeliveryView failed = site.sent(200, R"({"ok": false, "error": "channel_not_found"})");
        QVERIFY(failed.state == DeliveryState::Failed && !failed.unsent);
        VERIFY_CONTAINS(orEmpty(failed.reply).text, "channel_not_found");

        site.sendWith("success = { result.state = 'open' }\nsuccess_status = [202]");
        const QByteArray open = R"({"result": {"state": "open"}})";
        QCOMPARE(nameOf(site.sent(202, open).state), "accepted");
        QCOMPARE(nameOf(site.sent(202, R"({"result": {"state": "denied"}})").state), "failed");
        QCOMPARE(nameOf(site.sent(200, open).state), "uncertain");
    }

    void itIsReadBackByTheIdThatCameBack()
    {
        const Tracker site;
        site.sendWith("verify = 'SITE/tickets/{reply.key}'\nsuccess = 'Done'");
        const QByteArray record = R"({"key": 7, "fields": {"cost": 1.5, "summary": "Prices rose"}})";
        site.web.put("PUR-1", record);
        QCOMPARE(nameOf(site.sent(201, R"({"key": "PUR-1", "note": "Done"})").state), "verified");
        QCOMPARE(site.web.lines(), (QStringList{"POST /tickets", "GET /tickets/PUR-1"}));
        QCOMPARE(site.web.heard().last()["headers"]["authorization"], QString("Bearer ") + kKey);

        site.web.put("PUR-2", R"({"summary": "Prices rose", "cost": 150})");
        QCOMPARE(nameOf(site.sent(201, R"({"key": "PUR-2", "note": "Done"})").state), "accepted");
        QCOMPARE(nameOf(site.sent(201, R"({"key": "..", "note": "Done"})").state), "accepted");
        QCOMPARE(site.web.lines().last(), "POST /tickets");

        const DeliveryView doubted = site.sent(202, R"({"key": "PUR-3"})");
        QCOMPARE(nameOf(doubted.state), "uncertain");
        must(stopExecutor(site.home()));
        site.web.put("PUR-3", record);
        QTRY_COMPARE(nameOf(site.as("analyst-1").ask(ReconcileDelivery{doubted.id}).value_or(doubted).state),
                     "verified");
        QCOMPARE(site.web.lines().count("POST /tickets"), 4);
    }
};

const bool kWebActionSuite = registerSuite<WebActionTest>();

} // namespace countersign::test

#include "WebActionTest.moc"
