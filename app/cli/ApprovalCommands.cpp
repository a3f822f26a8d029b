#include "Content.h"
#include "Format.h"
#include "Terminal.h"
#include "base/Limits.h"
#include "base/Text.h"
#include "base/Units.h"
#include "decision/Envelope.h"
#include "operations/Receipts.h"
#include "operations/ReviewSet.h"
#include "platform/File.h"
#include "policy/MailTerms.h"

namespace countersign::cli {
namespace {

constexpr Option kWaitOption{"--wait", Option::Flag, "Return when the delivery has settled"};

Result<Outcome> handIn(const Invocation& call, Client& client, const QByteArray& envelope)
{
    const DeliveryView delivery = TRY(client.ask(RelayApproval(), envelope));
    if (call.has("--wait") && delivery.state == DeliveryState::Waiting)
        say(deliveryOutcome(delivery).text);
    return deliveryOutcome(call.has("--wait") ? TRY(awaitDelivery(client, delivery.id)) : delivery);
}

Result<> showAndAsk(Client& client, const ReviewSet& set, const QString& sentence)
{
    QStringList parts;
    for (const Review& file : set.files) {
        // A table's first rows stand for the rest. A call's first arguments do not.
        const QString rows
            = TRY(contentOutcome(client, file.artifact, orEmpty(file.artifact.action) ? 500 : 10)).text;
        parts << describeArtifact(file.artifact) << rows;
    }
    return confirm((parts << sentence).join("\n\n"),
                   "With no terminal to confirm at, say which bytes you approve with --digest.");
}

/// The files that were named, each of which must have the digest that was given for it.
Result<std::vector<Review>> namedFiles(const Invocation& call, Client& client)
{
    QStringList ids;
    QStringList digests = call.values("--digest");
    // In "--digest HEX HEX", only the first belongs to the option as far as the parser knows.
    for (const QString& word : call.values("ARTIFACT"))
        (call.has("--digest") && Digest::parse(word.toLower()) ? digests : ids) << word;
    if (!digests.isEmpty() && digests.size() != ids.size())
        return fail(ErrorCode::Usage, "Give one --digest for each artifact, in the same order.");
    std::vector<Review> files;
    for (qsizetype index = 0; index < ids.size(); ++index) {
        files.push_back(TRY(Review::fetchChecked(client, ids[index])));
        if (!digests.isEmpty()
            && TRY(Digest::parse(digests[index].toLower())) != files.back().artifact.sha256)
            return fail(ErrorCode::ApprovalPayload,
                        QString("That is not the SHA-256 of %1. Review it again.").arg(ids[index]));
    }
    return files;
}

/// A mail's Bcc is not among the bytes that a digest stands for.
Result<> checkBlindCopiesNamed(const Invocation& call, const Offer& offer)
{
    const QStringList blind
        = offer.destination.startsWith("smtp") ? MailRoute::of(offer.destination).blindCopies : QStringList();
    const QStringList named = call.values("--bcc");
    for (const QString& address : named) {
        if (!blind.contains(address, Qt::CaseInsensitive))
            return fail(ErrorCode::ApprovalDestination,
                        QString("It has no Bcc to %1. Review it again.").arg(visible(address)));
    }
    const auto isNamed = [&](const QString& address) { return named.contains(address, Qt::CaseInsensitive); };
    if (call.has("--digest") && !std::ranges::all_of(blind, isNamed))
        return fail(ErrorCode::ApprovalDestination,
                    "This mail has a Bcc, which its SHA-256 does not cover. To approve that too, add: --bcc "
                        + visible(blind.join(" --bcc ")));
    return {};
}

Result<Outcome> runApprove(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const ReviewSet set = TRY(ReviewSet::of(client, TRY(namedFiles(call, client))));
    const Offer offer = TRY(set.offer(call.value("--to")));
    const Duration validity = TRY(call.duration("--expires", offer.maxValidity));
    TRY(checkBlindCopiesNamed(call, offer));
    if (!call.has("--digest"))
        TRY(showAndAsk(client, set, set.sentence(offer, validity)));

    const Statement approval = TRY(set.approval(client, offer, validity, call.value("--reason")));
    const QByteArray envelope = TRY(signApproval(client, approval, offer));
    if (!call.has("--out"))
        return handIn(call, client, envelope);
    TRY(writePrivateFile(call.value("--out"), envelope + '\n'));
    QJsonObject written{{"artifact", approval.binding.artifact},
                        {"destination", offer.destination},
                        {"envelope", call.value("--out")},
                        {"expires", formatTime(approval.expires)}};
    if (approval.isForSet())
        written["files"] = encode(approval.setFiles());
    return Outcome{written, "Signed, but not sent. To send it: countersign relay " + call.value("--out")};
}

/// Mail and editors may have added a byte-order mark or changed the encoding. Neither is signed.
Result<QByteArray> readTextFile(const QString& path)
{
    return decodeSavedText(TRY(readSmallFile(path, kMaxReceiptBytes))).toUtf8();
}

Result<Outcome> runRelay(const Invocation& call)
{
    const QByteArray envelope = TRY(readTextFile(call.value("FILE")));
    Client client = TRY(call.logIn());
    return handIn(call, client, envelope);
}

Result<> checkIsFor(const Invocation& call, const QString& destination)
{
    if (call.has("--to") && call.value("--to") != destination)
        return fail(ErrorCode::ApprovalDestination,
                    "The file was approved for another address: " + destination);
    return {};
}

Result<Outcome> runVerify(const Invocation& call)
{
    const PublicKey key = TRY(PublicKey::fromPem(TRY(readTextFile(call.value("--key")))));
    const QByteArray text = TRY(readTextFile(call.value("ENVELOPE")));
    if (const auto receipt = receiptIn(text)) {
        const CheckedReceipt checked = TRY(checkReceipt(*receipt, key, call.value("FILE")));
        TRY(checkIsFor(call, checked.destination));
        return sentenceOutcome(checked);
    }

    const Envelope envelope = TRY(Envelope::parse(text).map_error([&](const Error& error) {
        return Error{error.code, call.value("ENVELOPE") + ": " + error.message};
    }));
    const Statement statement = TRY(envelope.open(key));
    const QString& destination = statement.binding.destination;
    if (statement.action != Action::Approve)
        return fail(ErrorCode::ApprovalSignature,
                    QString("What was signed is \"%1\", not an approval.").arg(nameOf(statement.action)));
    const Covered covered = TRY(checkCovers(statement, call.value("FILE")));
    TRY(checkIsFor(call, destination));
    TRY(checkInDate(statement, systemTime()));
    return Outcome{QJsonObject{{"verified", true},
                               {"signer", statement.signer},
                               {"name", covered.name},
                               {"sha256", covered.sha256.hex()},
                               {"destination", destination},
                               {"expires", formatTime(statement.expires)}},
                   QString("%1 approved these bytes for %2, until %3.")
                       .arg(visible(statement.signer), visible(destination), formatTime(statement.expires))};
}

} // namespace

Commands approvalCommands()
{
    return {
        {"approve",
         "Sign that these bytes may go to this destination, once",
         {{"ARTIFACT", Option::List, "Its id, from queue or run. Several of one task's are signed as a set"},
          {"--to", Option::Required, "One of the policy's effects, as policy show lists them", "EFFECT"},
          {"--digest", Option::Repeated,
           "The SHA-256 that you reviewed, for each file in turn. Without it, you are asked", "HEX"},
          {"--bcc", Option::Repeated, "With --digest, each address that a mail goes to by Bcc", "ADDRESS"},
          {"--expires", Option::Optional, "How long it holds (the most that the policy allows)", "D"},
          {"--reason", Option::Optional, "Signed and kept with it", "R"},
          {"--out", Option::Optional, "Only sign, and write the envelope here", "FILE"},
          kWaitOption},
         runApprove},
        {"relay",
         "Hand a signed approval to the executor",
         {{"FILE", Option::Required, "From approve --out"}, kWaitOption},
         runRelay},
        {"verify",
         "Check an approval or a receipt, offline: signature, digest, destination and expiry",
         {{"ENVELOPE", Option::Required, "The signed approval, or a receipt"},
          {"FILE", Option::Required, "The file that it should cover, or a set's folder"},
          {"--key", Option::Required,
           "The signer's public key, from person show. For a receipt, the log's, from audit key", "PEM"},
          {"--to", Option::Optional, "Refuse unless it is for this full address", "URL"}},
         runVerify}};
}

} // namespace countersign::cli
