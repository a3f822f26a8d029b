#pragma once

#include "connection/Link.h"
#include "operations/Marks.h"
#include "theme/Wording.h"

#include <deque>

namespace countersign::ui {

StateWords wordsFor(RowChoice choice);

/// This person's marks on the file on show. A change is seen at once, and the executor keeps it.
class RowMarks : public QObject {
    Q_OBJECT

public:
    RowMarks(Link& link, QObject* parent);

    void display(const Review& review);
    const ArtifactId& file() const { return m_file; }
    const MarkSheet& sheet() const { return m_sheet; }
    /// Calls `act` once the kept marks have come, unless another file is on show by then.
    void whenLoaded(const std::function<void()>& act);
    /// Why no row of this file can be given that mark. Empty if one can.
    QString objectionTo(RowChoice choice) const;

    /// If it cannot, it tells why and changes nothing.
    bool set(const MarkedRows& changes);
    /// The same, as part of the last change, so that both are undone together.
    bool amend(const MarkedRows& changes);
    void acceptProven(qint64 table);
    bool canUndo() const { return !m_history.empty(); }
    /// Returns the rows as they are again.
    MarkedRows undo();

signals:
    void changed();
    void told(const QString& words, countersign::ui::Tone tone);

private:
    void exchangeNext();
    void sendNext();
    void load();

    Link& m_link;
    ArtifactId m_file;
    QString m_objection;
    QString m_objectionToQueries;
    MarkSheet m_sheet;
    std::deque<MarkedRows> m_history; ///< What each change replaced, the latest last.
    std::deque<SetMarks> m_unsent; ///< They go one at a time, so that they arrive in order.
    std::function<void()> m_waiting;
    bool m_isLoaded = false;
    bool m_wantsLoading = false;
    bool m_isExchanging = false;
};

} // namespace countersign::ui
