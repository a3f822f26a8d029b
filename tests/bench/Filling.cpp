#include "Filling.h"

#include "base/Ids.h"
#include "store/Store.h"

namespace countersign::test {

QByteArray pricedReport(int rows)
{
    QByteArray report = "sku,supplier,agreed,quoted,status,explanation\n";
    for (int row = 0; row < rows; ++row) {
        const QByteArray price = QByteArray::number(10 + row % 9973 / 7.0, 'f', 2);
        report += "AR-" + QByteArray::number(row).rightJustified(8, '0') + ",Supplier "
                  + QByteArray::number(row % 89) + ',' + price + ",-" + price
                  + ",differs,\"The last receipt, in March, differs from the price we had agreed\"\n";
    }
    return report;
}

void fillQueue(const Installation& site, const QString& id, int count)
{
    must(stopExecutor(site.home()));
    Store store(site.home(), systemTime());
    ArtifactRecord artifact = store.artifact(id).value_or(ArtifactRecord());
    const ArtifactMove outcome
        = std::exchange(artifact.state, ArtifactState::Checking) == ArtifactState::Quarantined
              ? ArtifactMove::Quarantine
              : ArtifactMove::Pass;
    TaskRecord task = store.task(artifact.task).value_or(TaskRecord());
    store.commit({"bench.filled"}, systemTime(), [&](Store::Writer& writer) {
        for (int copy = 0; copy < count; ++copy) {
            artifact.task = task.id = newId("task");
            artifact.id = newId("art");
            task.created = artifact.created -= 1s;
            writer.put(task);
            writer.add(artifact);
            writer.move(artifact, outcome);
        }
    });
}

void fillLog(const Installation& site, qint64 size)
{
    must(stopExecutor(site.home()));
    Database database(site.home().file("store.sqlite"));
    AuditLog log(database,
                 must(readSmallFile(site.home().file("log.key"), kKiB).and_then(SigningKey::fromSeed)));
    const QString digest = Digest::of("a report").hex();
    database.transact([&] {
        for (qint64 entry = log.size(); entry < size; ++entry)
            log.append({"artifact.checked",
                        "acme",
                        {},
                        {{"artifact", newId("art")}, {"sha256", digest}, {"state", "candidate"}}},
                       systemTime());
    });
}

} // namespace countersign::test
