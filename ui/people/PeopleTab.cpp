#include "people/PeopleTab.h"

#include "base/Tr.h"
#include "theme/ButtonLook.h"
#include "widgets/Card.h"
#include "widgets/CommandAction.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/PageHeader.h"
#include "widgets/Paragraph.h"

#include <QHBoxLayout>
#include <QPushButton>

namespace countersign::ui {

PeopleTab::PeopleTab(Link& link, RecordView* list, Icon icon)
    : m_link(link)
    , m_list(list)
    , m_icon(icon)
{
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins({});
    line->setSpacing(0);
    line->addWidget(list, 1);
    list->setProperty("isVerbatim", true);
    setFocusProxy(list);
    setAutoFillBackground(true);
}

CommandAction* PeopleTab::addCommand(const QString& name, const QString& text, const QKeySequence& keys,
                                     std::vector<Role> roles)
{
    const bool adds = m_commands.isEmpty();
    auto* command = m_commands.emplace_back(
        new CommandAction(this, name, text, keys, adds ? std::optional(m_icon) : std::nullopt));
    const auto update = [this, command, adds, roles = std::move(roles)] {
        const bool may
            = roles.empty() || std::ranges::any_of(roles, [this](Role role) { return m_link.holds(role); });
        const QString refusal = roles == std::vector{Role::Operator}
                                    ? Tr::tr("Only the operator can do this.")
                                    : Tr::tr("Only an administrator can do this.");
        command->disableBecause(!may                                       ? refusal
                                : adds || m_list->currentIndex().isValid() ? ""
                                                                           : Tr::tr("Nothing is selected."));
    };
    connect(m_list, &RecordView::currentRecordChanged, command, update);
    connect(&m_link, &Link::rulesChanged, command, update);
    update();
    if (adds) {
        command->setProperty("isGlobal", true);
        m_list->offerIfEmpty(m_icon, command);
    }
    return command;
}

QWidget* PeopleTab::makeButtons()
{
    const QList<QAction*> forRecord(m_commands.begin() + 1, m_commands.end());
    offerInContextMenu(m_list, forRecord + QList<QAction*>{nullptr, m_commands.first()});
    QList<QWidget*> buttons{m_commands.at(1)->button(),
                            styled(m_commands.first()->button(), ButtonLook::Filled)};
    if (forRecord.size() > 1)
        buttons.prepend(overflowButton(forRecord.mid(1)));
    return rowOf(buttons);
}

void PeopleTab::describeWith(const std::function<About()>& describe)
{
    auto* title = new Label({}, TextStyle::Strong);
    auto* facts = named(new Facts, "recordFacts", Tr::tr("About this one"));
    auto* showKey = styled(named(new QPushButton(Tr::tr("Show their key's fingerprint")), "showKey", {}),
                           ButtonLook::Link);
    auto* key = named(new Paragraph, "fingerprint", Tr::tr("Their key's fingerprint"));
    showKey->setCheckable(true);
    QWidget* side = scrollingColumn({title, facts, rowOf({showKey, nullptr}), key});
    side->setFixedWidth(dp(340));
    side->setProperty("isVerbatim", true);
    QWidget* line = divider(Qt::Vertical);
    layout()->addWidget(line);
    layout()->addWidget(side);

    const auto update = [=] {
        const About about = describe();
        title->display(about.title);
        facts->display(about.facts);
        showKey->setText(showKey->isChecked() ? Tr::tr("Hide their key's fingerprint")
                                              : Tr::tr("Show their key's fingerprint"));
        showKey->setHidden(about.fingerprint.isEmpty());
        key->display(showKey->isChecked() ? about.fingerprint : QString());
        line->setHidden(about.title.isEmpty());
        side->setHidden(about.title.isEmpty());
    };
    connect(m_list, &RecordView::currentRecordChanged, side, update);
    connect(showKey, &QPushButton::toggled, side, update);
    update();
}

} // namespace countersign::ui
