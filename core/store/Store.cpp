#include "store/Store.h"

#include "base/Ids.h"
#include "base/Limits.h"
#include "crypto/Seal.h"
#include "store/Rows.h"
#include "store/Schema.h"

#include <QFile>
#include <QScopeGuard>

namespace countersign {
namespace {

template <class T>
T orThrow(Result<T> result)
{
    if (!result)
        throw StoreFailure({ErrorCode::Storage, result.error().message});
    return detail::unwrap(result);
}

/// Empty if the store is new.
QString migrateAndIdentify(Database& database)
{
    migrate(database, schemaMigrations());
    foldNamesIfDue(database);
    return database.setting("executor_id");
}

SigningKey logKey(const Home& home, bool storeIsNew)
{
    const QString path = home.file("log.key");
    if (storeIsNew && !QFile::exists(path))
        orThrow(writePrivateFile(path, SigningKey::generate().seed()));
    return orThrow(readSmallFile(path, kKiB).and_then(SigningKey::fromSeed));
}

/// If it was lost, a new one is made. The secrets then fail to open, each with an error, until they are set
/// again.
SealingKey sealingKey(const Home& home)
{
    const QString path = home.file("secrets.key");
    if (!QFile::exists(path))
        orThrow(writePrivateFile(path, randomBytes(kSealingKeyBytes)));
    const auto key = SealingKey::fromBytes(orThrow(readSmallFile(path, kKiB)));
    if (!key)
        throw StoreFailure(
            {ErrorCode::Storage, path + " is damaged. Restore it, or remove it and set each secret again."});
    return *key;
}

} // namespace

Store::Store(const Home& home, Time now)
    : m_reserve(home)
    , m_database(home.storeFile(), [this] { return m_reserve.giveSome(); })
    , m_file(home.storeFile())
    , m_executorId(migrateAndIdentify(m_database))
    , m_log(m_database, logKey(home, m_executorId.isEmpty()))
    , m_blobs(orThrow(Blobs::in(home.file("blobs"))))
    , m_sealingKey(sealingKey(home))
{
    if (m_executorId.isEmpty()) {
        m_executorId = newId("executor");
        commit({.name = "log.begun",
                .details = {{"executor", m_executorId}, {"key", m_log.publicKey().fingerprint()}}},
               now, [this](Writer&) { m_database.setSetting("executor_id", m_executorId); });
    }
    m_log.checkHead();
    m_reserve.refill();

    // A crash can leave a blob that was never recorded, or one that was due to be erased.
    QSet<QString> used;
    m_database.forEach("SELECT DISTINCT sha256 FROM uses", {},
                       [&](const Row& row) { used.insert(row.first().toString()); });
    m_blobs.doubtAllBut(used);
}

Touched Store::commit(const Event& event, Time time, const Change& change)
{
    Writer writer(m_database, m_blobs);
    const auto forget = qScopeGuard([&] {
        m_lastArtifact = {}; // What is erased must not linger.
        if (writer.m_wrotePrincipal)
            m_activePrincipals.reset();
    });
    m_database.transact([&] {
        if (change)
            change(writer);
        m_log.append(event, time);
    });
    return writer.m_touched;
}

std::optional<SecretRecord> Store::secret(const QString& tenant, const QString& name) const
{
    return m_database.first<SecretRecord>("SELECT * FROM secrets WHERE id = ?",
                                          {SecretRecord{tenant, name}.id()});
}

std::vector<SecretRecord> Store::secrets(const QString& tenant) const
{
    return m_database.all<SecretRecord>("SELECT * FROM secrets WHERE tenant = ? ORDER BY name", {tenant});
}

std::optional<ToolRecord> Store::tool(const QString& id) const
{
    return m_database.first<ToolRecord>("SELECT * FROM tools WHERE id = ?", {id});
}

bool Store::hasChangedTools(const QString& tenant) const
{
    return m_database.count("tools WHERE tenant = ? AND changed <> '{}'", {tenant}) > 0;
}

Time Store::newestSecret(const QString& tenant) const
{
    const Row row
        = m_database.select("SELECT max(created) AS newest FROM secrets WHERE tenant = ?", {tenant}).at(0);
    return column<Time>(row, "newest");
}

SecretRecord Store::sealSecret(const QString& tenant, const QString& name, const QByteArray& value,
                               Time now) const
{
    SecretRecord record{tenant, name, {}, std::max(now, newestSecret(tenant) + 1ms)};
    record.sealed = m_sealingKey.seal(value, record.id().toUtf8());
    return record;
}

Result<QByteArray> Store::openSecret(const SecretRecord& secret) const
{
    return m_sealingKey.open(secret.sealed, secret.id().toUtf8());
}

Result<QByteArray> Store::openSecret(const QString& tenant, const QString& name) const
{
    const auto found = secret(tenant, name);
    if (!found)
        return fail(ErrorCode::NetworkRefused,
                    QString("This address needs the secret \"%1\", which is not set.").arg(name));
    return openSecret(*found);
}

} // namespace countersign
