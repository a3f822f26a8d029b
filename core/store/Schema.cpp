#include "store/Schema.h"

#include "store/QueueSearch.h"

namespace countersign {
namespace {

// Times are milliseconds since 1970, with 0 for "never". Digests are hex.
// Released in 0.1.0.
constexpr const char* kVersion1 = R"(
CREATE TABLE tenants (
    id TEXT PRIMARY KEY, folders TEXT NOT NULL, max_cells BIGINT NOT NULL, max_bytes BIGINT NOT NULL);

CREATE TABLE principals (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, public_key TEXT NOT NULL, credential TEXT NOT NULL,
    grants TEXT NOT NULL, created BIGINT NOT NULL);
CREATE INDEX principals_by_name ON principals (name);
CREATE INDEX principals_by_credential ON principals (credential);

CREATE TABLE invitations (
    id TEXT PRIMARY KEY, tenant TEXT NOT NULL, name TEXT NOT NULL, roles TEXT NOT NULL, old_key TEXT NOT NULL,
    credential TEXT NOT NULL UNIQUE, inviter TEXT NOT NULL, created BIGINT NOT NULL, expires BIGINT NOT NULL);

CREATE TABLE policies (
    tenant TEXT NOT NULL REFERENCES tenants, name TEXT NOT NULL, version BIGINT NOT NULL,
    source TEXT NOT NULL, epoch TEXT NOT NULL, author TEXT NOT NULL, created BIGINT NOT NULL,
    PRIMARY KEY (tenant, name, version));

CREATE TABLE tasks (
    id TEXT PRIMARY KEY, tenant TEXT NOT NULL REFERENCES tenants, policy TEXT NOT NULL,
    policy_version BIGINT NOT NULL, narrowing TEXT NOT NULL, requester_id TEXT NOT NULL REFERENCES principals,
    requester TEXT NOT NULL, script_name TEXT NOT NULL, script TEXT NOT NULL, inputs TEXT NOT NULL,
    state TEXT NOT NULL, exit_code BIGINT NOT NULL, error TEXT NOT NULL, stdout TEXT NOT NULL,
    stderr TEXT NOT NULL, created BIGINT NOT NULL, expires BIGINT NOT NULL, ended BIGINT NOT NULL,
    erased BIGINT NOT NULL, supersedes TEXT NOT NULL, label TEXT NOT NULL);
CREATE INDEX sessions_by_requester ON tasks (requester_id, created, id) WHERE script_name = '(session)';
CREATE INDEX tasks_by_age ON tasks (tenant, created, id);
CREATE INDEX tasks_by_state ON tasks (state);
CREATE INDEX tasks_with_content ON tasks (erased) WHERE erased < 2;

CREATE TABLE artifacts (
    id TEXT PRIMARY KEY, tenant TEXT NOT NULL REFERENCES tenants, task TEXT NOT NULL REFERENCES tasks,
    name TEXT NOT NULL, sha256 TEXT NOT NULL, size BIGINT NOT NULL, state TEXT NOT NULL,
    inspection TEXT NOT NULL, checked_version BIGINT NOT NULL, created BIGINT NOT NULL,
    expires BIGINT NOT NULL, revoked BIGINT NOT NULL, released TEXT NOT NULL, original TEXT NOT NULL,
    report TEXT NOT NULL, paused BIGINT NOT NULL, held_by TEXT NOT NULL,
    supersedes TEXT NOT NULL, policy TEXT NOT NULL, policy_version BIGINT NOT NULL, requester TEXT NOT NULL,
    causes TEXT NOT NULL, folded_name TEXT NOT NULL, handed_in BIGINT NOT NULL, asked_effect TEXT NOT NULL);
CREATE INDEX artifacts_by_requester ON artifacts (requester, tenant, created, id);
CREATE INDEX artifacts_by_expiry ON artifacts (expires) WHERE state <> 'deleted';
CREATE INDEX artifacts_by_digest ON artifacts (sha256, tenant, created);
CREATE INDEX artifacts_by_task ON artifacts (task);
CREATE INDEX artifacts_by_state ON artifacts (state, tenant, policy, created, policy_version, causes, paused);
CREATE INDEX artifacts_by_version ON artifacts (supersedes) WHERE supersedes <> '';
CREATE INDEX artifacts_open
    ON artifacts (tenant, created, id, state, policy, requester, folded_name, causes, paused, expires)
    WHERE state IN ('checking', 'candidate', 'quarantined', 'returned');
CREATE INDEX artifacts_set_aside
    ON artifacts (tenant, created, id, state, policy, requester, folded_name, causes, paused, expires)
    WHERE state IN ('quarantined', 'returned');

CREATE TABLE tallies (
    tenant TEXT NOT NULL, policy TEXT NOT NULL, policy_version BIGINT NOT NULL, state TEXT NOT NULL,
    causes TEXT NOT NULL, paused BIGINT NOT NULL, files BIGINT NOT NULL,
    PRIMARY KEY (tenant, state, policy, policy_version, causes, paused));

CREATE TABLE deliveries (
    id TEXT PRIMARY KEY, tenant TEXT NOT NULL REFERENCES tenants, artifact TEXT NOT NULL REFERENCES artifacts,
    sha256 TEXT NOT NULL, effect TEXT NOT NULL, destination TEXT NOT NULL, state TEXT NOT NULL,
    detail TEXT NOT NULL, due BIGINT NOT NULL, created BIGINT NOT NULL, policy_version BIGINT NOT NULL,
    unsent BIGINT NOT NULL);
CREATE INDEX deliveries_by_destination ON deliveries (destination);
CREATE INDEX deliveries_by_artifact ON deliveries (artifact);
CREATE INDEX deliveries_by_age ON deliveries (tenant, created, id);
CREATE INDEX deliveries_by_state ON deliveries (state, tenant, created, id);

CREATE TABLE decisions (
    id TEXT PRIMARY KEY, tenant TEXT NOT NULL, action TEXT NOT NULL, signer TEXT NOT NULL, reason TEXT NOT NULL,
    artifact TEXT NOT NULL, delivery TEXT NOT NULL, envelope TEXT NOT NULL, document TEXT NOT NULL,
    created BIGINT NOT NULL);
CREATE INDEX decisions_by_artifact ON decisions (artifact);

CREATE TABLE secrets (
    id TEXT PRIMARY KEY, tenant TEXT NOT NULL REFERENCES tenants, name TEXT NOT NULL, sealed TEXT NOT NULL,
    created BIGINT NOT NULL);

CREATE TABLE steps (
    id TEXT PRIMARY KEY, tenant TEXT NOT NULL REFERENCES tenants, task TEXT NOT NULL REFERENCES tasks,
    number BIGINT NOT NULL, kind TEXT NOT NULL, action TEXT NOT NULL, target TEXT NOT NULL, sent TEXT NOT NULL,
    state TEXT NOT NULL, detail TEXT NOT NULL, status BIGINT NOT NULL, location TEXT NOT NULL,
    name TEXT NOT NULL, sha256 TEXT NOT NULL, size BIGINT NOT NULL, is_text BIGINT NOT NULL,
    inspection TEXT NOT NULL, created BIGINT NOT NULL);
CREATE INDEX steps_by_task ON steps (task, number);

CREATE TABLE asks (
    id TEXT PRIMARY KEY, tenant TEXT NOT NULL REFERENCES tenants, task TEXT NOT NULL REFERENCES tasks,
    policy TEXT NOT NULL, address TEXT NOT NULL, asker_id TEXT NOT NULL REFERENCES principals,
    asker TEXT NOT NULL, reason TEXT NOT NULL, closed_by TEXT NOT NULL, answer TEXT NOT NULL,
    created BIGINT NOT NULL);
CREATE INDEX asks_by_age ON asks (tenant, created, id);

CREATE TABLE comparisons (
    id TEXT PRIMARY KEY, tenant TEXT NOT NULL REFERENCES tenants, name TEXT NOT NULL,
    owner_id TEXT NOT NULL REFERENCES principals, settings TEXT NOT NULL, every BIGINT NOT NULL,
    due BIGINT NOT NULL, last_task TEXT NOT NULL, problem TEXT NOT NULL, created BIGINT NOT NULL);
CREATE INDEX comparisons_by_owner ON comparisons (owner_id, name);

CREATE TABLE pauses (
    id TEXT PRIMARY KEY, tenant TEXT NOT NULL, policy TEXT NOT NULL, person TEXT NOT NULL, reason TEXT NOT NULL,
    created BIGINT NOT NULL);

CREATE TABLE uses (
    owner TEXT NOT NULL, sha256 TEXT NOT NULL, tenant TEXT NOT NULL, size BIGINT NOT NULL,
    PRIMARY KEY (owner, sha256));
CREATE INDEX uses_by_digest ON uses (sha256, tenant);
CREATE TABLE usage (tenant TEXT PRIMARY KEY, bytes BIGINT NOT NULL);

CREATE TABLE log (seq BIGINT PRIMARY KEY, tenant TEXT NOT NULL, subject TEXT NOT NULL, entry TEXT NOT NULL);
CREATE INDEX log_by_subject ON log (subject, seq);
CREATE TABLE subtrees (start BIGINT NOT NULL, size BIGINT NOT NULL, root TEXT NOT NULL, PRIMARY KEY (start, size));
CREATE INDEX log_by_tenant ON log (tenant, seq);
CREATE TABLE checkpoints (size BIGINT PRIMARY KEY, note TEXT NOT NULL)
)";

constexpr const char* kVersion2 = R"(
ALTER TABLE artifacts ADD COLUMN interrupted BIGINT NOT NULL DEFAULT 0;
ALTER TABLE artifacts ADD COLUMN checked_secrets BIGINT NOT NULL DEFAULT 0;
UPDATE artifacts SET inspection = replace(inspection, '"message":"This holds one of the secrets that are stored here.',
    '"source":"stored_secret","message":"This holds one of the secrets that are stored here.')
    WHERE inspection LIKE '%"leak.secret"%';
UPDATE artifacts SET inspection = replace(inspection, '"message":"The original ',
    '"source":"original","message":"The original ') WHERE original <> '';

CREATE INDEX artifacts_held ON artifacts (tenant, created, policy, policy_version, causes, state, released, id, original)
    WHERE causes <> '  ' AND original = '';
CREATE INDEX verdicts_by_age ON decisions (tenant, created) WHERE action IN ('return', 'reject', 'release');
ALTER TABLE deliveries ADD COLUMN name_taken BIGINT NOT NULL DEFAULT 0;
UPDATE deliveries SET name_taken = 1 WHERE detail = 'Another file has that name there, and nothing is ever replaced.';

ALTER TABLE deliveries ADD COLUMN files TEXT NOT NULL DEFAULT '[]';
CREATE TABLE delivery_files (artifact TEXT NOT NULL, delivery TEXT NOT NULL, PRIMARY KEY (artifact, delivery));
CREATE INDEX files_by_delivery ON delivery_files (delivery, artifact);
INSERT INTO delivery_files SELECT artifact, id FROM deliveries;
CREATE INDEX decisions_by_delivery ON decisions (delivery);

ALTER TABLE deliveries ADD COLUMN reply TEXT NOT NULL DEFAULT '{}';
ALTER TABLE deliveries ADD COLUMN reply_fields TEXT NOT NULL DEFAULT '{}';
ALTER TABLE artifacts ADD COLUMN action TEXT NOT NULL DEFAULT '{}';
CREATE TABLE tools (
    id TEXT PRIMARY KEY, tenant TEXT NOT NULL REFERENCES tenants, accepted TEXT NOT NULL, changed TEXT NOT NULL,
    noticed BIGINT NOT NULL);

ALTER TABLE principals ADD COLUMN security_key TEXT NOT NULL DEFAULT '';
ALTER TABLE principals ADD COLUMN retired BIGINT NOT NULL DEFAULT 0;
UPDATE principals SET retired = 1 WHERE id LIKE 'retired-%';
ALTER TABLE principals ADD COLUMN display_name TEXT NOT NULL DEFAULT '';
ALTER TABLE invitations ADD COLUMN display_name TEXT NOT NULL DEFAULT '';

ALTER TABLE tasks ADD COLUMN kind TEXT NOT NULL DEFAULT 'script';
UPDATE tasks SET kind = 'submission' WHERE script_name = '';
UPDATE tasks SET kind = 'session', script_name = '' WHERE script_name = '(session)';
DROP INDEX sessions_by_requester;
CREATE INDEX sessions_by_requester ON tasks (requester_id, created, id) WHERE kind = 'session';

CREATE TABLE marks (
    artifact TEXT NOT NULL, person_id TEXT NOT NULL, sheet BIGINT NOT NULL, place BIGINT NOT NULL,
    number BIGINT NOT NULL, choice TEXT NOT NULL, note TEXT NOT NULL,
    PRIMARY KEY (artifact, person_id, sheet, place));

ALTER TABLE steps ADD COLUMN content_type TEXT NOT NULL DEFAULT '';
ALTER TABLE steps ADD COLUMN is_by_browser BIGINT NOT NULL DEFAULT 0;

ALTER TABLE asks RENAME TO earlier_asks;
CREATE TABLE asks (
    id TEXT PRIMARY KEY, tenant TEXT NOT NULL REFERENCES tenants, task TEXT NOT NULL,
    policy TEXT NOT NULL, address TEXT NOT NULL, asker_id TEXT NOT NULL REFERENCES principals,
    asker TEXT NOT NULL, reason TEXT NOT NULL, closed_by TEXT NOT NULL, answer TEXT NOT NULL,
    created BIGINT NOT NULL, exception TEXT NOT NULL);
INSERT INTO asks SELECT *, '{}' FROM earlier_asks;
DROP TABLE earlier_asks;
CREATE INDEX asks_by_age ON asks (tenant, created, id);

ALTER TABLE tasks ADD COLUMN comparison TEXT NOT NULL DEFAULT '{}';
CREATE INDEX comparisons_by_requester ON tasks (requester_id, created) WHERE comparison <> '{}';
ALTER TABLE tasks ADD COLUMN real_run TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN image TEXT NOT NULL
    DEFAULT '0000000000000000000000000000000000000000000000000000000000000000';
ALTER TABLE tasks ADD COLUMN rehearsal TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN title TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN folded_title TEXT NOT NULL DEFAULT '';
ALTER TABLE artifacts ADD COLUMN title TEXT NOT NULL DEFAULT '';
UPDATE tasks SET (title, folded_title) = (SELECT coalesce(max(name), ''), coalesce(max(folded_name), '')
    FROM artifacts WHERE task = tasks.id AND original = '') WHERE kind = 'submission' AND erased < 2;
CREATE INDEX tasks_by_title ON tasks (tenant, created, id, folded_title, requester, policy, policy_version)
    WHERE folded_title <> '';
CREATE INDEX artifacts_by_name ON artifacts (tenant, created, id, folded_name, requester, policy, policy_version, state)
    WHERE state <> 'deleted';
INSERT INTO settings VALUES ('must_fold_names', 'yes');
CREATE INDEX tasks_by_policy ON tasks (tenant, policy, created, id);
CREATE INDEX sources_by_task ON steps (task, number) WHERE kind IN ('request', 'download');
CREATE INDEX asks_open ON asks (tenant, created, id) WHERE closed_by = '';
DROP INDEX artifacts_by_requester;
CREATE INDEX artifacts_by_requester ON artifacts (requester, tenant, created, id, state);
UPDATE tasks SET narrowing = json_remove(narrowing, '$.tables') WHERE narrowing LIKE '%"tables"%';
UPDATE comparisons SET settings = json_set(
    json_remove(settings, '$.ours.key', '$.ours.value', '$.theirs.key', '$.theirs.value', '$.tolerance'),
    '$.ours.keys', json_array(json_extract(settings, '$.ours.key')),
    '$.ours.values', json_array(json_extract(settings, '$.ours.value')),
    '$.theirs.keys', json_array(json_extract(settings, '$.theirs.key')),
    '$.theirs.values', json_array(json_extract(settings, '$.theirs.value')),
    '$.tolerances', json_array(json_extract(settings, '$.tolerance')))
)";

} // namespace

const QStringList& schemaMigrations()
{
    static const QStringList migrations{kVersion1, kVersion2};
    return migrations;
}

void foldNamesIfDue(Database& database)
{
    if (database.setting("must_fold_names").isEmpty())
        return;
    database.transact([&] {
        for (const auto& [table, name] : {std::pair("artifacts", "folded_name"), {"tasks", "folded_title"}}) {
            for (const Row& row : database.select(
                     QString("SELECT id, %2 AS name FROM %1 WHERE %2 GLOB '*[^ -~]*'").arg(table, name)))
                database.execute(QString("UPDATE %1 SET %2 = ? WHERE id = ?").arg(table, name),
                                 {QueueSearch::folded(row["name"].toString()), row["id"]});
        }
        database.execute("DELETE FROM settings WHERE id = 'must_fold_names'");
    });
}

void migrate(Database& database, const QStringList& migrations)
{
    database.transact([&] {
        database.execute("CREATE TABLE IF NOT EXISTS settings (id TEXT PRIMARY KEY, value TEXT NOT NULL)");
    });
    const qsizetype found = database.setting("schema_version").toLongLong();
    if (found > migrations.size())
        throw StoreFailure(
            {ErrorCode::Storage,
             "This store was written by a later version of Countersign. Use that version or a newer one."});
    for (qsizetype version = found; version < migrations.size(); ++version) {
        database.transact([&] {
            for (const QString& statement : migrations[version].split(';'))
                database.execute(statement);
            database.forgetStatements();
            database.setSetting("schema_version", QString::number(version + 1));
        });
    }
}

} // namespace countersign
