#pragma once

#include "base/Tr.h"
#include "connection/Link.h"
#include "preview/View.h"
#include "widgets/Banner.h"

#include <QCache>
#include <QSet>

class QHBoxLayout;
class QLabel;
class QSpinBox;
class QPushButton;

namespace countersign::ui {

/// A view that fetches one page at a time, and knows which of them the reviewer has had.
class PagedView : public View {
public:
    void display(const Subject& subject) override;
    QString caveat() const override;
    bool hasContent() const override { return m_hasContent; }
    /// The pager and the other buttons, for the row of tabs.
    QWidget* controls() const { return m_bar; }

protected:
    /// `noun` is what one of its pages is called.
    PagedView(Link& link, QWidget* body, QString noun);

    virtual int pageCount() const = 0;
    /// Clears what is on show, and calls `fetch`.
    virtual void load(int page) = 0;

    const Subject& subject() const { return m_subject; }
    int page() const;
    /// For when `pageCount` has become known.
    void updatePager();

    /// Loads it, even if it is the current one.
    void turnTo(int number);
    QPushButton* addButton(const QString& name, const QString& text, const QString& spokenName,
                           const QKeySequence& shortcut);

    /// A later call drops the answer to an earlier one. A failure is shown in place of the page.
    template <class Work, class Done>
    void fetch(const Work& work, const Done& done)
    {
        m_job.request_stop();
        m_job = m_link.run(this, work, [this, done, number = page()](const auto& fetched) {
            m_problem->display(fetched ? QString()
                                       : Tr::tr("This cannot be shown. %1").arg(fetched.error().message),
                               Tone::Bad);
            if (fetched) {
                noteSeen(number);
                done(*fetched);
            }
        });
    }

private:
    QString fileKey() const;
    void noteSeen(int page);

    Link& m_link;
    QString m_noun;
    Subject m_subject;
    Banner* m_problem = new Banner;
    QWidget* m_bar = new QWidget;
    QWidget* m_pager = new QWidget;
    QHBoxLayout* m_controls;
    QSpinBox* m_number;
    QLabel* m_total;
    QCache<QString, QSet<int>> m_seen{1000}; ///< By file, so that coming back to one forgets nothing.
    bool m_hasContent = false;
    std::stop_source m_job;
};

} // namespace countersign::ui
