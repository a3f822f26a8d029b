#pragma once

#include "api/Audit.h"
#include "widgets/RecordView.h"
#include "widgets/Screen.h"

namespace countersign::ui {

class AuditFilters;
class Facts;
class PageHeader;
class Paragraph;
class TextView;

/// The log as sentences, newest first, with ways to narrow it, check it and take it elsewhere.
class AuditScreen : public Screen {
public:
    explicit AuditScreen(Link& link);

    /// Shows what happened to one artifact or task, from the request on.
    void open(const QString& id) override;

private:
    QWidget* makeEntryPane();
    AuditQuery query() const;
    void list();
    void showHeader();
    void showCurrent();
    void openSubject();
    void verify();
    void checkReceiptFile();
    void exportShown();

    Link& m_link;
    QString m_storyOf;
    PageHeader* m_header;
    AuditFilters* m_filters;
    RecordList<ListAudit>* m_list;
    Paragraph* m_sentence;
    Facts* m_facts;
    TextView* m_raw;
    CommandAction* m_story;
    CommandAction* m_open;
    CommandAction* m_onlyActor;
    CommandAction* m_showAll;
    CommandAction* m_verify;
};

} // namespace countersign::ui
