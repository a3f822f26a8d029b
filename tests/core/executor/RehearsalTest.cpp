#include "executor/rehearsal/MadeUpInputs.h"
#include "operations/RemoteFile.h"
#include "operations/RemoteSession.h"
#include "operations/Review.h"
#include "support/Installation.h"

#include <QRegularExpression>

namespace countersign::test {

/// A requester works on made-up data, and learns nothing of the real.
class RehearsalTest : public QObject {
    Q_OBJECT

    static QByteArray staff(int rows, int firstSalary)
    {
        QByteArray text = "team,salary,hired,address\n";
        for (int row = 0; row < rows; ++row)
            text += QString("%1,%2,2019-03-%3,Street\n")
                        .arg(row % 2 ? "Legal" : "Stores")
                        .arg(firstSalary + 137 * row)
                        .arg(10 + row % 9)
                        .toUtf8();
        return text;
    }

    struct Payroll : Installation {
        explicit Payroll(const QByteArray& table = staff(40, 51'234), const QString& keys = {})
        {
            write("staff.csv", table);
            guard(keys);
        }

        void guard(const QString& keys, const QString& shares = "nothing") const
        {
            apply({.execution = QString("shares = '%1'").arg(shares),
                   .more
                   = QString(
                         "[artifacts.any]\nfile = '*'\n[effects.any]\nartifacts = ['any']\nto = 'file://%1'\n"
                         "[inputs.staff]\ncolumns = ['team', 'salary', 'hired']\nconfidential = "
                         "['salary']\nsource = '%2'\n%3")
                         .arg(path("inbox"), path("staff.csv"), keys)});
        }

        /// As its reviewers have it, once it has been made and checked.
        ArtifactView real(const ArtifactId& id) const
        {
            return must(as("analyst-1").askUntil(GetArtifact{id}, [](const ArtifactView& file) {
                return file.state != ArtifactState::Checking;
            }));
        }

        QByteArray contentOf(const ArtifactId& id) const
        {
            Caller analyst = as("analyst-1");
            return must(RemoteFile{{id}}.bytes(analyst, {0, real(id).size}));
        }

        void awaitRealRuns() const
        {
            must(as("analyst-1").askUntil(ListTasks{.search = "is:running"}, [](const auto& page) {
                return page.items.empty();
            }));
        }
    };

    static constexpr const char* kLoad
        = "import pandas, os\nstaff = pandas.read_csv('inputs/staff.csv')\nfirst = int(staff.salary[0])\n";
    static constexpr const char* kSums = "staff.groupby('team').salary.sum().to_csv('outputs/sums.csv')\n";

    /// All that a requester who tries every way to signal can read, less what differs between any two
    /// installations.
    static QString repliesOver(const QByteArray& table)
    {
        const Payroll site(table);
        Caller agent = site.as("agent");
        QStringList replies;
        const auto note = [&](const auto& reply) {
            replies << (reply ? QString::fromUtf8(compactJson({{"reply", encode(*reply)}}))
                              : reply.error().message);
        };
        const QString signalling
            = QString(kLoad)
              + "for n in range(1 + len(staff) % 7): open(f'outputs/{n}.txt', 'w').write(' ' * first)\n"
                "open(f'outputs/{first}.txt', 'w').write(str(first))\nprint(staff.describe())\nassert first "
                "% 2 == 0 or len(staff) == 240\n";
        const TaskId script = must(awaitTask(agent, must(site.start(signalling)))).task;

        const SessionView opened = must(agent.ask(OpenSession{{"plain"}}));
        note(Result<SessionView>(opened));
        const RemoteSession session(agent, opened.task);
        for (const QString& code : {signalling, QString("assert first > 60000"),
                                    QString("if len(staff) == 33: os._exit(1)"), QString("len(staff)")}) {
            const JobNews news = must(session.run({code.toUtf8()}));
            replies << nameOf(news.state) + news.standardOutput + news.standardError + news.value;
        }
        note(session.list("outputs"));
        const ArtifactId submitted = must(session.submit("outputs/2.txt"));
        must(session.close());
        must(awaitTask(agent, opened.task));
        site.awaitRealRuns();
        site.real(submitted);

        note(agent.ask(GetTask{script}));
        note(agent.ask(GetTask{opened.task}));
        note(agent.ask(GetArtifact{submitted}));
        note(agent.ask(AskForDelivery{submitted, "any"}));
        note(agent.ask(ListTasks()));
        note(agent.ask(ListSessions()));
        note(agent.ask(ListSteps{opened.task}));
        note(agent.ask(ListReturned()));
        note(agent.ask(ListDeliveries()));
        QStringList own;
        for (const ArtifactView& file : must(agent.list(ListOwnArtifacts())))
            own << file.name + nameOf(file.state) + file.sha256.hex();
        own.sort();
        replies << own << QString::number(must(agent.ask(GetStatus())).tenants.size());
        static const QRegularExpression particular(R"(\b(art|task|step)-[0-9a-f]+|\d{4}-\d\d-\d\dT[\d:.]+Z)");
        return replies.join('\n').replace(particular, "…");
    }

private slots:
    void twoInputsOfTheSameTypesGiveTheSameReplies()
    {
        const QStringList one = repliesOver(staff(40, 51'234)).split('\n');
        const QStringList other = repliesOver(staff(33, 70'001)).split('\n');
        QVERIFY(one.join(' ').contains("\"rehearsal\":true") && one.size() > 30);
        for (qsizetype line = 0; line < one.size(); ++line)
            QVERIFY2(one[line] == other.value(line), qPrintable(one[line] + '\n' + other.value(line)));
        QCOMPARE(one.size(), other.size());
    }

    void aSlipIsShownAndReviewersGetTheRealFileUnderTheSameId()
    {
        const Payroll site(staff(40, 51'234),
                           "examples = { team = ['Sales', 'Support'], salary = [1000, 2000.5] }");
        Caller agent = site.as("agent");
        const SessionView opened = must(agent.ask(OpenSession{{"plain"}}));
        QVERIFY(opened.rehearsal && opened.inputs.front().madeUp);
        QCOMPARE(
            compactJson({{"columns", encode(opened.inputs.front().columns)}}),
            R"({"columns":[{"confidential":false,"name":"team","type":"text"},{"confidential":true,"name":"salary","type":"number"},{"confidential":false,"name":"hired","type":"date"}]})");
        const RemoteSession session(agent, opened.task);
        VERIFY_CONTAINS(must(session.run({QByteArray(kLoad) + "staff['pay']"})).standardError, "KeyError");
        QCOMPARE(must(session.run({"sorted(set(staff.team)), sorted(set(staff.salary))"})).value,
                 "(['Sales', 'Support'], [1000.0, 2000.5])");
        // The real run is slower, and must still take each call in turn.
        must(session.run({"import time; time.sleep(0 if len(staff) == 240 else 1); os.mkdir('made')"}));
        must(session.write("made/name.txt", "outputs/sums.csv"));
        must(session.run({"staff.groupby('team').salary.sum().to_csv(open('made/name.txt').read())"}));
        const ArtifactId id = must(session.submit("outputs/sums.csv"));
        QCOMPARE(must(site.as("analyst-1").ask(GetArtifact{id})).state, ArtifactState::Checking);
        must(agent.askUntil(GetArtifact{id},
                            [](const ArtifactView& file) { return file.state == ArtifactState::Candidate; }));
        must(agent.ask(AskForDelivery{id, "any"}));

        QCOMPARE(site.contentOf(id), "team,salary\nLegal,1079480\nStores,1076740\n");
        QCOMPARE(site.real(id).differences, QStringList());
        QCOMPARE(site.real(id).askedEffect, "any");
        QCOMPARE(must(site.as("analyst-1").list(ListQueue())).size(), 1);
        QCOMPARE(must(site.as("analyst-1").list(ListTasks())).size(), 1);
        QCOMPARE(must(site.as("analyst-1").ask(GetTask{opened.task})).task, site.real(id).task);
        QCOMPARE(codeOf(agent.ask(GetTask{site.real(id).task})), "not_found");
        VERIFY_CONTAINS(must(RemoteFile{{id}}.bytes(agent, {0, 20})), "Sales");

        const QJsonObject delivery = site.deliver(id, "any");
        QCOMPARE(site.inbox()["sums.csv"], site.contentOf(id));
        const ArtifactView told = must(agent.ask(GetArtifact{id}));
        QVERIFY(told.state == ArtifactState::Approved && told.deliveries.empty()
                && told.sha256 != site.real(id).sha256);
        QCOMPARE(codeOf(agent.ask(GetDelivery{delivery["id"].toString()})), "not_found");
        QCOMPARE(codeOf(agent.call("delivery.receipt", {{"id", delivery["id"]}})).isEmpty(), false);
    }

    void reviewersSeeWhereTheRealRunFailedAndCanReturnWhatItDidNotMake()
    {
        const Payroll site;
        Caller agent = site.as("agent");
        const RemoteSession session = must(RemoteSession::open(agent, {{"plain"}}));
        must(session.run({kLoad}));
        QCOMPARE(must(session.run({QByteArray("assert 'team A' in set(staff.team)\n") + kSums})).state,
                 JobState::Succeeded);
        const ArtifactId id = must(session.submit("outputs/sums.csv"));
        must(session.close());
        site.awaitRealRuns();
        const ArtifactView real = site.real(id);
        QCOMPARE(real.state, ArtifactState::Quarantined);
        QCOMPARE(real.differences,
                 QStringList({"The call “assert 'team A' in set(staff.team)” failed on the real data, but "
                              "succeeded in the rehearsal.",
                              "The real run did not make sums.csv, so that file is empty."}));
        QCOMPARE(must(awaitTask(agent, session.id())).artifacts.at(0).state, ArtifactState::Candidate);

        Caller analyst = site.as("analyst-1");
        must(submitVerdict(analyst, must(Review::fetch(analyst, id)), Action::Return,
                           "Teams have other names"));
        QCOMPARE(orEmpty(must(agent.list(ListReturned())).at(0).decisions).at(0).reason,
                 "Teams have other names");
        const QJsonObject again = site.run(QString(kLoad) + kSums, {.supersedes = id});
        site.awaitRealRuns();
        QCOMPARE(site.real(again["artifacts"][0]["id"].toString()).supersedes, id);
        QCOMPARE(must(agent.ask(GetArtifact{id})).state, ArtifactState::Superseded);
        QVERIFY(must(agent.list(ListReturned())).empty());
    }

    void anAgentIsNotToldWhenARealRunMoves()
    {
        const Payroll site;
        Caller agent = site.as("agent");
        const ArtifactId id
            = site.run(QString(kLoad) + "import time; time.sleep(0 if len(staff) == 240 else 1.5)\n"
                       + kSums)["artifacts"][0]["id"]
                  .toString();
        QTest::qSleep(600); // Until the rehearsal's inputs have been erased.
        must(agent.ask(Subscribe{.follow = true}));
        QCOMPARE(site.real(id).state, ArtifactState::Candidate);
        const QDeadlineTimer patience(400ms);
        std::ignore = agent.awaitChange(patience);
        QVERIFY(patience.hasExpired());
    }

    void nobodyWhoMaySeeTheDataRehearses()
    {
        const Payroll site;
        QCOMPARE(site.run(QString(kLoad) + "print(first)", {}, "owner")["stdout"], "51234\n");
        site.guard({}, "output");
        Caller agent = site.as("agent");
        const RemoteSession session = must(RemoteSession::open(agent, {{"plain"}}));
        QCOMPARE(must(session.run({QByteArray(kLoad) + "first"})).value, "51234");
        site.guard({});
        QCOMPARE(codeOf(session.run({"assert first & 1"})), "task.not_permitted");
    }

    void anInputWithNoColumnsIsItsSampleOrEmpty()
    {
        const Installation site;
        const QString keys
            = QString("[inputs.memo]\nsource = '%1'\n").arg(site.write("memo.txt", "We bid 40"));
        const QString code = "print(open('inputs/memo.txt').read())";
        site.apply({.execution = "shares = 'nothing'", .more = keys});
        QCOMPARE(site.run(code)["stdout"], "\n");
        site.apply({.execution = "shares = 'nothing'",
                    .more = keys + QString("sample = '%1'").arg(site.write("made-up.txt", "We bid 1"))});
        QCOMPARE(site.run(code)["stdout"], "We bid 1\n");
    }

    void aCrashKeepsBothRunsFilesForAResumedTask()
    {
        const Payroll site;
        Caller agent = site.as("agent");
        const RemoteSession session = must(RemoteSession::open(agent, {{"plain"}}));
        must(session.run(
            {QByteArray(kLoad) + "open('outputs/count.txt', 'w').write(f'{len(staff)} people')"}));
        must(site.as("analyst-1").askUntil(ListSteps{session.id()}, [](const auto& page) {
            return !page.items.empty();
        }));
        site.killExecutor();
        const QJsonObject again
            = site.run("open('outputs/again.txt', 'w').write(open('inputs/earlier/count.txt').read()); "
                       "print(open('outputs/again.txt').read())",
                       {.resumed = session.id()});
        QCOMPARE(again["stdout"], "240 people\n");
        QCOMPARE(site.contentOf(again["artifacts"][0]["id"].toString()), "40 people");
    }

    void madeUpTablesCanBeJoinedAndGrouped()
    {
        const InputRule rule{.columns = {{"employee_id", {}}, {"team", {}}, {"site, main", {}}},
                             .minGroup = 10};
        const QByteArrayList lines
            = madeUpTable(rule, {ColumnKind::Number, ColumnKind::Text, ColumnKind::Text}, {})
                  .trimmed()
                  .split('\n');
        QCOMPARE(lines.front(), "employee_id,team,\"site, main\"");
        QSet<QByteArray> keys;
        QMap<QByteArray, int> groups;
        for (const QByteArray& line : lines.mid(1)) {
            keys << line.left(line.indexOf(','));
            ++groups[line.mid(line.indexOf(','))];
        }
        QCOMPARE(keys.size(), lines.size() - 1);
        QVERIFY(groups.size() == 16 && std::ranges::min(groups.values()) >= 10);
    }
};

const bool kRehearsalSuite = registerSuite<RehearsalTest>();

} // namespace countersign::test

#include "RehearsalTest.moc"
