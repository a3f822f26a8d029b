#pragma once

#include "common/RecordView.h"

class QComboBox;
class QLineEdit;

namespace countersign::ui {

/// What waits on this person, under a search box.
class QueuePane : public QWidget {
public:
    enum class Grouping : std::uint8_t { None, ByCause };

    QueuePane(Link& link, const QString& op, const QString& ifEmpty, Grouping grouping);

    RecordModel* model() const { return m_model; }
    RecordView* view() const { return m_view; }
    void focusSearch();

private:
    void applyFilter();
    void countCauses();

    RecordModel* m_model;
    RecordView* m_view;
    QLineEdit* m_search;
    QComboBox* m_cause;
};

} // namespace countersign::ui
