#include "Filling.h"

#include "base/Ids.h"
#include "store/Store.h"

#include <fcntl.h>

namespace countersign::test {

namespace {

template <class Work>
void fill(const Installation& site, Work work)
{
    must(stopExecutor(site.home()));
    Store store(site.home(), systemTime());
    store.commit({"bench.filled"}, systemTime(), [&](Store::Writer& writer) { work(store, writer); });
}

} // namespace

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
    fill(site, [&](const Store& store, Store::Writer& writer) {
        ArtifactRecord artifact = intact(store.artifact(id));
        const ArtifactMove outcome
            = std::exchange(artifact.state, ArtifactState::Checking) == ArtifactState::Quarantined
                  ? ArtifactMove::Quarantine
                  : ArtifactMove::Pass;
        TaskRecord task = intact(store.task(artifact.task));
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

void fillSent(const Installation& site, const QString& deliveryId, int count)
{
    fill(site, [&](const Store& store, Store::Writer& writer) {
        DeliveryRecord delivery = intact(store.delivery(deliveryId));
        ArtifactRecord artifact = intact(store.artifact(delivery.artifact));
        TaskRecord task = intact(store.task(artifact.task));
        DecisionRecord decision = store.decisionsOn(artifact.id).at(0);
        const QString address = delivery.destination;
        task.erased = Erased::Inputs;
        artifact.state = ArtifactState::Checking;
        delivery.state = DeliveryState::Waiting;
        for (int copy = 0; copy < count; ++copy) {
            artifact.task = task.id = newId("task");
            decision.artifact = delivery.artifact = artifact.id = newId("art");
            decision.delivery = delivery.id = newId("del");
            decision.id = newId("decision");
            decision.created = delivery.created = task.created = artifact.created -= 1s;
            artifact.title = task.title
                = QString("Prices of supplier %1, week %2").arg(copy % 89).arg(copy / 89);
            delivery.destination = address + '.' + artifact.id;
            delivery.digest = artifact.digest = Digest::of(artifact.id.toUtf8());
            // Not through Blobs, which would wait for the disk each time.
            must(must(File::open(site.home().file("blobs/" + artifact.digest.hex()), O_WRONLY | O_CREAT))
                     .write(artifact.id.toUtf8()));
            writer.put(task);
            writer.add(artifact);
            writer.move(artifact, ArtifactMove::Approve);
            writer.add(delivery);
            writer.add(decision);
            writer.move(delivery, DeliveryState::Sending);
            writer.move(delivery, DeliveryState::Verified);
        }
    });
}

void fillTimeline(const Installation& site, const QString& taskId, int steps)
{
    fill(site, [&](const Store& store, Store::Writer& writer) {
        for (qint64 number = std::ssize(store.steps(taskId)) + 1; number <= steps; ++number)
            writer.add(StepRecord{.id = newId("step"),
                                  .tenant = "acme",
                                  .task = taskId,
                                  .number = number,
                                  .kind = number % 4 == 0 ? StepKind::Request : StepKind::Background,
                                  .action = "GET",
                                  .target = QString("https://shop.example/items/%1").arg(number),
                                  .status = 200});
    });
}

void fillPeople(const Installation& site, int count)
{
    fill(site, [&](const Store&, Store::Writer& writer) {
        for (int number = 0; number < count; ++number) {
            const PublicKey key = SigningKey::generate().publicKey();
            writer.put(Principal{.id = newId("person"),
                                 .name = QString("person-%1").arg(number),
                                 .key = key,
                                 .credential = key.fingerprint(),
                                 .grants = {{"acme", Role::Analyst, systemTime()}},
                                 .displayName = QString("Zoë Number %1").arg(number)});
        }
    });
}

void fillSessions(const Installation& site, const QString& taskId, int count)
{
    fill(site, [&](const Store& store, Store::Writer& writer) {
        TaskRecord task = intact(store.task(taskId));
        task.kind = TaskKind::Session;
        task.erased = Erased::Inputs;
        for (int copy = 0; copy < count; ++copy) {
            task.id = newId("task");
            task.created -= 1s;
            writer.put(task);
            writer.put(AskRecord{newId("ask"), task.tenant, task.id, task.policy, "GET https://shop.example/",
                                 task.requesterId, task.requester, "For prices", "admin", "No",
                                 task.created});
        }
    });
}

void fillPolicies(const Installation& site, const QString& name, int copies, int versions)
{
    fill(site, [&](const Store& store, Store::Writer& writer) {
        const PolicyRecord model = intact(store.currentPolicy("acme", name));
        const auto add = [&](int copy, int version) {
            PolicyRecord record = model;
            record.name = QString("copy-%1").arg(copy);
            record.version = version;
            record.source.replace('"' + name + '"', '"' + record.name + '"');
            record.source.replace("A small report", QString("Report %1").arg(version));
            writer.add(record);
        };
        for (int copy = 0; copy < copies; ++copy)
            add(copy, 1);
        for (int version = 0; version < versions; ++version)
            add(0, version + 2);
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
