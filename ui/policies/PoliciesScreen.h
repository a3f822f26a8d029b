#pragma once

#include "connection/Link.h"
#include "widgets/Screen.h"

class QStackedLayout;

namespace countersign::ui {

class PolicyBrowser;
class PolicyEditor;

/// The policies in force or, while there is a draft, its editor.
class PoliciesScreen : public Screen {
public:
    explicit PoliciesScreen(Link& link);

    /// "tenant/name" shows that policy. With "#" and a request's id after it, it begins a draft that grants
    /// the request.
    void open(const QString& id) override;

private:
    void turnTo(QWidget* page);
    /// Says so, if a draft is in the way.
    bool isFreeOfDrafts();

    Link& m_link;
    PolicyBrowser* m_browser;
    PolicyEditor* m_editor;
    QStackedLayout* m_pages;
};

} // namespace countersign::ui
