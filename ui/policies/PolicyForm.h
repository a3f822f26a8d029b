#pragma once

#include "policies/Fields.h"
#include "policies/QuestionPage.h"
#include "widgets/Banner.h"
#include "widgets/CommandAction.h"

#include <QCheckBox>
#include <QComboBox>
#include <QListWidget>

namespace countersign::ui {

/// The eight questions, one at a time. It holds no state of the policy's: it shows a text, and asks for
/// edits.
class PolicyForm : public QWidget {
    Q_OBJECT

public:
    PolicyForm();

    /// With no policy, the text is not TOML, and the form waits until it is.
    void display(const std::optional<PolicyText>& policy, const std::vector<Problem>& problems,
                 const std::vector<Gap>& gaps);
    /// Goes to a key, such as "effects.inbox.to", or to the start of a section.
    void goTo(const QString& key);

signals:
    void edited(const QStringList& path, const QJsonValue& value);
    void visited(const QStringList& path);
    void sampleWanted(const QStringList& path);

private:
    Question question() const { return static_cast<Question>(std::max(m_questions->currentRow(), 0)); }
    void markQuestions();
    void showPage();
    void replacePage(const QString& member, const std::vector<Field>& fields);
    void addMember();

    QListWidget* m_questions;
    Paragraph* m_wording;
    Banner* m_unreadable = new Banner;
    QWidget* m_body = new QWidget;
    QWidget* m_groupBar = new QWidget;
    QComboBox* m_member;
    CommandAction* m_add;
    CommandAction* m_remove;
    Paragraph* m_ifNone = new Paragraph;
    QWidget* m_pageHolder = new QWidget;
    QuestionPage* m_page = nullptr;
    QStringList m_pageIdentity;
    Paragraph* m_gapWords;
    QCheckBox* m_showsRare;

    std::optional<PolicyText> m_policy;
    std::vector<Problem> m_problems;
    std::vector<Gap> m_gaps;
};

} // namespace countersign::ui
