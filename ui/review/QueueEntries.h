#pragma once

#include "api/QueueEntries.h"
#include "api/Reviews.h"
#include "models/RecordModel.h"
#include "theme/Wording.h"

namespace countersign::ui {

// A queue has a row for each file. The rows of a task's files that can be signed together follow one another,
// and make one entry.

enum class QueueKind : std::uint8_t { Review, Quarantine };
using QueueModel = RecordModel<ListQueue>;
using QueueFiles = std::vector<const ArtifactView*>;

QString titleOf(const ArtifactView& file);
/// The heading that it stands under.
QString sectionOf(const ArtifactView& file, QueueKind kind);
/// By section, then by entry with the newest first, then by name.
QueueModel::Records arrangedInEntries(QueueModel::Records files, QueueKind kind);

bool isSameEntry(const ArtifactView& file, const ArtifactView& other);
/// They last until the queue is next refreshed.
QueueFiles entryAt(const QueueModel& queue, int row);
/// In entries.
qsizetype countWaitingOnMe(const QueueModel& queue);

/// The one thing that matters most about an entry, for its chip.
StateWords standingOfEntry(const QueueFiles& files);
/// A row on one line, for a screen reader and a tooltip.
QString queueEntryText(const ArtifactView& file);

} // namespace countersign::ui
