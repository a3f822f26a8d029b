#pragma once

#include "policy/Gaps.h"
#include "widgets/EmptyState.h"
#include "widgets/Paragraph.h"

#include <QMap>

class QStackedLayout;

namespace countersign::ui {

/// What a policy decides, as a card for each question.
class PolicyOverview : public QWidget {
    Q_OBJECT

public:
    PolicyOverview();

    /// With no text, it is still on its way.
    void display(const QString& policyText, bool mayChange);
    void showFailure(const QString& why, const std::function<void()>& tryAgain);

signals:
    void changeWanted(countersign::Question question);

private:
    struct Answer {
        Paragraph* decisions = nullptr;
        Paragraph* risks = nullptr;
        QPushButton* change = nullptr;
    };

    QWidget* makeCard(Question question);

    QStackedLayout* m_pages;
    EmptyState* m_state = new EmptyState;
    QMap<Question, Answer> m_answers;
};

} // namespace countersign::ui
