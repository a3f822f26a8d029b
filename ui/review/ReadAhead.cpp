#include "review/ReadAhead.h"

#include "base/Units.h"
#include "operations/Marks.h"
#include "preview/PicturePreview.h"
#include "preview/RowModel.h"
#include "preview/TextPreview.h"

namespace countersign::ui {

/// A larger file costs the executor too much to be read on a guess.
constexpr qint64 kMaxReadAheadBytes = 8 * kMiB;

ReadAhead::ReadAhead(Link& link, QObject* parent)
    : QObject(parent)
    , m_link(link)
    , m_rows(new RowModel(link, this))
{
    // This person may no longer be allowed to see it.
    connect(&link, &Link::rulesChanged, this, [this] { take({}); });
    connect(&link, &Link::disconnected, this, [this] { take({}); });
}

void ReadAhead::prepare(const ArtifactId& id)
{
    if (id == m_id)
        return;
    take({});
    m_id = id;
    m_job = m_link.run(
        this, [id](Client& client) { return Review::fetchAgain(client, id); },
        [this](const Result<Review>& review) {
            if (!review || review->artifact.state == ArtifactState::Checking)
                return;
            m_file = File{*review, std::make_shared<KeptAnswers>()};
            if (review->artifact.size <= kMaxReadAheadBytes)
                fetchFirstPage(subjectOf(review->artifact, m_file->kept), tableToDecide(review->artifact));
        });
}

std::optional<ReadAhead::File> ReadAhead::take(const ArtifactId& id)
{
    m_job.request_stop();
    std::optional<File> file = std::exchange(m_file, std::nullopt);
    if (file)
        file->kept->handOver();
    return std::exchange(m_id, {}) == id ? file : std::nullopt;
}

void ReadAhead::fetchFirstPage(const Subject& subject, std::optional<qint64> report)
{
    if (!subject.outline.tables.empty()) {
        m_rows->display(subject, static_cast<int>(report.value_or(0)),
                        report ? RowScope::ToDecide : RowScope::All);
        return;
    }
    const auto fetch = [subject](Client& client) -> Result<> {
        if (subject.hasDrawing())
            TRY(subject.file.picture(client,
                                     PicturePreview::requestFor(subject, 0, PicturePreview::Parts::AsSent)));
        else if (subject.outline.lineCount > 0)
            TRY(subject.file.lines(client, TextPreview::requestFor(subject, 0)));
        return {};
    };
    m_job = m_link.run(this, fetch, [](const Result<>&) {});
}

} // namespace countersign::ui
