#include "policies/PoliciesScreen.h"

#include "policies/PolicyBrowser.h"
#include "policies/PolicyEditor.h"

#include <QStackedLayout>

namespace countersign::ui {

PoliciesScreen::PoliciesScreen(Link& link)
{
    auto* browser = new PolicyBrowser(link);
    auto* editor = new PolicyEditor(link);
    auto* pages = new QStackedLayout(this);
    for (Screen* page : std::initializer_list<Screen*>{browser, editor}) {
        pages->addWidget(page);
        connect(page, &Screen::notice, this, &Screen::notice);
        connect(page, &Screen::wanted, this, &Screen::wanted);
        connect(page, &Screen::waitingChanged, this, &Screen::waitingChanged);
    }
    const auto turnTo = [this, pages](QWidget* page) {
        pages->setCurrentWidget(page);
        setFocusProxy(page);
    };
    connect(browser, &PolicyBrowser::editWanted, this, [=](const Draft& draft, const QString& key) {
        turnTo(editor);
        editor->open(draft, key);
    });
    connect(editor, &PolicyEditor::closed, this, [=](const QString& policy) {
        turnTo(browser);
        browser->reveal(policy);
        browser->setFocus();
    });
    editor->resume() ? turnTo(editor) : turnTo(browser);
}

} // namespace countersign::ui
