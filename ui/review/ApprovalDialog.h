#pragma once

#include "operations/ReviewSet.h"
#include "widgets/Paragraph.h"
#include "widgets/WorkDialog.h"

#include <QElapsedTimer>

class QComboBox;
class QLineEdit;

namespace countersign::ui {

class RouteView;

/// Signs the sentence that it shows. It keeps its own copy of the reviews, so nothing changes under the
/// reader; if they have gone stale, the executor refuses them.
class ApprovalDialog : public WorkDialog {
    Q_OBJECT

public:
    /// Ctrl+Enter signs only after this long without it, so that the keys that opened the dialog cannot.
    static constexpr Duration kPauseBeforeKeys = 700ms;

    /// One of the set's offers must be open. `caveat` says what was not shown, or will not go with it.
    ApprovalDialog(Link& link, QWidget* parent, ReviewSet set, QString caveat);

signals:
    void approved(const countersign::DeliveryView& delivery) const;

protected:
    void showEvent(QShowEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    Result<Work> work() const override;
    const Offer& offer() const;
    Duration validity() const;
    void offerValidities();
    QString sentence() const;
    QString sentenceOfFiles() const;
    QString describeWhatLeaves() const;
    QString warnings() const;
    qint64 signaturesToFollow() const;
    QString terms() const;
    void compose();

    ReviewSet m_set;
    QStringList m_refusals;
    QString m_caveat;
    Paragraph* m_sentence;
    RouteView* m_route;
    Banner* m_warnings;
    Paragraph* m_terms;
    Paragraph* m_signed;
    QWidget* m_signedArea;
    QComboBox* m_effect;
    QComboBox* m_validity;
    QLineEdit* m_reason;
    bool m_showsSigned = false;
    QElapsedTimer m_sinceKeys;
};

} // namespace countersign::ui
