#include "review/QueueDelegate.h"

#include "base/Text.h"
#include "base/Time.h"
#include "base/Tr.h"
#include "theme/Wording.h"

#include <QStyle>

namespace countersign::ui {

namespace {

constexpr int kQueuePadding = 9;
constexpr Duration kExpiresSoon = 48h;

QString standingOfEntry(const ArtifactView& artifact)
{
    const ArtifactState state = artifact.state;
    if (const QStringList causes = blockingCodesOf(artifact.findings); state == ArtifactState::Quarantined)
        return marked(Tone::Bad,
                      causes.value(0)
                          + (causes.size() > 1 ? QString(" +%1").arg(causes.size() - 1) : QString()));
    if (const QStringList signers = orEmpty(artifact.signedBy); !signers.isEmpty())
        return marked(Tone::Good, Tr::tr("%1 signed").arg(signers.join(", ")));
    QString bar
        = orEmpty(artifact.goesNowhere) ? Tr::tr("Has no destination") : Tr::tr("Not yours to approve");
    if (const auto& proof = artifact.proof; proof && state == ArtifactState::Candidate) {
        const QString counts = Tr::tr("%L1 of %L2 proven").arg(proof->proven).arg(proof->rows);
        if (!orEmpty(artifact.mayApprove))
            return counts + " · " + bar;
        return artifact.supersedes ? Tr::tr("%1, a new version").arg(counts) : counts;
    }
    if (state == ArtifactState::Candidate && !orEmpty(artifact.mayApprove))
        return bar;
    return state == ArtifactState::Candidate && artifact.supersedes ? Tr::tr("A new version")
                                                                    : describeState(state);
}

} // namespace

QSize QueueDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const
{
    return {0, 3 * (option.fontMetrics.height() + 2) + 2 * kQueuePadding};
}

void QueueDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const
{
    const ArtifactView& artifact = m_queue->at(index.row());
    painter->save();
    painter->fillRect(option.rect,
                      option.state & QStyle::State_Selected ? washOf(Tone::Plain) : option.palette.base());
    if (option.state & QStyle::State_Selected)
        painter->fillRect(option.rect.left(), option.rect.top(), 3, option.rect.height(),
                          option.palette.highlight());
    painter->setPen(option.palette.window().color());
    painter->drawLine(option.rect.bottomLeft(), option.rect.bottomRight());

    QRect line = option.rect.adjusted(12, kQueuePadding, -10, 0);
    line.setHeight(option.fontMetrics.height() + 2);
    const auto drawLine
        = [&](const QString& text, Tone tone, QFont::Weight weight, const QString& aside, Tone asideTone) {
              painter->setFont(option.font);
              painter->setPen(colourOf(asideTone));
              painter->drawText(line, Qt::AlignRight | Qt::AlignVCenter, aside);
              const int room
                  = line.width()
                    - (aside.isEmpty() ? 0 : option.fontMetrics.horizontalAdvance(aside) + kQueuePadding);
              QFont font = option.font;
              font.setWeight(weight);
              painter->setFont(font);
              painter->setPen(colourOf(tone));
              painter->drawText(
                  line, Qt::AlignLeft | Qt::AlignVCenter,
                  inReadingOrder(painter->fontMetrics().elidedText(visible(text), Qt::ElideMiddle, room)));
              line.translate(0, line.height());
          };
    const QString name = artifact.title.value_or(artifact.name);
    drawLine(artifact.original ? Tr::tr("%1 (copy)").arg(name) : name, Tone::Plain, QFont::Bold,
             describeAge(artifact.created), Tone::Muted);
    drawLine(artifact.policy + " · " + artifact.requester, Tone::Muted, QFont::Normal, {}, Tone::Muted);

    // Once someone has signed, it is their approval that runs out first.
    const bool isSigned = artifact.approvalExpires.has_value();
    const Time expiry = artifact.approvalExpires.value_or(artifact.expires);
    const Tone urgency = expiry - systemTime() < kExpiresSoon ? Tone::Warning : Tone::Muted;
    drawLine(standingOfEntry(artifact), isSigned ? Tone::Good : toneOfState(artifact.state), QFont::Normal,
             marked(urgency, describeTimeLeft(expiry)), urgency);
    painter->restore();
}

QString queueEntryText(const ArtifactView& artifact)
{
    QStringList parts{artifact.title.value_or(artifact.name),
                      describeState(artifact.state),
                      standingOfEntry(artifact),
                      artifact.policy,
                      artifact.requester,
                      describeTimeLeft(artifact.expires)};
    parts.removeDuplicates();
    return (parts + blockingCodesOf(artifact.findings)).join(", ");
}

} // namespace countersign::ui
