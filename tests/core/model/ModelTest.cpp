#include "Walk.h"

namespace countersign::test {

class ModelTest : public QObject {
    Q_OBJECT

private slots:
    void theExecutorKeepsToTheModel()
    {
        NEEDS_PROGRAM(fakeTimeLibrary(), "libfaketime");
        NEEDS_TOOL_SERVER();
        constexpr int kSteps = 150;
        const QStringList seeds = qEnvironmentVariable("MODEL_SEEDS", "1-2").split('-');
        QMap<QString, int> tally;
        for (quint32 seed = seeds.front().toUInt(); seed <= seeds.back().toUInt(); ++seed) {
            Walk walk(seed);
            for (int step = 0; step < kSteps; ++step)
                walk.step();
            walk.compareAll();
            for (const auto& [kind, count] : walk.tally().asKeyValueRange())
                tally[kind] += count;
        }
        qInfo() << tally;
        for (const char* reached : {"out verified", "mute uncertain", "out waiting", "mail accepted",
                                    "mail uncertain", "tickets uncertain", "crash", "restore"})
            QVERIFY2(tally.contains(reached) || seeds.size() == 1, reached);
    }
};

const bool kModelSuite = registerSuite<ModelTest>();

} // namespace countersign::test

#include "ModelTest.moc"
