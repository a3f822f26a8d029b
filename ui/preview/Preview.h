#pragma once

#include "api/ArtifactView.h"
#include "connection/Link.h"
#include "operations/Review.h"
#include "preview/TablePreview.h"
#include "preview/View.h"
#include "preview/ViewTabs.h"
#include "widgets/Banner.h"

#include <QCache>
#include <QSet>

namespace countersign::ui {

class MemberTree;

/// All that an artifact holds: the files inside it, and a tab for each way of looking at the chosen one.
class Preview : public QWidget {
    Q_OBJECT

public:
    explicit Preview(Link& link);

    /// Others may add pages of their own.
    ViewTabs* tabs() const { return m_tabs; }
    void display(const ArtifactView& artifact, const std::shared_ptr<KeptAnswers>& kept = {});
    /// What a step kept, as the executor describes it, with its outline.
    void display(const StepView& step);
    void goTo(const Finding& finding);
    /// Turns to the view that the file opens with.
    void showContent();
    /// For an added page that shows the file itself, and has its content once `hasContent` says so.
    void countAsContent(QWidget* page, const std::function<bool()>& hasContent);
    TablePreview* table() const { return m_table; }
    /// What the reviewer has not been shown, if anything.
    QString caveat() const;

signals:
    /// Some of this file's content has been painted. It may come more than once.
    void shown(const QString& id);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum Tab : std::uint8_t { TableTab, PictureTab, RevealedTab, TextTab, HexTab, TabCount };

    void display(const QString& name, Subject file);
    void openMember(qint64 member);
    void leaveSubject();
    void present(const Subject& subject);
    void offerViews(const Subject& subject);
    void loadCurrentView();
    ViewTabs::Rank rankOf(int tab) const { return m_tabs->rankOf(m_views.at(tab)); }
    QString keyOf(int tab) const;
    bool wasOpened(int tab) const;
    bool mustBeOpened(int tab) const;

    Link& m_link;
    Banner* m_caveat = new Banner;
    MemberTree* m_members;
    ViewTabs* m_tabs = new ViewTabs;
    TablePreview* m_table;
    std::array<View*, TabCount> m_views{};
    QHash<const QWidget*, std::function<bool()>> m_contentPages;
    QJsonArray m_shown;
    Subject m_artifact;
    Findings m_findings;
    bool m_isChecking = false;
    bool m_isAnnounced = false;
    std::optional<Subject> m_subject; ///< None while a member's outline is on its way.
    QSet<int> m_loadedViews;
    QCache<QString, QString> m_leftViews{2000}; ///< Each view's caveat, as it was when its file was left.
    QSet<qint64> m_openedMembers;
    std::optional<Finding> m_destination;
    std::stop_source m_job;
};

} // namespace countersign::ui
