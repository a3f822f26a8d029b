// What becomes of an approval once it is handed in.

#include "Walk.h"

namespace countersign::test {

void Walk::relay(const Pocketed& pocketed)
{
    const Model::Signature& signature = pocketed.signature;
    const QString flaw = m_model.flawIn(signature);
    note(flaw.isEmpty() ? "hand in" : "hand in, " + flaw,
         QString("#%1: %2, by %3").arg(signature.serial).arg(describe(signature.parcel), signature.signer));
    const Model::Answer answer = m_model.relay(signature);
    if (answer == Model::Answer::Send) {
        send(pocketed);
        return;
    }
    const auto delivery = as("owner").ask(RelayApproval(), pocketed.envelope);
    agree("relay", answer == Model::Answer::Wait, outcomeOf(delivery));
    if (delivery) {
        note(signature.parcel.files.size() > 1 ? "set waiting" : "file waiting");
        expect(delivery->state == DeliveryState::Waiting, "It went with too few approvals.");
    }
}

DeliveryView Walk::outcome(const DeliveryId& id) const
{
    return must(as("owner").askUntil(
        GetDelivery{id}, [](const DeliveryView& now) { return now.state != DeliveryState::Sending; }));
}

void Walk::send(const Pocketed& pocketed)
{
    const Parcel& parcel = pocketed.signature.parcel;
    const bool isAction = parcel.effect == Model::kMail || parcel.effect == Model::kTool;
    const Mishap mishap = m_model.isDiskFull()
                              ? Mishap::None
                              : (isAction ? m_mishapsOfActions : m_mishapsOfFiles).deal(m_dice);
    const bool isInterrupted = mishap == Mishap::Crash || mishap == Mishap::Pause;
    const bool isAnswered = parcel.effect != Model::kMute && !isInterrupted && mishap != Mishap::LostAnswer;
    if (isAction)
        m_scene.to().behave(parcel.effect, isAnswered      ? Manner::Well
                                           : isInterrupted ? Manner::Silent
                                                           : Manner::HangUp);

    const qsizetype before = m_scene.receivedBy(parcel.effect).size();
    const auto hasArrived = [&] { return m_scene.receivedBy(parcel.effect).size() > before; };
    const QByteArray content = m_made[parcel.files.back()].content;
    const auto store = [&](const QByteArray& bytes) {
        const QString blob = "home/blobs/" + Digest::of(content).hex();
        QFile::remove(m_scene.site().path(blob)); // It is read-only.
        m_scene.site().write(blob, bytes);
    };
    if (mishap == Mishap::Rot) {
        awaitChecks();
        store(QByteArray(content).replace(kContentMark, "ROTTEN"));
    }
    const auto delivery = as("owner").ask(RelayApproval(), pocketed.envelope);
    agree("relay", true, outcomeOf(delivery));
    if (mishap == Mishap::Rot) {
        note("let the stored bytes rot, and retry");
        expect(outcome(delivery->id).unsent && !hasArrived(), "Bytes that nobody signed were sent.");
        store(content);
        agree("retry", true, outcomeOf(as("owner").ask(RetryDelivery{delivery->id})));
    } else if (isInterrupted) {
        await(hasArrived, "It was never sent.");
        note(mishap == Mishap::Crash ? "crash while sending" : "pause while sending");
        if (mishap == Mishap::Pause)
            togglePause();
        crash(); // Even after a pause, the executor would wait for the answer until its timeout.
    }

    const DeliveryView settled = outcome(delivery->id);
    note((settled.isSet() ? "set" : parcel.effect) + ' ' + nameOf(settled.state), settled.detail);
    const DeliveryState arrived = isAction ? DeliveryState::Accepted : DeliveryState::Verified;
    expect(settled.state == (isAnswered ? arrived : DeliveryState::Uncertain), "That is not how it ended.");
    if (isAnswered)
        m_model.settle(parcel, true);
    checkRequester(parcel.files[0]);
}

/// It cannot be retried. It is looked for, and unless it is found a person says what became of it.
void Walk::settleUncertain()
{
    if (m_model.uncertain().empty())
        return;
    const Parcel parcel = m_dice.oneOf(m_model.uncertain());
    note("settle", describe(parcel));
    Caller owner = as("owner");
    const Review review = must(Review::fetchChecked(owner, m_made[parcel.files[0]].id));
    const auto delivery = std::ranges::find_if(review.artifact.deliveries, [&](const DeliveryView& each) {
        return each.effect == parcel.effect && each.state == DeliveryState::Uncertain;
    });
    expect(delivery != review.artifact.deliveries.end(), "It is not uncertain.");
    agree("retry", false, outcomeOf(owner.ask(RetryDelivery{delivery->id})));

    const QUrl place(delivery->destination);
    const bool isThere = place.isLocalFile() && QFile::exists(place.toLocalFile());
    const DeliveryState found = must(owner.ask(ReconcileDelivery{delivery->id})).state;
    note("reconciled as " + nameOf(found));
    expect(found == DeliveryState::Uncertain || isThere, "It was found where it is not.");
    const bool hasArrived = found == DeliveryState::Verified || m_dice.chance(2);
    m_model.settle(parcel, hasArrived);
    if (found == DeliveryState::Verified)
        return;
    Statement mark
        = review.statement(owner, hasArrived ? Action::MarkArrived : Action::MarkLost, "They said so");
    mark.binding.effect = delivery->effect;
    mark.binding.destination = delivery->destination;
    agree(nameOf(mark.action), true,
          outcomeOf(owner.ask(MarkDelivery{delivery->id}, m_scene.signedBy("owner", mark))));
}

} // namespace countersign::test
