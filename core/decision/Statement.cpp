#include "decision/Statement.h"

#include "base/Json.h"

namespace countersign {
namespace {

QJsonObject bindingJson(const ArtifactBinding& binding)
{
    return {{"task", binding.task},
            {"artifact", binding.artifact},
            {"size", binding.size},
            {"media_type", binding.mediaType},
            {"findings_digest", binding.findings.hex()},
            {"policy_digest", binding.policy.hex()},
            {"epoch", binding.epoch}};
}

Result<ArtifactBinding> readBinding(const QJsonValue& json)
{
    const Digest findings = TRY(Digest::parse(json["findings_digest"].toString()));
    const Digest policy = TRY(Digest::parse(json["policy_digest"].toString()));
    return ArtifactBinding{.task = json["task"].toString(),
                           .artifact = json["artifact"].toString(),
                           .size = json["size"].toInteger(),
                           .mediaType = json["media_type"].toString(),
                           .findings = findings,
                           .policy = policy,
                           .epoch = json["epoch"].toString()};
}

QJsonObject statementJson(const Statement& statement)
{
    QJsonArray subjects;
    QJsonArray bindings;
    for (const Statement& file : statement.byFile()) {
        subjects.append(QJsonObject{{"name", file.subjectName},
                                    {"digest", QJsonObject{{"sha256", file.subjectDigest.hex()}}}});
        bindings.append(bindingJson(file.binding));
    }
    QJsonObject predicate;
    if (concernsArtifact(statement.action)) {
        predicate = statement.isForSet() ? QJsonObject{{"files", bindings}} : bindings.first().toObject();
        predicate["effect"] = statement.binding.effect;
        predicate["destination"] = statement.binding.destination;
    }
    predicate["id"] = statement.id;
    predicate["action"] = nameOf(statement.action);
    predicate["executor"] = statement.executor;
    predicate["tenant"] = statement.tenant;
    predicate["signer"] = statement.signer;
    predicate["reason"] = statement.reason;
    predicate["issued"] = formatTime(statement.issued);
    predicate["expires"] = formatTime(statement.expires);
    if (statement.action == Action::Return)
        predicate["comments"] = toJsonArray(statement.comments);
    return {{"_type", "https://in-toto.io/Statement/v1"},
            {"subject", subjects},
            {"predicateType",
             statement.isForSet() ? "urn:countersign:decision:v2" : "urn:countersign:decision:v1"},
            {"predicate", predicate}};
}

/// All of a set's files but the first.
Result<std::vector<FurtherSubject>> readFurther(const QJsonArray& subjects, const QJsonValue& bindings)
{
    QStringList names;
    for (const QJsonValue subject : subjects)
        names << subject["name"].toString();
    TRY(checkSetNames(names));
    std::vector<FurtherSubject> further;
    for (qsizetype index = 1; index < subjects.size(); ++index) {
        const Digest digest = TRY(Digest::parse(subjects[index]["digest"]["sha256"].toString()));
        const ArtifactBinding binding = TRY(readBinding(bindings[index]));
        further.push_back({names[index], digest, binding});
    }
    return further;
}

Result<Statement> readStatement(const QByteArray& bytes)
{
    const QJsonObject json = TRY(parseStrictJson(bytes));
    const QJsonValue predicate = json["predicate"];
    const auto text = [&](const QString& field) { return predicate[field].toString(); };
    const QJsonArray subjects = json["subject"].toArray();
    const QJsonValue subject = subjects.at(0);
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
    if (subjects.size() > 1) {
        if (*action != Action::Approve)
            return fail(ErrorCode::Usage, "Only an approval can be for several files.");
        statement.further = TRY(readFurther(subjects, predicate["files"]));
    }
    if (concernsArtifact(*action)) {
        statement.binding = TRY(readBinding(statement.isForSet() ? predicate["files"][0] : predicate));
        statement.binding.effect = text("effect");
        statement.binding.destination = text("destination");
    }

    statement.comments = fromJsonArray<RowComment>(predicate["comments"]);
    // Whatever the reading above passed over or defaulted shows up as a difference here.
    if (statementJson(statement) != json)
        return fail(ErrorCode::Usage, "It has an unknown, missing or wrongly typed field.");
    return statement;
}

} // namespace

std::vector<Statement> Statement::byFile() const
{
    Statement file = *this;
    file.further.clear();
    std::vector<Statement> files{file};
    for (const FurtherSubject& subject : further) {
        file.subjectName = subject.name;
        file.subjectDigest = subject.digest;
        file.binding = subject.binding;
        file.binding.effect = binding.effect;
        file.binding.destination = binding.destination;
        files.push_back(file);
    }
    return files;
}

std::vector<SetFile> Statement::setFiles() const
{
    std::vector<SetFile> files;
    if (!isForSet())
        return files;
    for (const Statement& file : byFile())
        files.push_back({file.binding.artifact, file.subjectName, file.subjectDigest, file.binding.size});
    return files;
}

Digest Statement::digest() const
{
    return isForSet() ? Digest::of(manifestOf(setFiles())) : subjectDigest;
}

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
