#include "executor/workflow/Inputs.h"

#include "base/Json.h"
#include "base/Units.h"
#include "executor/access/NamedInputs.h"
#include "sandbox/SpareInspectors.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace countersign {
namespace {

constexpr Duration kSourcePatience = 30s;

Result<> checkSize(const InputRule& rule, qint64 size)
{
    if (size <= rule.maxSize)
        return {};
    return fail(ErrorCode::InputInvalid, QString("The input \"%1\" is larger than its limit of %2.")
                                             .arg(rule.name, describeSize(rule.maxSize)));
}

QString extensionOf(const QString& fileName)
{
    static const QRegularExpression extension(R"((\.tar)?\.[A-Za-z0-9]{1,16}\z)");
    return extension.match(fileName).captured();
}

/// A copy, since the leak check must later see the file as it was when the task read it.
Result<Upload> copyInput(const InputRule& rule, const QString& path,
                         const std::function<Result<>(const PathFacts&)>& checkOpened, Outbound& outbound,
                         const Blobs& blobs, const std::stop_token& stop)
{
    const auto reader = TRY(outbound.start(patienceWith(path, kSourcePatience, stop)));
    const PathFacts opened = TRY(reader->ask(OpenFile{path}));
    TRY(checkOpened(opened));
    TRY(checkSize(rule, opened.size));
    TRY(blobs.checkRoom(opened.size));
    const auto copy = TRY(blobs.draft());
    for (QByteArray chunk; !(chunk = TRY(reader->exchange(ReadChunk())).body).isEmpty();) {
        TRY(checkSize(rule, copy->file().size() + chunk.size()));
        TRY(copy->write(chunk));
    }
    return Upload{path, copy};
}

Result<Upload> holdStored(const InputRule& rule, Upload given, const Blobs& blobs)
{
    given.content = TRY(blobs.draftOf(given.stored));
    TRY(checkSize(rule, given.content->file().size()));
    return given;
}

} // namespace

Result<InputRecord> prepareInput(const InputRule& rule, const InputOrder& order, const Blobs& blobs,
                                 const std::stop_token& stop)
{
    const Upload given = TRY(contentOf(rule, order, blobs, stop));
    const bool isFromPath
        = !rule.source.isEmpty() || !(order.uploads[rule.name].isRequestersOwn() || given.stored != Digest());
    InputRecord input{.name = rule.name,
                      .fileName = rule.name + extensionOf(given.fileName),
                      .path = isFromPath ? given.fileName : QString(),
                      .artifact = given.artifact,
                      .classification = given.classification};
    if (rule.columns.empty() || (order.isForComparison && rule.confidential.isEmpty())) {
        input.digest = input.original = TRY(given.content->finish());
        return input;
    }

    const auto narrowed = TRY(blobs.draft());
    InspectorCell inspector = TRY(order.spares ? order.spares->take(stop) : InspectorCell::start(stop));
    const auto keep = [&](QByteArrayView bytes) -> Result<> {
        if (narrowed->file().size() > kMaxFileBytes) // A workbook grows as it is unpacked.
            return fail(ErrorCode::InputInvalid,
                        QString("as a table, it is larger than %1.").arg(describeSize(kMaxFileBytes)));
        return narrowed->write(bytes);
    };
    input.kinds = TRY(inspector.narrow(given.content->file(), rule.guard().spec(), keep));
    input.fileName = rule.name + ".csv";
    input.digest = TRY(narrowed->finish());
    input.original = TRY(given.content->finish());
    return input;
}

Result<Upload> contentOf(const InputRule& rule, const InputOrder& order, const Blobs& blobs,
                         const std::stop_token& stop)
{
    const PathJudge judge(*order.outbound, order.home, stop);
    if (!rule.source.isEmpty()) {
        const auto isGranted = [&](const PathFacts& opened) -> Result<> {
            if (!judge.checkGranted(order.tenant, rule.source, opened))
                return fail(ErrorCode::InputInvalid, "its source leads outside the folders granted to this "
                                                     "tenant, which only the operator can change.");
            return {};
        };
        return copyInput(rule, rule.source, isGranted, *order.outbound, blobs, stop);
    }
    Upload given = order.uploads[rule.name];
    if (given.content)
        return given;
    if (given.stored != Digest())
        return holdStored(rule, given, blobs);
    if (order.tenant.folders.isEmpty() || !given.fileName.startsWith('/')
        || given.fileName.contains(QChar::Null))
        return notNameable(order, rule);
    const auto mayName = [&](const PathFacts& file) { return checkMayName(judge, order, rule, file); };
    TRY(judge.look(given.fileName).and_then(mayName));
    return copyInput(rule, given.fileName, mayName, *order.outbound, blobs, stop);
}

Result<> checkUpload(const Policy& policy, const QString& name, qint64 size)
{
    const InputRule* rule = policy.input(name);
    if (!rule) {
        QStringList known;
        for (const InputRule& input : policy.inputs)
            known.append(input.name);
        return fail(ErrorCode::InputInvalid,
                    QString("The policy has no input \"%1\". It takes: %2.")
                        .arg(name.left(80), known.isEmpty() ? "none" : known.join(", ")));
    }
    if (!rule->source.isEmpty())
        return fail(
            ErrorCode::InputInvalid,
            QString("The policy reads \"%1\" from a source of its own, which a request cannot replace.")
                .arg(name));
    return checkSize(*rule, size);
}

Result<> checkInputsComplete(const Policy& policy, const Uploads& uploads)
{
    for (const ArtifactRule& artifact : policy.artifacts) {
        for (const ColumnRule& column : artifact.content.columns) {
            const InputRule* input = column.citesSources() ? nullptr : policy.input(column.fromInput());
            if (input && input->source.isEmpty() && !uploads.contains(input->name))
                return fail(ErrorCode::InputInvalid,
                            QString("The input \"%1\" is missing, and the policy checks %2 against it.")
                                .arg(input->name, artifact.file));
        }
    }
    return {};
}

Result<std::vector<InputRecord>> prepareInputs(const InputOrder& order, const Blobs& blobs,
                                               const std::stop_token& stop)
{
    std::vector<InputRecord> inputs;
    for (const InputRule& rule : order.terms.inputs) {
        if (rule.source.isEmpty() && !order.uploads.contains(rule.name))
            continue;
        const auto input = prepareInput(rule, order, blobs, stop);
        if (!input)
            return fail(input.error().code,
                        QString("The input \"%1\" cannot be used: %2").arg(rule.name, input.error().message));
        inputs.push_back(*input);
    }
    std::ranges::copy(order.earlierFiles, std::back_inserter(inputs));
    const Digest parameters = TRY(blobs.put(compactJson(order.parameters)));
    inputs.push_back({"params", "params.json", parameters, parameters});
    return inputs;
}

} // namespace countersign
