#include "deliveries/DeliveryPane.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "deliveries/DeliveryWords.h"
#include "deliveries/RouteView.h"
#include "theme/ButtonLook.h"
#include "theme/Wording.h"
#include "widgets/Card.h"
#include "widgets/Facts.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"
#include "widgets/TextView.h"
#include "wording/PlainWords.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace countersign::ui {
namespace {

QString adviceOn(const DeliveryView& delivery)
{
    if (delivery.state == DeliveryState::Uncertain && !canBeLookedFor(delivery.destination))
        return Tr::tr("It is never sent twice. Ask its receiver whether it arrived, and say which it was.");
    if (delivery.state == DeliveryState::Uncertain)
        return Tr::tr("It is never sent twice. If looking again does not find it, ask its receiver, and say "
                      "which it was.");
    if (delivery.unsent)
        return Tr::tr("You can try again while its approval holds.");
    return {};
}

} // namespace

DeliveryPane::DeliveryPane(Link& link, const QList<QWidget*>& remedies, const QList<QWidget*>& records)
    : m_link(link)
    , m_title(named(new Paragraph, "deliveryTitle", Tr::tr("Title")))
    , m_state(new Chip)
    , m_when(new Label({}, TextStyle::Small, Tone::Muted))
    , m_outcome(named(new Paragraph, "outcome", Tr::tr("Outcome")))
    , m_advice(named(new Paragraph, "advice", Tr::tr("What to do")))
    , m_remedies(remedies)
    , m_remedyRow(rowOf(remedies + QList<QWidget*>{nullptr}))
    , m_facts(new Facts)
    , m_replyTitle(sectionLabel({}))
    , m_reply(new TextView("reply", Tr::tr("The receiver's reply")))
    , m_replyPart(
          columnOf({m_replyTitle, m_reply,
                    new Paragraph(Tr::tr("These are the receiver's own words. Nothing has checked them."),
                                  Tone::Muted)},
                   6))
    , m_filesTitle(sectionLabel({}))
    , m_idsButton(styled(named(new QPushButton, "showIds", {}), ButtonLook::Link))
    , m_ids(new Facts)
{
    setObjectName("deliveryFacts");
    m_title->setFont(fontOf(TextStyle::Title));
    m_reply->setFrameShape(QFrame::StyledPanel);
    m_reply->document()->setDocumentMargin(dp(8));
    m_reply->setFixedHeight(dp(112));
    m_files->setObjectName("sentFiles");
    m_files->setProperty("isVerbatim", true);
    m_ids->setProperty("isVerbatim", true);
    auto* files = new QVBoxLayout(m_files);
    files->setContentsMargins({});
    files->setSpacing(dp(6));

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(scrollingColumn({columnOf(
        {columnOf({m_title, rowOf({m_state, m_when, nullptr}), m_outcome, m_advice, m_remedyRow}), divider(),
         m_facts, m_replyPart, divider(), columnOf({m_filesTitle, m_files}, 6), divider(),
         rowOf(records + QList<QWidget*>{nullptr}), rowOf({m_idsButton, nullptr}), m_ids},
        14)}));

    m_ids->hide();
    connect(m_idsButton, &QPushButton::clicked, this, [this] {
        m_ids->setVisible(m_ids->isHidden());
        showIds();
    });
    m_countdown.setSingleShot(true);
    connect(&m_countdown, &QTimer::timeout, this, &DeliveryPane::showOutcome);
}

void DeliveryPane::display(const DeliveryView& delivery, bool mayOpenFiles)
{
    const bool hasOtherFiles
        = filesOfDelivery(delivery) != filesOfDelivery(m_delivery) || mayOpenFiles != m_mayOpenFiles;
    m_delivery = delivery;
    m_mayOpenFiles = mayOpenFiles;
    m_title->display(visible(titleOfDelivery(delivery)));
    showOutcome();
    m_remedyRow->setVisible(!std::ranges::all_of(m_remedies, &QWidget::isHidden));

    QStringList approvers;
    for (const QString& approver : delivery.approvers)
        approvers << m_link.fullName(approver);
    approvers.removeDuplicates();
    Facts::List facts = factsOfRoute(delivery.destination);
    facts.emplace_back(Tr::tr("Approved by"), approvers.join(", "));
    m_facts->display(facts);
    showReply();
    if (hasOtherFiles)
        showFiles();
    showIds();
}

void DeliveryPane::showOutcome()
{
    const StateWords state = wordsFor(m_delivery.state);
    m_state->display(state.words, state.tone);
    m_when->display(m_delivery.isHeld()
                        ? Tr::tr("Leaves in %1").arg(describeCountdown(orEmpty(m_delivery.due)))
                        : Tr::tr("Approved %1").arg(plainMoment(m_delivery.created)));
    m_outcome->display(m_delivery.detail);
    m_advice->display(m_link.holds(Role::Analyst) ? adviceOn(m_delivery) : QString(), Tone::Muted);
    if (m_delivery.isHeld())
        m_countdown.start(1s);
}

void DeliveryPane::showReply()
{
    const ReceiverReply reply = orEmpty(m_delivery.reply);
    m_replyTitle->display(reply.status > 0 ? Tr::tr("Its reply, with status %1").arg(reply.status)
                                           : Tr::tr("Its reply"));
    m_reply->display(reply.text, {});
    m_replyPart->setVisible(!reply.text.isEmpty());
}

void DeliveryPane::showFiles()
{
    const std::vector<SetFile> files = filesOfDelivery(m_delivery);
    m_filesTitle->display(m_delivery.isSet() ? Tr::tr("%1 files, approved together").arg(files.size())
                                             : Tr::tr("File"));
    qDeleteAll(m_files->findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    for (const SetFile& file : files) {
        QPushButton* open = nullptr;
        if (m_mayOpenFiles) {
            open = styled(
                named(new QPushButton(Tr::tr("Open")), "openFile", Tr::tr("Open %1").arg(visible(file.name))),
                ButtonLook::Small);
            connect(open, &QPushButton::clicked, this, [this, id = file.artifact] { emit fileWanted(id); });
        }
        auto* size = new Label(m_delivery.isSet() ? describeSize(file.size) : QString(), TextStyle::Small,
                               Tone::Muted);
        m_files->layout()->addWidget(
            rowOf({new Label(file.name, TextStyle::Medium), nullptr, size, open}, 12));
    }
}

void DeliveryPane::showIds()
{
    m_idsButton->setText(m_ids->isHidden() ? Tr::tr("Show ids and digests") : Tr::tr("Hide ids and digests"));
    if (m_ids->isHidden())
        return;
    Facts::List facts{{Tr::tr("Delivery"), m_delivery.id},
                      {Tr::tr("In the policy"), m_delivery.effect},
                      {Tr::tr("Signed address"), m_delivery.destination},
                      {Tr::tr("SHA-256"), m_delivery.sha256.hex()}};
    for (const SetFile& file : filesOfDelivery(m_delivery))
        facts.emplace_back(Tr::tr("File"),
                           m_delivery.isSet()
                               ? QStringList{file.name, file.artifact, file.sha256.hex()}.join(" · ")
                               : QString(file.artifact));
    m_ids->display(facts);
}

} // namespace countersign::ui
