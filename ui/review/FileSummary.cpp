#include "review/FileSummary.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "findings/MediaTypes.h"
#include "wording/PlainWords.h"

namespace countersign::ui {
namespace {

QString describeExtent(const ArtifactView& file)
{
    const std::vector<Table> tables = orEmpty(file.tables);
    if (tables.size() > 1)
        return counted(std::ssize(tables), "sheet");
    if (!tables.empty())
        return counted(tables.front().rowCount, tables.front().isText ? "line" : "row");
    if (file.action)
        return plainType(file.mediaType);
    if (file.mediaType == kPdf)
        return counted(orEmpty(file.pageCount), "page");
    const qsizetype members = std::ssize(orEmpty(file.members));
    return members > 0 ? Tr::tr("%1 inside").arg(counted(members, "file")) : describeSize(file.size);
}

QString describeOrigin(const Link& link, const ArtifactView& file)
{
    if (const QStringList causes = blockingCodesOf(file.findings);
        file.state == ArtifactState::Quarantined && !causes.isEmpty())
        return Tr::tr("held for: %1").arg(plainFindings(causes).toLower());
    const QString who = link.displayName(file.requester);
    if (file.original)
        return Tr::tr("a reviewer's copy of a file from %1").arg(who);
    if (file.report)
        return Tr::tr("proposed by %1").arg(who);
    if (file.submitted)
        return Tr::tr("submitted by %1").arg(who);
    if (const std::vector<AncestorView> ancestors = orEmpty(file.lineage); !ancestors.empty())
        return Tr::tr("made by %1 from the approved %2").arg(who, ancestors.front().name);
    return file.sourceCount > 0
               ? Tr::tr("made by %1 from %2").arg(who, counted(file.sourceCount, "web request"))
               : Tr::tr("made by %1").arg(who);
}

QString describeDestinations(const Review& review)
{
    QStringList names;
    for (const Offer& offer : review.offers) {
        if (!offer.refusal)
            names << plainName(offer.effect);
    }
    return names.isEmpty() ? QString() : Tr::tr("for %1").arg(names.join(Tr::tr(" or ")));
}

QString describeSigners(const Link& link, const ArtifactView& file)
{
    QStringList names;
    for (const QString& signer : orEmpty(file.signedBy))
        names << link.fullName(signer);
    return names.isEmpty() ? QString() : Tr::tr("signed by %1").arg(names.join(", "));
}

} // namespace

QString summaryOfFile(const Link& link, const Review& review)
{
    const ArtifactView& file = review.artifact;
    constexpr qsizetype kLongestName = 60; // The approval dialog has the whole.
    const QString name = file.name.size() > kLongestName
                             ? file.name.left(kLongestName / 2) + u'…' + file.name.right(kLongestName / 2)
                             : file.name;
    QStringList parts{titleOf(file) == file.name ? QString() : name,
                      describeExtent(file),
                      describeOrigin(link, file),
                      describeDestinations(review),
                      describeSigners(link, file),
                      file.heldBy ? Tr::tr("kept from erasure") : QString()};
    parts.removeAll(QString());
    return visible(parts.join(" · "));
}

QString destinationOfAction(const Review& review)
{
    if (!review.artifact.action)
        return {};
    if (const auto open = review.offer())
        return open->destination;
    if (!review.artifact.deliveries.empty())
        return review.artifact.deliveries.back().destination;
    // Of several that are all closed to this person, none is known to be the one.
    return review.offers.size() == 1 ? review.offers.front().destination : QString();
}

QString describeWaitingCopy(const ArtifactView& file)
{
    const bool hasOne
        = std::ranges::count(orEmpty(file.cleanCopies), ArtifactState::Candidate, &CopyView::state) > 0;
    return hasOne ? Tr::tr("A copy of it has passed its checks, and waits in Review. Sending that settles "
                           "this one.")
                  : QString();
}

QString describeHeldSiblings(const ArtifactView& file, const QueueFiles& others)
{
    const auto describe = [&](ArtifactState state, const QString& one, const QString& several) {
        const qint64 count = std::ranges::count_if(others, [&](const ArtifactView* other) {
            return other->task == file.task && other->id != file.id && other->state == state
                   && isTasksOwn(*other) && !other->original
                   && std::ranges::none_of(
                       others, [&](const ArtifactView* heir) { return standsFor(*heir, *other); });
        });
        return count == 0 || !isTasksOwn(file) ? QString() : count == 1 ? one : several.arg(count);
    };
    return QStringList{
        describe(ArtifactState::Quarantined, Tr::tr("Another file of this task is quarantined."),
                 Tr::tr("%L1 other files of this task are quarantined.")),
        describe(ArtifactState::Checking, Tr::tr("Another file of this task is still being checked."),
                 Tr::tr("%L1 other files of this task are still being checked."))}
        .join(' ')
        .trimmed();
}

} // namespace countersign::ui
