#include "findings/MediaTypes.h"
#include "policy/Gaps.h"
#include "policy/PolicyDiff.h"
#include "support/Suite.h"

#include <QRandomGenerator>

namespace countersign::test {

/// The keys for mail, web requests and connectors, and the addresses that a
/// reviewer signs for them.
class ActionPolicyTest : public QObject {
    Q_OBJECT

    static QString with(const QString& more)
    {
        return "name = 'p'\ntenant = 't'\npurpose.result = "
               "'Actions'\nartifacts.a.file = '*'\n"
               + more;
    }
    static QString effect(const QString& keys) { return "[effects.e]\nartifacts = ['a']\n" + keys; }
    static QString web(const QString& keys) { return effect("to = 'https://a.example/t'\n" + keys); }
    static QString mail(const QString& to = "smtp://m.example", const QString& sender = "a@b.example",
                        const QString& recipients = "'*@b.example'")
    {
        return effect(QString("to = '%1'\nsender = '%2'\nrecipients = [%3]\n").arg(to, sender, recipients));
    }
    static QString connector(const QString& keys = "reads = ['find']", const QString& name = "c")
    {
        return "[connectors." + name + "]\nserver = 'https://a.example/mcp'\n" + keys + '\n';
    }

private slots:
    void aFaultIsLaidAtItsKey_data()
    {
        QTest::addColumn<QString>("form");
        QTest::addColumn<QString>("good");
        QTest::addColumn<QString>("bad");
        QTest::addColumn<QString>("key");
        const auto row
            = [](const char* name, const QString& form, const char* good, const char* bad, const char* key) {
                  QTest::newRow(name) << form << QString(good) << QString(bad) << QString(key);
              };
        row("method", web("method = '%1'"), "PATCH", "DELETE", "method");
        row("a header of the connection", web("headers.%1 = 'a'"), "Accept", "Host", "Host");
        row("a secret in the open", web("headers.%1 = 'a'"), "X-Team", "authorization", "authorization");
        row("a header of two lines", web(R"(headers.A = "a%1b")"), " ", R"(\r\n)", "A");
        row("the secret's header, fixed", web("secret = 's'\nsecret_header = 'X-Key'\nheaders.%1 = 'a'"),
            "X-Team", "x-key", "x-key");
        row("no secret to carry", web("secret_header = 'X-Key'\n%1"), "secret = 's'", "", "secret_header");
        row("fields with no form", web("fields.a = 1\nbody = '%1'"), "form", "file", "fields");
        row("a file in a plain form", web("file_field = 'f'\nbody = '%1'"), "multipart", "form",
            "file_field");
        row("a form of another type", web("headers.Content-Type = 'a/b'\nbody = '%1'"), "file", "form",
            "headers");
        row("failure as success", web("success_status = [%1]"), "200, 303", "200, 404", "success_status");
        row("a list to match", web("success.ok = %1"), "true", "[true]", "ok");
        row("a reply that picks the site", web("verify = 'https://%1'"), "a.example/{reply.id}",
            "{reply.id}.example/", "verify");
        row("a reply that picks the port", web("verify = 'https://a.example%1{reply.id}'"), "/", ":",
            "verify");
        row("headers for a folder", effect("headers.A = 'a'\nto = '%1'"), "https://a.example/", "file:///a",
            "headers");
        row("a sender for the web", web("%1"), "", "sender = 'a@b.example'", "sender");
        row("mail in the clear", mail("smtp://%1?tls=off"), "127.0.0.1", "m.example", "to");
        row("a mail server's password", mail("smtps://%1m.example"), "u@", "u:p@", "to");
        row("recipients in the address", mail("smtp://m.example/%1"), "", "?bcc=x@c.example", "to");
        row("a named sender", mail("smtp://m.example", "%1"), "a@b.example", "A <a@b.example>", "sender");
        row("no recipients", mail("smtp://m.example", "a@b.example", "%1"), "'*'", "", "recipients");
        row("a bare domain", mail("smtp://m.example", "a@b.example", "'%1b.example'"), "*@*.", "",
            "recipients");
        row("no tools", connector("reads = [%1]"), "'find'", "", "reads");
        row("every tool", connector("writes = ['%1']"), "make", "*", "writes");
        row("both kinds", connector("reads = ['find']\nwrites = ['%1']"), "make", "find", "writes");
        row("a name that blurs", connector("reads = ['find']", "%1"), "a_b", "a__b", "a__b");
        row("an effect's name", web("") + connector("reads = ['find']", "%1"), "f", "e", "e");
        row("a server that is a program", "[connectors.c]\nreads = ['a']\nserver = '%1'",
            "http://127.0.0.1:1/", "npx a", "server");
        row("presence", web("presence = %1"), "true", "'yes'", "presence");
        row("a schema", "artifacts.a.schema = '%1'", R"({"type": "object"})", "{type: object}", "schema");
    }

    void aFaultIsLaidAtItsKey()
    {
        QFETCH(const QString, form);
        QFETCH(const QString, good);
        QFETCH(const QString, bad);
        const auto filled = [&](const QString& value) { return with(form.arg(value)); };
        QCOMPARE(messageOf(Policy::parse(filled(good))), "ok");
        const std::vector<Problem> problems = Policy::problemsIn(filled(bad));
        QVERIFY(!problems.empty());
        QTEST(problems.front().key.section('.', -1), "key");
    }

    void theKeysAreReadAsWritten()
    {
        const Policy policy
            = must(Policy::parse(with(web("method = 'PATCH'\nbody = 'form'\nfields = { n = 2 "
                                          "}\nsuccess_status = 201\npresence = true\n"
                                          "success = { ok = true, data.state = 'open' }\n")
                                      + connector("reads = ['find']\nwrites = ['make']\napprovals = 2"))));
        const EffectRule& request = *policy.effect("e");
        QVERIFY(request.needsPresence);
        QCOMPARE(request.web, (WebTerms{.method = "PATCH",
                                        .body = BodyEncoding::Form,
                                        .fields = {{"n", "2"}},
                                        .success = {{201}, {}, {{"ok", "true"}, {"data.state", "open"}}}}));
        const EffectRule& tools = *policy.effect("c");
        QVERIFY(tools.isConnector() && !tools.needsPresence);
        QCOMPARE(tools.approvals, 2);
        // Although "a" would take any file.
        QCOMPARE(QStringList{policy.ruleForFile("c__make.call")->name}, tools.artifacts);
        QCOMPARE(policy.ruleForFile("c__make.call")->content.type, kToolCall);
        QVERIFY(std::ranges::count(gapsOf(policy), "connector.reads", &Gap::code) == 1);
    }

    void noChangeToAnActionGoesUntold()
    {
        const QString find = "reads = ['find']\n";
        const std::vector<std::pair<QString, QString>> changes{
            {web(""), web("presence = true")},
            {web(""), web("headers.A = 'b'")},
            {web(""), web("body = 'form'")},
            {web("body = 'form'"), web("body = 'form'\nfields.a = 1")},
            {web("body = 'multipart'"), web("body = 'multipart'\nfile_field = 'f'")},
            {web("secret = 's'"), web("secret = 's'\nsecret_header = 'K'")},
            {web(""), web("success = 'Thanks'")},
            {web(""), web("success.ok = true")},
            {web(""), web("success_status = [303]")},
            {"", "artifacts.a.schema = '{}'"},
            {mail(), mail("smtp://m.example", "z@b.example")},
            {mail(), mail("smtp://m.example", "a@b.example", "'*'")},
            {"", connector()},
            {connector(), connector("writes = ['find']")},
            {connector(), connector(find + "writes = ['make']")},
            {connector(), connector(find + "tolerate = ['leak.secret']")}};
        for (const auto& [before, after] : changes) {
            const Policy one = must(Policy::parse(with(before)));
            const Policy other = must(Policy::parse(with(after)));
            QVERIFY2(!diffPolicies(one, other).empty() && !diffPolicies(other, one).empty(),
                     qPrintable(after));
        }
    }

    void aRecipientIsAllowedOnlyAsWritten()
    {
        const MailTerms terms{"a@acme.example", {"*@acme.example", "wh?@other.example"}};
        for (const char* address : {"buying@acme.example", "O'Neil+x@ACME.example", "wh?@other.example"})
            QVERIFY2(terms.allows(address), address);
        for (const char* address :
             {"a@acme.example.org", "a@notacme.example", "a@sub.acme.example", "who@other.example",
              "a%other.example@acme.example", "other.example!a@acme.example", "a@other.example@acme.example",
              "\"a@other.example\"@acme.example", "a@acme.example\n", "a>\r\nb@acme.example",
              "a,b@acme.example", "é@acme.example", "a@аcme.example", "@acme.example"})
            QVERIFY2(!terms.allows(address), address);
    }

    void aMailsAddressReadsBackAsItsRoute()
    {
        QRandomGenerator random(23);
        const auto addresses = [&](int least) {
            const QString letters = "ab#$&'*+/=?^{}~.-_";
            QStringList all(random.bounded(least, 4));
            for (QString& address : all) {
                for (int count = random.bounded(1, 6); count > 0; --count)
                    address += letters[random.bounded(letters.size())];
                address += "@acme.example";
            }
            return all;
        };
        const QStringList servers{"smtp://m.example", "smtps://u%40b.example@m.example:465/",
                                  "smtp://[::1]:25?tls=off"};
        for (int round = 0; round < 300; ++round) {
            const MailRoute route{QUrl(servers[round % 3]), addresses(1).first(), addresses(0), addresses(0)};
            const MailRoute read = MailRoute::of(route.destination());
            QCOMPARE(read.sender, route.sender);
            QCOMPARE(read.recipients, route.recipients);
            QCOMPARE(read.blindCopies, route.blindCopies);
            QCOMPARE(read.server.adjusted(QUrl::RemovePath), route.server.adjusted(QUrl::RemovePath));
            QCOMPARE(kindOfDestination(QUrl(route.destination())), DestinationKind::Mail);
        }
    }

    void aCallsAddressNamesItsToolAndEveryPartOfItsDefinition()
    {
        const ToolDefinition tool{"make", "a", "b", "c", "d"};
        const ToolRoute read
            = ToolRoute::of(ToolRoute{"https://a.example/mcp?v=1", tool.name, tool.digest()}.destination());
        QVERIFY(read.server == "https://a.example/mcp?v=1" && read.tool == "make"
                && read.definition == tool.digest());
        QVERIFY(ToolRoute::of("https://a.example/mcp#tool=make").tool.isEmpty());
        for (const auto part : {&ToolDefinition::name, &ToolDefinition::title, &ToolDefinition::description,
                                &ToolDefinition::inputSchema, &ToolDefinition::rest}) {
            ToolDefinition changed = tool;
            changed.*part += ' ';
            QVERIFY(changed.digest() != tool.digest());
        }
    }

    void aReplyFillsInOneStepOfAReadBack()
    {
        const WebTerms terms{.verify = "https://a.example/t/{reply.data.id}?n={name}"};
        const auto addressFor
            = [&](const QString& id) { return terms.verifyAddress("a b.json", "00", {{"data.id", id}}); };
        QCOMPARE(addressFor("PUR-1"), "https://a.example/t/PUR-1?n=a%20b.json");
        QCOMPARE(addressFor("a/b?c#{name}"), "https://a.example/t/a%2Fb%3Fc%23%7Bname%7D?n=a%20b.json");
        for (const char* id : {"", ".", "..", "../admin", "a\\..\\b"})
            QCOMPARE(addressFor(id), "");
    }
};

const bool kActionPolicySuite = registerSuite<ActionPolicyTest>();

} // namespace countersign::test

#include "ActionPolicyTest.moc"
