#include "executor/workflow/ArtifactCheck.h"

#include "executor/workflow/Provenance.h"
#include "executor/workflow/SecretSearch.h"
#include "sandbox/InspectorCell.h"

#include <deque>

namespace countersign {
namespace {

ChunkSink feeding(SecretSearch& search)
{
    return [&search](QByteArrayView bytes) {
        search.add(bytes);
        return Result<>();
    };
}

/// Findings are stored and shown more widely than a secret should be, and an excerpt may hold only a part of
/// one.
void withholdSecrets(Inspection& inspection, const QByteArrayList& secrets)
{
    QByteArrayList parts;
    for (const QByteArray& secret : secrets)
        parts += secret.size() < kShortestSecretBytes ? QByteArrayList() : partsOfSecret(secret);
    const auto blank = [&](QString& text) {
        for (const QByteArray& part : std::as_const(parts))
            text.replace(QString::fromUtf8(part), "(a stored secret)");
    };
    for (Finding& finding : inspection.findings) {
        finding.excerpt.clear();
        blank(finding.where);
    }
    for (Member& member : inspection.members)
        blank(member.name);
    for (Table& table : inspection.tables) {
        blank(table.name);
        std::ranges::for_each(table.columns, blank);
        for (QStringList& title : table.aboveHeader)
            std::ranges::for_each(title, blank);
    }
}

/// The inspector is never given a secret. It sends back its text, and is then told only where in that a
/// secret began, so that it can name the place.
Result<Inspection> checkWithSecrets(const std::function<Result<Inspection>(const CheckListener&)>& check,
                                    const File& content, const QByteArrayList& secrets,
                                    CheckListener listener)
{
    SecretSearch inText(secrets);
    listener.text = feeding(inText);
    Inspection inspection = TRY(check(listener));
    SecretSearch inBytes(secrets);
    TRY(content.readInChunks(feeding(inBytes)));
    if (!inText.offsets().empty()) {
        listener.flagged = inText.offsets();
        listener.text = [](QByteArrayView) { return Result<>(); };
        inspection = TRY(check(listener));
    }
    if (inspection.checks.contains("leak.secret"))
        inspection.checks << "leak.secret.stored";
    if (inText.offsets().empty() && inBytes.offsets().empty())
        return inspection;

    const Finding stored = Finding{"leak.secret", Severity::Blocking, kWholeFile}.holdingStoredSecret();
    const auto saysSo = [&](const Finding& f) {
        return f.code == stored.code && f.severity == stored.severity && f.source == stored.source;
    };
    if (std::ranges::none_of(inspection.findings, saysSo))
        inspection.findings.insert(inspection.findings.begin(), stored);
    withholdSecrets(inspection, secrets);
    return inspection;
}

} // namespace

void ArtifactCheck::dropInputs()
{
    inputs.clear();
    for (ArtifactRule& rule : rules) {
        rule.content.guards.clear();
        rule.content.dropSourcesBeyond({});
    }
}

Result<Inspection> ArtifactCheck::run(const std::stop_token& stop,
                                      const std::function<void(const Progress&)>& progress) const
{
    const File content = TRY(blobs.open(artifact.digest));
    std::deque<File> inputFiles;
    std::vector<CellFile> given;
    for (const InputRecord& input : inputs) {
        inputFiles.push_back(TRY(blobs.open(input.digest)));
        given.push_back({input.name, &inputFiles.back()});
        inputFiles.push_back(TRY(blobs.open(input.original)));
        given.push_back({InputGuard{input.name}.original(), &inputFiles.back()});
    }

    const bool hasGuards
        = std::ranges::any_of(rules, [](const ArtifactRule& rule) { return !rule.content.guards.empty(); });
    const ProvenanceFiles traffic = TRY(provenanceFiles(steps, hasGuards, blobs));
    for (const auto& [name, file] : traffic)
        given.push_back({name, &file});
    InspectorCell inspector = TRY(InspectorCell::startWithScanners(home, stop));
    Inspection merged;
    for (const ArtifactRule& rule : rules) {
        const auto check = [&](const CheckListener& listener) {
            return inspector.check({artifact.name, &content}, rule.content, given, listener);
        };
        Inspection latest = TRY(secrets.isEmpty() ? check({progress})
                                                  : checkWithSecrets(check, content, secrets, {progress}));
        rule.weigh(latest.findings);
        for (const Finding& earlier : merged.findings) {
            if (std::ranges::find(latest.findings, earlier) == latest.findings.end())
                latest.findings.push_back(earlier);
        }
        merged = std::move(latest);
    }
    return merged;
}

ArtifactRule ruleUnder(const Policy& policy, const ArtifactRecord& artifact, const TaskRecord& task)
{
    const ArtifactRule* declared = policy.ruleForFile(artifact.name);
    QStringList given;
    for (const InputRecord& input : task.inputs)
        given.append(input.name);
    return policy.guarded(declared ? *declared : ArtifactRule(), given);
}

} // namespace countersign
