#pragma once

#include "api/Search.h"
#include "theme/Wording.h"
#include "widgets/Target.h"

#include <QAction>
#include <QIcon>
#include <QPointer>

class QStackedWidget;

namespace countersign::ui {

class Link;

/// One line of the palette. Choosing it starts its action if it has one, and otherwise opens its target.
struct Choice {
    QString group;
    QString title;
    QString detail;
    QIcon icon;
    QKeySequence keys;
    StateWords state;
    QString age;
    QPointer<QAction> action;
    std::optional<Target> target;
    QString story; ///< The id of the file or task that it is.
    std::optional<HitKind> moreOf; ///< It stands for the rest of this kind.
    bool wasFound = false; ///< By the executor, as no command is.

    bool canBeChosen() const { return action ? action->isEnabled() : target || moreOf; }
};
using Choices = std::vector<Choice>;

/// What can be done now: the commands that are on show, the screens, each screen's commands that have the
/// property `isGlobal`, and those of the window's menus.
Choices commandChoices(const QList<QAction*>& onShow, const QStackedWidget& screens,
                       const QList<QAction*>& menus);

/// Those in which each typed word begins a word, the best first and each group together. With nothing typed,
/// all that can be chosen.
Choices matching(const Choices& commands, const QString& typed);

/// At most `most` of each kind, and then a line for the rest.
Choices hitChoices(const Link& link, const std::vector<SearchHit>& hits, qsizetype most);

/// Where it can be seen. A file that no screen lists any more has its story.
Target targetOf(const Link& link, const SearchHit& hit);

} // namespace countersign::ui
