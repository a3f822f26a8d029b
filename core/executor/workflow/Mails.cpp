#include "executor/workflow/Mails.h"

#include "sandbox/InspectorCell.h"

namespace countersign {

StoredOutput readiedToMail(StoredOutput output, const Policy& terms, const Blobs& blobs)
{
    if (!terms.mails(output.name))
        return output;
    output.action.emplace();
    const auto rewrite = [&]() -> Result<StoredOutput> {
        const File content = TRY(blobs.open(output.digest));
        const auto draft = TRY(blobs.draft());
        const QStringList blindCopies = TRY(
            TRY(InspectorCell::start({})).readyToMail({output.name, &content}, [&](QByteArrayView bytes) {
                return draft->write(bytes);
            }));
        const Digest digest = TRY(draft->finish());
        return StoredOutput{output.name, digest, draft->file().size(), output.state,
                            ActionTerms{blindCopies}};
    };
    return rewrite().value_or(output);
}

Attempt withMailsReadied(Attempt attempt, const LiveTask& live)
{
    for (StoredOutput& output : attempt.outputs)
        output = readiedToMail(output, live.terms, live.blobs);
    return attempt;
}

} // namespace countersign
