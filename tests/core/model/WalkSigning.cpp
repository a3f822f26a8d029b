// How a reviewer looks at files and signs for them, honestly or not.

#include "Walk.h"
#include "operations/RemoteFile.h"

#include <QThread>

namespace countersign::test {

ReviewSet Walk::look(Client& reviewer, const QList<int>& files)
{
    ReviewSet shown;
    for (const int file : files) {
        const Made& made = m_made[file];
        shown.files.push_back(must(Review::fetchChecked(reviewer, made.id)));
        const RemoteFile remote{{made.id}};
        expect(must(remote.bytes(reviewer, {0, kKiB * 4})) == made.content
                   && shown.files.back().artifact.sha256 == Digest::of(made.content),
               "A reviewer is shown other bytes than they would sign.");
        if (made.extension == ".csv" && m_dice.chance(8)) {
            QString text;
            for (const QStringList& row : must(remote.rows(reviewer, {0, 10})).rows)
                text += row.join(',') + '\n';
            note("read the rows");
            expect(text == QString(made.content).section('\n', 1), "A reviewer is shown other rows: " + text);
        }
    }
    if (const auto set = ReviewSet::of(reviewer, shown.files))
        shown.offers = set->offers;
    return shown;
}

/// Where a console that paid no heed to a refusal would have it go.
QString Walk::likelyDestination(const ReviewSet& shown, const QString& effect) const
{
    const ArtifactView& first = shown.files.front().artifact;
    if (const auto offer = std::ranges::find(shown.offers, effect, &Offer::effect);
        offer != shown.offers.end() && !offer->destination.isEmpty())
        return offer->destination;
    if (effect != Model::kFolder)
        return m_lastOffered.value(effect, m_scene.to().web.url("/hangup/in"));
    const QString folder
        = orEmpty(first.title).mid(3) + ' ' + formatTime(first.created).section('T', 0, 0) + '/';
    return QUrl::fromLocalFile(m_scene.outside("inbox/" + (shown.files.size() > 1 ? folder : first.name)))
        .toString(QUrl::FullyEncoded);
}

Walk::Pocketed Walk::sign(const Parcel& parcel, const QString& signer, const QString& forgedPart)
{
    note("sign as " + signer, describe(parcel));
    QThread::msleep(2); // Signatures are dated to the millisecond, and the model knows which came first.
    Caller owner = as("owner");
    const ReviewSet shown = look(owner, parcel.files);
    const auto offer = shown.offer(parcel.effect);
    agree("offer", m_model.obstacleTo(parcel).isEmpty(), outcomeOf(offer));
    const Offer chosen
        = offer.value_or(Offer{parcel.effect, likelyDestination(shown, parcel.effect), 1, Model::kValidity});
    const Statement statement = must(shown.approval(owner, chosen, Model::kValidity, {}));
    const bool isForged = !forgedPart.isEmpty();
    Pocketed pocketed{m_model.sign(parcel, signer, isForged),
                      isForged ? forged(signer, statement, forgedPart) : m_scene.signedBy(signer, statement)};
    if (offer) {
        m_lastOffered[parcel.effect] = chosen.destination;
        m_pocket.push_back(pocketed);
    }
    return pocketed;
}

/// In a set, it is the last file that is misdescribed.
QByteArray Walk::forged(const QString& signer, Statement statement, const QString& part)
{
    Digest& digest = statement.isForSet() ? statement.further.back().digest : statement.subjectDigest;
    Digest& findings = (statement.isForSet() ? statement.further.back().binding : statement.binding).findings;
    QString& effect = statement.binding.effect;
    note("forge the " + part);
    if (part == "signature") {
        QJsonObject envelope = must(parseStrictJson(m_scene.signedBy(signer, statement)));
        statement.reason = "Something else";
        envelope["signatures"]
            = must(parseStrictJson(m_scene.signedBy(signer, statement))).value("signatures");
        return compactJson(envelope);
    }
    if (part == "destination")
        statement.binding.destination += ".other";
    else if (part == "effect")
        effect = effect == Model::kMute ? Model::kFolder : Model::kMute;
    else
        (part == "digest" ? digest : findings) = Digest::of(QByteArray("other"));
    return m_scene.signedBy(signer, statement);
}

void Walk::decide(Action action, int file)
{
    const QString person = action == Action::Release ? "security" : "owner";
    note("decide", QString("on file %1").arg(file));
    Caller client = as(person);
    const Statement verdict
        = must(Review::fetchChecked(client, m_made[file].id)).statement(client, action, "Why not");
    agree(nameOf(action),
          action == Action::Revoke   ? m_model.revoke(file)
          : action == Action::Reject ? m_model.reject(file)
                                     : m_model.release(file),
          outcomeOf(client.call(requestToDecide(action), {}, m_scene.signedBy(person, verdict))));
    checkRequester(file);
}

} // namespace countersign::test
