#include "Walk.h"

namespace countersign::test {

class ModelTest : public QObject {
    Q_OBJECT

    bool m_hasSmallDisk = false;
    QSet<QString> m_met;

private slots:
    void initTestCase()
    {
        NEEDS_PROGRAM(fakeTimeLibrary(), "libfaketime");
        NEEDS_TOOL_SERVER();
        m_hasSmallDisk = enterOwnMounts();
    }

    void theExecutorKeepsToTheModel_data()
    {
        QTest::addColumn<quint32>("seed");
        const QStringList seeds = qEnvironmentVariable("MODEL_SEEDS", "1-2").split('-');
        for (quint32 seed = seeds.front().toUInt(); seed <= seeds.back().toUInt(); ++seed)
            QTest::addRow("%u", seed) << seed;
    }

    void theExecutorKeepsToTheModel()
    {
        QFETCH(const quint32, seed);
        Walk walk(seed, m_hasSmallDisk);
        try {
            walk.walk(qEnvironmentVariable("MODEL_ROUNDS", "1").toInt());
        } catch (const std::exception& failure) {
            for (const QString& line : walk.history())
                qInfo().noquote() << line;
            QFAIL(failure.what());
        }
        qInfo() << walk.tally();
        for (const QString& step : walk.tally().keys())
            m_met << step;
    }

    void theWalksTriedEveryPromise_data()
    {
        QTest::addColumn<QString>("steps");
        QTest::newRow("1: a valid approval") << "out verified; file waiting; hand in, spent; hand in, "
                                                "expired; hand in, revoked; hand in, no role; "
                                                "hand in, of an old epoch; hand in, signed twice; hand in, "
                                                "sent already; hand in, quarantined; "
                                                "hand in, rejected; forge the signature; forge the digest; "
                                                "let the stored bytes rot, and retry; "
                                                "turn the clock back";
        QTest::newRow("2: the reviewer sees what is signed")
            << "read the rows; forge the findings; found active; found uninspected; release";
        QTest::newRow("3: no credential, and no route out") << "try the walls";
        QTest::newRow("4: no parser beside a key")
            << "run unreadable; run mail; run prices; tickets accepted";
        QTest::newRow("5: no choice of destination")
            << "forge the destination; forge the effect; run stray mail; hand in, not for there";
        QTest::newRow("6: failure widens nothing")
            << "mute uncertain; retry refused; hand in, its twin is uncertain; mark.lost; mark.arrived; "
               "widen the policy under a session; pause a stuck task; pause while sending; hand in, paused";
        QTest::newRow("7: tenants do not mix") << "sign as outsider";
        QTest::newRow("8: nothing is lost") << "crash; crash while sending";
        QTest::newRow("9: a tick means what it says") << "proven row; unproven row; found proof";
        QTest::newRow("10: a requester learns nothing") << "run payroll; found leak; decide on a payroll";
        QTest::newRow("sets")
            << "set verified; set waiting; hand in, takes no set; hand in, unrelated files; "
               "hand in, waiting with other files";
        QTest::newRow("actions") << "mail accepted; mail uncertain; tickets accepted; tickets uncertain";
        QTest::newRow("restores")
            << "restore beside the home; restore a lost home; doubt what was waiting; hand in, forgotten";
        QTest::newRow("a full disk") << "full disk, run refused; full disk, relay; full disk, decide; full "
                                        "disk, pause; full disk, backup; "
                                        "full disk, crash";
    }

    /// Or a change to the dice could leave a promise untried, and nobody would know.
    void theWalksTriedEveryPromise()
    {
        QFETCH(const QString, steps);
        if (m_met.isEmpty() || qEnvironmentVariableIsSet("MODEL_SEEDS"))
            QSKIP("This is about the usual seeds, once they have been walked.");
        if (steps.startsWith("full disk") && !m_hasSmallDisk)
            QSKIP("No disk was filled, since mounting one takes root.");
        QStringList unmet = steps.split("; ");
        unmet.removeIf([this](const QString& each) { return m_met.contains(each); });
        QCOMPARE(unmet.join("; "), "");
    }
};

const bool kModelSuite = registerSuite<ModelTest>();

} // namespace countersign::test

#include "ModelTest.moc"
