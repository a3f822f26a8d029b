#include "decision/Statement.h"

#include "base/Json.h"

namespace countersign {
namespace {

QJsonObject statementJson(const Statement& statement)
{
    QJsonObject predicate{{"id", statement.id},
                          {"action", nameOf(statement.action)},
                          {"executor", statement.executor},
                          {"tenant", statement.tenant},
                          {"signer", statement.signer},
                          {"reason", statement.reason},
                          {"issued", formatTime(statement.issued)},
                          {"expires", formatTime(statement.expires)}};
    if (concernsArtifact(statement.action)) {
        const ArtifactBinding& binding = statement.binding;
        predicate["task"] = binding.task;
        predicate["artifact"] = binding.artifact;
        predicate["size"] = binding.size;
        predicate["media_type"] = binding.mediaType;
        predicate["findings_digest"] = binding.findings.hex();
        predicate["policy_digest"] = binding.policy.hex();
        predicate["epoch"] = binding.epoch;
        predicate["effect"] = binding.effect;
        predicate["destination"] = binding.destination;
    }
    if (statement.action == Action::Return)
        predicate["comments"] = toJsonArray(statement.comments);
    const QJsonObject subject{{"name", statement.subjectName},
                              {"digest", QJsonObject{{"sha256", statement.subjectDigest.hex()}}}};
    return {{"_type", "https://in-toto.io/Statement/v1"},
            {"subject", QJsonArray{subject}},
            {"predicateType", "urn:countersign:decision:v1"},
            {"predicate", predicate}};
}

Result<Statement> readStatement(const QByteArray& bytes)
{
    const QJsonObject json = TRY(parseStrictJson(bytes));
    const auto text = [&](const QString& field) { return json["predicate"][field].toString(); };
    const QJsonValue subject = json["subject"][0];
    const auto action = fromName<Action>(text("action"));
    if (!action)
        return fail(ErrorCode::Usage, "Its action is unknown.");

    Statement statement{.subjectName = subject["name"].toString(),
                        .id = text("id"),
                        .action = *action,
                        .executor = text("executor"),
                        .tenant = text("tenant"),
                        .signer = text("signer"),
                        .reason = text("reason")};
    statement.subjectDigest = TRY(Digest::parse(subject["digest"]["sha256"].toString()));
    statement.issued = TRY(parseTime(text("issued")));
    statement.expires = TRY(parseTime(text("expires")));
    if (concernsArtifact(*action)) {
        const Digest findings = TRY(Digest::parse(text("findings_digest")));
        const Digest policy = TRY(Digest::parse(text("policy_digest")));
        statement.binding = {text("task"),       text("artifact"), json["predicate"]["size"].toInteger(),
                             text("media_type"), findings,         policy,
                             text("epoch"),      text("effect"),   text("destination")};
    }

    statement.comments = fromJsonArray<RowComment>(json["predicate"]["comments"]);
    // Whatever the reading above passed over or defaulted shows up as a difference here.
    if (statementJson(statement) != json)
        return fail(ErrorCode::Usage, "It has an unknown, missing or wrongly typed field.");
    return statement;
}

} // namespace

QByteArray Statement::serialize() const
{
    return compactJson(statementJson(*this));
}

Result<Statement> Statement::parse(const QByteArray& bytes)
{
    return readStatement(bytes).map_error([](const Error& error) {
        return Error{ErrorCode::ApprovalSignature,
                     "What was signed is not a Countersign decision. " + error.message};
    });
}

} // namespace countersign
