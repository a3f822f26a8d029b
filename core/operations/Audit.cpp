#include "operations/Audit.h"

#include "base/Tr.h"
#include "base/Units.h"
#include "crypto/Checkpoint.h"
#include "crypto/Merkle.h"
#include "keyring/Keychain.h"

#include <QRegularExpression>

#include <map>
#include <ranges>

namespace countersign {

QString AuditReport::sentence() const
{
    return Tr::tr("The log is intact: the installation's %1 entries match %2.")
        .arg(entries)
        .arg(counted(checkpoints, "signed checkpoint"));
}

Result<AuditReport> verifyAudit(Client& client, const QString& kept)
{
    const Checkpoints head = TRY(client.ask(GetCheckpoints()));
    const QString& origin = head.origin;
    const PublicKey key = TRY(PublicKey::fromPem(head.publicKeyPem));
    QStringList notes = head.notes;
    AuditReport report{.latestCheckpoint = notes.value(notes.size() - 1),
                       .verifierKey = Checkpoint::verifierKey(origin, key)};
    if (!kept.isEmpty())
        notes.append(kept);

    std::multimap<qint64, Digest> unmet;
    for (const QString& note : std::as_const(notes)) {
        const Checkpoint checkpoint = TRY(Checkpoint::verify(note, origin, key));
        unmet.emplace(checkpoint.size, checkpoint.root);
    }
    report.checkpoints = std::ssize(unmet);

    MerkleFrontier tree;
    TRY(client.forEach(GetLeaves(), [&](const LogLeaf& item) -> Result<bool> {
        tree.append(item.entry ? MerkleFrontier::leafHash(item.entry->toUtf8()) : orEmpty(item.leaf));
        for (; !unmet.empty() && unmet.begin()->first == tree.size(); unmet.erase(unmet.begin())) {
            if (unmet.begin()->second != tree.root())
                return fail(ErrorCode::AuditBroken,
                            Tr::tr("The log was altered, somewhere from entry %1 to entry %2.")
                                .arg(report.entries)
                                .arg(tree.size() - 1));
            report.entries = tree.size();
        }
        return true;
    }));
    if (!unmet.empty() || report.entries == 0)
        return fail(ErrorCode::AuditBroken,
                    Tr::tr("The log is shorter than its checkpoints say: entries have been removed."));
    // Entries may have come in meanwhile, but each of those brought a checkpoint.
    const QStringList later = TRY(client.ask(GetCheckpoints())).notes;
    if (TRY(Checkpoint::verify(later.value(later.size() - 1), origin, key)).size < tree.size())
        return fail(ErrorCode::AuditBroken,
                    Tr::tr("The log has entries that no checkpoint covers: they have been added."));
    return report;
}

AuditQuery auditQuery(const QString& words, const QString& kind)
{
    static const QRegularExpression id(R"(\A(art|task|del)-[0-9a-f]{16}\z)");
    AuditQuery query{.parts = words.simplified().split(' ', Qt::SkipEmptyParts)};
    if (id.match(words.trimmed()).hasMatch())
        query.story = query.parts.takeFirst();
    if (!kind.isEmpty())
        query.parts.prepend(R"("event":")" + kind);
    return query;
}

void keepToDays(AuditQuery& query, QDate first, QDate last)
{
    const auto startOf = [](QDate day) { return Time(Duration(day.startOfDay().toMSecsSinceEpoch())); };
    if (first.isValid())
        query.from = startOf(first);
    if (last.isValid())
        query.before = startOf(last.addDays(1));
}

Result<PublicKey> logKeyOf(Client& client)
{
    return PublicKey::fromPem(TRY(client.ask(GetLogHead())).publicKeyPem);
}

Result<> exportAudit(Client& client, const std::function<Result<>(const QByteArray& line)>& write,
                     const AuditQuery& query)
{
    const auto take = [&](const LogLeaf& item) {
        return (item.entry ? write(item.entry->toUtf8()) : Result<>()).map([] { return true; });
    };
    if (query.story.isEmpty() && !query.sifts())
        return client.forEach(GetLeaves(), take);

    const std::vector<LogLeaf> newestFirst = TRY(client.list(ExportAudit{query}));
    for (const LogLeaf& item : newestFirst | std::views::reverse)
        TRY(take(item));
    return {};
}

} // namespace countersign
