#include "operations/ReviewSet.h"

#include "api/Sets.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"

#include <span>

namespace countersign {

Result<ReviewSet> ReviewSet::of(Client& client, std::vector<Review> shown)
{
    if (shown.size() == 1)
        return ReviewSet{shown, shown.front().offers};
    std::ranges::sort(shown, precedesInSet, [](const Review& file) { return file.artifact.name; });
    GetSetOffers asked;
    std::ranges::transform(shown, std::back_inserter(asked.artifacts), &Review::id);
    const SetOffers found = TRY(client.ask(asked));
    return ReviewSet{std::move(shown), found.offers};
}

Result<Offer> ReviewSet::offer(const QString& effect) const
{
    if (files.size() == 1)
        return files.front().offer(effect);
    const auto asking = std::ranges::find_if(
        files, [](const Review& file) { return file.artifact.askedEffect.has_value(); });
    return chooseOffer(offers, effect,
                       asking == files.end() ? QString() : orEmpty(asking->artifact.askedEffect));
}

qint64 ReviewSet::size() const
{
    qint64 bytes = 0;
    for (const Review& file : files)
        bytes += file.artifact.size;
    return bytes;
}

QString ReviewSet::sentence(const Offer& chosen, Duration validity) const
{
    if (files.size() == 1)
        return files.front().sentence(chosen, validity);
    return Tr::tr("Send %1 (%2) together to %3, once, within %4.")
        .arg(counted(std::ssize(files), "file"), describeSize(size()), visible(chosen.destination),
             describeDuration(validity));
}

Result<Statement> ReviewSet::approval(const Client& client, const Offer& chosen, Duration validity,
                                      const QString& reason) const
{
    Statement approve = TRY(files.front().approval(client, chosen, validity, reason));
    for (const Review& file : std::span(files).subspan(1)) {
        const Statement alone = file.statement(client, Action::Approve, reason);
        approve.further.push_back({alone.subjectName, alone.subjectDigest, alone.binding});
    }
    return approve;
}

} // namespace countersign
