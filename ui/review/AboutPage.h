#pragma once

#include "connection/Link.h"
#include "operations/Review.h"

#include <QWidget>

namespace countersign::ui {

class Facts;
class Paragraph;

/// Who asked for a file, under what, what has been decided on it, and which checks it passed.
class AboutPage : public QWidget {
public:
    explicit AboutPage(const Link& link);

    /// Nothing is laid out until it is looked at.
    void display(const Review& review);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void fill();

    const Link& m_link;
    Review m_review;
    Facts* m_facts;
    Paragraph* m_passed;
    Paragraph* m_notes;
};

} // namespace countersign::ui
