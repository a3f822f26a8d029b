#include "base/Text.h"
#include "executor/access/Views.h"
#include "executor/handlers/Handlers.h"
#include "executor/workflow/ArtifactCheck.h"
#include "executor/workflow/TaskFiles.h"

#include <QUrl>

namespace countersign::handle {

namespace {

/// What a cell that shows evidence keeps between rows.
struct EvidenceDesk {
    File content;
    ContentRule rule;
    TaskFiles files;
};

/// Runs `work(inspector, desk, target, proof)` in the cell that is kept for this artifact's evidence.
template <class Work>
Result<> withEvidence(const Request& request, const RowInView& asked, const Work& work,
                      const std::function<void(const Result<Frame>&)>& done)
{
    const ArtifactCase subject = TRY(findArtifact(request.store(), request.caller, asked.id));
    TRY(checkIsReviewer(subject));
    TRY(checkSeesContent(subject));
    const ArtifactRecord& artifact = subject.artifact;
    const TaskContext& context = subject.context;
    if (asked.row < 0 || asked.table < 0 || asked.table >= std::ssize(artifact.inspection.tables)
        || asked.row >= artifact.inspection.tables[asked.table].rowCount)
        return fail(ErrorCode::Usage, "The file has no such row.");

    // What either version of the policy calls confidential is withheld.
    ArtifactRule rule = ruleUnder(context.contract.terms(), artifact, context.task);
    rule.content.guards.clear();
    for (InputGuard& input : rule.content.inputs) {
        if (const InputRule* current = context.current.input(input.input))
            input.confidential += current->confidential;
    }
    const auto inputs
        = context.task.erased == Erased::Nothing ? context.task.inputs : std::vector<InputRecord>();
    const QStringList topic{artifact.id, "evidence", QString::number(context.currentVersion.version),
                            QString::number(inputs.size())};
    return request.executor.queryCells.ask(
        artifact.tenant, topic,
        [=, blobs = request.store().blobs(),
         site = request.store().siteOf(context.task, context.contract.terms()),
         readSteps = request.store().stepReader(artifact.task)](QueryCells::Place& place) -> Result<Frame> {
            if (!place.kept)
                place.kept = std::make_shared<EvidenceDesk>(EvidenceDesk{
                    TRY(blobs.open(artifact.digest)), rule.content,
                    TRY(TaskFiles::open(inputs, TRY(readSteps()), {rule}, blobs, site, place.stop))});
            const EvidenceDesk& desk = *std::static_pointer_cast<EvidenceDesk>(place.kept);
            const PreviewTarget target{{artifact.name, &desk.content}, artifact.inspection};
            const RowProof proof = TRY(place.cell.explain(target, desk.rule, desk.files.files(),
                                                          desk.files.web(), {asked.row, 1, asked.table}));
            return work(place.cell, desk, target, proof);
        },
        done);
}

/// The last request for an address, or for where that led.
std::optional<StepRecord> sourceAt(const Store& store, const TaskId& task, const QString& address)
{
    constexpr int kMostRedirects = 10;
    const QStringList forms{address, address.section('#', 0, 0),
                            Url::parse(address).map(&Url::text).value_or(address),
                            QUrl(address).toString(QUrl::FullyEncoded | QUrl::RemoveFragment)};
    std::optional<StepRecord> step = store.lastRequestFor(task, forms);
    for (int hop = 0; step && !step->location.isEmpty() && hop < kMostRedirects; ++hop) {
        const auto next = store.lastRequestFor(task, {step->location});
        step = next ? next : step;
    }
    return step;
}

std::vector<InputEvidence> inputsOf(const RowProof& proof, const TaskRecord& task)
{
    std::vector<InputEvidence> inputs;
    for (const InputRecord& input : task.inputs) {
        if (input.name == "params" || task.erased != Erased::Nothing)
            continue;
        InputEvidence& shown = inputs.emplace_back(InputEvidence{input.name});
        for (const Excerpt& excerpt : proof.all()) {
            if (excerpt.input == input.name && shown.rows.empty() && excerpt.hasRecord())
                shown = {input.name, excerpt.columns, {{excerpt.number(), excerpt.record()}}, excerpt.count};
        }
    }
    return inputs;
}

Result<RowEvidence> describeEvidence(const CachedStore& store, const Principal& viewer, const ArtifactId& id,
                                     RowEvidence evidence)
{
    // Reading took a while, in which the right to see it may have gone.
    const ArtifactCase subject = TRY(findArtifact(store, viewer, id));
    TRY(checkIsReviewer(subject));
    const TaskRecord& task = subject.context.task;

    QStringList addresses = evidence.cells;
    addresses.removeDuplicates();
    for (const QString& cell : std::as_const(addresses)) {
        if (const QString address = cell.trimmed(); address.startsWith("http") && address.contains("://")) {
            evidence.sources.push_back({address});
            if (const auto step = sourceAt(store, task.id, address))
                evidence.sources.back().step
                    = view::step({*step, subject.context, subject.visibility}, view::Detail::Brief);
        }
    }
    const TaskView told = TRY(view::task(store, viewer, subject.context));
    evidence.inputs = inputsOf(evidence.proof, task);
    evidence.inputsErased = task.erased != Erased::Nothing;
    evidence.task = task.id;
    evidence.requester = task.requester;
    evidence.script = told.script;
    evidence.erased = told.erased;
    evidence.submitted = task.isSubmission();
    evidence.shares = told.shares;
    evidence.shared = told.shares >= Shares::Output ? told.standardOutput + told.standardError : QString();
    return evidence;
}

Result<Frame> drawWebPage(InspectorCell& inspector, RecordedWeb& web, const Excerpt& excerpt,
                          RecordedWeb::Extent extent)
{
    const Frame drawn = TRY(web.draw(excerpt.answer, excerpt.record().value(excerpt.keyColumns.value(0)),
                                     excerpt.record().value(excerpt.valueColumn), extent));
    const File png = TRY(File::inMemory(drawn.body));
    Picture picture = TRY(inspector.picture({{"page.png", &png}, {}}, {.keepsSize = true}));
    picture.found = {QRectF(0, std::clamp(drawn.header["marked_at"].toDouble(), 0.0, 0.99), 1, 0.01)};
    return toFrame(picture);
}

} // namespace

Result<> getRowEvidence(const Request& request, const GetRowEvidence& asked,
                        const Respond<RowEvidence>& respond)
{
    const auto gather = [asked](InspectorCell& inspector, const EvidenceDesk& desk,
                                const PreviewTarget& target, const RowProof& proof) -> Result<Frame> {
        const Page page = TRY(inspector.rows(target, {asked.row, 1, asked.table}));
        RowEvidence evidence{.columns = target.inspection.tables.at(asked.table).columns,
                             .cells = page.rows.empty() ? QStringList() : page.rows.front(),
                             .proof = proof};
        const qsizetype key
            = std::ranges::find(evidence.columns, headerKey(desk.rule.key.value(0)), headerKey)
              - evidence.columns.begin();
        evidence.identifier = evidence.cells.value(desk.rule.key.isEmpty() ? 0 : key).trimmed();
        return toFrame(evidence);
    };
    return withEvidence(request, asked, gather,
                        [&store = request.store(), caller = request.caller.id, id = asked.id,
                         respond](const Result<Frame>& found) {
                            respond(guardStore([&]() -> Result<RowEvidence> {
                                return describeEvidence(store, referenced(store.principal(caller)), id,
                                                        TRY(decode<RowEvidence>(TRY(found).header)));
                            }));
                        });
}

Result<> getEvidencePicture(const Request& request, const GetEvidencePicture& asked,
                            const Respond<Picture>& respond)
{
    const auto draw = [](InspectorCell& inspector, const EvidenceDesk& desk, const PreviewTarget&,
                         const RowProof& proof) -> Result<Frame> {
        const Excerpt excerpt = proof.theirs.value_or(Excerpt());
        RecordedWeb* web = desk.files.web();
        if (!excerpt.canBeDrawn() || !excerpt.hasRecord())
            return fail(ErrorCode::Usage, "This row's source is not a page.");
        const QString key = excerpt.record().value(excerpt.keyColumns.value(0));
        const QString value = excerpt.record().value(excerpt.valueColumn);
        if (excerpt.isWebPage && web)
            return drawWebPage(inspector, *web, excerpt, RecordedWeb::Extent::Passage);
        const auto input
            = std::ranges::find(desk.files.files(), InputGuard{excerpt.input}.original(), &CellFile::name);
        const File fetched = web && excerpt.input.isEmpty() ? TRY(web->open(excerpt.answer)) : File();
        // A page shows all its columns, and the policy may have removed some.
        const bool isWhole = std::ranges::none_of(desk.rule.inputs, [&](const InputGuard& each) {
            return each.input == excerpt.input && !each.columns.empty();
        });
        if (!fetched.isOpen() && (input == desk.files.files().end() || !isWhole))
            return fail(ErrorCode::Usage, "This row's source cannot be shown whole.");
        return inspector
            .passage({"source.pdf", fetched.isOpen() ? &fetched : input->content}, excerpt.page, key, value)
            .map(toFrame<Picture>);
    };
    return withEvidence(request, asked, draw, respond.send);
}

Result<> getEvidencePage(const Request& request, const GetEvidencePage& asked,
                         const Respond<Picture>& respond)
{
    const auto draw = [](InspectorCell& inspector, const EvidenceDesk& desk, const PreviewTarget&,
                         const RowProof& proof) -> Result<Frame> {
        const Excerpt excerpt = proof.theirs.value_or(Excerpt());
        // Only what was fetched. The policy may have removed columns from an input.
        if (!excerpt.isWebPage || !excerpt.hasRecord() || !excerpt.input.isEmpty() || !desk.files.web())
            return fail(ErrorCode::Usage, "This row's source is not a web page.");
        return drawWebPage(inspector, *desk.files.web(), excerpt, RecordedWeb::Extent::Page);
    };
    return withEvidence(request, asked, draw, respond.send);
}

} // namespace countersign::handle
