#include "window/Sidebar.h"

#include "base/Tr.h"
#include "theme/ButtonLook.h"
#include "theme/Icons.h"
#include "theme/Wording.h"
#include "widgets/Card.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"

#include <QButtonGroup>
#include <QMenu>
#include <QPushButton>
#include <QVBoxLayout>

namespace countersign::ui {

namespace {

constexpr auto kPlaces = std::to_array<std::pair<const char*, Icon>>({
    {QT_TRANSLATE_NOOP("Countersign", "Home"), Icon::Home},
    {QT_TRANSLATE_NOOP("Countersign", "Review"), Icon::Review},
    {QT_TRANSLATE_NOOP("Countersign", "Quarantine"), Icon::Quarantine},
    {QT_TRANSLATE_NOOP("Countersign", "Sent"), Icon::Deliveries},
    {QT_TRANSLATE_NOOP("Countersign", "Tasks"), Icon::Tasks},
    {QT_TRANSLATE_NOOP("Countersign", "Comparisons"), Icon::Comparisons},
    {QT_TRANSLATE_NOOP("Countersign", "Requests"), Icon::Requests},
    {QT_TRANSLATE_NOOP("Countersign", "Policies"), Icon::Policies},
    {QT_TRANSLATE_NOOP("Countersign", "People"), Icon::People},
    {QT_TRANSLATE_NOOP("Countersign", "Audit"), Icon::Audit},
});

QPushButton* accountButton(Link& link, QMenu* menu)
{
    auto* name = named(new Label(link.person(), TextStyle::Strong), "actingAs", {});
    auto* roles = named(new Label({}, TextStyle::Small, Tone::Muted), "roles", {});
    auto* button = styled(named(new QPushButton, "account", Tr::tr("Menu")), ButtonLook::Place);
    auto* layout = new QHBoxLayout(button);
    QWidget* words = columnOf({name, roles}, 0);
    words->setAttribute(Qt::WA_TransparentForMouseEvents);
    layout->addWidget(words, 1, Qt::AlignVCenter);
    padded(button, {8, 0, 24, 0});
    button->setFixedHeight(dp(44));
    button->setMenu(menu);
    setHint(button, "⋯");
    QObject::connect(&link, &Link::rulesChanged, button, [=, &link] {
        name->display(link.displayName(link.person()));
        roles->display(link.tenants().join(", "));
        button->setAccessibleDescription(
            Tr::tr("%1. Roles: %2").arg(name->text(), describeTerms(link.roles())));
        button->setToolTip(plainToolTip(button->accessibleDescription()));
    });
    return button;
}

} // namespace

QString nameOfPlace(Place place)
{
    return Tr::tr(kPlaces.at(static_cast<size_t>(place)).first);
}

QKeySequence keysOfPlace(Place place)
{
    return place == Place::Home ? QKeySequence(Qt::ALT | Qt::Key_Home)
                                : QKeySequence(QString("Ctrl+%1").arg(static_cast<int>(place)));
}

QIcon iconOfPlace(Place place)
{
    return iconOf(kPlaces.at(static_cast<size_t>(place)).second);
}

Sidebar::Sidebar(Link& link, const QList<QPushButton*>& commands, QMenu* menu)
    : m_places(new QButtonGroup(this))
{
    tinted(named(this, "places", Tr::tr("Screens")));
    setFixedWidth(dp(164));
    auto* layout = new QVBoxLayout(this);
    padded(this, {8, 12, 8, 8});
    layout->setSpacing(dp(2));
    for (int at = 0; at < kPlaceCount; ++at) {
        const auto place = static_cast<Place>(at);
        if (place == Place::Requests)
            layout->addWidget(padded(rowOf({sectionLabel(Tr::tr("Administer"))}), {8, 12, 0, 4}));
        auto* button = styled(new QPushButton(iconOfPlace(place), nameOfPlace(place)), ButtonLook::Place);
        button->setObjectName(QString("go") + kPlaces.at(at).first);
        button->setCheckable(true);
        button->setFocusPolicy(Qt::NoFocus); // Each has its keys, so Tab stays within the screen.
        button->setToolTip(keysOfPlace(place).toString(QKeySequence::NativeText));
        m_places->addButton(button, at);
        layout->addWidget(button);
    }
    layout->addStretch(1);
    for (QPushButton* command : commands) {
        command->setFocusPolicy(Qt::TabFocus);
        layout->addWidget(styled(command, ButtonLook::Place));
    }
    layout->addWidget(divider());
    layout->addWidget(accountButton(link, menu));
    connect(m_places, &QButtonGroup::idClicked, this,
            [this](int place) { emit chosen(static_cast<Place>(place)); });
}

void Sidebar::setCurrent(Place place)
{
    m_places->button(static_cast<int>(place))->setChecked(true);
}

void Sidebar::setCount(Place place, const QString& count)
{
    QAbstractButton* button = m_places->button(static_cast<int>(place));
    setHint(button, count);
    button->setAccessibleDescription(count);
}

} // namespace countersign::ui
