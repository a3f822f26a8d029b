#include "search/Choices.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "connection/Link.h"
#include "theme/ButtonLook.h"
#include "theme/Icons.h"
#include "widgets/CommandAction.h"
#include "window/Sidebar.h"
#include "wording/PlainWords.h"

#include <QMenu>
#include <QPushButton>
#include <QRegularExpression>
#include <QStackedWidget>
#include <QTextDocumentFragment>

namespace countersign::ui {
namespace {

Choice choiceOfAction(const QString& group, QAction* action)
{
    const auto* command = dynamic_cast<const CommandAction*>(action);
    return {.group = group,
            .title = action->text().remove('&'),
            .detail = action->isEnabled() || !command
                          ? QString()
                          : QTextDocumentFragment::fromHtml(action->toolTip()).toPlainText(),
            .icon = command ? command->button()->icon() : QIcon(),
            .keys = action->shortcut(),
            .action = action};
}

QList<QAction*> entriesWithKeys(const QList<QAction*>& menus)
{
    QList<QAction*> entries;
    for (const QAction* menu : menus)
        entries += menu->menu() ? menu->menu()->actions() : QList<QAction*>();
    entries.removeIf([](const QAction* entry) { return entry->shortcut().isEmpty(); });
    return entries;
}

/// Lower is better, and none is no match.
std::optional<int> rankOfChoice(const Choice& choice, const QString& typed)
{
    static const QRegularExpression gap(R"([^\p{L}\p{N}]+)");
    const QString place = choice.target ? choice.detail : QString();
    const QStringList own = QString(choice.title + ' ' + place).split(gap, Qt::SkipEmptyParts);
    const QStringList words = typed.split(gap, Qt::SkipEmptyParts);
    const auto beginsAWord = [&](const QString& word) {
        return std::ranges::any_of(
            own, [&](const QString& each) { return each.startsWith(word, Qt::CaseInsensitive); });
    };
    if (words.isEmpty() || !std::ranges::all_of(words, beginsAWord))
        return std::nullopt;
    return !choice.canBeChosen()                                   ? 3
           : choice.title.compare(typed, Qt::CaseInsensitive) == 0 ? 0
           : choice.title.startsWith(typed, Qt::CaseInsensitive)   ? 1
                                                                   : 2;
}

struct KindWords {
    QString group;
    QString more;
    Icon icon;
};

KindWords wordsOfKind(HitKind kind)
{
    switch (kind) {
    case HitKind::File:
        return {Tr::tr("Files"), Tr::tr("More files"), Icon::File};
    case HitKind::Task:
        return {Tr::tr("Tasks"), Tr::tr("More tasks"), Icon::Tasks};
    case HitKind::Comparison:
        return {Tr::tr("Comparisons"), Tr::tr("More comparisons"), Icon::Comparisons};
    case HitKind::Policy:
        return {Tr::tr("Policies"), Tr::tr("More policies"), Icon::Policies};
    case HitKind::Person:
        return {Tr::tr("People"), Tr::tr("More people"), Icon::People};
    case HitKind::Agent:
        break;
    }
    return {Tr::tr("Agents"), Tr::tr("More agents"), Icon::Agent};
}

Choice choiceOfHit(const Link& link, const SearchHit& hit)
{
    const KindWords words = wordsOfKind(hit.kind);
    QStringList details;
    if (hit.kind == HitKind::Person)
        details << hit.id << capitalised(describeTerms(hit.about.split(", ")));
    else if (hit.kind != HitKind::Agent)
        details << hit.about << link.displayName(orEmpty(hit.requester));
    if (link.tenants().size() > 1)
        details << hit.tenant;
    details.removeAll(QString());
    details.removeAll(hit.name);

    const bool wasSent = hit.fileState == ArtifactState::Approved && hit.deliveryState;
    return {.group = words.group,
            .title = hit.name.isEmpty() ? Tr::tr("A file") : hit.name,
            .detail = details.join(" · "),
            .icon = iconOf(words.icon),
            .state = wasSent         ? wordsFor(*hit.deliveryState)
                     : hit.fileState ? wordsFor(*hit.fileState)
                     : hit.taskState ? wordsFor(*hit.taskState)
                                     : StateWords(),
            .age = hit.created ? plainTime(*hit.created) : QString(),
            .target = targetOf(link, hit),
            .story = hit.created ? hit.id : QString(),
            .wasFound = true};
}

} // namespace

Choices commandChoices(const QList<QAction*>& onShow, const QStackedWidget& screens,
                       const QList<QAction*>& menus)
{
    Choices here;
    Choices places;
    Choices elsewhere;
    QList<QAction*> general = entriesWithKeys(menus);
    for (QAction* action : onShow) {
        if (screens.currentWidget()->isAncestorOf(qobject_cast<QWidget*>(action->parent())))
            here.push_back(choiceOfAction(Tr::tr("On this screen"), action));
        else if (action->objectName() != "openSearch")
            general.prepend(action);
    }
    // What the screen is for, then what else has a button, and then ways of moving about.
    std::ranges::stable_sort(here, {}, [](const Choice& choice) {
        const auto* command = dynamic_cast<const CommandAction*>(choice.action.data());
        return !command                                          ? 3
               : lookOf(command->button()) == ButtonLook::Filled ? 0
               : command->button()->isVisible()                  ? 1
                                                                 : 2;
    });
    for (int at = 0; at < screens.count(); ++at) {
        const auto place = static_cast<Place>(at);
        const Choice& go = places.emplace_back(Choice{.group = Tr::tr("Go to"),
                                                      .title = nameOfPlace(place),
                                                      .icon = iconOfPlace(place),
                                                      .keys = keysOfPlace(place),
                                                      .target = Target{place}});
        general.removeIf([&](const QAction* entry) { return entry->shortcut() == go.keys; });
        for (QAction* action : screens.widget(at)->findChildren<QAction*>()) {
            if (!action->property("isGlobal").toBool() || !action->isEnabled() || onShow.contains(action))
                continue;
            // Its keys work only on its own screen.
            const Choice own = choiceOfAction(Tr::tr("Actions"), action);
            elsewhere.push_back({.group = own.group,
                                 .title = own.title,
                                 .detail = nameOfPlace(place),
                                 .icon = own.icon,
                                 .target = Target{place, {}, action->objectName()}});
        }
    }
    for (QAction* action : general)
        elsewhere.push_back(choiceOfAction(Tr::tr("Actions"), action));
    std::erase_if(elsewhere, [&](const Choice& choice) {
        return std::ranges::count(here, choice.title, &Choice::title) > 0;
    });
    std::ranges::copy(places, std::back_inserter(here));
    std::ranges::copy(elsewhere, std::back_inserter(here));
    return here;
}

Choices matching(const Choices& commands, const QString& typed)
{
    constexpr size_t kMostCommands = 6;
    Choices found;
    std::ranges::copy_if(commands, std::back_inserter(found), [&](const Choice& choice) {
        return typed.isEmpty() ? choice.canBeChosen() : rankOfChoice(choice, typed).has_value();
    });
    if (typed.isEmpty())
        return found;
    std::ranges::stable_sort(found, {}, [&](const Choice& choice) { return rankOfChoice(choice, typed); });
    found.resize(std::min(found.size(), kMostCommands));
    QStringList groups;
    for (const Choice& choice : found)
        groups << choice.group;
    std::ranges::stable_sort(found, {}, [&](const Choice& choice) { return groups.indexOf(choice.group); });
    return found;
}

Choices hitChoices(const Link& link, const std::vector<SearchHit>& hits, qsizetype most)
{
    Choices choices;
    QMap<HitKind, qsizetype> counts;
    for (const SearchHit& hit : hits) {
        const qsizetype before = counts[hit.kind]++;
        const KindWords words = wordsOfKind(hit.kind);
        if (before < most)
            choices.push_back(choiceOfHit(link, hit));
        else if (before == most)
            choices.push_back(
                {.group = words.group, .title = words.more, .icon = iconOf(Icon::More), .moreOf = hit.kind});
    }
    return choices;
}

Target targetOf(const Link& link, const SearchHit& hit)
{
    switch (hit.kind) {
    case HitKind::File:
        break;
    case HitKind::Task:
        return {Place::Tasks, hit.id};
    case HitKind::Comparison:
        return {Place::Comparisons, hit.id};
    case HitKind::Policy:
        return {Place::Policies, hit.id};
    case HitKind::Person:
    case HitKind::Agent:
        return {Place::People, hit.id};
    }
    const auto holds = [&](Role role) { return link.tenantsAs(role).contains(hit.tenant); };
    const bool reviews = holds(Role::Analyst) || holds(Role::Security);
    if (reviews && hit.fileState == ArtifactState::Quarantined)
        return {Place::Quarantine, hit.id};
    if ((reviews && (hit.fileState == ArtifactState::Candidate || hit.fileState == ArtifactState::Checking))
        || (hit.fileState == ArtifactState::Returned && hit.requester == link.person()))
        return {Place::Review, hit.id};
    if (hit.fileState == ArtifactState::Approved && hit.delivery)
        return {Place::Sent, *hit.delivery};
    return {Place::Audit, hit.id};
}

} // namespace countersign::ui
