#pragma once

#include "executor/workflow/RecordedWeb.h"
#include "store/Records.h"

#include <deque>

namespace countersign {

/// All that an inspector is given beside a task's file: its inputs, and what it sent and fetched.
class TaskFiles {
public:
    /// Only what `rules` have a use for is gathered. Slow.
    static Result<TaskFiles> open(const std::vector<InputRecord>& inputs,
                                  const std::vector<StepRecord>& steps,
                                  const std::vector<ArtifactRule>& rules, const Blobs& blobs,
                                  const CellSite& site, const std::stop_token& stop);

    const std::vector<CellFile>& files() const { return m_files; }

    /// Null if nothing is to be proven against it.
    RecordedWeb* web() const { return m_web.get(); }

private:
    void add(const QString& name, File file);

    std::deque<File> m_contents;
    std::vector<CellFile> m_files;
    std::unique_ptr<RecordedWeb> m_web;
};

} // namespace countersign
