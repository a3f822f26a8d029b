#include "executor/access/Access.h"
#include "executor/handlers/Handlers.h"
#include "executor/workflow/ArtifactCheck.h"
#include "sandbox/InspectorCell.h"

#include <deque>

namespace countersign::handle {
namespace {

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

/// The pictures that a page's task made beside it, as far as the caller may see them.
std::vector<StoredFile> picturesBeside(const Request& request, const StoredFile& page)
{
    constexpr size_t kMaxPictures = 50;
    std::vector<StoredFile> pictures;
    if (!page.subject || !isWebPage(page.inspection.mediaType))
        return pictures;
    for (const ArtifactRecord& other : request.store().artifactsOfTask(page.subject->artifact.task)) {
        const QString& type = other.inspection.mediaType;
        if ((!isRaster(type) && type != kSvg) || pictures.size() == kMaxPictures)
            continue;
        if (const auto picture = fileToShow(request, other.id))
            pictures.push_back(*picture);
    }
    return pictures;
}

/// The answer comes from a fresh cell, and is parsed into plain values before it is passed on.
template <class Asked, class Draw>
Result<> preview(const Request& request, const Asked& asked, const Responder& respond, Draw draw)
{
    const StoredFile file = TRY(fileToShow(request, asked.id));
    const auto pictures
        = std::is_same_v<Asked, GetPicture> ? picturesBeside(request, file) : std::vector<StoredFile>();
    request.executor.previews.run(
        file.tenant,
        [draw, file, pictures, blobs = request.store().blobs(),
         asked](const std::stop_token& stop) -> Result<Frame> {
            const File content = TRY(blobs.open(file.digest));
            Inspection inspection = file.inspection;
            PreviewTarget target{{file.name, &content}, inspection, asked.member};
            std::deque<File> opened;
            for (const StoredFile& picture : pictures)
                target.neighbours.push_back(
                    {picture.name, &opened.emplace_back(TRY(blobs.open(picture.digest)))});
            InspectorCell inspector = TRY(InspectorCell::start(stop));
            // A step's file may never have been checked, and how it is drawn depends on what it is.
            if (std::is_same_v<Asked, GetPicture> && !file.subject && asked.member < 0
                && file.inspection.checks.isEmpty())
                inspection.mediaType = TRY(inspector.outline(target)).mediaType;
            return draw(inspector, target, asked).map(toFrame<typename Asked::Reply>);
        },
        respond.send);
    return {};
}

QueryPlan planFor(const ArtifactCase& subject)
{
    const ContentRule rule
        = ruleUnder(subject.context.contract.terms(), subject.artifact, subject.context.task).content;
    QueryPlan plan{rule.compare, rule.key, subject.artifact.inspection.proof.has_value()};
    if (rule.comparison) {
        const ComparedSide& ours = rule.comparison->ours;
        plan.currency = rule.comparison->currency;
        plan.quantityName = ours.quantity < 0 ? QString() : ours.namesAt({ours.quantity}).front();
    }
    // The parts of a comparison's key are its report's first columns.
    if (rule.comparison && !rule.comparison->hasFixedColumns && !subject.artifact.inspection.tables.empty())
        plan.key
            = subject.artifact.inspection.tables.front().columns.mid(0, rule.comparison->ours.keys.size());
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

Result<> getOutline(const Request& request, const GetOutline& asked, const Respond<Outline>& respond)
{
    return preview(request, asked, respond,
                   [](InspectorCell& inspector, const PreviewTarget& target, const GetOutline&) {
                       return inspector.outline(target).map(
                           [](const Inspection& found) { return Outline{found}; });
                   });
}

Result<> getRows(const Request& request, const GetRows& asked, const Respond<Page>& respond)
{
    // A workbook is dear to open and to page through, and a member to unpack, so the cell is kept if there is
    // room.
    const auto file = std::make_shared<const StoredFile>(TRY(fileToShow(request, asked.id)));
    const auto turnPage = [=, blobs = request.store().blobs()](QueryCells::Place& place) -> Result<Frame> {
        const File content = TRY(blobs.open(file->digest));
        return place.cell.rows({{file->name, &content}, file->inspection, asked.member}, asked.page)
            .map(toFrame<Page>);
    };
    if ((isWorkbook(file->inspection.mediaType) || asked.member >= 0)
        && request.executor.queryCells.ask(file->tenant, {asked.id}, turnPage, respond.send,
                                           QueryCells::Use::Paging))
        return {};
    return preview(request, asked, respond,
                   [](InspectorCell& inspector, const PreviewTarget& target, const GetRows& wanted) {
                       return inspector.rows(target, wanted.page);
                   });
}

Result<> getLines(const Request& request, const GetLines& asked, const Respond<LinePage>& respond)
{
    return preview(request, asked, respond,
                   [](InspectorCell& inspector, const PreviewTarget& target, const GetLines& wanted) {
                       return inspector.lines(target, wanted.page).map([](const Lines& lines) {
                           return LinePage{lines};
                       });
                   });
}

Result<> getPicture(const Request& request, const GetPicture& asked, const Respond<Picture>& respond)
{
    return preview(request, asked, respond,
                   [](InspectorCell& inspector, const PreviewTarget& target, const GetPicture& wanted) {
                       return inspector.picture(target, wanted.picture);
                   });
}

Result<> getBytes(const Request& request, const GetBytes& asked, const Respond<Frame>& respond)
{
    return preview(request, asked, respond,
                   [](InspectorCell& inspector, const PreviewTarget& target, const GetBytes& wanted) {
                       return inspector.bytes(target, wanted.page).map([](const QByteArray& bytes) {
                           return Frame{{}, bytes};
                       });
                   });
}

Result<> queryTable(const Request& request, const QueryTable& asked, const Respond<QueryResult>& respond)
{
    const QueryRequest& wanted = asked.query;
    TRY(wanted.check());
    const qint64 member = asked.member;
    QStringList ids{asked.id};
    const StoredFile file = TRY(fileToShow(request, ids.front()));
    std::vector<std::pair<StoredFile, qint64>> tables{{file, wanted.page.table}};
    if (!wanted.against.isEmpty()) {
        const StoredFile earlier = TRY(fileToShow(request, wanted.against));
        if (!file.subject || !earlier.subject || member >= 0
            || file.subject->artifact.tenant != earlier.subject->artifact.tenant)
            return fail(ErrorCode::Usage, "Only two files of one tenant can be compared.");
        const qint64 counterpart = TRY(counterpartOf(wanted.page.table, file.inspection, earlier.inspection));
        tables.emplace_back(earlier, counterpart);
        ids.append(wanted.against);
    }
    const Blobs& blobs = request.store().blobs();
    const QueryPlan plan = file.subject && member < 0 ? planFor(*file.subject) : QueryPlan();
    return request.executor.queryCells.ask(
        file.tenant, ids,
        [=](QueryCells::Place& place) -> Result<Frame> {
            std::deque<File> contents;
            std::vector<QueryTarget> targets;
            for (const auto& [each, table] : tables) {
                contents.push_back(TRY(blobs.open(each.digest)));
                targets.push_back({{{each.name, &contents.back()}, each.inspection, member}, table});
            }
            return place.cell.queryTable(targets, plan, wanted).map(toFrame<QueryResult>);
        },
        respond.send);
}

} // namespace countersign::handle
