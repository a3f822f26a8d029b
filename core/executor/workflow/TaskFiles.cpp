#include "executor/workflow/TaskFiles.h"

#include "executor/workflow/Provenance.h"

namespace countersign {

Result<TaskFiles> TaskFiles::open(const std::vector<InputRecord>& inputs,
                                  const std::vector<StepRecord>& steps,
                                  const std::vector<ArtifactRule>& rules, const Blobs& blobs,
                                  const CellSite& site, const std::stop_token& stop)
{
    TaskFiles all;
    for (const InputRecord& input : inputs) {
        all.add(input.name, TRY(blobs.open(input.digest)));
        all.add(InputGuard{input.name}.original(), TRY(blobs.open(input.original)));
    }
    if (steps.empty())
        return all;

    const bool hasGuards
        = std::ranges::any_of(rules, [](const ArtifactRule& rule) { return !rule.content.guards.empty(); });
    const bool hasProof = std::ranges::any_of(
        rules, [](const ArtifactRule& rule) { return rule.content.compare.has_value(); });
    for (auto& [name, file] :
         TRY(provenanceFiles(steps, {.sent = hasGuards || hasProof, .heard = hasGuards}, blobs)))
        all.add(name, std::move(file));
    if (hasProof) {
        all.m_web = std::make_unique<RecordedWeb>(steps, blobs, site, stop);
        all.add(provenance::kFetched, TRY(all.m_web->list()));
    }
    return all;
}

void TaskFiles::add(const QString& name, File file)
{
    m_files.push_back({name, &m_contents.emplace_back(std::move(file))});
}

} // namespace countersign
