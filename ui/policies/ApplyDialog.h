#pragma once

#include "api/Policies.h"
#include "widgets/NoteView.h"
#include "widgets/WorkDialog.h"

#include <QCheckBox>

namespace countersign::ui {

/// Says what a text would change, has each of its risks accepted, and signs it.
class ApplyDialog : public WorkDialog {
    Q_OBJECT
public:
    /// `base` is the version that the text was made from, or 0 for a new policy.
    ApplyDialog(Link& link, QWidget* parent, const QString& title, QString text, qint64 base);

    /// Has it answer a request too, if the text grants that.
    void answer(const std::optional<AskView>& request) { m_request = request; }
    /// Has the screen tell of its success, with a link to the policy.
    void announceOn(Screen* screen);

signals:
    void applied(const countersign::PolicyView& policy) const;

private:
    Result<Work> work() const override;
    void display(const PolicyPreview& preview);

    QString m_text;
    qint64 m_base;
    std::optional<AskView> m_request;
    NoteView* m_notes;
    std::vector<QCheckBox*> m_gaps;
    bool m_wasShown = false;
};

} // namespace countersign::ui
