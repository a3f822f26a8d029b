#include "review/QueueDelegate.h"

#include "base/Json.h"
#include "base/Text.h"
#include "base/Time.h"
#include "base/Tr.h"
#include "models/RecordModel.h"
#include "theme/Wording.h"

#include <QStyle>

namespace countersign::ui {

namespace {

constexpr int kQueuePadding = 9;
constexpr Duration kExpiresSoon = 48h;

QString standingOfEntry(const QJsonObject& artifact)
{
    const QString state = artifact["state"].toString();
    if (const QStringList causes = causesOf(artifact); state == "quarantined")
        return marked(Tone::Bad,
                      causes.value(0)
                          + (causes.size() > 1 ? QString(" +%1").arg(causes.size() - 1) : QString()));
    if (const QStringList signers = stringsOf(artifact["signed_by"]); !signers.isEmpty())
        return marked(Tone::Good, Tr::tr("%1 signed").arg(signers.join(", ")));
    if (state == "candidate" && !artifact["may_approve"].toBool())
        return artifact["goes_nowhere"].toBool() ? Tr::tr("Has no destination")
                                                 : Tr::tr("Not yours to approve");
    return state == "candidate" && artifact.contains("supersedes") ? Tr::tr("A new version")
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
    const QJsonObject artifact = index.data(RecordModel::kRecordRole).toJsonObject();
    painter->save();
    painter->fillRect(option.rect, option.state & QStyle::State_Selected ? washOf(Tone::Plain, option.palette)
                                                                         : option.palette.base());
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
              painter->setPen(colourOf(asideTone, option.palette));
              painter->drawText(line, Qt::AlignRight | Qt::AlignVCenter, aside);
              const int room
                  = line.width()
                    - (aside.isEmpty() ? 0 : option.fontMetrics.horizontalAdvance(aside) + kQueuePadding);
              QFont font = option.font;
              font.setWeight(weight);
              painter->setFont(font);
              painter->setPen(colourOf(tone, option.palette));
              painter->drawText(
                  line, Qt::AlignLeft | Qt::AlignVCenter,
                  inReadingOrder(painter->fontMetrics().elidedText(visible(text), Qt::ElideMiddle, room)));
              line.translate(0, line.height());
          };
    const QString name = artifact["name"].toString();
    drawLine(artifact.contains("original") ? Tr::tr("%1 (clean copy)").arg(name) : name, Tone::Plain,
             QFont::Bold, describeAge(artifact["created"]), Tone::Muted);
    drawLine(artifact["policy"].toString() + " · " + artifact["requester"].toString(), Tone::Muted,
             QFont::Normal, {}, Tone::Muted);

    // Once someone has signed, it is their approval that runs out first.
    const bool isSigned = artifact.contains("approval_expires");
    const QJsonValue expiry = artifact[isSigned ? "approval_expires" : "expires"];
    const Tone urgency = parseTime(expiry.toString()).value_or(Time()) - systemTime() < kExpiresSoon
                             ? Tone::Warning
                             : Tone::Muted;
    drawLine(standingOfEntry(artifact), isSigned ? Tone::Good : toneOfState(artifact["state"].toString()),
             QFont::Normal, marked(urgency, describeTimeLeft(expiry)), urgency);
    painter->restore();
}

QString queueEntryText(const QJsonObject& artifact)
{
    QStringList parts{artifact["name"].toString(),      describeState(artifact["state"].toString()),
                      standingOfEntry(artifact),        artifact["policy"].toString(),
                      artifact["requester"].toString(), describeTimeLeft(artifact["expires"])};
    parts.removeDuplicates();
    return (parts + causesOf(artifact)).join(", ");
}

} // namespace countersign::ui
