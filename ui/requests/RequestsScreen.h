#pragma once

#include "widgets/CommandAction.h"
#include "widgets/Facts.h"
#include "widgets/PageHeader.h"
#include "widgets/RecordView.h"
#include "widgets/Screen.h"

namespace countersign::ui {

/// Requests to allow an address that was refused, or to make an exception: a person's own, or for an
/// administrator everyone's.
class RequestsScreen : public Screen {
public:
    explicit RequestsScreen(Link& link);

    void open(const QString& id) override { m_list->reveal(id); }

private:
    AskView current() const { return orEmpty(m_list->current()); }
    bool mayAnswer(const AskView& request) const;
    void showCount();
    void showCurrent();
    void allow();
    void decline();

    Link& m_link;
    PageHeader* m_header = new PageHeader;
    RecordList<ListAsks>* m_list;
    Facts* m_facts;
    QWidget* m_detail = nullptr;
    CommandAction* m_allow;
    CommandAction* m_draft;
    CommandAction* m_decline;
    CommandAction* m_showTask;
    CommandAction* m_showPolicy;
};

} // namespace countersign::ui
