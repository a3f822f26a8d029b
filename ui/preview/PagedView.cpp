#include "preview/PagedView.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "theme/ButtonLook.h"
#include "widgets/CommandAction.h"
#include "widgets/Label.h"

#include <QAbstractSpinBox>
#include <QBoxLayout>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace countersign::ui {

PagedView::PagedView(Link& link, QWidget* body, QString noun)
    : m_link(link)
    , m_noun(std::move(noun))
    , m_controls(new QHBoxLayout(m_bar))
    , m_number(named(new QSpinBox, "pageNumber", Tr::tr("Which one is shown")))
    , m_total(new Label({}, TextStyle::Body, Tone::Muted))
{
    m_problem->setObjectName("problem");
    m_number->findChild<QLineEdit*>()->setAccessibleName(m_number->accessibleName());
    m_number->setKeyboardTracking(false);
    m_number->setButtonSymbols(QAbstractSpinBox::NoButtons);
    m_number->setAlignment(Qt::AlignCenter);
    QPushButton* previous = addButton("previous", "‹", Tr::tr("Turn back"), Qt::ALT | Qt::Key_Left);
    QPushButton* next = addButton("next", "›", Tr::tr("Turn forward"), Qt::ALT | Qt::Key_Right);
    auto* pager = new QHBoxLayout(m_pager);
    pager->setContentsMargins({});
    for (QWidget* part : std::initializer_list<QWidget*>{previous,
                                                         new Label(m_noun == "page"   ? Tr::tr("Page")
                                                                   : m_noun == "part" ? Tr::tr("Part")
                                                                                      : Tr::tr("Block"),
                                                                   TextStyle::Body, Tone::Muted),
                                                         m_number, m_total, next})
        pager->addWidget(part);
    m_controls->setContentsMargins({});
    m_controls->setSpacing(0);
    pager->setSpacing(dp(4));
    m_controls->addWidget(m_pager);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_problem);
    layout->addWidget(body, 1);

    setFocusProxy(body);

    connect(previous, &QPushButton::clicked, m_number, &QSpinBox::stepDown);
    connect(next, &QPushButton::clicked, m_number, &QSpinBox::stepUp);
    connect(m_number, &QSpinBox::valueChanged, this, [this] { turnTo(page()); });
    connect(&link, &Link::connected, this, [this] {
        if (!m_problem->isHidden())
            turnTo(page());
    });
}

void PagedView::display(const Subject& subject)
{
    m_subject = subject;
    m_hasContent = false;
    updatePager();
    turnTo(0);
}

void PagedView::updatePager()
{
    const QSignalBlocker quiet(m_number);
    m_number->setRange(1, std::max(pageCount(), 1));
    m_total->setText(Tr::tr("of %L1").arg(pageCount()));
    m_pager->setVisible(pageCount() > 1);
}

QString PagedView::fileKey() const
{
    return m_subject.file.id + '/' + QString::number(m_subject.file.member);
}

void PagedView::noteSeen(int page)
{
    m_hasContent = true;
    if (!m_seen.contains(fileKey()))
        m_seen.insert(fileKey(), new QSet<int>);
    m_seen.object(fileKey())->insert(page);
}

QString PagedView::caveat() const
{
    const QSet<int>* seen = m_seen.object(fileKey());
    const qint64 unseen = pageCount() - (seen ? seen->size() : 0);
    if (unseen <= 0)
        return {};
    return marked(
        Tone::Warning,
        pageCount() == 1
            ? Tr::tr("It has not been shown yet.")
            : Tr::tr("You have not opened %L1 of its %2.").arg(unseen).arg(counted(pageCount(), m_noun)));
}

int PagedView::page() const
{
    return m_number->value() - 1;
}

void PagedView::turnTo(int number)
{
    const QSignalBlocker quiet(m_number);
    m_number->setValue(number + 1);
    m_problem->display({}, Tone::Bad);
    load(page());
}

QPushButton* PagedView::addButton(const QString& name, const QString& text, const QString& spokenName,
                                  const QKeySequence& shortcut)
{
    auto* button = styled(named(new QPushButton, name, spokenName), ButtonLook::Quiet);
    button->setAutoDefault(false);
    button->setText(text);
    addShortcut(button, spokenName, shortcut, [button] { button->click(); });
    button->setToolTip(QString("%1 (%2)").arg(spokenName, shortcut.toString(QKeySequence::NativeText)));

    m_controls->addWidget(button);
    return button;
}

} // namespace countersign::ui
