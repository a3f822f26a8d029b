#include "executor/access/Titles.h"
#include "executor/access/Views.h"
#include "executor/handlers/Handlers.h"

#include <QJsonDocument>

namespace countersign::handle {
namespace {

constexpr qint64 kEntriesPerPage = 200;
constexpr qint64 kLeavesPerPage = 1000;
constexpr qsizetype kMaxSearchedParts = 12;
constexpr qint64 kEntriesSearchedPerPage = 20'000; // So that a rare word holds up nobody else.

/// An artifact's story includes its task's and its sets', and a task's or a delivery's its artifacts'.
QStringList subjectsOfStory(const Store& store, const QString& id)
{
    QStringList files{id};
    if (const auto delivery = store.delivery(id))
        files = delivery->artifacts();
    for (const ArtifactRecord& made : store.artifactsOfTask(id))
        files << made.id;
    QStringList subjects = files;
    if (const auto artifact = store.artifact(files.first()))
        subjects << artifact->task;
    for (const QString& file : std::as_const(files)) {
        for (const DeliveryRecord& delivery : store.deliveriesOf(file)) {
            if (delivery.isSet() && !subjects.contains(delivery.id))
                subjects << delivery.id;
        }
    }
    return subjects;
}

/// A file's name and its task's title, as far as the caller may see them.
std::pair<QString, QString> namesOfSubject(const Request& request, const QString& id, const TaskId& task)
{
    if (const auto file = findArtifact(request.store(), request.caller, id))
        return {view::keptName(*file), titleAsSeen(file->context, file->visibility)};
    if (const auto context = findTask(request.store(), request.caller, task))
        return {{}, titleAsSeen(*context, visibilityOfArtifacts(request.caller, *context))};
    return {};
}

template <class Item, class Show>
ListPage<Item, qint64> searchLog(const Request& request, const AuditQuery& asked, Show show)
{
    const AuditLog& log = request.store().log();
    LogQuery query{request.tenantsInView(),
                   {},
                   asked.parts.mid(0, kMaxSearchedParts),
                   asked.person,
                   asked.from,
                   asked.before};
    if (!asked.story.isEmpty())
        query.subjects = subjectsOfStory(request.store(), asked.story);
    const qint64 end = std::clamp<qint64>(asked.after.value_or(log.size()), 0, log.size());
    const qint64 first = !asked.sifts() || !query.subjects.isEmpty()
                             ? 0
                             : std::max<qint64>(end - kEntriesSearchedPerPage, 0);
    const auto entries = log.search(query, first, end, kEntriesPerPage);
    ListPage<Item, qint64> page;
    std::ranges::transform(entries, std::back_inserter(page.items), show, &LogEntry::text);
    if (const qint64 reached = std::ssize(entries) == kEntriesPerPage ? entries.back().sequence : first;
        reached > 0)
        page.next = reached;
    return page;
}

} // namespace

Result<ListAudit::Reply> listAudit(const Request& request, const ListAudit& asked)
{
    QHash<QString, std::pair<QString, QString>> known;
    return searchLog<AuditEntry>(request, asked, [&](const QString& text) {
        AuditEntry entry{QJsonDocument::fromJson(text.toUtf8()).object()};
        if (const QString id = entry.subject(); asked.withNames && !id.isEmpty()) {
            if (!known.contains(id))
                known[id] = namesOfSubject(request, id, entry.fields.value("task").toString());
            std::tie(entry.file, entry.title) = known[id];
        }
        return entry;
    });
}

Result<ExportAudit::Reply> exportAudit(const Request& request, const ExportAudit& asked)
{
    return searchLog<LogLeaf>(request, asked, [](const QString& text) { return LogLeaf{text}; });
}

Result<Checkpoints> getCheckpoints(const Request& request, const GetCheckpoints&)
{
    const AuditLog& log = request.store().log();
    return Checkpoints{log.origin(), log.publicKey().pem(), log.checkpoints()};
}

Result<ListPage<LogLeaf, qint64>> getLeaves(const Request& request, const GetLeaves& asked)
{
    const QStringList tenants = request.tenantsInView();
    const auto entries = request.store().log().entriesFrom(orEmpty(asked.after), kLeavesPerPage);
    GetLeaves::Reply page;
    for (const LogEntry& entry : entries)
        page.items.push_back(tenants.contains(entry.tenant)
                                 ? LogLeaf{entry.text}
                                 : LogLeaf{.leaf = MerkleFrontier::leafHash(entry.text.toUtf8())});
    if (std::ssize(entries) == kLeavesPerPage)
        page.next = entries.back().sequence + 1;
    return page;
}

} // namespace countersign::handle
