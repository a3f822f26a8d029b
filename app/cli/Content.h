#pragma once

#include "Command.h"
#include "operations/RemoteFile.h"

namespace countersign::cli {

/// Where a file's rows and lines come from: a cell of our own, or the executor.
struct ContentSource {
    std::function<Result<Page>(const PageRequest&)> rows;
    std::function<Result<Lines>(const PageRequest&)> lines;
};

constexpr Option kMemberOption{"--member", Option::Optional,
                               "Show this file inside it, by its number in the list", "N"};

constexpr Option kPageOption{"--page", Option::Optional,
                             "Draw this page as the console does, into the file that --out names", "N"};
constexpr Option kPageFileOption{"--out", Option::Optional, "Where to write that page, as a PNG picture",
                                 "FILE"};
constexpr Option kRevealOption{"--show-hidden", Option::Flag, "Draw it with its hidden parts shown"};

/// Writes the page that `--page` names, if it names one.
Result<> writeChosenPage(const Invocation& call,
                         const std::function<Result<Picture>(const PictureRequest&)>& draw);

/// The position that `--member` names, or -1.
Result<qint64> chosenMember(const Invocation& call, const Inspection& inspection);

/// The positions of the members that are a mail's body in HTML.
std::vector<qint64> pagesOfMail(const Inspection& inspection);

/// The first `count` rows of each table and lines of text, and the members. The JSON has `tables`, `text`,
/// `page_count` and `members`.
Result<Outcome> contentOutcome(const Inspection& outline, qint64 count, const ContentSource& source);

/// The same, for an artifact as the executor describes it. The text has a mail's HTML body too.
Result<Outcome> contentOutcome(Client& client, const ArtifactView& artifact, qint64 count,
                               qint64 member = -1);

/// The same, for a file of the executor's. Where it has given no outline, asking for one gets its reason.
Result<Outcome> contentOutcome(Client& client, const RemoteFile& file, const std::optional<Inspection>& known,
                               qint64 count);

/// Adds another outcome's text and fields.
void append(Outcome& outcome, const Outcome& more);

/// Which scanners ran, and what the checks could not tell.
QString describeChecks(const Inspection& inspection);

} // namespace countersign::cli
