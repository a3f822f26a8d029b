#pragma once

#include "findings/Proof.h"
#include "sandbox/BrowserCell.h"
#include "sandbox/InspectorCell.h"
#include "store/Blobs.h"
#include "store/TaskRecords.h"

#include <QSet>

namespace countersign {

/// What the gateway fetched in a task's last attempt, as evidence. A page is rebuilt in a browser cell of its
/// own that has no gateway: its requests are answered from the record, and nothing that the task typed,
/// clicked or ran in it is repeated. The calls are slow.
class RecordedWeb final : public AnswerStore {
public:
    enum class Extent : std::uint8_t { Passage, Page };

    RecordedWeb(const std::vector<StepRecord>& steps, Blobs blobs, const CellSite& site,
                const std::stop_token& stop);
    Q_DISABLE_COPY_MOVE(RecordedWeb)
    ~RecordedWeb() override = default;

    /// For the inspector, under the name `provenance::kFetched`.
    Result<File> list() const;

    Result<File> open(qint64 answer) const override;
    QByteArray rebuild(qint64 answer) override;

    /// A PNG of that page, or of the part where the key and the value stand, with both marked.
    /// The header's `marked_at` is how far down it the marks are, as a fraction.
    Result<Frame> draw(qint64 answer, const QString& key, const QString& value, Extent extent);

    const StepRecord* stepOf(qint64 answer) const;

private:
    Result<Frame> visit(const StepRecord& page);
    Result<CallResult> serve(const Frame& call);
    const StepRecord* recordOf(const QString& method, const Url& url, const QByteArray& body) const;

    std::vector<StepRecord> m_steps; ///< Its requests.
    std::vector<const StepRecord*> m_answers;
    QMultiHash<QString, const StepRecord*> m_byPath; ///< By address, without the query.
    QSet<QString> m_changedSites; ///< Whole ones, since a site remembers a choice such as "without tax".
    bool m_wasAutomated = false; ///< Then there is no telling what its pages showed.
    Blobs m_blobs;

    std::mutex m_mutex; ///< For the next three, which are about the page in hand.
    const StepRecord* m_page = nullptr;
    QSet<const StepRecord*> m_served;
    bool m_isWhole = true;

    BrowserCell m_browser;
    std::stop_callback<std::function<void()>> m_onStop;
};

} // namespace countersign
