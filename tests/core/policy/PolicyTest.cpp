#include "base/Text.h"
#include "operations/Starters.h"
#include "policy/Contract.h"
#include "policy/Gaps.h"
#include "support/Suite.h"

#include <QRandomGenerator>

namespace countersign::test {

class PolicyTest : public QObject {
    Q_OBJECT

    /// `more` begins on line 4.
    static QString minimal(const QString& more = {})
    {
        return "name = \"p\"\ntenant = \"t\"\npurpose.result = \"Prüfung in €\"\n" + more;
    }

private slots:
    void whatIsLeftOutIsDenied()
    {
        const Policy policy = must(Policy::parse(minimal()));
        QVERIFY(policy.requesters.isEmpty() && policy.execution.tools.isEmpty() && policy.effects.empty());
        QVERIFY(!policy.ruleForFile("report.csv"));
        QVERIFY(gapsOf(policy).empty());
    }

    void aNumberKeepsEveryDigit()
    {
        const Policy policy = must(Policy::parse(
            minimal("inputs.a = { columns = ['x'], examples.x = [12345.67, 0.1, 2.0, 1e6, 0x10, true] }")));
        QCOMPARE(policy.inputs.at(0).examples["x"].join(' '), "12345.67 0.1 2.0 1000000.0 16 true");
    }

    void sharesNothingByDefaultWhereDataIsGuarded()
    {
        const auto sharesOf
            = [](const QString& more) { return nameOf(must(Policy::parse(minimal(more))).execution.shares); };
        QCOMPARE(sharesOf("inputs.a.columns = ['x']"), "output");
        QCOMPARE(sharesOf("purpose.classification = 'confidential'"), "nothing");
        QCOMPARE(sharesOf("inputs.a = { columns = ['x'], confidential = ['x'] }"), "nothing");
        QCOMPARE(sharesOf("inputs.a.source = '/srv/a.csv'"), "nothing");
    }

    void errorsGiveTheLine_data()
    {
        QTest::addColumn<QString>("good");
        QTest::addColumn<QString>("bad");
        QTest::addColumn<QString>("said");
        const auto row
            = [](const char* name, const QString& line, const char* good, const char* bad, const char* said) {
                  QTest::newRow(name) << line.arg(good) << line.arg(bad) << QString(said);
              };
        const QString effect = "effects.e = { artifacts = ['a'], %1 }\nartifacts.a.file = 'a.csv'";
        row("misspelt key", "execution.%1 = '1m'", "timeout", "timeuot", "timeout");
        row("not TOML", "execution.timeout = %1", "'1m'", "1m", "");
        row("wrong type", "execution.processes = %1", "8", "'8'", "processes");
        row("bad duration", "identity.expires = '%1'", "15m", "15", "duration");
        row("bad choice", "execution.shares = '%1'", "files", "all", "files");
        row("empty reviewers", "identity.reviewers = [%1]", "'a'", "", "empty");
        row("relative source", "inputs.a.source = '%1'", "/a.csv", "a.csv", "full path");
        row("folder in a file name", "artifacts.a.file = '%1'", "a.csv", "../a.csv", "no folder");
        row("unknown input",
            "artifacts.a = { file = 'a', columns = [{ name = 'x', from = '%1.x' }] }\ninputs.i = {}", "i",
            "j", "inputs");
        row("bad pattern", "artifacts.a = { file = 'a', columns = [{ name = 'x', pattern = '%1' }] }", "(a)",
            "(a", "regular");
        row("tolerating the unread", "artifacts.a = { file = 'a', tolerate = ['%1'] }", "active.formula",
            "uninspected.damaged", "never");
        row("relative folder", effect, "to = 'file:///srv/in'", "to = 'file://srv/in'", "full path");
        row("password in address", effect, "to = 'https://a.example/'", "to = 'https://u:p@a.example/'",
            "password");
        row("hold outlasts approval", effect, "to = 'file:///a', hold = '14m'",
            "to = 'file:///a', hold = '15m'", "shorter");
        row("POST as a read", "network.allow = ['%1 https://a.example/']", "GET", "POST", "GET and HEAD");
    }

    void errorsGiveTheLine()
    {
        QFETCH(QString, good);
        QFETCH(QString, bad);
        QFETCH(QString, said);
        QCOMPARE(messageOf(Policy::parse(minimal(good))), "ok");
        const auto refused = Policy::parse(minimal(bad));
        QCOMPARE(codeOf(refused), "policy.invalid");
        VERIFY_CONTAINS(messageOf(refused), "line 4");
        VERIFY_CONTAINS(messageOf(refused), said);
    }

    void readsTheSameHoweverItWasSaved()
    {
        const QString text = minimal("execution.tools = ['code']\n");
        for (const QByteArray& saved : savedForms(text)) {
            QCOMPARE(decodeSavedText(saved).trimmed(), text.trimmed());
            QCOMPARE(must(Policy::parse(decodeSavedText(saved))).result, "Prüfung in €");
        }
    }

    void namesItsGaps()
    {
        QStringList codes;
        const QString more = "purpose.classification = 'confidential'\nexecution.shares = "
                             "'output'\nnetwork.queries = ['POST https://a.example/q']";
        for (const Gap& gap : gapsOf(must(Policy::parse(minimal(more)))))
            codes.append(gap.code);
        QCOMPARE(codes.join(' '), "network.query network.confidential shares.confidential isolation.kernel");
    }

    void aPlainConnectionIsAGapHoweverItIsWritten()
    {
        const QMap<QString, bool> effects{
            {"to = 'HTTP://erp.example/in'", true},
            {"to = 'https://erp.example/in', verify = 'http://erp.example/{name}'", true},
            {"to = 's3://bucket/?endpoint=http%3A%2F%2Fs3.example', secret = 's'", true},
            {"to = 's3://bucket/?endpoint=https://s3.example', secret = 's'", false},
            {"to = 'https://erp.example/in?from=http://a.example'", false}};
        for (const auto& [effect, isPlain] : effects.asKeyValueRange()) {
            const auto gaps = gapsOf(must(Policy::parse(
                minimal("artifacts.a.file = 'a.csv'\neffects.e = { artifacts = ['a'], " + effect + " }"))));
            QCOMPARE(std::ranges::count(gaps, "effect.unencrypted", &Gap::code), isPlain ? 1 : 0);
        }
    }

    void aDatabaseWhoseCertificateIsNotCheckedIsAGap()
    {
        const QMap<QString, int> modes{{"disable", 1}, {"require", 1}, {"verify-ca", 0}, {"verify-full", 0}};
        for (const auto& [mode, count] : modes.asKeyValueRange()) {
            Policy policy = must(Policy::parse(minimal()));
            policy.effects.push_back(
                {.to = "postgresql://erp@db/erp?sslmode=" + mode, .kind = DestinationKind::Postgres});
            QCOMPARE(std::ranges::count(gapsOf(policy), "effect.unencrypted", &Gap::code), count);
        }
    }

    void aDestinationIsCheckedForItsKind_data()
    {
        QTest::addColumn<QString>("effect");
        QTest::addColumn<QString>("said");
        QTest::newRow("web") << "to = 'https://user@erp.example/in'" << "plain web address";
        QTest::newRow("verify") << "to = 'https://erp.example/in', verify = '/{sha256}'"
                                << "must be a web address";
        QTest::newRow("s3 option") << "to = 's3://bucket/a?regoin=x', secret = 's'" << "s3://bucket/folder/";
        QTest::newRow("s3 secret") << "to = 's3://bucket/a'" << "ACCESS_KEY_ID";
        QTest::newRow("password") << "to = 'postgresql://erp:pw@db/erp'" << "must not hold a password";
        QTest::newRow("option") << "to = 'postgresql://erp@db/erp?sslmode=require%20host=x'"
                                << "postgresql://user@host";
        QTest::newRow("report") << "to = 'sqlite:///srv/erp.db'" << "takes only a change set";
    }

    void aDestinationIsCheckedForItsKind()
    {
        QFETCH(const QString, effect);
        QFETCH(const QString, said);
        VERIFY_CONTAINS(
            messageOf(Policy::parse(
                minimal("artifacts.a.file = 'a.csv'\neffects.e = { artifacts = ['a'], " + effect + " }"))),
            said);
    }

    void aChangeSetNamesOnlyPlainColumnsThatItsReportHas()
    {
        const QString problems = messageOf(Policy::parse(minimal(
            R"(artifacts.a = { file = 'a.csv', columns = [{ name = 'sku' }, { name = 'ours', type = 'number' }] }
artifacts.b = { file = 'b.csv', changes = { report = 'a', table = 'x"; --"', key = { id = 'skew' }, columns = { id = { old = 'ours', new = 'sku' } } } })")));
        for (const char* said :
             {"table must be a name", R"(The nearest is "sku")", "the same type", "part of the key"})
            VERIFY_CONTAINS(problems, said);
    }

    void aContractCanOnlyNarrow()
    {
        const Policy policy = must(Policy::parse(
            minimal("identity.expires = '15m'\nnetwork.allow = ['GET https://a.example/shop/*']")));
        QCOMPARE(codeOf(Contract::narrow(policy, {.expires = 15min})), "ok");
        QCOMPARE(codeOf(Contract::narrow(policy, {.expires = 15min + 1s})), "task.not_permitted");
        QCOMPARE(codeOf(Contract::narrow(policy, {.expires = 0s})), "task.expired");
        QCOMPARE(
            must(Contract::narrow(policy, {.urls = {"https://a.example/shop/1/*"}})).terms().network.texts(),
            QStringList{"GET https://a.example/shop/1/*"});
        for (const char* wider :
             {"https://a.example/*", "http://a.example/shop/1", "https://a.example:8443/shop/1",
              "https://a.example/shop/../admin", "https://a.example/shop/1?q=2",
              "POST https://a.example/shop/1", "https://a.example.b.example/shop/1"})
            QVERIFY2(!Contract::narrow(policy, {.urls = {wider}}), wider);
    }

    void theRulesBeyondOthersAreThoseThatNoneCovers()
    {
        QRandomGenerator random(7);
        const auto any = [&](const QStringList& all) { return all[random.bounded(all.size())]; };
        const auto someRules = [&] {
            QList<UrlRule> rules;
            while (rules.size() < 12)
                rules.push_back(must(UrlRule::parse(
                    any({"GET", "HEAD"}) + " https://" + any({"", "*.", "b.", "*.b.", "c.b."}) + "a.example"
                    + any({"/", "/*", "/x", "/x*", "/x/y", "/*/y"}) + any({"", "?*", "?q=*", "?q=1"}))));
            return rules;
        };
        for (int round = 0; round < 200; ++round) {
            const QList<UrlRule> rules = someRules();
            const QList<UrlRule> others = someRules();
            QList<UrlRule> expected = rules;
            expected.removeIf([&](const UrlRule& rule) {
                return std::ranges::any_of(others, [&](const UrlRule& other) { return other.covers(rule); });
            });
            QVERIFY(UrlRule::beyond(rules, others) == expected);
        }
    }

    void everyStarterIsValidWithItsChoices()
    {
        QCOMPARE(starterNames().size(), 14);
        for (const QString& name : starterNames()) {
            const Policy policy = must(Policy::parse(
                starterPolicy(name, {"acme", {"me"}, "/srv/\"odd\" 100% #1", Approver::RequesterToo})));
            QCOMPARE(policy.tenant, "acme");
            QCOMPARE(policy.requesters, QStringList{"me"});
            QCOMPARE(policy.effects.at(0).path == "/srv/\"odd\" 100% #1", deliversToFolder(name));
            QCOMPARE(policy.effects.at(0).kind == DestinationKind::Folder, deliversToFolder(name));
            QVERIFY(policy.effects.at(0).requesterMayApprove);
        }
    }

    void aMangledPolicyIsReadOrRefusedButNeverCrashes()
    {
        QRandomGenerator random(2);
        const QString original = starterPolicy("supplier-discrepancy", {"acme", {"me"}, "/srv"});
        const QString symbols = "[]{}=\"'.,\n 0a";
        for (int round = 0; round < 500; ++round) {
            QString text = original;
            text[random.bounded(text.size())] = symbols[random.bounded(symbols.size())];
            if (const auto policy = Policy::parse(text); !policy)
                QCOMPARE(codeOf(policy), "policy.invalid");
        }
    }
};

const bool kPolicySuite = registerSuite<PolicyTest>();

} // namespace countersign::test

#include "PolicyTest.moc"
