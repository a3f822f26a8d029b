#pragma once

#include "theme/Icons.h"
#include "widgets/Facts.h"
#include "widgets/RecordView.h"

class QPushButton;

namespace countersign::ui {

class CommandAction;
class Label;
class Paragraph;

/// One list of the People screen, with its commands and, beside it, what there is to say of the current
/// record.
class PeopleTab : public QWidget {
public:
    struct About {
        QString title;
        Facts::List facts;
        QString fingerprint;
    };

    PeopleTab(Link& link, RecordView* list, Icon icon);

    /// The first is the one that adds a record, and needs none. The second has a button too, and the rest are
    /// in a menu. Any of the roles is enough. With none, it is for the executor to say.
    CommandAction* addCommand(const QString& name, const QString& text, const QKeySequence& keys,
                              std::vector<Role> roles);
    /// For the screen's header, once every command has been added.
    QWidget* makeButtons();
    void describeWith(const std::function<About()>& describe);

private:
    Link& m_link;
    RecordView* m_list;
    Icon m_icon;
    QList<CommandAction*> m_commands;
};

} // namespace countersign::ui
