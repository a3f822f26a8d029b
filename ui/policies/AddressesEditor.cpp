#include "policies/AddressesEditor.h"

#include "base/Json.h"
#include "base/Text.h"
#include "policy/RuleWords.h"
#include "theme/ButtonLook.h"
#include "theme/Wording.h"
#include "widgets/CommandAction.h"
#include "widgets/Layouts.h"
#include "widgets/PageHeader.h"

#include <QLayout>

namespace countersign::ui {

AddressesEditor::AddressesEditor(const Field& field, const QString& name)
    : FieldEditor(field)
    , m_list(named(new QListWidget, name + " rules", field.label))
    , m_remove(named(styled(new QPushButton(Tr::tr("Remove")), ButtonLook::Small), name + " remove",
                     Tr::tr("Remove the selected rule")))
    , m_reach(named(new SteadyComboBox, name + " reach", Tr::tr("How much to allow")))
    , m_allow(named(new QPushButton(Tr::tr("Allow")), name + " add", Tr::tr("Allow")))
    , m_offer(rowOf({m_reach, m_allow}))
    , m_note(named(new Paragraph, name + " note", Tr::tr("About the address")))
{
    m_list->setTextElideMode(Qt::ElideMiddle);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setUniformItemSizes(true);
    m_list->setProperty("isVerbatim", true);
    m_reach->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    m_address->setPlaceholderText(Tr::tr("Paste an address to allow it"));
    layout()->addWidget(rowOf({m_list, columnOf({m_remove, nullptr})}));
    setControl(m_address, name);
    layout()->addWidget(m_offer);
    layout()->addWidget(m_note);

    QAction* remove
        = addShortcut(m_list, Tr::tr("Remove this rule"), QKeySequence::Delete, [this] { removeCurrent(); });
    remove->setShortcutContext(Qt::WidgetShortcut);
    offerInContextMenu(m_list, {remove});
    connect(m_remove, &QPushButton::clicked, remove, &QAction::trigger);
    connect(m_address, &QLineEdit::textChanged, this, &AddressesEditor::offerRules);
    connect(m_address, &QLineEdit::returnPressed, this, &AddressesEditor::allow);
    connect(m_allow, &QPushButton::clicked, this, &AddressesEditor::allow);
    offerRules();
}

QJsonValue AddressesEditor::value() const
{
    return m_rules.isEmpty() ? QJsonValue(QJsonValue::Undefined) : toJsonArray(m_rules);
}

void AddressesEditor::fill(const QJsonValue& shown)
{
    m_rules = listedIn(shown);
    showRules();
}

void AddressesEditor::showRules()
{
    constexpr int kMostRulesShown = 8;
    m_list->clear();
    for (const QString& rule : std::as_const(m_rules)) {
        auto* item = new QListWidgetItem(visible(describeUrlRule(rule)), m_list);
        item->setToolTip(plainToolTip(visible(rule)));
        item->setSizeHint({0, dp(30)});
    }
    m_list->setCurrentRow(m_list->count() - 1);
    m_list->setFixedHeight(std::min(m_list->count(), kMostRulesShown) * dp(30) + 2 * m_list->frameWidth());
    m_list->parentWidget()->setVisible(!m_rules.isEmpty());
}

void AddressesEditor::offerRules()
{
    const bool isBlank = m_address->text().trimmed().isEmpty();
    const Result<QStringList> rules
        = isBlank ? Result<QStringList>() : urlRulesFor(m_address->text(), field().choices.first());
    m_reach->clear();
    for (const QString& rule : rules.value_or(QStringList()))
        m_reach->addItem(visible(describeUrlRule(rule)), rule);
    m_offer->setVisible(m_reach->count() > 0);
    rules ? m_note->display(field().hint, Tone::Muted)
          : m_note->display(marked(Tone::Bad, rules.error().message), Tone::Bad);
}

void AddressesEditor::allow()
{
    if (m_reach->count() == 0)
        return;
    m_rules << m_reach->currentData().toString();
    m_rules.removeDuplicates();
    m_address->setFocus();
    m_address->clear();
    showRules();
    emit edited();
}

void AddressesEditor::removeCurrent()
{
    if (m_list->currentRow() < 0)
        return;
    m_rules.removeAt(m_list->currentRow());
    if (m_rules.isEmpty())
        m_address->setFocus();
    showRules();
    emit edited();
}

} // namespace countersign::ui
