#include "inspect/query/QueriedTable.h"

#include "inspect/proof/Verdicts.h"
#include "inspect/query/Changes.h"
#include "inspect/query/Discrepancies.h"
#include "inspect/query/Selection.h"

#include <numeric>

namespace countersign {

Result<QueriedTable> QueriedTable::of(const QueriedFile& subject, const std::optional<QueriedFile>& earlier,
                                      const QueryPlan& plan)
{
    std::unique_ptr<HeldTable> table = TRY(HeldTable::load(subject.file, subject.outline, subject.table));
    QueriedTable queried;
    if (earlier) {
        std::unique_ptr<HeldTable> before
            = TRY(HeldTable::load(earlier->file, earlier->outline, earlier->table));
        queried.m_grid = subject.table == kTextTable
                             ? changesByLine(std::move(before), std::move(table))
                             : changesByKey(std::move(before), std::move(table), plan.key);
        return queried;
    }
    if (plan.compare || plan.hasProof) {
        queried.m_report = table.get();
        queried.m_plan = plan;
        queried.m_standings = std::make_unique<Standings>(
            *table, plan, verdictsIn(subject.outline.index, std::max<qint64>(subject.table, 0)));
    }
    queried.m_grid = plan.compare ? withDiscrepancies(std::move(table), *plan.compare, *queried.m_standings)
                                  : std::move(table);
    return queried;
}

std::vector<RowNumber> QueriedTable::rowsIn(RowScope scope)
{
    if (scope == RowScope::All) {
        std::vector<RowNumber> rows(m_grid->rowCount());
        std::iota(rows.begin(), rows.end(), 0);
        return rows;
    }
    if (m_report && !m_agenda)
        m_agenda = std::make_unique<Agenda>(*m_report, *m_standings, m_plan);
    return m_agenda ? m_agenda->rowsIn(scope) : std::vector<RowNumber>();
}

QueryResult QueriedTable::answer(const QueryRequest& request)
{
    if (std::exchange(m_query, request.query) != request.query)
        m_rows = selectRows(*m_grid, request.query, rowsIn(request.query.scope));
    QueryResult answer{.count = std::ssize(m_rows), .summary = m_grid->summary()};
    const Agenda* agenda = request.query.scope == RowScope::All ? nullptr : m_agenda.get();
    if (agenda)
        answer.summary.stakes = agenda->stakes();
    if (!request.find.isEmpty())
        find(request, answer);

    const qint64 end = std::min(request.page.first + request.page.count, answer.count);
    qint64 bytes = 0;
    for (qint64 at = request.page.first; at < end && bytes < kMaxPageBytes; ++at) {
        QStringList& cells = answer.page.rows.emplace_back();
        for (size_t column = 0; column < m_grid->width(); ++column)
            cells.append(toQString(m_grid->cell(m_rows[at], column)));
        RowNote& note = answer.page.notes.emplace_back(m_grid->note(m_rows[at]));
        note.mark = m_grid->mark(m_rows[at]);
        if (agenda)
            note.standing = agenda->standingOf(m_rows[at]);
        for (const QString& text : cells + note.cells.values() + note.shown.values() + note.before.values())
            bytes += text.size() + 4;
    }
    return answer;
}

void QueriedTable::find(const QueryRequest& request, QueryResult& answer) const
{
    const CellTest test(*m_grid, {.text = request.find});
    for (qint64 step = 0; step < answer.count && answer.foundColumn < 0; ++step) {
        const qint64 at
            = (request.page.first % answer.count + (request.findsBackwards ? answer.count - step : step))
              % answer.count;
        answer.foundColumn = test.columnIn(m_rows[at]);
        answer.foundRow = answer.foundColumn < 0 ? -1 : at;
    }
}

} // namespace countersign
