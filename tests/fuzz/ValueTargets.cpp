// Small values that people type, and texts that are signed, passed on or merged.

#include "address/TeamAddress.h"
#include "base/Json.h"
#include "base/Text.h"
#include "base/Units.h"
#include "base/WrittenNumbers.h"
#include "crypto/MerkleProofs.h"
#include "diff/LineDiff.h"
#include "findings/TableQuery.h"
#include "fuzz/Targets.h"
#include "policy/NetworkRule.h"
#include "support/Suite.h"

#include <QJsonDocument>

namespace countersign::test {
namespace {

void fuzzTypedValue(const QByteArray& bytes)
{
    const QString text = decodeSavedText(bytes);
    insist(!text.contains('\r') && !visible(text).contains('\n'));
    insist(parseDuration(text).value_or(Duration()) >= Duration() && parseSize(text).value_or(0) >= 0);
    if (const auto time = parseTime(text))
        insist(formatTime(*time) == text);
    if (const auto address = TeamAddress::parse(text))
        insist(TeamAddress::parse(address->text()) == *address);
    PrivatePair::parse(text);
    for (const Condition& condition : Condition::parseAll(text, {"item", "unit price"}))
        insist(condition.column < 2 && Condition::fromJson(condition.toJson()) == condition);
}

QByteArrayList typedValueSeeds()
{
    return {"15m",
            "1.5 GiB",
            "2030-01-31T09:30:00.000Z",
            TeamAddress{"team.example", 7, Digest::of(QByteArray())}.text().toUtf8(),
            "[fd00::1]:8080",
            R"(bolt "steel nut" item!=a "unit price">=10)"};
}

/// Wrapping can be undone, and leaves an object its fields.
void fuzzPassedJson(const QByteArray& bytes)
{
    const QByteArray wrapped = wrapNumbers(bytes);
    insist(unwrapNumbers(wrapped) == bytes);
    if (const auto strict = parseStrictJson(bytes))
        insist(QJsonDocument::fromJson(wrapped).object().keys() == strict->keys());
}

QByteArrayList passedJsonSeeds()
{
    return {R"({"id": 1, "a": [12345678901234567890, 1.50, -0, 2e3, "\"9"], "b": {"c": 7}})"};
}

const SigningKey& logKey()
{
    static const SigningKey key = must(SigningKey::fromSeed(QByteArray(32, 'l')));
    return key;
}

/// A checkpoint, a proof and two sizes, with tabs between them. Only the seed's own words were signed.
void fuzzCheckpoint(const QByteArray& bytes)
{
    const QByteArrayList parts = bytes.split('\t');
    const auto tree = Checkpoint::verify(QString::fromUtf8(parts.front()), "log", logKey().publicKey());
    insist(!tree || tree->size == 5);
    const auto proof = proofFromJson(QJsonDocument::fromJson(parts.value(1)).array());
    if (!proof)
        return;
    const Checkpoint earlier{"log", parts.value(2).toLongLong(), Digest::of(QByteArray("a"))};
    const Checkpoint later{"log", parts.value(3).toLongLong(), Digest::of(QByteArray("b"))};
    insist(!provesInclusion(*proof, earlier.size, earlier.root, later));
    insist(!provesConsistency(*proof, earlier, later) || earlier.size == 0);
}

QByteArrayList checkpointSeeds()
{
    const Digest root = Digest::of(QByteArray());
    return {Checkpoint{"log", 5, root}.sign(logKey()).toUtf8() + '\t'
            + QJsonDocument(proofToJson({root, root, root})).toJson(QJsonDocument::Compact) + "\t3\t7"};
}

/// Three texts, with tabs between them. Where only one side has changed, that side is the outcome.
void fuzzMerge(const QByteArray& bytes)
{
    const QStringList texts = QString::fromUtf8(bytes).split('\t');
    const QString base = texts.value(0);
    const QString mine = texts.value(1);
    mergeTexts(base, mine, texts.value(2));
    insist(mergeTexts(base, mine, base).text == mine && mergeTexts(base, base, mine).text == mine);
}

} // namespace

std::vector<FuzzTarget> valueTargets()
{
    return {{"typed", fuzzTypedValue, typedValueSeeds},
            {"numbers", fuzzPassedJson, passedJsonSeeds},
            {"checkpoint", fuzzCheckpoint, checkpointSeeds},
            {"merge", fuzzMerge, [] { return QByteArrayList{"a\nb\nc\nb\n\ta\nx\nc\nb\n\tb\nc\ny\n"}; }}};
}

} // namespace countersign::test
