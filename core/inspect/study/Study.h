#pragma once

#include "inspect/Show.h"
#include "inspect/study/Grid.h"

namespace countersign {

/// A file that is to be studied, with what its check found out.
struct StudiedFile {
    ShownFile file;
    Inspection outline;
    qint64 table = 0;
};

/// A table, or its changes from another, kept between questions together with the last question's rows.
class Study {
public:
    static Result<Study> of(const StudiedFile& subject, const std::optional<StudiedFile>& earlier,
                            const StudyPlan& plan);

    StudyAnswer answer(const StudyRequest& request);

private:
    explicit Study(std::unique_ptr<Grid> grid);
    void find(const StudyRequest& request, StudyAnswer& answer) const;

    std::unique_ptr<Grid> m_grid;
    std::optional<TableQuery> m_query;
    std::vector<RowNumber> m_rows;
};

} // namespace countersign
