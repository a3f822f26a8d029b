#include "operations/Audit.h"

#include "base/Json.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "crypto/Checkpoint.h"
#include "crypto/Merkle.h"
#include "keyring/Keychain.h"

#include <QRegularExpression>

#include <map>
#include <ranges>

namespace countersign {

QJsonObject AuditReport::toJson() const
{
    return {{"verified", true},
            {"entries", entries},
            {"checkpoints", checkpoints},
            {"checkpoint", latestCheckpoint},
            {"verifier_key", verifierKey}};
}

QString AuditReport::sentence() const
{
    return Tr::tr("The log is intact: the installation's %1 entries match %2.")
        .arg(entries)
        .arg(counted(checkpoints, "signed checkpoint"));
}

Result<AuditReport> verifyAudit(Client& client, const QString& kept)
{
    const QJsonObject head = TRY(client.call("audit.checkpoints"));
    const QString origin = head["origin"].toString();
    const PublicKey key = TRY(PublicKey::fromPem(head["public_key_pem"].toString()));
    QStringList notes = stringsOf(head["notes"]);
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
    TRY(client.forEach("audit.leaves", [&](const QJsonObject& item) -> Result<> {
        tree.append(item.contains("entry") ? MerkleFrontier::leafHash(item["entry"].toString().toUtf8())
                                           : TRY(Digest::parse(item["leaf"].toString())));
        for (; !unmet.empty() && unmet.begin()->first == tree.size(); unmet.erase(unmet.begin())) {
            if (unmet.begin()->second != tree.root())
                return fail(ErrorCode::AuditBroken,
                            Tr::tr("The log was altered, somewhere from entry %1 to entry %2.")
                                .arg(report.entries)
                                .arg(tree.size() - 1));
            report.entries = tree.size();
        }
        return {};
    }));
    if (!unmet.empty() || report.entries == 0)
        return fail(ErrorCode::AuditBroken,
                    Tr::tr("The log is shorter than its checkpoints say: entries have been removed."));
    // Entries may have come in meanwhile, but each of those brought a checkpoint.
    const QStringList later = stringsOf(TRY(client.call("audit.checkpoints")).value("notes"));
    if (TRY(Checkpoint::verify(later.value(later.size() - 1), origin, key)).size < tree.size())
        return fail(ErrorCode::AuditBroken,
                    Tr::tr("The log has entries that no checkpoint covers: they have been added."));
    return report;
}

QJsonObject auditQuery(const QString& words, const QString& kind)
{
    static const QRegularExpression id(R"(\A(art|task|del)-[0-9a-f]{16}\z)");
    QJsonObject query;
    QStringList parts = words.simplified().split(' ', Qt::SkipEmptyParts);
    if (id.match(words.trimmed()).hasMatch())
        query["story"] = parts.takeFirst();
    if (!kind.isEmpty())
        parts.prepend(R"("event":")" + kind);
    if (!parts.isEmpty())
        query["parts"] = toJsonArray(parts);
    return query;
}

Result<PublicKey> logKeyOf(Client& client)
{
    return PublicKey::fromPem(TRY(client.call("audit.head")).value("public_key_pem").toString());
}

Result<> exportAudit(Client& client, const std::function<Result<>(const QByteArray& line)>& write,
                     QJsonObject query)
{
    if (!query.isEmpty()) {
        query["verbatim"] = true;
        const std::vector<QJsonObject> newestFirst = objectsOf(TRY(client.list("audit.list", query)));
        for (const QJsonObject& item : newestFirst | std::views::reverse)
            TRY(write(item["entry"].toString().toUtf8()));
        return {};
    }
    return client.forEach("audit.leaves", [&](const QJsonObject& item) {
        return item.contains("entry") ? write(item["entry"].toString().toUtf8()) : Result<>();
    });
}

} // namespace countersign
