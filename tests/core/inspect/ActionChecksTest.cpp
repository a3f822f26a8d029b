#include "Verdict.h"
#include "findings/MediaTypes.h"
#include "inspect/text/Outgoing.h"
#include "support/MailServer.h"

#include <QRandomGenerator>

namespace countersign::test {

/// What the inspector makes of a request's body, a call, a form and a mail that
/// is to be sent.
class ActionChecksTest : public QObject {
    Q_OBJECT

    /// moc stumbles on a hash in a raw string, so a tilde stands for it.
    static ContentRule heldTo(QString schema) { return {.schema = schema.replace('~', '#')}; }

    static QByteArray partOfForm(const QByteArray& names, const QByteArray& content)
    {
        return "--edge\r\nContent-Disposition: form-data; " + names + "\r\n\r\n" + content + "\r\n";
    }

private slots:
    void aBodyIsHeldToItsSchema_data()
    {
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QByteArray>("good");
        QTest::addColumn<QByteArray>("bad");
        const auto row
            = [](const char* name, const QString& schema, const QByteArray& good, const QByteArray& bad) {
                  QTest::newRow(name)
                      << R"({"$id": "urn:a", "$defs": {"n": {"type": "integer"}}, "properties": {"a": )"
                             + schema + "}}"
                      << QByteArray(R"({"a": )" + good + '}') << QByteArray(R"({"a": )" + bad + '}');
              };
        row("type", R"({"type": "number"})", "1.5", R"("1.5")");
        row("text for a truth", R"({"type": "boolean"})", "true", R"("true")");
        row("whole numbers", R"({"type": "integer"})", "2.0", "2.5");
        row("required", R"({"required": ["b"]})", R"({"b": null})", "{}");
        row("no other field", R"({"properties": {"b": {}}, "additionalProperties": false})", R"({"b": 1})",
            R"({"c": 1})");
        row("enum", R"({"enum": ["low", 1]})", "1", R"("1")");
        row("bounds", R"({"exclusiveMaximum": 100})", "99.99", "100");
        row("draft 4's bounds", R"({"minimum": 0, "exclusiveMinimum": true})", "0.5", "0");
        row("draft 4's closed bounds", R"({"maximum": 9, "exclusiveMaximum": false})", "9", "10");
        row("required as a flag",
            R"({"required": true, "properties": {"b": {"required": true}, "c": {"required": false}}})",
            R"({"b": 1})", R"({"c": 1})");
        row("nullable", R"({"type": "string", "enum": ["b"], "nullable": true})", "null", "1");
        row("not nullable", R"({"type": "string", "nullable": false})", R"("b")", "null");
        row("a nullable reference", R"({"allOf": [{"$ref": "~/$defs/n"}], "nullable": true})", "null", "1.5");
        row("Unicode's spaces", R"({"pattern": "^\\S\\s[\\s-x][^\\S]$"})", R"("é\u00a0\u202f\u3000")",
            R"("\u00a0   ")");
        row("cents", R"({"multipleOf": 0.01})", "19.99", "19.995");
        row("length in characters", R"({"maxLength": 2})", R"("é€")", R"("abc")");
        row("a pattern in characters", R"({"pattern": "^.\\u20ac$"})", R"("é€")", R"("éé€")");
        row("a line end after a pattern", R"({"pattern": "^[$]\\$$"})", R"("$$")", R"("$$\n")");
        row("a pattern on long text", R"({"pattern": "^[ab]*$"})", '"' + QByteArray(200000, 'a') + '"',
            R"("c")");
        row("a field named pattern", R"({"properties": {"pattern": {"type": "null"}}})",
            R"({"pattern": null})", R"({"pattern": 1})");
        row("a reference", R"({"$ref": "~/$defs/n"})", "1", "1.5");
        row("beside a reference", R"({"$ref": "~/$defs/n", "minimum": 2})", "2", "1");
        row("recursion", R"({"$ref": "~", "type": "object"})", R"({"a": {}})", R"({"a": 1})");
        row("prefixItems", R"({"prefixItems": [{"type": "string"}], "items": false})", R"(["a"])",
            R"(["a", "b"])");
        row("dependentRequired", R"({"dependentRequired": {"b": ["c"]}})", R"({"c": 1})", R"({"b": 1})");
        row("anyOf", R"({"anyOf": [{"type": "null"}, {"type": "string", "pattern": "^a"}]})", "null",
            R"("b")");
        row("a date", R"({"type": "string", "format": "date"})", R"("2026-02-28")", "20260228");
        row("a comment", "{}", "1", "1 /* or 2 */");
    }

    void aBodyIsHeldToItsSchema()
    {
        QFETCH(const QString, schema);
        QFETCH(const QByteArray, good);
        QFETCH(const QByteArray, bad);
        for (const char* name : {"ticket.json", "tickets__create.call"}) {
            QCOMPARE(blockingCodes(checkGuarded(good, name, heldTo(schema))), "");
            QVERIFY(!blockingCodes(checkGuarded(bad, name, heldTo(schema))).isEmpty());
        }
        VERIFY_CONTAINS(blockingCodes(checkGuarded(bad, "ticket.json", heldTo(schema))), "schema.value");
    }

    void aSchemaThatCannotBeAppliedIsNeverAPass()
    {
        const auto verdictBy = [](const QString& schema) {
            return codesAndSeverities(checkGuarded(R"({"a": "b"})", "a.call", heldTo(schema)));
        };
        for (const char* schema :
             {R"({"$ref": "other.json"})", R"({"$ref": "~/nowhere"})", R"({"type": "thing"})",
              R"({"properties": {"a": {"pattern": "a**+*"}}})", R"({"allOf": 1, "$ref": "~"})",
              R"({"$ref": "~"})", R"({"anyOf": [{"$ref": "~"}]})",
              R"({"properties": {"a": {"$ref": "other.json"}}})", "{"})
            QVERIFY2(verdictBy(schema) == "schema.value", schema);
        QCOMPARE(verdictBy(R"({"unevaluatedProperties": false})"), "schema.value(warning)");
    }

    void aSchemasFindingNamesItsField()
    {
        const Inspection seen = checkGuarded(
            R"({"lines": [{"n": 1}, {"n": "two"}]})", "a.call",
            {.schema = R"({"properties": {"lines": {"items": {"properties": {"n": {"type": "number"}}}}}})"});
        QCOMPARE(seen.findings.size(), 1U);
        QCOMPARE(seen.findings.front().where, "field lines.1.n");
    }

    void everyFieldIsShownAndSearched_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("codes");
        const auto row = [](const char* title, const QString& name, const QByteArray& bytes,
                            const QString& codes = {}) { QTest::newRow(title) << name << bytes << codes; };
        const QByteArray first = partOfForm("name=\"note\"", "Prices rose");
        const QByteArray end = "--edge--\r\n";
        row("a call", "a.call", R"({"note": "Prices\u0020rose", "n": [1]})");
        row("an escaped leak", "a.call", R"({"note": "Prices rose", "n": ["AC\u002d7731-90412"]})",
            "leak.confidential");
        row("a leak in a name", "a.call", R"({"note": "Prices rose", "AC-7731-90412": 1})",
            "leak.confidential");
        row("a form", "a.form", "note=Prices+r%6Fse&empty=");
        row("an encoded leak", "a.form", "note=Prices+rose&n=AC%2D7731%2D90412", "leak.confidential");
        row("multipart", "a.form", first + end);
        row("a file in it", "a.form",
            first + partOfForm(R"(name="f"; filename="a.csv")", "item\n=1+1\n") + end, "active.formula");
    }

    void everyFieldIsShownAndSearched()
    {
        QFETCH(const QString, name);
        QFETCH(const QByteArray, bytes);
        const Inspection seen = checkGuarded(bytes, name);
        QCOMPARE(seen.mediaType, name == "a.call" ? kToolCall : kWebForm);
        QTEST(blockingCodes(seen), "codes");
        const Line first = ShownFile{sourceOf(bytes, name)}.lines({0, 10}).at(0);
        QCOMPARE(first.label + ": " + first.text, "note: Prices rose");
    }

    void textIsNotShownAsAnotherKindOfValue()
    {
        const QByteArray call
            = "{\"a\": [true, \"true\", null, \"null\", 1, \"1\", \"\\\"1\\\"\", [], \"[]\", \"1 a\"]}";
        QStringList shown;
        for (const Line& line : ShownFile{sourceOf(call, "a.call")}.lines({0, 10}))
            shown << line.text;
        QCOMPARE(shown.join('|'), "true|\"true\"|null|\"null\"|1|\"1\"|\"\"1\"\"|[]|\"[]\"|1 a");
    }

    void whatAReceiverCouldReadOtherwiseIsHeld()
    {
        const QByteArray part = partOfForm("name=\"a\"", "1");
        QCOMPARE(blockingCodes(checkGuarded(R"({"a": 1, "a": 2})", "a.call")), "uninspected.damaged");
        QCOMPARE(blockingCodes(checkGuarded(part + "--edge--\r\nb=2", "a.form")), "uninspected.damaged");
        QCOMPARE(blockingCodes(checkGuarded(
                     partOfForm("name=\"a\"\r\nContent-Transfer-Encoding: base64", "MQ==") + "--edge--\r\n",
                     "a.form")),
                 "uninspected.damaged");
    }

    void aMailsEnvelopeIsAllThatItNames_data()
    {
        QTest::addColumn<QByteArray>("headers");
        QTest::addColumn<QString>("named");
        const auto row = [](const char* name, const QByteArray& headers, const QString& named) {
            QTest::newRow(name) << headers << named;
        };
        row("names and folds", "To: \"Smith, A\" <a@x.example>,\n\tb@x.example\ncc: c@x.example\n",
            "a@x.example b@x.example c@x.example |");
        row("a name like an address", "To: \"a@x.example\" <b@y.example>\n", "b@y.example |");
        row("a group", "To: Buyers: a@x.example, b@x.example;\n", "a@x.example b@x.example |");
        row("blind copies", "To: a@x.example\nBCC: b@x.example,\n c@x.example\nBcc : d@x.example\n",
            "a@x.example | b@x.example c@x.example d@x.example");
        row("only blind", "To: undisclosed-recipients:;\nBcc: b@x.example\n", "| b@x.example");
        row("after a lone return", "To: a@x.example\rBcc: b@x.example\n", "a@x.example | b@x.example");
        row("a look-alike domain", "To: a@bücher.example\n", "a@xn--bcher-kva.example |");
        row("no comma", "To: a@x.example b@y.example\n", "refused");
        row("resent", "To: a@x.example\nResent-To: b@y.example\n", "refused");
        row("the longest line", "To: a@x.example\nX: " + QByteArray(995, 'a') + '\n', "a@x.example |");
        row("too long a line", "To: a@x.example\nX: " + QByteArray(996, 'a') + '\n', "refused");
        row("an unreadable Bcc", "To: a@x.example\nBcc: <<\n", "refused");
    }

    void aMailsEnvelopeIsAllThatItNames()
    {
        QFETCH(const QByteArray, headers);
        const auto mail = OutgoingMail::of(Letter{headers, "Bcc: not@a.header\n"}.bytes());
        const MailEnvelope envelope = mail ? envelopeOfMail(mail->bytes) : MailEnvelope{.fault = "Refused"};
        QTEST(envelope.fault.isEmpty()
                  ? (envelope.recipients + QStringList("|") + mail->blindCopies).join(' ')
                  : "refused",
              "named");
        if (mail) {
            QCOMPARE(envelope.senders, QStringList(MailServer::kSender));
            QCOMPARE(mail->bytes.toLower().count("bcc"), 1);
        }
    }

    void onlyLineEndsAndBlindCopiesChangeOnTheWayOut()
    {
        const QByteArray saved = Letter{"To: a@x.example\nBcc: b@x.example\n", "Grüße\n.\n..\n"}.bytes();
        const QByteArray wire = QByteArray(saved).replace("Bcc: b@x.example\n", "").replace("\n", "\r\n");
        QVERIFY(!envelopeOfMail(saved).fault.isEmpty());
        QCOMPARE(must(OutgoingMail::of(wire)).bytes, wire);
        QCOMPARE(must(OutgoingMail::of("\xEF\xBB\xBF"
                                       "From a Mon Jan  4\n"
                                       + saved.chopped(1)))
                     .bytes,
                 wire);
        QRandomGenerator random(23);
        for (int round = 0; round < 100; ++round) {
            QByteArray mixed;
            for (const QByteArray& line : saved.chopped(1).split('\n'))
                mixed += line + std::array{"\r", "\r\n", "\n"}.at(random.bounded(line.isEmpty() ? 2 : 3));
            QCOMPARE(must(OutgoingMail::of(mixed)).bytes, wire);
        }
        QVERIFY(!OutgoingMail::of("Content-Transfer-Encoding: binary\n\na\nb"));
    }
};

const bool kActionChecksSuite = registerSuite<ActionChecksTest>();

} // namespace countersign::test

#include "ActionChecksTest.moc"
