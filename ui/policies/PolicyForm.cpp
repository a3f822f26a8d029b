#include "policies/PolicyForm.h"

#include "base/Ids.h"
#include "policy/Worksheet.h"
#include "theme/ButtonLook.h"
#include "widgets/Card.h"
#include "widgets/Facts.h"
#include "widgets/Layouts.h"
#include "widgets/PlaceDelegate.h"
#include "widgets/TextDialog.h"

#include <QApplication>
#include <QBoxLayout>

#include <algorithm>

namespace countersign::ui {

PolicyForm::PolicyForm()
    : m_questions(named(new QListWidget, "questions", Tr::tr("The parts of the policy")))
    , m_wording(named(new Label({}, TextStyle::Title), "question", {}))
    , m_add(new CommandAction(this, "addMember", Tr::tr("Add…"), QKeySequence::New, Icon::Add))
    , m_pageHolder(columnOf({}))
    , m_gapWords(named(new Paragraph, "gaps", Tr::tr("Risks")))
{
    for (const Question each : kQuestionOrder) {
        m_questions->addItem(titleOf(each));
        addShortcut(this, titleOf(each), QKeySequence(QString::asprintf("Alt+%d", m_questions->count())),
                    [this, each] { goTo(nameOf(each)); });
    }
    m_questions->setItemDelegate(new PlaceDelegate(this));
    m_questions->setFrameShape(QFrame::NoFrame);
    m_questions->setFixedWidth(dp(148));
    m_questions->setCurrentRow(0);
    m_body = columnOf({m_ifNone, m_pageHolder, rowOf({m_add->button(), nullptr}), m_gapWords}, 12);
    auto* layout = new QHBoxLayout(this);
    padded(this, {12, 0, 0, 0});
    layout->setSpacing(0);
    layout->addWidget(padded(columnOf({m_questions}), {0, 12, 0, 0}));
    layout->addWidget(scrollingColumn({padded(columnOf({m_wording}), {0, 4, 0, 6}), m_unreadable, m_body}),
                      1);
    setFocusProxy(m_questions);

    connect(m_questions, &QListWidget::currentRowChanged, this, [this] {
        m_member.clear();
        showPage();
        emit visited({nameOf(question())});
    });
    connect(m_add, &QAction::triggered, this, &PolicyForm::addMember);
}

void PolicyForm::display(const std::optional<PolicyText>& policy, const Remarks& remarks,
                         const Colleagues& colleagues)
{
    m_body->setEnabled(policy.has_value());
    m_unreadable->display(
        policy ? QString()
               : Tr::tr("The form waits until the TOML can be read again. Its error is marked there."),
        Tone::Warning);
    for (QPushButton* button : m_body->findChildren<QPushButton*>())
        button->setAccessibleDescription(m_unreadable->text());
    if (!policy)
        return;
    m_policy = policy;
    m_remarks = remarks;
    m_colleagues = colleagues;
    markQuestions();
    showPage();
}

void PolicyForm::goTo(const QString& key)
{
    m_questions->setCurrentRow(
        static_cast<int>(std::ranges::find(kQuestionOrder, questionOfKey(key)) - kQuestionOrder.begin()));
    m_member = key.section('.', 1, 1);
    showPage();
    m_add->button()->setFocus();
    if (m_page) {
        m_page->focusField({});
        m_page->focusField(key);
    }
}

Tone PolicyForm::toneWhere(const std::function<bool(const QString&)>& isWithin) const
{
    return std::ranges::any_of(m_remarks.problems, isWithin, &Problem::key)         ? Tone::Bad
           : std::ranges::any_of(m_remarks.warnings, isWithin, &PolicyWarning::key) ? Tone::Warning
                                                                                    : Tone::Muted;
}

void PolicyForm::markQuestions()
{
    for (int row = 0; row < m_questions->count(); ++row) {
        const Tone tone
            = toneWhere([=](const QString& key) { return questionOfKey(key) == kQuestionOrder.at(row); });
        m_questions->item(row)->setData(PlaceDelegate::kBadgeRole, marked(tone, {}).trimmed());
        m_questions->item(row)->setData(Qt::AccessibleDescriptionRole,
                                        tone == Tone::Bad       ? Tr::tr("It has an error.")
                                        : tone == Tone::Warning ? Tr::tr("It has a warning.")
                                                                : QString());
    }
}

void PolicyForm::showPage()
{
    if (!m_policy)
        return;
    const std::optional<Group> group = groupOf(question());
    const QStringList members = group ? m_policy->keysOf({nameOf(question())}) : QStringList();
    m_member = members.contains(m_member) ? m_member : members.value(0);
    m_add->setText(group ? group->addText + u'…' : Tr::tr("Add…"));
    m_add->hideBecause(group ? QString() : Tr::tr("This part of a policy has no list to add to."));
    m_ifNone->display(group && members.isEmpty() ? group->ifNone : QString(), Tone::Muted);
    m_wording->display(wordingOf(question()));

    const std::vector<Field> fields
        = group && members.isEmpty() ? std::vector<Field>() : fieldsOf(question(), *m_policy, m_colleagues);
    QStringList identity = QStringList{nameOf(question()), m_member} + members;
    for (const Field& field : fields) {
        for (const QString& choice : field.choices)
            identity << field.describe(choice);
    }
    if (std::exchange(m_pageIdentity, identity) != identity)
        replacePage(members, fields);
    m_page->display(*m_policy, m_remarks);
    for (const QString& member : members) {
        const QString start = nameOf(question()) + '.' + member + '.';
        const Tone tone = member == m_member
                              ? Tone::Muted
                              : toneWhere([&](const QString& key) { return key.startsWith(start); });
        m_memberLines.value(member)->display(marked(tone, describeMember(question(), member, *m_policy)),
                                             tone);
    }
    QStringList risks;
    for (const Gap& gap : m_remarks.gaps) {
        if (gap.question() == question())
            risks << marked(Tone::Warning, gap.message);
    }
    m_gapWords->display(risks.join('\n'), Tone::Warning);
}

void PolicyForm::replacePage(const QStringList& members, const std::vector<Field>& fields)
{
    const QWidget* focus = QApplication::focusWidget();
    const bool hadFocus = m_cards && m_cards->isAncestorOf(focus);
    const QString focusedKey = hadFocus ? focus->objectName().section(' ', 0, 0) : QString();
    if (m_cards) { // One of its editors may be in the middle of a signal.
        m_page->disconnect(this);
        m_cards->hide();
        m_cards->deleteLater();
    }
    m_page = new QuestionPage(question(), m_member, fields);
    m_memberLines.clear();
    m_cards = columnOf({});
    for (const QString& member : members)
        m_cards->layout()->addWidget(makeCard(member));
    if (members.isEmpty())
        m_cards->layout()->addWidget(m_page);
    m_pageHolder->layout()->addWidget(m_cards);
    m_cards->show();
    connect(m_page, &QuestionPage::edited, this, &PolicyForm::edited);
    connect(m_page, &QuestionPage::visited, this, &PolicyForm::visited);
    connect(m_page, &QuestionPage::sampleWanted, this, &PolicyForm::sampleWanted);
    connect(m_page, &QuestionPage::toolsWanted, this, [this] { emit toolsWanted(m_member); });
    if (hadFocus && m_policy) {
        m_page->display(*m_policy, m_remarks);
        m_add->button()->setFocus();
        m_page->focusField({});
        m_page->focusField(focusedKey);
    }
}

QWidget* PolicyForm::makeCard(const QString& member)
{
    auto* card = new Card;
    const QStringList path{nameOf(question()), member};
    QPushButton* button = nullptr;
    if (member == m_member) {
        const auto* remove = new CommandAction(card, "removeMember", Tr::tr("Remove"),
                                               Qt::CTRL | Qt::SHIFT | Qt::Key_Delete);
        connect(remove, &QAction::triggered, this,
                [this, path] { emit edited(path, QJsonValue::Undefined); });
        button = remove->button();
    } else {
        button = named(new QPushButton(Tr::tr("Change")), path.join('.'), Tr::tr("Change %1").arg(member));
        connect(button, &QPushButton::clicked, this, [this, path] { goTo(path.join('.')); });
    }
    Label* line = *m_memberLines.insert(member, new Label({}, TextStyle::Small, Tone::Muted));
    card->body()->addWidget(rowOf({columnOf({new Label(member, TextStyle::Strong), line}, 1), nullptr,
                                   styled(button, ButtonLook::Small)}));
    if (member == m_member) {
        card->body()->addWidget(padded(columnOf({divider()}), {0, 2, 0, 4}));
        card->body()->addWidget(m_page);
    }
    return card;
}

void PolicyForm::addMember()
{
    if (question() == Question::Connectors) {
        emit toolsWanted({});
        return;
    }
    const Group group = groupOf(question()).value_or(Group());
    const QString example = m_memberLines.contains(group.example) ? QString() : group.example;
    auto* dialog = new TextDialog(
        this, group.addText, Tr::tr("Add"),
        Tr::tr("Give it a short name, by which the rest of the policy refers to it."), example);
    const auto added = std::make_shared<QString>();
    dialog->ask([this, added](const QString& name) -> Result<> {
        if (!checkName(name, {}) || name.contains('.'))
            return fail(ErrorCode::Usage, Tr::tr("Use letters, digits, dashes and underscores."));
        if (m_memberLines.contains(name) || !m_policy)
            return fail(ErrorCode::Usage, Tr::tr("That name is taken."));
        *added = nameOf(question()) + '.' + name;
        emit edited({nameOf(question()), name}, newMemberOf(question(), name, *m_policy));
        return {};
    });
    connect(dialog, &QDialog::accepted, this, [this, added] { goTo(*added); });
}

} // namespace countersign::ui
