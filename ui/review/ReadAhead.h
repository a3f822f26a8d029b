#pragma once

#include "connection/Link.h"
#include "operations/Review.h"
#include "preview/Subject.h"

namespace countersign::ui {

class RowModel;

/// Fetches the review and the first page of the file that will probably be wanted next.
class ReadAhead : public QObject {
public:
    struct File {
        Review review; ///< It may be out of date, so nothing is decided on it.
        std::shared_ptr<KeptAnswers> kept;
    };

    ReadAhead(Link& link, QObject* parent);

    void prepare(const ArtifactId& id);
    /// Whichever file it held, it holds none afterwards.
    std::optional<File> take(const ArtifactId& id);

private:
    void fetchFirstPage(const Subject& subject, std::optional<qint64> report);

    Link& m_link;
    RowModel* m_rows; ///< It asks what the grid's own will.
    ArtifactId m_id;
    std::optional<File> m_file;
    std::stop_source m_job;
};

} // namespace countersign::ui
