#pragma once

#include "inspect/Show.h"
#include "inspect/query/Agenda.h"

namespace countersign {

/// A file that is to be studied, with what its check found out.
struct QueriedFile {
    ShownFile file;
    Inspection outline;
    qint64 table = 0;
};

/// A table, or its changes from another, kept between questions together with the last question's rows.
class QueriedTable {
public:
    static Result<QueriedTable> of(const QueriedFile& subject, const std::optional<QueriedFile>& earlier,
                                   const QueryPlan& plan);

    QueryResult answer(const QueryRequest& request);

private:
    QueriedTable() = default;
    std::vector<RowNumber> rowsIn(RowScope scope);
    void find(const QueryRequest& request, QueryResult& answer) const;

    // Only of a report that compares or was held to evidence.
    const HeldTable* m_report = nullptr; ///< The grid owns it.
    QueryPlan m_plan;
    std::unique_ptr<Standings> m_standings;
    std::unique_ptr<Agenda> m_agenda; ///< Once it has been asked for.

    std::unique_ptr<Grid> m_grid;
    std::optional<TableQuery> m_query;
    std::vector<RowNumber> m_rows;
};

} // namespace countersign
