#include "review/QueueEntries.h"

#include "base/Tr.h"
#include "base/Units.h"
#include "findings/MediaTypes.h"
#include "wording/PlainWords.h"
#include "wording/ToolWords.h"

#include <QSet>

#include <algorithm>

namespace countersign::ui {
namespace {

/// An entry is split between those of its files that wait on this person and the rest.
QString entryKeyOf(const ArtifactView& file)
{
    return waitsOnCaller(file) ? queueEntryOf(file) : queueEntryOf(file) + '/';
}

/// With its place among the sections.
std::pair<int, QString> rankedSectionOf(const ArtifactView& file, QueueKind kind)
{
    if (kind == QueueKind::Review)
        return waitsOnCaller(file)                        ? std::pair(0, Tr::tr("Waiting on you"))
               : file.state == ArtifactState::Quarantined ? std::pair(3, Tr::tr("In Quarantine"))
               : file.state == ArtifactState::Checking    ? std::pair(1, Tr::tr("Being checked"))
                                                          : std::pair(2, Tr::tr("Waiting on others"));

    const std::array<std::pair<const char*, QString>, 10> causes{
        {{"malware", Tr::tr("Malware")},
         {"leak.secret", Tr::tr("Keys and tokens")},
         {"leak", Tr::tr("Confidential values")},
         {"active", Tr::tr("Formulas and code")},
         {"hidden", Tr::tr("Hidden content")},
         {"link", Tr::tr("Outside links")},
         {"proof", Tr::tr("Against the evidence")},
         {"uninspected", Tr::tr("Not fully checked")},
         {"task.paused", Tr::tr("Work was paused")},
         {"", Tr::tr("Not what the policy asks for")}}};
    const QStringList codes = blockingCodesOf(file.findings) << QString();
    const auto cause = std::ranges::find_if(causes, [&](const auto& each) {
        return std::ranges::any_of(codes, [&](const QString& code) { return code.startsWith(each.first); });
    });
    const auto& found = cause == causes.end() ? causes.back() : *cause;
    return {static_cast<int>(&found - causes.data()), found.second};
}

StateWords standingOfChecks(const QueueFiles& files)
{
    ProofCounts proof;
    QStringList warnings;
    for (const ArtifactView* file : files) {
        proof.rows += orEmpty(file->proof).rows;
        proof.proven += orEmpty(file->proof).proven;
        for (const Finding& finding : file->findings) {
            if (finding.severity != Severity::Info && !warnings.contains(finding.code))
                warnings << finding.code;
        }
    }
    if (const qint64 open = proof.rows - proof.proven; open > 0)
        return {Tr::tr("%1 unproven").arg(counted(open, "row")), Tone::Warning};
    if (!warnings.isEmpty())
        return {warnings.size() == 1 ? plainFinding(warnings.front()) : counted(warnings.size(), "warning"),
                Tone::Warning};
    return {proof.rows > 0 ? Tr::tr("Every row proven") : Tr::tr("Nothing found"), Tone::Good};
}

} // namespace

QString titleOf(const ArtifactView& file)
{
    if (file.action && file.mediaType == kToolCall)
        return titleOfCall(file.name);
    return file.title.value_or(file.name);
}

QString sectionOf(const ArtifactView& file, QueueKind kind)
{
    return rankedSectionOf(file, kind).second;
}

QueueModel::Records arrangedInEntries(QueueModel::Records files, QueueKind kind)
{
    QHash<QString, qsizetype> entries;
    QHash<const ArtifactView*, std::tuple<int, qsizetype, QString>> places;
    for (const auto& file : files) {
        const QString key = entryKeyOf(*file);
        const qsizetype entry = entries.value(key, entries.size());
        entries.insert(key, entry);
        places.insert(file.get(), {rankedSectionOf(*file, kind).first, entry, file->name.toCaseFolded()});
    }
    std::ranges::sort(files, [&](const auto& one, const auto& other) {
        return std::tie(places[one.get()], one->id) < std::tie(places[other.get()], other->id);
    });
    return files;
}

bool isSameEntry(const ArtifactView& file, const ArtifactView& other)
{
    return file.task == other.task && entryKeyOf(file) == entryKeyOf(other);
}

QueueFiles entryAt(const QueueModel& queue, int row)
{
    QueueFiles files;
    if (row < 0)
        return files;
    int first = row;
    while (first > 0 && isSameEntry(queue.at(first - 1), queue.at(row)))
        --first;
    for (int each = first; each < queue.rowCount() && isSameEntry(queue.at(each), queue.at(row)); ++each)
        files.push_back(&queue.at(each));
    return files;
}

qsizetype countWaitingOnMe(const QueueModel& queue)
{
    QSet<QString> entries;
    for (int row = 0; row < queue.rowCount(); ++row) {
        if (waitsOnCaller(queue.at(row)))
            entries.insert(entryKeyOf(queue.at(row)));
    }
    return entries.size();
}

StateWords standingOfEntry(const QueueFiles& files)
{
    const ArtifactView& first = *files.front();
    if (const QStringList causes = blockingCodesOf(first.findings);
        first.state == ArtifactState::Quarantined && !causes.isEmpty())
        return {causes.size() == 1
                    ? plainFinding(causes.front())
                    : counted(std::ranges::count(first.findings, Severity::Blocking, &Finding::severity),
                              "problem"),
                Tone::Bad};
    if (first.state == ArtifactState::Returned)
        return {Tr::tr("Returned to you"), Tone::Warning};
    if (first.state != ArtifactState::Candidate)
        return {wordsFor(first.state).words,
                first.state == ArtifactState::Checking ? Tone::Muted : toneOfState(first.state)};
    if (const qsizetype signers = orEmpty(first.signedBy).size(); signers > 0)
        return {Tr::tr("%1 of %2 signatures").arg(signers).arg(signers + orEmpty(first.approvalsLacking)),
                Tone::Muted};
    if (!orEmpty(first.mayApprove))
        return {orEmpty(first.goesNowhere) ? Tr::tr("Has no destination") : Tr::tr("Someone else approves"),
                Tone::Muted};
    return standingOfChecks(files);
}

QString queueEntryText(const ArtifactView& file)
{
    const QStringList signers = orEmpty(file.signedBy);
    QStringList parts{titleOf(file),
                      file.name,
                      wordsFor(file.state).words,
                      standingOfEntry({&file}).words,
                      plainFindings(blockingCodesOf(file.findings)),
                      signers.isEmpty() ? QString() : Tr::tr("%1 signed").arg(signers.join(", ")),
                      describeTimeLeft(file.approvalExpires.value_or(file.expires))};
    parts.removeDuplicates();
    parts.removeAll(QString());
    return parts.join(", ");
}

} // namespace countersign::ui
