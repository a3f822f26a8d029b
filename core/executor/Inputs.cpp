#include "executor/Inputs.h"

#include "base/Json.h"
#include "base/Units.h"
#include "executor/Access.h"
#include "sandbox/InspectorCell.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace countersign {
namespace {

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

/// A copy, since the leak check must later see the source as it was when the task read it.
Result<Upload> copySource(const InputRule& rule, const InputOrder& order, const Blobs& blobs)
{
    const File source = TRY(openSource(rule, order.home, order.tenant));
    const auto copy = TRY(blobs.draft());
    TRY(source.readInChunks([&](QByteArrayView bytes) -> Result<> {
        TRY(checkSize(rule, copy->file().size() + bytes.size()));
        return copy->write(bytes);
    }));
    return Upload{rule.source, copy};
}

Result<InputRecord> prepareInput(const InputRule& rule, const InputOrder& order, const Blobs& blobs,
                                 const std::stop_token& stop)
{
    const Upload given
        = rule.source.isEmpty() ? order.uploads[rule.name] : TRY(copySource(rule, order, blobs));
    if (rule.columns.empty()) {
        const Digest whole = TRY(given.content->finish());
        return InputRecord{rule.name, rule.name + extensionOf(given.fileName), whole, whole};
    }

    const auto narrowed = TRY(blobs.draft());
    InspectorCell inspector = TRY(InspectorCell::start(stop));
    TRY(inspector.narrow(
        given.content->file(), rule.sheet, rule.columns, rule.numbers, [&](QByteArrayView bytes) -> Result<> {
            if (narrowed->file().size() > kMaxFileBytes) // A workbook grows as it is unpacked.
                return fail(ErrorCode::InputInvalid,
                            QString("as a table, it is larger than %1.").arg(describeSize(kMaxFileBytes)));
            return narrowed->write(bytes);
        }));
    const Digest digest = TRY(narrowed->finish());
    const Digest original = TRY(given.content->finish());
    return InputRecord{rule.name, rule.name + ".csv", digest, original};
}

} // namespace

Result<File> openSource(const InputRule& rule, const Home& home, const TenantRecord& tenant)
{
    File file = TRY(File::openToRead(rule.source));
    // Judged by where the open file really is, so that a link swapped in meanwhile gains nothing.
    if (!grantedPath(home, tenant, file.resolvedPath()))
        return fail(ErrorCode::InputInvalid, "its source leads outside the folders granted to this tenant.");
    TRY(checkSize(rule, file.size()));
    return file;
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
    const Digest parameters = TRY(blobs.put(compactJson(order.parameters)));
    inputs.push_back({"params", "params.json", parameters, parameters});
    return inputs;
}

} // namespace countersign
