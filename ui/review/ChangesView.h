#pragma once

#include "operations/Review.h"
#include "preview/TablePreview.h"

#include <QComboBox>

namespace countersign::ui {

class Label;

/// What differs from the version that a file supersedes, or from the last approved file of its kind.
class ChangesView : public QWidget {
public:
    explicit ChangesView(Link& link);

    /// Nothing is fetched until it is looked at.
    void display(const Review& review);
    TablePreview* table() const { return m_table; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void compare();

    QComboBox* m_earlier;
    Label* m_only; ///< In its place, where there is no choice.
    Banner* m_note = new Banner;
    TablePreview* m_table;
    Review m_review;
    QString m_compared;
};

} // namespace countersign::ui
