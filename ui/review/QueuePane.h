#pragma once

#include "review/QueueEntries.h"
#include "review/SeenFiles.h"
#include "widgets/RecordView.h"

class QMenu;

namespace countersign::ui {

class SearchField;

/// What waits on this person, under a search field that has their saved filters. The executor does the
/// searching.
class QueuePane : public QWidget {
public:
    QueuePane(Link& link, QueueKind kind);

    QueueKind kind() const { return m_kind; }
    QueueModel* model() const { return m_view->records(); }
    RecordList<ListQueue>* view() const { return m_view; }
    SeenFiles& seen() const { return *m_seen; }
    QueueFiles currentEntry() const { return entryAt(*model(), m_view->currentIndex().row()); }
    bool isSearching() const;
    void clearSearch();

private:
    QString textOf(const ArtifactView& file) const;
    QString filtersKey() const;
    /// Empty unless the search is a saved one.
    QString savedName() const;
    void addShortcuts();
    void search(const QString& words);
    void offerFilters();
    void saveOrForget();

    Preferences& m_preferences;
    QueueKind m_kind;
    RecordList<ListQueue>* m_view;
    SeenFiles* m_seen = new SeenFiles(this);
    SearchField* m_search;
    QMenu* m_filters;
    QAction* m_save;
};

} // namespace countersign::ui
