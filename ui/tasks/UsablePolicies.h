#pragma once

#include "api/Policies.h"
#include "connection/Link.h"

class QAction;

namespace countersign::ui {

class CommandAction;
class Screen;

/// The policies under which this person may start something, kept up to date.
class UsablePolicies : public QObject {
    Q_OBJECT

public:
    /// One of `mayRequest`, `mayCompare` and `maySubmit`.
    using Use = bool PolicyView::*;

    UsablePolicies(Link& link, Screen* screen);

    std::vector<PolicyView> forUse(Use use) const;
    /// Empty if there is any.
    QString whyNone(Use use) const;
    /// Where to go when there is none.
    QAction* remedy() const { return m_remedy; }
    /// Keeps a command usable only while there is any, and has the palette list it from every screen.
    void govern(CommandAction* command, Use use);

signals:
    void changed();

private:
    Result<std::vector<PolicyView>> m_all;
    QAction* m_remedy;
};

} // namespace countersign::ui
