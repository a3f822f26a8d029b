#include "policies/PoliciesScreen.h"

#include "operations/Requests.h"
#include "policies/PolicyBrowser.h"
#include "policies/PolicyEditor.h"

#include <QStackedLayout>

namespace countersign::ui {

namespace {

/// The draft, and the key that it changes.
using GrantingDraft = std::pair<Draft, QString>;

Result<GrantingDraft> draftGranting(Client& client, const QString& policy, const QString& requestId)
{
    const std::vector<AskView> requests = TRY(client.list(ListAsks{policy}));
    const auto request = std::ranges::find(requests, requestId, &AskView::id);
    if (request == requests.end())
        return fail(ErrorCode::NotFound, Tr::tr("That request has been answered."));
    Draft draft = Draft::of(TRY(client.ask(GetPolicy{request->policy, request->tenant})));
    const Granting granted = TRY(granting(*request, draft.text));
    draft.text = granted.text;
    draft.request = *request;
    return GrantingDraft{draft, granted.key};
}

} // namespace

PoliciesScreen::PoliciesScreen(Link& link)
    : m_link(link)
    , m_browser(new PolicyBrowser(link))
    , m_editor(new PolicyEditor(link))
    , m_pages(new QStackedLayout(this))
{
    for (Screen* page : std::initializer_list<Screen*>{m_browser, m_editor}) {
        m_pages->addWidget(page);
        connect(page, &Screen::notice, this, &Screen::notice);
        connect(page, &Screen::wanted, this, &Screen::wanted);
    }
    connect(m_browser, &PolicyBrowser::editWanted, this, [this](const Draft& draft, const QString& key) {
        if (!isFreeOfDrafts())
            return;
        turnTo(m_editor);
        m_editor->openDraft(draft, key);
    });
    connect(m_editor, &PolicyEditor::closed, this, [this](const QString& policy) {
        turnTo(m_browser);
        m_browser->open(policy);
        m_browser->setFocus();
    });
    m_editor->resume() ? turnTo(m_editor) : turnTo(m_browser);
}

void PoliciesScreen::open(const QString& id)
{
    if (!isFreeOfDrafts())
        return;
    const QString policy = id.section('#', 0, 0);
    m_browser->open(policy);
    if (policy == id)
        return;
    m_link.run(
        this, [=](Client& client) { return draftGranting(client, policy, id.section('#', 1)); },
        [this](const Result<GrantingDraft>& begun) {
            if (begun)
                emit m_browser->editWanted(begun->first, begun->second);
            else
                emit notice(begun.error().message, Tone::Bad);
        });
}

void PoliciesScreen::turnTo(QWidget* page)
{
    m_pages->setCurrentWidget(page);
    setFocusProxy(page);
}

bool PoliciesScreen::isFreeOfDrafts()
{
    if (m_pages->currentWidget() == m_browser || m_editor->closeIfUnchanged())
        return true;
    emit notice(Tr::tr("Apply or discard this draft first."), Tone::Warning);
    return false;
}

} // namespace countersign::ui
