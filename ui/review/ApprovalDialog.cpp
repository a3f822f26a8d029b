#include "review/ApprovalDialog.h"

#include "base/Limits.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "deliveries/RouteView.h"
#include "findings/MediaTypes.h"
#include "theme/ButtonLook.h"
#include "widgets/Layouts.h"
#include "wording/PlainWords.h"

#include <QComboBox>
#include <QFormLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPushButton>

namespace countersign::ui {

namespace {

bool isOfKind(const Offer& offer, DestinationKind kind)
{
    return kindOfDestination(QUrl(offer.destination)) == kind;
}

QString sentenceOfMail(const QString& name, const QString& destination)
{
    constexpr qsizetype kMostNamed = 4; // All of them are listed under the sentence.
    const MailRoute route = MailRoute::of(destination);
    const qsizetype all = route.recipients.size() + route.blindCopies.size();
    const QString whom
        = all <= kMostNamed ? plainDestination(destination)
          : route.blindCopies.isEmpty()
              ? counted(all, "recipient")
              : Tr::tr("%1, %L2 of them by Bcc").arg(counted(all, "recipient")).arg(route.blindCopies.size());
    return Tr::tr("Send the mail %1 to %2.").arg(name, whom);
}

} // namespace

ApprovalDialog::ApprovalDialog(Link& link, QWidget* parent, ReviewSet set, QString caveat)
    : WorkDialog(link, parent, Tr::tr("Approve"), Tr::tr("Sign and send"))
    , m_set(std::move(set))
    , m_caveat(std::move(caveat))
    , m_sentence(named(new Paragraph, "sentence", Tr::tr("What you are signing")))
    , m_route(new RouteView)
    , m_warnings(named(new Banner, "unseen", {}))
    , m_terms(named(new Paragraph, "terms", Tr::tr("Terms")))
    , m_signed(named(new Paragraph, "signed", Tr::tr("The full address and digests")))
    , m_signedArea(new CappedArea(m_signed, 140))
    , m_effect(named(new QComboBox, "effect", {}))
    , m_validity(named(new QComboBox, "validity", {}))
    , m_reason(named(new QLineEdit, "reason", {}))
{
    for (const Offer& each : m_set.offers) {
        if (!each.refusal)
            m_effect->addItem(plainName(each.effect), each.effect);
        else if (m_set.files.size() > 1)
            m_refusals << visible(each.refusal->message);
    }
    std::erase_if(m_set.offers, [](const Offer& each) { return each.refusal.has_value(); });
    m_effect->setCurrentIndex(
        std::max(0, m_effect->findData(orEmpty(m_set.files.front().artifact.askedEffect))));
    QFont large = fontOf(TextStyle::Medium);
    large.setPointSizeF(large.pointSizeF() * 1.15);
    m_sentence->setFont(large);
    m_sentence->setProperty("isVerbatim", true);
    m_signed->setProperty("isVerbatim", true);
    m_reason->setMaxLength(kMaxReasonChars);
    m_reason->setPlaceholderText(Tr::tr("Optional"));
    auto* details
        = styled(named(new QPushButton(Tr::tr("Show the full address and digests")), "showSigned", {}),
                 ButtonLook::Link);
    details->setAutoDefault(false);
    setHint(findChild<QPushButton*>("confirm"), describeKeys(Qt::CTRL | Qt::Key_Return));

    addRow(m_sentence);
    addRow(m_route);
    addRow(Tr::tr("Destination"), m_effect);
    form()->setRowVisible(m_effect, m_effect->count() > 1);
    addRow(m_warnings);
    addRow(m_terms);
    addRow(columnOf({rowOf({details, nullptr}), m_signedArea}, 4));
    addRow(Tr::tr("Valid for"), m_validity);
    addRow(Tr::tr("Reason"), m_reason);
    m_reason->setFocus();

    connect(details, &QPushButton::clicked, this, [this, details] {
        m_showsSigned = !m_showsSigned;
        details->setText(m_showsSigned ? Tr::tr("Hide the full address and digests")
                                       : Tr::tr("Show the full address and digests"));
        compose();
    });
    connect(m_effect, &QComboBox::currentIndexChanged, this, &ApprovalDialog::offerValidities);
    connect(m_validity, &QComboBox::currentIndexChanged, this, &ApprovalDialog::compose);
    offerValidities();
}

void ApprovalDialog::showEvent(QShowEvent* event)
{
    WorkDialog::showEvent(event);
    m_sinceKeys.start();
}

void ApprovalDialog::keyPressEvent(QKeyEvent* event)
{
    const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (!isEnter || (event->modifiers() & ~Qt::KeypadModifier) != Qt::ControlModifier) {
        WorkDialog::keyPressEvent(event);
        return;
    }
    if (const Duration pause(m_sinceKeys.restart()); pause >= kPauseBeforeKeys && !event->isAutoRepeat())
        findChild<QPushButton*>("confirm")->click();
}

Result<WorkDialog::Work> ApprovalDialog::work() const
{
    return [this, set = m_set, chosen = offer(), lasts = validity(),
            reason = m_reason->text().trimmed()](Client& client) -> Result<Done> {
        const Statement approval = TRY(set.approval(client, chosen, lasts, reason));
        const DeliveryView delivery = TRY(relayApproval(client, approval, chosen));
        return Done{.then = [this, delivery] { emit approved(delivery); }};
    };
}

const Offer& ApprovalDialog::offer() const
{
    return m_set.offers.at(m_effect->currentIndex());
}

Duration ApprovalDialog::validity() const
{
    return Duration(m_validity->currentData().toLongLong());
}

void ApprovalDialog::offerValidities()
{
    m_validity->clear();
    const auto add
        = [this](Duration length) { m_validity->addItem(describeDuration(length), qint64{length.count()}); };
    add(offer().maxValidity);
    for (const Duration shorter : std::initializer_list<Duration>{24h, 8h, 1h, 15min, 5min, 1min}) {
        if (shorter < offer().maxValidity && shorter > offer().hold)
            add(shorter);
    }
}

QString ApprovalDialog::sentence() const
{
    const ArtifactView& first = m_set.files.front().artifact;
    const QString& destination = offer().destination;
    if (isOfKind(offer(), DestinationKind::Mail))
        return sentenceOfMail(visible(first.name), destination);
    if (isOfKind(offer(), DestinationKind::Tool))
        return Tr::tr("Call the %1, with the values that were shown.").arg(plainDestination(destination));
    if (first.mediaType == kWebForm && m_set.files.size() == 1 && isOfKind(offer(), DestinationKind::Web))
        return Tr::tr("Submit the form %1 to %2.").arg(visible(first.name), plainDestination(destination));
    return sentenceOfFiles();
}

QString ApprovalDialog::sentenceOfFiles() const
{
    const ArtifactView& first = m_set.files.front().artifact;
    const std::vector<Table> tables = orEmpty(first.tables);
    const QString name = visible(first.name);
    const QString what = m_set.files.size() > 1
                             ? Tr::tr("Send %1 together").arg(counted(std::ssize(m_set.files), "file"))
                         : offer().isForDatabase
                             ? Tr::tr("Apply the %1 of %2")
                                   .arg(counted(tables.empty() ? 0 : tables.front().rowCount, "row"), name)
                             : Tr::tr("Send %1").arg(name);
    ProofCounts proof;
    for (const Review& file : m_set.files) {
        const ProofCounts own = orEmpty(file.artifact.proof);
        proof.rows += own.rows;
        proof.proven += own.proven;
        proof.contradicted += own.contradicted;
        proof.missing += own.missing;
    }
    QStringList doubts;
    if (const qint64 unproven = proof.rows - proof.proven - proof.contradicted; unproven > 0)
        doubts << Tr::tr("%L1 of %2 unproven").arg(unproven).arg(counted(proof.rows, "row"));
    if (proof.contradicted > 0)
        doubts << Tr::tr("%1 contradicted").arg(counted(proof.contradicted, "row"));
    if (proof.missing > 0)
        doubts << Tr::tr("%1 missing").arg(counted(proof.missing, "row"));
    QString where = plainDestination(offer().destination);
    if (m_set.files.size() > 1 && where.endsWith('/'))
        where.chop(1);
    return doubts.isEmpty() ? Tr::tr("%1 to %2.").arg(what, where)
                            : Tr::tr("%1 to %2, with %3.").arg(what, where, doubts.join(Tr::tr(" and ")));
}

QString ApprovalDialog::warnings() const
{
    QStringList lines;
    if (const QString asked = orEmpty(m_set.files.front().artifact.askedEffect);
        !asked.isEmpty() && asked != offer().effect)
        lines << marked(Tone::Warning, Tr::tr("Its requester asked for “%1” instead.").arg(plainName(asked)));
    for (const QString& difference : orEmpty(m_set.files.front().artifact.differences))
        lines << marked(Tone::Warning, visible(difference));
    QStringList accepted;
    for (const Review& file : m_set.files) {
        for (const Finding& finding : file.artifact.findings) {
            // The sentence counts the unproven rows.
            if (finding.severity != Severity::Info && finding.code != "proof.unproven")
                accepted << finding.code;
        }
    }
    accepted.removeDuplicates();
    if (!accepted.isEmpty())
        lines << marked(
            Tone::Warning,
            Tr::tr("You accept what the checks found: %1.").arg(visible(plainFindings(accepted))));
    return (lines << m_caveat).join('\n').trimmed();
}

/// Those that it will still lack after this one.
qint64 ApprovalDialog::signaturesToFollow() const
{
    const QStringList signers = orEmpty(m_set.files.front().artifact.signedBy);
    return std::max<qint64>(0, offer().approvals - 1 - signers.size() + signers.count(link().person()));
}

QString ApprovalDialog::describeWhatLeaves() const
{
    constexpr qsizetype kMostNames = 12;
    QStringList names;
    for (const Review& file : m_set.files)
        names << visible(file.artifact.name);
    if (names.size() > kMostNames)
        names = names.first(kMostNames) << Tr::tr("and %L1 more").arg(names.size() - kMostNames);

    if (names.size() > 1)
        return Tr::tr("The files are %1. They arrive together or not at all.").arg(names.join(", "));
    if (isOfKind(offer(), DestinationKind::Mail))
        return Tr::tr("The whole mail is sent, with its attachments, and cannot be called back.");
    if (isOfKind(offer(), DestinationKind::Tool))
        return Tr::tr("What the tool then does is up to its server, and cannot be undone from here.");
    if (!offer().isForDatabase)
        return Tr::tr("The whole file is sent.");
    const std::vector<Table> tables = orEmpty(m_set.files.front().artifact.tables);
    return !tables.empty() && tables.front().columns.endsWith("row_action")
               ? Tr::tr("Each row's last column says whether its record is changed, added or removed. If any "
                        "record is not as its row expects, nothing is changed.")
               : Tr::tr("If any record no longer holds its old value, none is changed.");
}

QString ApprovalDialog::terms() const
{
    QStringList parts{describeWhatLeaves(),
                      Tr::tr("You sign as %1, for one delivery within %2.")
                          .arg(link().fullName(link().person()), describeDuration(validity()))};
    if (offer().needsPresence)
        parts << Tr::tr("You will be asked to touch your security key.");
    if (offer().approvals > 1)
        parts << Tr::tr("It leaves once %1 different people have signed.").arg(offer().approvals);
    if (offer().hold > 0ms)
        parts << Tr::tr("It waits for %1 first, in which you can undo this.")
                     .arg(describeDuration(offer().hold));
    return (parts + m_refusals).join(' ');
}

void ApprovalDialog::compose()
{
    constexpr qsizetype kMostDigests = 8;
    QStringList exact{m_set.sentence(offer(), validity())};
    for (const Review& file : m_set.files) {
        if (exact.size() <= kMostDigests)
            exact << visible(file.artifact.name) + ": " + file.artifact.sha256.hex();
    }
    if (std::ssize(m_set.files) > kMostDigests)
        exact << Tr::tr("Each other file's digest is in its About tab.");
    m_sentence->display(sentence());
    m_route->display(isOfKind(offer(), DestinationKind::Mail) ? offer().destination : QString());
    form()->setRowVisible(m_route, !m_route->isHidden());
    m_warnings->displayLines(warnings(), Tone::Warning);
    m_terms->display(terms(), Tone::Muted);
    setConfirmText(
        signaturesToFollow() > 0
            ? Tr::tr("Sign, as %1 of %2").arg(offer().approvals - signaturesToFollow()).arg(offer().approvals)
        : offer().isForDatabase                    ? Tr::tr("Sign and apply")
        : isOfKind(offer(), DestinationKind::Tool) ? Tr::tr("Sign and call")
                                                   : Tr::tr("Sign and send"));
    m_signed->display(exact.join('\n'), Tone::Muted);
    m_signedArea->setVisible(m_showsSigned);
    m_signedArea->updateGeometry();
    refit();
}

} // namespace countersign::ui
