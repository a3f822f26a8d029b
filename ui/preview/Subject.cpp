#include "preview/Subject.h"

#include <algorithm>

namespace countersign::ui {

bool Subject::hasDrawing() const
{
    return outline.pageCount > 0 || (hasPages(outline.mediaType) && outline.mediaType != kPdf);
}

bool Subject::hidesSomething() const
{
    return std::ranges::any_of(findings, [](const Finding& finding) {
        return finding.severity != Severity::Info && finding.code.startsWith("hidden.");
    });
}

Findings findingsWithin(Findings findings, qint64 member)
{
    std::erase_if(findings, [=](const Finding& finding) { return finding.member != member; });
    return findings;
}

Subject subjectOf(const ArtifactView& artifact, const std::shared_ptr<KeptAnswers>& kept)
{
    return {.file = {{{artifact.id}}, kept},
            .size = artifact.size,
            .outline = artifact.inspection(),
            .findings = findingsWithin(artifact.findings, -1),
            .compares = orEmpty(artifact.compares)};
}

} // namespace countersign::ui
