#include "executor/workflow/ArtifactCheck.h"

#include "executor/workflow/PreparedInputs.h"
#include "executor/workflow/SecretSearch.h"
#include "executor/workflow/TaskFiles.h"
#include "findings/CleanCopy.h"
#include "findings/MediaTypes.h"
#include "sandbox/InspectorCell.h"

#include <QRegularExpression>

namespace countersign {
namespace {

PreparedFiles preparedFilesOf(const std::shared_ptr<PreparedInputs>& prepared, const std::stop_token& stop)
{
    return [=](const QJsonObject& recipe) { return prepared ? prepared->fileFor(recipe, stop) : nullptr; };
}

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
Result<Inspection> checkWithSecrets(InspectorCell& inspector, const CellFile& file, const ContentRule& rule,
                                    const TaskFiles& given, const QByteArrayList& secrets,
                                    CheckListener listener)
{
    const auto check = [&] { return inspector.check(file, rule, given.files(), listener); };
    if (secrets.isEmpty())
        return check();
    SecretSearch inText(secrets);
    listener.text = feeding(inText);
    Inspection inspection = TRY(check());
    SecretSearch inBytes(secrets);
    TRY(file.content->readInChunks(feeding(inBytes)));
    if (!inText.offsets().empty()) {
        listener.flagged = inText.offsets();
        listener.text = [](QByteArrayView) { return Result<>(); };
        inspection = TRY(check());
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

/// Only the first few findings of a code say where they are. If exceptions cover all of those in a table, the
/// rest are covered too, provided that none is left once the excepted columns have been taken out.
Result<> weighTheRest(Inspection& seen, const ArtifactRule& rule, const CellFile& file,
                      InspectorCell& inspector, const Blobs& blobs,
                      const std::function<Result<Inspection>(const File&)>& check)
{
    static const QStringList ofOneCell{"active.formula", "hidden.text", "hidden.value", "leak.confidential",
                                       "leak.personal",  "leak.secret", "schema.value"};
    if (seen.mediaType != kCsv && seen.mediaType != kTsv)
        return {};
    for (Finding& rest : seen.findings) {
        if (!standsForTheRest(rest) || rest.severity != Severity::Blocking || !ofOneCell.contains(rest.code))
            continue;
        Redaction excepted{.keepsOtherHidden = true};
        for (const Finding& listed : seen.findings) {
            if (listed.code == rest.code && listed.column >= 0 && listed.severity != Severity::Blocking
                && std::ranges::any_of(
                    rule.exceptions, [&](const FindingException& each) { return each.covers(listed, seen); }))
                excepted.removals.push_back({{.code = "schema.columns", .column = listed.column}});
        }
        if (excepted.removals.empty())
            continue;
        const auto others = TRY(blobs.draft());
        if (!inspector.rebuild(file, excepted, [&](QByteArrayView bytes) { return others->write(bytes); }))
            continue;
        const Inspection afresh = TRY(check(TRY(File::openToRead(others->file().resolvedPath()))));
        if (std::ranges::none_of(afresh.findings, [&](const Finding& left) {
                return left.severity == Severity::Blocking
                       && (left.code == rest.code || left.code.startsWith("uninspected."));
            }))
            rest.severity = Severity::Warning;
    }
    return {};
}

} // namespace

void ArtifactCheck::dropInputs()
{
    inputs.clear();
    prepared.reset();
    for (ArtifactRule& rule : rules) {
        rule.content.guards.clear();
        rule.content.inputs.clear();
        rule.content.compare.reset();
        rule.content.dropSourcesBeyond({});
    }
}

Result<Inspection> ArtifactCheck::run(const std::stop_token& stop,
                                      const std::function<void(const Progress&)>& progress) const
{
    const File content = TRY(blobs.open(artifact.digest));
    const TaskFiles given = TRY(TaskFiles::open(inputs, steps, rules, blobs, site, stop));

    InspectorCell inspector = TRY(InspectorCell::startWithScanners(home, stop));
    const CheckListener listening{
        .progress = progress, .answers = given.web(), .prepared = preparedFilesOf(prepared, stop)};
    Inspection merged;
    for (const ArtifactRule& rule : rules) {
        const auto checkOf = [&](const File& file, const CheckListener& listener) {
            return checkWithSecrets(inspector, {artifact.name, &file}, rule.content, given, secrets,
                                    listener);
        };
        Inspection latest = TRY(checkOf(content, listening));
        rule.weigh(latest);
        TRY(weighTheRest(latest, rule, {artifact.name, &content}, inspector, blobs,
                         [&](const File& copy) { return checkOf(copy, {.prepared = listening.prepared}); }));
        for (const Finding& earlier : merged.findings) {
            // What a later rule has proven afresh, with a field pinned perhaps, is not said twice.
            const bool isOutdated
                = latest.proof && earlier.code.startsWith("proof.") && earlier.severity != Severity::Blocking;
            const auto same = std::ranges::find_if(latest.findings, [&](Finding each) {
                each.severity = earlier.severity;
                return each == earlier;
            });
            if (same == latest.findings.end() && !isOutdated)
                latest.findings.push_back(earlier);
            else if (same != latest.findings.end() && earlier.severity == Severity::Blocking)
                same->severity = Severity::Blocking;
        }
        if (!latest.proof)
            std::tie(latest.proof, latest.provenFields) = std::tie(merged.proof, merged.provenFields);
        merged = std::move(latest);
    }
    return merged;
}

Result<Findings> ArtifactCheck::leaksIn(const QStringList& texts, const std::stop_token& stop) const
{
    if (texts.isEmpty())
        return Findings();
    // A line before each keeps them apart, and the whole from being taken for another format.
    static const QRegularExpression controls(R"(\p{Cc})");
    QByteArray lines;
    for (QString text : texts)
        lines += "Next:\n" + text.replace(controls, " ").toUtf8() + '\n';
    const File content = TRY(File::inMemory(lines));
    const TaskFiles given = TRY(TaskFiles::open(inputs, steps, rules, blobs, site, stop));
    InspectorCell inspector = TRY(InspectorCell::start(stop));
    Findings leaks;
    for (const ArtifactRule& rule : rules) {
        Findings found = TRY(checkWithSecrets(inspector, {"words.txt", &content},
                                              {.guards = rule.content.guards}, given, secrets, {}))
                             .findings;
        rule.weigh(found);
        for (Finding& finding : found) {
            const qint64 line = finding.member < 0 ? std::max(finding.row, finding.line) : -1;
            finding.row = line < 0 || line / 2 >= texts.size() ? -1 : line / 2;
            if (finding.code.startsWith("leak.") || finding.code.startsWith("uninspected."))
                leaks.push_back(finding);
        }
    }
    return leaks;
}

bool areCheckedAlike(const ArtifactRule& one, const ArtifactRule& other)
{
    return encode(one.content) == encode(other.content)
           && std::tie(one.tolerate, one.block, one.exceptions)
                  == std::tie(other.tolerate, other.block, other.exceptions);
}

ArtifactRule ruleUnder(const Policy& policy, const ArtifactRecord& artifact, const TaskRecord& task)
{
    const ArtifactRule* declared = policy.ruleForFile(artifact.name);
    QStringList given;
    for (const InputRecord& input : task.inputs)
        given.append(input.name);
    ArtifactRule rule = policy.guarded(declared ? *declared : ArtifactRule(), given);
    if (const QString schema = orEmpty(artifact.action).schema; !schema.isEmpty())
        rule.content.schema = schema;
    if (!task.comparison)
        return rule;

    // No code has seen its inputs, so what the policy removes from them cannot have come out.
    std::erase_if(rule.content.guards, [](const InputGuard& guard) { return guard.confidential.isEmpty(); });
    rule.content.comparison = task.comparison->plan;
    rule.content.compare = {reportColumn::kOurs, reportColumn::kTheirs, reportColumn::kStatus,
                            task.comparison->plan.tolerances.value(0)};
    return rule;
}

} // namespace countersign
