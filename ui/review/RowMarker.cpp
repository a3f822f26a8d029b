#include "review/RowMarker.h"

#include "base/Tr.h"
#include "base/Units.h"
#include "widgets/CommandAction.h"
#include "widgets/Paragraph.h"

#include <QKeyEvent>
#include <QLineEdit>

namespace countersign::ui {

RowMarker::RowMarker(RowGrid* grid, RowMarks& marks, Qt::ShortcutContext context)
    : QObject(grid)
    , m_grid(grid)
    , m_marks(marks)
    , m_note(named(new QLineEdit(grid->viewport()), "queryNote", Tr::tr("What to ask about this row")))
    , m_undo(addShortcut(grid, Tr::tr("Undo the last mark"), Qt::CTRL | Qt::Key_Z, [this] { undo(); }))
{
    grid->rows()->showMarks(&marks);
    m_note->setPlaceholderText(Tr::tr("A note, or just Enter for “%1”").arg(usualQuery()));
    m_note->hide();
    m_note->installEventFilter(this);
    grid->viewport()->installEventFilter(this);

    QList<QAction*> commands;
    for (const auto& [choice, words, key] :
         {std::tuple(RowChoice::Accepted, Tr::tr("Accept the row"), Qt::Key_A),
          {RowChoice::Queried, Tr::tr("Query the row…"), Qt::Key_Q},
          {RowChoice::Skipped, Tr::tr("Skip the row"), Qt::Key_S},
          {RowChoice::Undecided, Tr::tr("Clear its mark"), Qt::Key_C}}) {
        commands << addShortcut(grid, words, key, [this, chosen = choice] { choose(chosen); });
        m_choices.emplace_back(commands.back(), choice);
    }
    commands << m_undo;
    for (QAction* command : std::as_const(commands)) {
        command->setShortcutContext(context);
        command->setAutoRepeat(false);
    }
    grid->offer(commands);

    connect(&marks, &RowMarks::changed, this, &RowMarker::updateCommands);
    connect(grid->rows(), &RowModel::modelAboutToBeReset, this, [this] {
        keepNote();
        closeNote();
    });
    connect(grid->rows(), &RowModel::modelReset, this, &RowMarker::updateCommands);
    connect(grid->selectionModel(), &QItemSelectionModel::currentChanged, this, &RowMarker::updateCommands);
    connect(grid->rows(), &RowModel::pageLoaded, this, &RowMarker::updateCommands);
    updateCommands();
}

void RowMarker::updateCommands()
{
    const RowModel* rows = m_grid->rows();
    const bool hasRow = rows->file() == m_marks.file() && rows->placeOf(m_grid->currentIndex().row());
    for (const auto& [command, choice] : m_choices) {
        const QString objection = hasRow ? m_marks.objectionTo(choice) : Tr::tr("Select a row first.");
        command->setEnabled(objection.isEmpty());
        command->setToolTip(plainToolTip(objection));
    }
    m_undo->setEnabled(m_marks.canUndo() && m_marks.objectionTo(RowChoice::Undecided).isEmpty());
    m_undo->setToolTip(Tr::tr("There is nothing to undo."));
}

void RowMarker::choose(RowChoice choice)
{
    QItemSelection selection = m_grid->selectionModel()->selection();
    if (selection.isEmpty())
        selection.select(m_grid->currentIndex(), m_grid->currentIndex());
    qint64 count = 0;
    int last = 0;
    for (const QItemSelectionRange& range : std::as_const(selection)) {
        count += range.height();
        last = std::max(last, range.bottom());
    }
    if (count > MarkSheet::kMaxMarks) {
        emit m_marks.told(
            Tr::tr("At most %1 of a file can be marked.").arg(counted(MarkSheet::kMaxMarks, "row")),
            Tone::Warning);
        return;
    }
    m_grid->setFocus();
    m_grid->rows()->fetchPlaces(
        selection, [this, choice, last, file = m_marks.file()](const std::vector<RowPlace>& places) {
            MarkedRows changes;
            changes.reserve(places.size());
            for (const RowPlace& place : places) {
                const MarkedRow* mark = m_marks.sheet().find(place.table, place.row);
                changes.push_back({place.table, place.row, place.number, choice,
                                   mark && choice == RowChoice::Queried ? mark->note : QString()});
            }
            if (file != m_marks.file() || changes.empty() || !m_marks.set(changes))
                return;
            if (choice == RowChoice::Queried)
                askForNote(changes, last);
            else if (choice != RowChoice::Undecided)
                moveOn(last);
        });
}

/// To the next row that is undecided. Among the rows to decide, that may be one that was passed over.
void RowMarker::moveOn(int from)
{
    const RowModel* rows = m_grid->rows();
    const int count = rows->rowCount();
    const int steps = rows->query().scope == RowScope::All ? count - from : count;
    for (int step = 1; step < steps; ++step) {
        if (const int row = (from + step) % count; !rows->markOf(row)) {
            m_grid->goToRow(row);
            return;
        }
    }
}

void RowMarker::undo()
{
    const MarkedRows restored = m_marks.undo();
    if (!restored.empty() && restored.front().table == m_grid->rows()->sheet())
        m_grid->goToRow(m_grid->rows()->rowShowing(restored.front().row));
}

void RowMarker::askForNote(const MarkedRows& queries, int row)
{
    m_queries = queries;
    m_queriedFile = m_marks.file();
    m_noteRow = row;
    m_grid->scrollTo(m_grid->rows()->index(row, std::max(m_grid->currentIndex().column(), 0)));
    m_note->setText(queries.front().note);
    placeNote();
    m_note->show();
    focusAndSelect(m_note);
}

void RowMarker::placeNote()
{
    const int room = m_grid->viewport()->width();
    const int width = std::min(dp(344), room - dp(16));
    m_note->setGeometry(room - width - dp(8), m_grid->rowViewportPosition(m_noteRow) + 1, width,
                        m_grid->rowHeight(m_noteRow) - 3);
}

bool RowMarker::keepNote()
{
    if (m_queries.empty() || !m_note->isModified() || m_queriedFile != m_marks.file())
        return true;
    for (MarkedRow& query : m_queries)
        query.note = m_note->text().trimmed();
    const bool isKept = m_marks.amend(m_queries);
    m_note->setModified(!isKept);
    return isKept;
}

void RowMarker::closeNote()
{
    m_queries.clear();
    if (m_note->hasFocus())
        m_grid->setFocus();
    m_note->hide();
}

bool RowMarker::eventFilter(QObject* watched, QEvent* event)
{
    if (m_queries.empty())
        return false;
    if (watched != m_note) {
        if (event->type() == QEvent::Resize)
            placeNote();
        return false;
    }
    const bool isKey = event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride;
    const auto* key = isKey ? static_cast<QKeyEvent*>(event) : nullptr;
    if (event->type() == QEvent::FocusOut
        && static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason) {
        if (keepNote())
            closeNote();
    } else if (event->type() == QEvent::ShortcutOverride && key->modifiers().testFlag(Qt::ControlModifier)) {
        keepNote(); // The keys may be those that return the file.
    } else if (event->type() == QEvent::KeyPress && key->key() == Qt::Key_Escape) {
        closeNote();
        undo();
        return true;
    } else if (event->type() == QEvent::KeyPress
               && (key->key() == Qt::Key_Return || key->key() == Qt::Key_Enter)) {
        if (keepNote()) {
            closeNote();
            moveOn(m_noteRow);
        }
        return true;
    }
    return false;
}

} // namespace countersign::ui
