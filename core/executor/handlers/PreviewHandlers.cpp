#include "base/Json.h"
#include "executor/access/Access.h"
#include "executor/handlers/Handlers.h"
#include "sandbox/InspectorCell.h"

#include <QJsonDocument>

#include <deque>

namespace countersign::handle {
namespace {

using Draw = Result<Frame> (*)(InspectorCell&, const PreviewTarget&, const QJsonObject& wanted);

struct StoredFile {
    QString tenant;
    QString name;
    Digest digest;
    Inspection inspection;
    std::optional<ArtifactCase> subject; ///< Unless a step kept it.
};

/// An artifact, or what a step kept.
Result<StoredFile> fileToShow(const Request& request, const QString& id)
{
    if (const auto found = findStep(request.store(), request.caller, id)) {
        const StepCase& subject = *found;
        TRY(checkSeesContent(subject));
        return StoredFile{subject.step.tenant, subject.step.name, subject.step.digest,
                          subject.step.inspection.value_or(Inspection())};
    }
    const ArtifactCase subject = TRY(findArtifact(request.store(), request.caller, id));
    TRY(checkSeesContent(subject));
    return StoredFile{subject.artifact.tenant, subject.artifact.name, subject.artifact.digest,
                      subject.artifact.inspection, subject};
}

/// Each answer comes from a fresh cell, and is parsed into plain values before it is passed on.
Result<> preview(const Request& request, const Respond& respond, Draw draw)
{
    const StoredFile file = TRY(fileToShow(request, request.text("id")));
    request.executor.previews.run(
        file.tenant,
        [draw, file, blobs = request.store().blobs(),
         wanted = request.header](const std::stop_token& stop) -> Result<Frame> {
            const File content = TRY(blobs.open(file.digest));
            InspectorCell inspector = TRY(InspectorCell::start(stop));
            return draw(inspector, {{file.name, &content}, file.inspection, wanted["member"].toInteger(-1)},
                        wanted);
        },
        respond.withBody);
    return {};
}

/// The no-code comparison is told a tolerance, which its matches then have. No other script is believed.
QString toleranceOf(const TaskRecord& task, const Blobs& blobs)
{
    static const Digest ourScript = Digest::of(Comparison::script());
    if (task.script != ourScript || task.erased != Erased::Nothing || task.inputs.empty())
        return {};
    const QString asked
        = QJsonDocument::fromJson(blobs.read(task.inputs.back().digest).value_or(QByteArray()))["tolerance"]
              .toString();
    return ComparedColumns::isTolerance(asked) ? asked : QString();
}

QueryPlan planFor(const ArtifactCase& subject, const Blobs& blobs)
{
    const ArtifactRule* rule = subject.context.contract.terms().ruleForFile(subject.artifact.name);
    QueryPlan plan = rule ? QueryPlan{rule->compare, rule->content.key} : QueryPlan();
    if (plan.compare && plan.compare->tolerance.isEmpty())
        plan.compare->tolerance = toleranceOf(subject.context.task, blobs);
    return plan;
}

/// The table of an earlier file that answers to one of a later file: its only one, or the one of that name.
Result<qint64> counterpartOf(qint64 table, const Inspection& later, const Inspection& earlier)
{
    if (table == kTextTable || (later.tables.size() == 1 && earlier.tables.size() == 1))
        return table;
    const auto found = table < std::ssize(later.tables)
                           ? std::ranges::find(earlier.tables, later.tables[table].name, &Table::name)
                           : earlier.tables.end();
    if (found == earlier.tables.end())
        return fail(ErrorCode::InputInvalid, "The earlier file has no such table, so all of it is new.");
    return found - earlier.tables.begin();
}

} // namespace

Result<> getOutline(const Request& request, const Respond& respond)
{
    return preview(request, respond,
                   [](InspectorCell& inspector, const PreviewTarget& target, const QJsonObject&) {
                       return inspector.outline(target).map(
                           [](const Inspection& found) { return Frame{found.outline()}; });
                   });
}

Result<> getRows(const Request& request, const Respond& respond)
{
    return preview(request, respond,
                   [](InspectorCell& inspector, const PreviewTarget& target, const QJsonObject& wanted) {
                       return inspector.rows(target, PageRequest::fromJson(wanted)).map([](const Page& page) {
                           return Frame{page.toJson()};
                       });
                   });
}

Result<> getLines(const Request& request, const Respond& respond)
{
    return preview(
        request, respond,
        [](InspectorCell& inspector, const PreviewTarget& target, const QJsonObject& wanted) {
            return inspector.lines(target, PageRequest::fromJson(wanted)).map([](const Lines& lines) {
                return Frame{{{"lines", toJsonArray(lines)}}};
            });
        });
}

Result<> getPicture(const Request& request, const Respond& respond)
{
    return preview(
        request, respond,
        [](InspectorCell& inspector, const PreviewTarget& target, const QJsonObject& wanted) {
            return inspector.picture(target, PictureRequest::fromJson(wanted)).map(&Picture::toFrame);
        });
}

Result<> getBytes(const Request& request, const Respond& respond)
{
    return preview(
        request, respond,
        [](InspectorCell& inspector, const PreviewTarget& target, const QJsonObject& wanted) {
            return inspector.bytes(target, PageRequest::fromJson(wanted)).map([](const QByteArray& bytes) {
                return Frame{{}, bytes};
            });
        });
}

Result<> queryTable(const Request& request, const Respond& respond)
{
    const QueryRequest wanted = QueryRequest::fromJson(request.header);
    TRY(wanted.check());
    const qint64 member = request.header["member"].toInteger(-1);
    QStringList ids{request.text("id")};
    const StoredFile file = TRY(fileToShow(request, ids.front()));
    std::vector<std::pair<StoredFile, qint64>> tables{{file, wanted.page.table}};
    if (!wanted.against.isEmpty()) {
        const StoredFile earlier = TRY(fileToShow(request, wanted.against));
        if (!file.subject || !earlier.subject || member >= 0
            || file.subject->artifact.tenant != earlier.subject->artifact.tenant)
            return fail(ErrorCode::Usage, "Only two artifacts of one tenant can be compared.");
        const qint64 counterpart = TRY(counterpartOf(wanted.page.table, file.inspection, earlier.inspection));
        tables.emplace_back(earlier, counterpart);
        ids.append(wanted.against);
    }
    const Blobs& blobs = request.store().blobs();
    const QueryPlan plan = file.subject && member < 0 ? planFor(*file.subject, blobs) : QueryPlan();
    return request.executor.queryCells.ask(
        file.tenant, ids,
        [=](InspectorCell& inspector) -> Result<Frame> {
            std::deque<File> contents;
            std::vector<QueryTarget> targets;
            for (const auto& [each, table] : tables) {
                contents.push_back(TRY(blobs.open(each.digest)));
                targets.push_back({{{each.name, &contents.back()}, each.inspection, member}, table});
            }
            return inspector.queryTable(targets, plan, wanted).map([](const QueryResult& answer) {
                return Frame{answer.toJson()};
            });
        },
        respond.withBody);
}

} // namespace countersign::handle
