#include "preview/Preview.h"

#include "base/Json.h"
#include "base/Units.h"
#include "findings/MediaTypes.h"
#include "preview/MemberTree.h"
#include "preview/PicturePreview.h"
#include "preview/TablePreview.h"
#include "preview/TextPreview.h"
#include "widgets/Layouts.h"

#include <QAbstractScrollArea>
#include <QEvent>
#include <QVBoxLayout>

namespace countersign::ui {
namespace {

QString caveatOfFile(const Subject& subject)
{
    const auto has
        = [&](const char* code) { return std::ranges::count(subject.findings, code, &Finding::code) > 0; };
    const Inspection& outline = subject.outline;
    const bool hasMembers = !outline.members.empty();
    const bool isUnread = has("uninspected.unsupported") || has("uninspected.encrypted")
                          || has("uninspected.damaged") || has("uninspected.limit");
    if (isUnread && outline.tables.empty() && outline.pageCount == 0 && outline.lineCount == 0 && !hasMembers)
        return Tr::tr("Only this file's bytes can be shown. Its findings say why.");
    return isUnread ? Tr::tr("Only the part of this file that could be read is shown.") : "";
}

} // namespace

Preview::Preview(Link& link)
    : m_link(link)
    , m_members(new MemberTree)
    , m_table(new TablePreview(link))
{
    m_caveat->setObjectName("fileCaveat");
    m_views[TableTab] = m_table;
    const std::array<PagedView*, 4> paged{new PicturePreview(link, PicturePreview::Parts::AsSent),
                                          new PicturePreview(link, PicturePreview::Parts::HiddenToo),
                                          new TextPreview(link), new HexPreview(link)};
    std::ranges::copy(paged, m_views.begin() + PictureTab);
    for (View* view : m_views)
        m_tabs->offer(view, {}, ViewTabs::Rank::Absent);
    m_tabs->addControls(m_table, m_table->controls());
    for (const PagedView* view : paged)
        m_tabs->addControls(view, view->controls());
    for (int tab = TableTab; tab < TabCount; ++tab)
        countAsContent(m_views.at(tab), [this, tab] {
            return rankOf(tab) == ViewTabs::Rank::Tab && m_loadedViews.contains(tab)
                   && m_views.at(tab)->hasContent();
        });
    setFocusProxy(m_tabs);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(dp(4));
    layout->addWidget(padded(columnOf({m_members}), {12, 0, 12, 0}));
    layout->addWidget(m_caveat);
    layout->addWidget(m_tabs, 1);

    connect(m_tabs, &QTabWidget::currentChanged, this, &Preview::loadCurrentView);
    connect(m_members, &MemberTree::memberChosen, this, &Preview::openMember);
}

void Preview::countAsContent(QWidget* page, const std::function<bool()>& hasContent)
{
    m_contentPages.insert(page, hasContent);
    for (const auto* area : page->findChildren<QAbstractScrollArea*>())
        area->viewport()->installEventFilter(this);
}

bool Preview::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Paint && m_subject && !m_isChecking && !m_isAnnounced) {
        const auto hasContent = m_contentPages.value(m_tabs->currentWidget());
        m_isAnnounced = hasContent && hasContent();
        if (m_isAnnounced)
            QMetaObject::invokeMethod(
                this, [this, id = m_artifact.file.id] { emit shown(id); }, Qt::QueuedConnection);
    }
    return QWidget::eventFilter(watched, event);
}

void Preview::display(const ArtifactView& artifact, const std::shared_ptr<KeptAnswers>& kept)
{
    m_isChecking = artifact.state == ArtifactState::Checking;
    display(artifact.name, subjectOf(artifact, kept));
}

void Preview::display(const StepView& step)
{
    m_isChecking = false;
    display(orEmpty(step.name), {{{{step.id}}}, orEmpty(step.size), orEmpty(step.outline)});
}

void Preview::display(const QString& name, Subject file)
{
    const QJsonArray identity{file.file.id, m_isChecking, file.outline.outline(),
                              toJsonArray(file.outline.findings)};
    if (std::exchange(m_shown, identity) == identity)
        return; // A refresh keeps the reader's place.
    m_findings = file.outline.findings;
    m_artifact = std::move(file);
    m_artifact.findings = findingsWithin(m_findings, -1);
    m_openedMembers.clear();
    m_destination.reset();
    m_members->display(name, m_artifact.size, m_artifact.outline.members, m_findings);
    openMember(-1);
    // An archive itself has only its bytes to show.
    if (!m_artifact.outline.members.empty() && rankOf(HexTab) == ViewTabs::Rank::Tab) {
        const auto faulted
            = std::ranges::find_if(m_findings, [](const Finding& each) { return each.member >= 0; });
        m_members->choose(faulted == m_findings.end() ? 0 : faulted->member);
    }
}

void Preview::openMember(qint64 member)
{
    m_job.request_stop();
    leaveSubject();
    if (member < 0) {
        present(m_artifact);
        return;
    }
    // Until the member has come, nothing of the last one may pass for it.
    for (View* view : m_views)
        view->setEnabled(false);
    m_caveat->display(Tr::tr("Opening…"), Tone::Muted);
    Subject subject{{{{m_artifact.file.id, member}}},
                    m_artifact.outline.members.at(member).size,
                    {},
                    findingsWithin(m_findings, member)};
    m_job = m_link.run(
        this, [file = subject.file](Client& client) { return file.outline(client); },
        [this, subject](const Result<Inspection>& outline) {
            Subject opened = subject;
            opened.outline = outline.value_or(Inspection());
            opened.outline.findings = m_findings;
            present(opened);
            if (outline)
                m_openedMembers.insert(subject.file.member);
            else
                m_caveat->display(Tr::tr("This file cannot be shown. %1").arg(outline.error().message),
                                  Tone::Bad);
        });
}

void Preview::leaveSubject()
{
    for (const int tab : std::exchange(m_loadedViews, {})) {
        if (m_subject && m_views.at(tab)->hasContent())
            m_leftViews.insert(keyOf(tab), new QString(m_views.at(tab)->caveat()));
    }
    m_subject.reset();
    m_isAnnounced = false;
}

void Preview::offerViews(const Subject& subject)
{
    using Rank = ViewTabs::Rank;
    const Inspection& outline = subject.outline;
    const bool hasTables = !outline.tables.empty();
    const bool isDocument = subject.hasDrawing() && hasPages(outline.mediaType);
    const auto offer = [this](Tab tab, const QString& title, bool isThere, bool isSeldomUsed = false) {
        m_views.at(tab)->setEnabled(true);
        m_tabs->offer(m_views.at(tab), title,
                      !isThere       ? Rank::Absent
                      : isSeldomUsed ? Rank::More
                                     : Rank::Tab);
    };
    offer(TableTab,
          outline.isOneTableOfText()  ? Tr::tr("Text")
          : outline.savedAs.isEmpty() ? Tr::tr("Sheets")
                                      : Tr::tr("Table"),
          hasTables);
    offer(PictureTab, isDocument ? Tr::tr("As the recipient sees it") : Tr::tr("Picture"),
          subject.hasDrawing());
    // A workbook's grid reveals what it hides.
    offer(RevealedTab, Tr::tr("With hidden parts shown"), isDocument, hasTables || !subject.hidesSomething());
    offer(TextTab,
          outline.isSource                   ? Tr::tr("Source")
          : isShownAsForm(outline.mediaType) ? Tr::tr("Form")

                                             : Tr::tr("Text"),
          outline.lineCount > 0, isDocument && !outline.isSource && !hasTables);
    offer(HexTab, Tr::tr("Hex"), true, hasTables || subject.hasDrawing() || outline.lineCount > 0);
}

void Preview::present(const Subject& subject)
{
    offerViews(subject);
    // Someone who is going through files by their findings or code stays there.
    const QWidget* before = m_tabs->currentWidget();
    if (m_contentPages.contains(before) || m_tabs->rankOf(before) == ViewTabs::Rank::Absent
        || subject.file.member >= 0 || !m_openedMembers.isEmpty())
        showContent();
    m_subject = subject;
    m_caveat->display(m_isChecking ? QString() : caveatOfFile(subject), Tone::Warning);
    loadCurrentView();
    if (const auto finding = std::exchange(m_destination, {});
        finding && finding->member == subject.file.member)
        goTo(*finding);
}

void Preview::showContent()
{
    for (int index = 0; index < m_tabs->count(); ++index) {
        if (const QWidget* page = m_tabs->widget(index);
            m_contentPages.contains(page) && m_tabs->rankOf(page) == ViewTabs::Rank::Tab) {
            m_tabs->setCurrentIndex(index);
            return;
        }
    }
}

/// A view fetches nothing until it is looked at.
void Preview::loadCurrentView()
{
    const int tab = static_cast<int>(std::ranges::find(m_views, m_tabs->currentWidget()) - m_views.begin());
    if (m_subject && tab < TabCount && rankOf(tab) != ViewTabs::Rank::Absent
        && !m_loadedViews.contains(tab)) {
        m_loadedViews.insert(tab);
        m_views.at(tab)->display(*m_subject);
    }
}

void Preview::goTo(const Finding& finding)
{
    if (!m_subject || m_subject->file.member != finding.member) {
        m_destination = finding;
        m_members->choose(finding.member);
        return;
    }
    // The last is on show. That is the page, unless what was found has no place on it.
    const bool isOnPage
        = finding.page >= 0 && (!finding.box.isEmpty() || !finding.code.startsWith("hidden."));
    for (const auto& [tab, isThere] : {std::pair(TableTab, finding.row >= 0 || finding.table >= 0),
                                       {PictureTab, finding.page >= 0 && !isOnPage},
                                       {TextTab, finding.line >= 0},
                                       {PictureTab, isOnPage}}) {
        if (isThere && rankOf(tab) != ViewTabs::Rank::Absent) {
            m_tabs->setCurrentWidget(m_views.at(tab));
            m_views.at(tab)->goTo(finding);
        }
    }
}

QString Preview::keyOf(int tab) const
{
    return m_subject ? QString("%1/%2/%3").arg(m_subject->file.id).arg(m_subject->file.member).arg(tab)
                     : QString();
}

bool Preview::wasOpened(int tab) const
{
    return m_loadedViews.contains(tab) || m_leftViews.contains(keyOf(tab));
}

bool Preview::mustBeOpened(int tab) const
{
    // The grid shows all that a workbook without drawings has, and the text marks what is hidden too.
    const bool addsNothing = tab == PictureTab ? m_subject && isWorkbook(m_subject->outline.mediaType)
                                                     && m_subject->outline.pageCount == 0
                                               : tab == RevealedTab && wasOpened(TextTab);
    const bool isSaidByPicture
        = tab == TextTab && wasOpened(PictureTab) && m_subject && !m_subject->hidesSomething();
    return rankOf(tab) == ViewTabs::Rank::Tab && !addsNothing && !isSaidByPicture;
}

QString Preview::caveat() const
{
    QStringList caveats{m_isChecking ? marked(Tone::Warning, Tr::tr("This file is being checked."))
                        : !m_subject || m_subject->file.member < 0
                            ? m_caveat->text()
                            : marked(Tone::Warning, caveatOfFile(m_artifact))};
    const auto& members = m_artifact.outline.members;
    if (const qint64 unopened = std::ssize(members) - m_openedMembers.size(); unopened > 0)
        caveats << marked(Tone::Warning, Tr::tr("You have not opened %L1 of the %2 inside it.")
                                             .arg(unopened)
                                             .arg(counted(std::ssize(members), "file")));
    for (int tab = TableTab; tab < HexTab; ++tab) {
        if (!mustBeOpened(tab))
            continue;
        if (!wasOpened(tab))
            caveats << marked(Tone::Warning, Tr::tr("You have not opened its “%1” tab.")
                                                 .arg(m_tabs->tabText(m_tabs->indexOf(m_views.at(tab)))));
        else
            caveats << (m_loadedViews.contains(tab) ? m_views.at(tab)->caveat()
                                                    : *m_leftViews.object(keyOf(tab)));
    }
    caveats.removeDuplicates();
    caveats.removeIf([](const QString& each) { return each.isEmpty() || each == marked(Tone::Warning, {}); });
    return caveats.join('\n');
}

} // namespace countersign::ui
