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

    static QByteArray partOfForm(const QByteArray& names, const QByteArray& content)
    {
        return "--edge\r\nContent-Disposition: form-data; " + names + "\r\n\r\n" + content + "\r\n";
    }

private slots:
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
