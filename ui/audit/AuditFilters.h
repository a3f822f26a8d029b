#pragma once

#include "api/Audit.h"

#include <QWidget>

class QComboBox;
class QDateEdit;

namespace countersign::ui {

class Link;
class SearchField;

/// The line that narrows the log: by words, by kind, by person and by date.
class AuditFilters : public QWidget {
    Q_OBJECT

public:
    explicit AuditFilters(Link& link);

    AuditQuery query() const;
    void clear();
    void keepTo(const QString& account);

signals:
    void changed();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void listAccounts();
    void showDays();

    Link& m_link;
    SearchField* m_search;
    QComboBox* m_kind;
    QComboBox* m_person;
    QComboBox* m_when;
    QDateEdit* m_first;
    QDateEdit* m_last;
    QWidget* m_days;
};

} // namespace countersign::ui
