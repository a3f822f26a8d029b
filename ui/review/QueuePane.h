#pragma once

#include "common/RecordView.h"

class QLineEdit;

namespace countersign::ui {

/// What waits on this person, under a search box.
class QueuePane : public QWidget {
public:
    explicit QueuePane(Link& link);

    RecordModel* model() const { return m_model; }
    RecordView* view() const { return m_view; }
    void focusSearch();

private:
    RecordModel* m_model;
    RecordView* m_view;
    QLineEdit* m_search;
};

} // namespace countersign::ui
