#pragma once

#include "api/Audit.h"
#include "widgets/CommandAction.h"
#include "widgets/RecordView.h"
#include "widgets/Screen.h"

class QComboBox;
class QLineEdit;

namespace countersign::ui {

class Facts;

/// The log, newest first, with ways to search it, check it and take it elsewhere.
class AuditScreen : public Screen {
public:
    explicit AuditScreen(Link& link);

    /// Shows what happened to one artifact or task, from the request on.
    void open(const QString& id) override;

private:
    AuditQuery query() const;
    void showCurrent();
    void verify();
    void checkReceiptFile();
    void exportShown();

    Link& m_link;
    QLineEdit* m_search;
    QComboBox* m_kind;
    RecordList<ListAudit>* m_list;
    Facts* m_facts;
    CommandAction* m_story;
    CommandAction* m_verify;
    QTimer m_typing;
};

} // namespace countersign::ui
