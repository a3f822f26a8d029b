#pragma once

#include "api/Policies.h"
#include "base/Result.h"
#include "widgets/NoteView.h"

#include <QWidget>

#include <functional>

namespace countersign::ui {

/// What a worksheet, a list of changes and a preview of a draft read like.

Notes notesOfWorksheet(const QString& policyText);
/// What would not work, and then what it decides.
Notes notesOfDraft(const QString& policyText, const QStringList& warnings);
/// Under which questions a draft's errors are.
Notes notesOfProblems(const std::vector<Problem>& problems);
/// What becomes wider, and then the rest.
Notes notesOfChanges(const std::vector<PolicyChange>& changes);
Notes notesOfFirstVersion(const std::vector<PolicyChange>& changes);
Notes notesOfChangedLines(const QStringList& lines);
/// Its changes, what applying it would void, and what would stop it from working today.
Notes notesOfPreview(const PolicyPreview& preview, const QString& policyText);

/// As a PDF, or else as Markdown.
Result<> exportWorksheet(const QString& policyText, const QString& path, bool isPdf);
/// Asks where, and in which of the two forms. `done` is told how it went.
void offerWorksheetExport(QWidget* parent, const QString& policyText,
                          const std::function<void(const QString&, Tone)>& done);

} // namespace countersign::ui
