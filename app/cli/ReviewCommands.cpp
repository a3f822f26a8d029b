#include "Content.h"
#include "Format.h"
#include "RowNumbers.h"
#include "base/Json.h"
#include "findings/MediaTypes.h"
#include "operations/Marks.h"
#include "operations/RemoteFile.h"
#include "operations/Review.h"
#include "policy/MailTerms.h"

#include <QRegularExpression>

namespace countersign::cli {
namespace {

constexpr Option kReasonOption{"--reason", Option::Required, "Why. It is signed and kept", "R"};

Result<Outcome> runQueue(const Invocation& call)
{
    return listOutcome(TRY(TRY(call.logIn()).list(ListQueue{call.value("--search")})),
                       "Nothing is waiting for you.", &ArtifactView::id, &ArtifactView::state,
                       &ArtifactView::name, &ArtifactView::proof, &ArtifactView::size, &ArtifactView::policy,
                       &ArtifactView::requester);
}

Outcome listInFull(const std::vector<ArtifactView>& artifacts, const QString& ifEmpty)
{
    QStringList described;
    std::ranges::transform(artifacts, std::back_inserter(described), describeArtifact);
    return {encode(artifacts), described.isEmpty() ? ifEmpty : described.join("\n\n")};
}

Result<Outcome> runQuarantine(const Invocation& call)
{
    return listInFull(
        TRY(TRY(call.logIn()).list(ListQueue{.search = call.value("--search"), .quarantine = true})),
        "Nothing is quarantined.");
}

Result<Outcome> runReturned(const Invocation& call)
{
    return listInFull(TRY(TRY(call.logIn()).list(ListReturned())), "Nothing has been returned to you.");
}

Result<std::vector<RowComment>> commentsIn(const Invocation& call, Client& client, const Review& review)
{
    const qint64 sheet = TRY(call.count("--sheet", 1));
    std::vector<RowComment> comments;
    if (call.has("--queried")) {
        const MarkSheet marks = TRY(fetchMarks(client, review.id()));
        comments = TRY(commentsFrom(client, review, marks));
    }
    for (const QString& given : call.values("--comment")) {
        const qint64 row = given.section('=', 0, 0).toLongLong();
        if (row < 1)
            return fail(
                ErrorCode::Usage,
                QString("--comment takes ROW=TEXT, with the row's number under the header, not \"%1\".")
                    .arg(given));
        const qint64 number = TRY(numberInSheet(client, review, sheet, row));
        comments.push_back(commentOn(review, sheet - 1, row - 1, number, given.section('=', 1)));
    }
    return comments;
}

/// Whom a mail would go to. Only its reviewers are told.
std::optional<Outcome> recipientsOutcome(Client& client, const ArtifactView& artifact)
{
    if (artifact.mediaType != kMail || !orEmpty(artifact.action))
        return std::nullopt;
    const Review review = Review::fetch(client, artifact.id).value_or(Review());
    for (const Offer& offer : review.offers) {
        if (!offer.destination.startsWith("smtp"))
            continue;
        const MailRoute route = MailRoute::of(offer.destination);
        Rows facts{{"to", route.recipients.join(", ")}, {"bcc", route.blindCopies.join(", ")}};
        std::erase_if(facts, [](const QStringList& fact) { return fact.back().isEmpty(); });
        return Outcome{QJsonObject{{"recipients", QJsonObject{{"to", toJsonArray(route.recipients)},
                                                              {"bcc", toJsonArray(route.blindCopies)}}}},
                       alignColumns(facts)};
    }
    return std::nullopt;
}

Result<Outcome> runShow(const Invocation& call)
{
    const qint64 wanted = TRY(call.count("--rows", call.has("--member") ? 20 : 0));
    Client client = TRY(call.logIn());
    const ArtifactView artifact = TRY(client.ask(GetArtifact{call.value("ARTIFACT")}));
    const Inspection inspection = artifact.inspection();
    Outcome outcome{encode(artifact), describeArtifact(artifact)};
    if (artifact.state != ArtifactState::Checking)
        outcome.text += '\n' + describeChecks(inspection);
    if (const auto recipients = recipientsOutcome(client, artifact))
        append(outcome, *recipients);
    for (const qint64 page : wanted > 0 ? std::vector<qint64>() : pagesOfMail(inspection))
        outcome.text += QString("\nIt has an HTML part. To read that: countersign show %1 --member %2")
                            .arg(artifact.id)
                            .arg(page + 1);
    const RemoteFile file{{artifact.id, TRY(chosenMember(call, inspection))}};
    TRY(writeChosenPage(call, [&](const PictureRequest& page) { return file.picture(client, page); }));
    if (wanted > 0)
        append(outcome, TRY(contentOutcome(client, artifact, wanted, file.member)));
    return outcome;
}

Result<Outcome> runClean(const Invocation& call)
{
    Client client = TRY(call.logIn());
    return makeCleanCopy(client, call.value("ARTIFACT")).map(checkedOutcome);
}

Result<PageArea> areaIn(const QString& given)
{
    static const QRegularExpression form(R"(\A(\d{1,6}):([\d.]+),([\d.]+),([\d.]+),([\d.]+)\z)");
    const QRegularExpressionMatch parts = form.match(given);
    const auto side = [&](int group) { return parts.captured(group).toDouble() / 100; };
    if (!parts.hasMatch())
        return fail(ErrorCode::Usage, QString("--area takes PAGE:LEFT,TOP,WIDTH,HEIGHT, in percent of the "
                                              "page, as in 1:10,20,50,5, not \"%1\".")
                                          .arg(given));
    return PageArea{parts.captured(1).toLongLong() - 1, {side(2), side(3), side(4), side(5)}};
}

Result<Outcome> runRedact(const Invocation& call)
{
    Omissions omissions{{}, call.values("--text"), call.values("--column")};
    for (const QString& given : call.values("--finding")) {
        bool isNumber = false;
        omissions.findings.push_back(given.toLongLong(&isNumber));
        if (!isNumber)
            return fail(
                ErrorCode::Usage,
                QString("--finding takes a finding's number, as show lists it, not \"%1\".").arg(given));
    }
    for (const QString& given : call.values("--area"))
        omissions.areas.push_back(TRY(areaIn(given)));
    if (omissions.isEmpty())
        return fail(ErrorCode::Usage, "Say what to remove, with --finding, --text, --column or --area. To "
                                      "remove all that is hidden, use clean.");
    Client client = TRY(call.logIn());
    const ArtifactView original = TRY(client.ask(GetArtifact{call.value("ARTIFACT")}));
    return redact(client, original, omissions).map(checkedOutcome);
}

Result<Outcome> runCheckStop(const Invocation& call)
{
    const ArtifactView artifact = TRY(TRY(call.logIn()).ask(StopCheck{call.value("ARTIFACT")}));
    return Outcome{encode(artifact), describeArtifact(artifact)};
}

template <Action action>
Result<Outcome> runVerdict(const Invocation& call)
{
    Client client = TRY(call.logIn());
    Review review = TRY(Review::fetchForVerdict(client, call.value("ARTIFACT")));
    review.artifact.sha256 = TRY(call.digest("--digest", review.artifact.sha256));
    const std::vector<RowComment> comments = TRY(commentsIn(call, client, review));
    const ArtifactView artifact
        = TRY(submitVerdict(client, review, action, call.value("--reason"), comments));
    const bool isStranded = action == Action::Release && review.offers.empty();
    return Outcome{encode(artifact),
                   describeArtifact(artifact)
                       + (isStranded ? "\nThe policy sends this file nowhere, so nobody can approve it." : "")
                       + (artifact.warning ? '\n' + *artifact.warning : QString())};
}

} // namespace

Commands reviewCommands()
{
    constexpr Option kSearch{"--search", Option::Optional,
                             "Words, and any of is:mine, is:signed, is:ready, is:returned, is:checking, "
                             "is:quarantined, policy:P, from:N, cause:C, older:D and expires:D",
                             "S"};
    return {
        {"queue", "List what waits on you", {kSearch}, runQueue},
        {"show",
         "Show an artifact, with its findings and deliveries",
         {kArtifactArgument,
          {"--rows", Option::Optional, "Also show this many of its rows, lines and members", "N"},
          kMemberOption,
          kPageOption,
          kPageFileOption,
          kRevealOption},
         runShow},
        {"reject",
         "Sign that an artifact must never be sent",
         {kArtifactArgument, kReasonOption, kDigestCheckOption},
         runVerdict<Action::Reject>},
        {"return",
         "Send an artifact back to its requester, for a new version",
         {kArtifactArgument,
          kReasonOption,
          {"--comment", Option::Repeated, "On one row, counted from 1 under the header", "ROW=TEXT"},
          {"--queried", Option::Flag, "With a comment on each row that you have marked as queried"},
          kSheetOption,
          kDigestCheckOption},
         runVerdict<Action::Return>},
        {"returned", "List your files that were returned, with the reviewers' comments", {}, runReturned},
        {"revoke",
         "Void every unspent approval of an artifact",
         {kArtifactArgument, kReasonOption, kDigestCheckOption},
         runVerdict<Action::Revoke>},
        {"quarantine", "List quarantined files, and why each is held", {kSearch}, runQuarantine},
        {"release",
         "Sign that a quarantined file may go on to review, in spite of its findings",
         {kArtifactArgument,
          {"--digest", Option::Required, "The SHA-256 that you looked at", "HEX"},
          kReasonOption},
         runVerdict<Action::Release>},
        {"delete",
         "Erase a quarantined file's content. Its history stays",
         {kArtifactArgument, kReasonOption, kDigestCheckOption},
         runVerdict<Action::Delete>},
        {"clean",
         "Make a new artifact without all that this one hides, and check it afresh",
         {kArtifactArgument},
         runClean},
        {"redact",
         "Make a new artifact in the same format without what you name, and check it afresh",
         {kArtifactArgument,
          {"--finding", Option::Repeated, "The cause of this finding, numbered from 1 as show lists them",
           "N"},
          {"--text", Option::Repeated, "These words, in any case and wherever they stand", "WORDS"},
          {"--column", Option::Repeated, "A table's column, by its heading or letter", "NAME"},
          {"--area", Option::Repeated, "Part of a PDF's page or of a picture, in percent, as in 1:10,20,50,5",
           "PAGE:LEFT,TOP,WIDTH,HEIGHT"}},
         runRedact},
        {"check", "Checks that are running"},
        {"check stop",
         "End an artifact's checks. It is quarantined as uninspected",
         {kArtifactArgument},
         runCheckStop},
        {"hold",
         "Bar an artifact's deletion, and that of its task's inputs and output",
         {kArtifactArgument, kReasonOption},
         runVerdict<Action::Hold>},
        {"unhold", "Lift that bar", {kArtifactArgument, kReasonOption}, runVerdict<Action::Unhold>}};
}

} // namespace countersign::cli
