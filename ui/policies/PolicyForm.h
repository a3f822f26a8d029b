#pragma once

#include "policies/Fields.h"
#include "policies/QuestionPage.h"
#include "policies/Questions.h"
#include "widgets/Banner.h"
#include "widgets/CommandAction.h"
#include "widgets/Label.h"

#include <QListWidget>

namespace countersign::ui {

/// The questions, one at a time. It holds no state of the policy's: it shows a text, and asks for edits.
class PolicyForm : public QWidget {
    Q_OBJECT

public:
    PolicyForm();

    /// With no policy, the text is not TOML, and the form waits until it is.
    void display(const std::optional<PolicyText>& policy, const Remarks& remarks,
                 const Colleagues& colleagues);
    /// Goes to a key, such as "effects.inbox.to", or to the start of a section.
    void goTo(const QString& key);

signals:
    void edited(const QStringList& path, const QJsonValue& value);
    void visited(const QStringList& path);
    void sampleWanted(const QStringList& path);
    /// With no name, for a server that is to be added.
    void toolsWanted(const QString& connector);

private:
    Question question() const { return kQuestionOrder.at(std::max(m_questions->currentRow(), 0)); }
    /// The worst that is said of any key that passes the test.
    Tone toneWhere(const std::function<bool(const QString& key)>& isWithin) const;
    void markQuestions();
    void showPage();
    void replacePage(const QStringList& members, const std::vector<Field>& fields);
    QWidget* makeCard(const QString& member);
    void addMember();

    QListWidget* m_questions;
    Label* m_wording;
    Banner* m_unreadable = new Banner;
    QWidget* m_body = nullptr;
    CommandAction* m_add;
    Paragraph* m_ifNone = new Paragraph;
    QWidget* m_pageHolder;
    QWidget* m_cards = nullptr;
    QuestionPage* m_page = nullptr;
    QStringList m_pageIdentity;
    QString m_member; ///< The one whose card is open.
    QMap<QString, Label*> m_memberLines;
    Paragraph* m_gapWords;

    std::optional<PolicyText> m_policy;
    Remarks m_remarks;
    Colleagues m_colleagues;
};

} // namespace countersign::ui
