#include "policies/Fields.h"

#include "base/Json.h"
#include "base/Text.h"
#include "base/Units.h"
#include "policies/Questions.h"
#include "policy/FileKinds.h"
#include "wording/PlainWords.h"

namespace countersign::ui {

namespace {

using enum Field::Kind;

Field rare(Field field)
{
    field.isRare = true;
    return field;
}

Field onlyIf(std::function<bool(const QJsonObject&)> test, Field field)
{
    field.appliesTo = std::move(test);
    return field;
}

bool sendsTo(const QJsonObject& effect, DestinationKind kind)
{
    return kindOfDestination(QUrl(effect["to"].toString())) == kind;
}

bool sendsMail(const QJsonObject& effect)
{
    return sendsTo(effect, DestinationKind::Mail);
}

/// A table of names and their values.
Field pairsField(const QString& key, const QString& label, const QString& hint, const QString& name)
{
    return {key, Map, label, hint, {}, {{{}, Text, name}, {{}, Text, Tr::tr("Value")}}};
}

/// Each choice is a value and its words.
Field worded(Field field, const std::vector<std::pair<QString, QString>>& choices)
{
    QMap<QString, QString> words;
    for (const auto& [value, name] : choices) {
        field.choices << value;
        words.insert(value, name);
    }
    field.wordsFor = [words](const QString& value) { return words.value(value, value); };
    return field;
}

/// `choices` has spaces between them. Any other value can be written in the text.
Field amountField(const QString& key, const QString& label, const QString& usual, const QString& choices)
{
    const auto words = [](const QString& value) {
        const Result<Duration> span = parseDuration(value);
        const Result<qint64> size = parseSize(value);
        return span && *span == 0s ? Tr::tr("None")
               : span              ? describeDuration(*span)
               : size              ? describeSize(*size)
                                   : value;
    };
    return {key, Choice, label, Tr::tr("%1 (the default)").arg(words(usual)), choices.split(' '), {}, words};
}

Field sizeField(const QString& key, const QString& label, const QString& usual = "1GiB")
{
    return amountField(key, label, usual, "1MiB 20MiB 100MiB 200MiB 500MiB 2GiB 4GiB");
}

/// Offers those who hold one of the roles, or with none, everybody.
Field peopleField(const QString& key, const QString& label, const QString& hint, const Colleagues& colleagues,
                  const std::vector<Role>& roles = {})
{
    const Roster roster = colleagues.roster.value_or(Roster());
    Field field{key, Checks, label, hint};
    for (auto each = roster.begin(); each != roster.end(); ++each) {
        if (roles.empty() || std::ranges::find_first_of(*each, roles) != each->end())
            field.choices << each.key();
    }
    field.wordsFor = [roster, words = colleagues.wordsFor](const QString& name) {
        return std::ranges::count(roster.value(name), Role::Agent) > 0 ? Tr::tr("%1 (agent)").arg(words(name))
                                                                       : words(name);
    };
    return field;
}

Field findingsField(const QString& key, Field::Kind kind, const QString& label)
{
    QStringList codes = findingCodes();
    codes.removeIf([](const QString& code) { return !FindingException::mayName(code); });
    return {key, kind, label, {}, codes, {}, plainFinding};
}

std::vector<Field> joined(std::initializer_list<std::vector<Field>> lists)
{
    std::vector<Field> fields;
    for (const std::vector<Field>& list : lists)
        fields.insert(fields.end(), list.begin(), list.end());
    std::ranges::stable_partition(fields, std::logical_not(), &Field::isRare);
    return fields;
}

std::vector<Field> purposeFields()
{
    return {{"result", Text, Tr::tr("What it should produce"), Tr::tr("In a sentence, for its reviewers")},
            {".name", Text, Tr::tr("Name"), Tr::tr("As in supplier-prices")},
            worded({"classification", Choice, Tr::tr("How sensitive its data is"),
                    Tr::tr("Internal (the default)")},
                   {{"public", Tr::tr("Public")},
                    {"internal", Tr::tr("Internal")},
                    {"confidential", Tr::tr("Confidential")}}),
            rare({".tenant", Text, Tr::tr("Tenant")})};
}

std::vector<Field> inputFields()
{
    return {
        {"columns", Lines, Tr::tr("Columns to keep"),
         Tr::tr("One to a line. All others are removed. With none, the code gets the whole file")},
        {"confidential", Words, Tr::tr("Confidential columns"),
         Tr::tr("The code can use them, but their values must not come out")},
        {"source", Text, Tr::tr("Always read it from"),
         Tr::tr("A full path. Otherwise the requester supplies the file")},
        rare({"folders", Lines, Tr::tr("Its folders"),
              Tr::tr("Where an agent may name it by its path, one to a line. No other input can use them")}),
        rare({"aliases",
              Map,
              Tr::tr("Other names for columns"),
              {},
              {},
              {{{}, Text, Tr::tr("Column")}, {{}, Words, Tr::tr("Also called")}}}),
        rare({"examples",
              Map,
              Tr::tr("Made-up values for a rehearsal"),
              Tr::tr("Requesters see these in place of the real ones"),
              {},
              {{{}, Text, Tr::tr("Column")}, {{}, Words, Tr::tr("Examples")}}}),
        rare({"sample", Text, Tr::tr("Or a made-up file"), Tr::tr("A full path. Requesters see all of it")}),
        rare({"min_group", Number, Tr::tr("Fewest rows behind a figure"), "5"}),
        rare({"sheet", Text, Tr::tr("Sheet"), Tr::tr("The one that has these columns")}),
        rare(
            {"encoding", Text, Tr::tr("Encoding"), Tr::tr("If it is not UTF-8 or Western, as in Shift_JIS")}),
        rare(sizeField("max_size", Tr::tr("Size limit")))};
}

std::vector<Field> executionFields()
{
    return {
        worded({"tools", Checks, Tr::tr("A task can")},
               {{"code", Tr::tr("Run code")}, {"browser", Tr::tr("Use a web browser")}}),
        worded({"shares", Choice, Tr::tr("What the requester sees before any review"),
                Tr::tr("What it prints, unless its data is confidential (the default)")},
               {{"nothing", Tr::tr("Only how it ended")},
                {"output", Tr::tr("What it prints")},
                {"files", Tr::tr("What it prints, and its files")}}),
        amountField("timeout", Tr::tr("Time limit"), "5m", "1m 2m 15m 30m 1h 4h"),
        worded({"isolation", Choice, Tr::tr("Sandbox"), Tr::tr("Standard (the default)")},
               {{"namespaces", Tr::tr("Standard")},
                {"gvisor", Tr::tr("gVisor: stronger, and must be installed")},
                {"microvm", Tr::tr("Virtual machine: strongest, and needs KVM and an image")},
                {"microvm-emulated", Tr::tr("Emulated machine: for trying only, and no stronger")}}),
        {"image", Field::Kind::Text, Tr::tr("Image"), Tr::tr("None: the programs of the executor's machine")},
        rare(amountField("memory", Tr::tr("Memory limit"), "1GiB", "256MiB 512MiB 2GiB 4GiB 8GiB 16GiB")),
        rare(sizeField("disk", Tr::tr("Disk limit"))),
        rare({"processes", Number, Tr::tr("Limit on processes"), "64"})};
}

std::vector<Field> identityFields(const Colleagues& colleagues)
{
    return {peopleField("requesters", Tr::tr("Who can start tasks and submit files"), {}, colleagues),
            peopleField("reviewers", Tr::tr("Who sees its files"),
                        Tr::tr("With nobody ticked, every analyst and all security staff do."), colleagues,
                        {Role::Analyst, Role::Security}),
            rare(amountField("expires", Tr::tr("A task ends after"), "1h", "15m 30m 4h 8h 1d")),
            rare({"credentials",
                  Records,
                  Tr::tr("Secrets to add to requests"),
                  {},
                  {},
                  {{"secret", Text, Tr::tr("Secret")},
                   {"header", Text, Tr::tr("As the header")},
                   {"field", Text, Tr::tr("Or the form field")},
                   {"for", Text, Tr::tr("For the rule")}}})};
}

std::vector<Field> networkFields()
{
    return {
        {"allow",
         WebRules,
         Tr::tr("Pages that it can read"),
         Tr::tr("Every other address is refused."),
         {"GET"}},
        rare({"queries",
              WebRules,
              Tr::tr("Searches and logins that it can send"),
              Tr::tr("Only for forms that change nothing on their site."),
              {"POST"}}),
        rare(sizeField("max_download", Tr::tr("Download limit"), "200MiB")),
        rare({"private", Words, Tr::tr("Local addresses that it can reach"), Tr::tr("As in 10.0.0.5:443")})};
}

/// What holds a file or a call back, and for how long it is kept.
std::vector<Field> handlingFields()
{
    return {rare(amountField("keep", Tr::tr("Kept for"), "90d", "7d 30d 180d 365d")),
            rare(findingsField("tolerate", Checks, Tr::tr("Only warn of these, and do not quarantine"))),
            rare({"exceptions",
                  Records,
                  Tr::tr("Exceptions"),
                  Tr::tr("Each lets one finding through, in one column or part."),
                  {},
                  {findingsField("code", Choice, Tr::tr("Finding")),
                   {"column", Text, Tr::tr("Column")},
                   {"part", Text, Tr::tr("Sheet or part")}}}),
            rare(findingsField("block", Checks, Tr::tr("Always quarantine for these"))),
            rare({"requester_may_release", Flag, Tr::tr("Its requester may release it from quarantine")})};
}

std::vector<Field> contentFields()
{
    const std::vector<Field> column{
        {"name", Text, Tr::tr("Name")},
        worded({"type", Choice, Tr::tr("Holds")}, {{"text", Tr::tr("Text")},
                                                   {"number", Tr::tr("Number")},
                                                   {"integer", Tr::tr("Whole number")},
                                                   {"boolean", Tr::tr("Yes or no")},
                                                   {"date", Tr::tr("Date")},
                                                   {"datetime", Tr::tr("Date and time")},
                                                   {"url", Tr::tr("Web address")}}),
        {"required", Flag, Tr::tr("Never empty")},
        {"one_of", Words, Tr::tr("One of")},
        {"from", Text, Tr::tr("From")},
        {"pattern", Text, Tr::tr("Pattern")}};
    QStringList types;
    std::ranges::transform(fileKinds(), std::back_inserter(types), &FileKind::type);
    return {
        {"type", Choice, Tr::tr("Kind of file"), Tr::tr("Whatever its name says"), types, {}, plainType},
        {"file", Text, Tr::tr("Its name (* stands for anything)"), Tr::tr("As in report.csv, or *.pdf")},
        {"columns",
         Records,
         Tr::tr("Columns that it must have"),
         Tr::tr(
             "From is “sources” for a page that was read, or an input and its column, as in inventory.sku."),
         {},
         column},
        rare({"key", Words, Tr::tr("Unique key"), Tr::tr("The columns that tell its rows apart")}),
        rare({"compare.ours", Text, Tr::tr("Compare our column"),
              Tr::tr("To show reviewers the discrepancies")}),
        rare({"compare.theirs", Text, Tr::tr("With their column"),
              Tr::tr("The difference is theirs less ours")}),
        rare({"compare.status", Text, Tr::tr("Column of the status"), "status"}),
        rare({"compare.tolerance", Text, Tr::tr("Tolerance of a match"), Tr::tr("As in 0.01 or 2%")}),
        rare({"compare.source_field", Text, Tr::tr("Their field in the source"),
              Tr::tr("A heading or JSON field, as in Net price")}),
        rare({"schema", Passage, Tr::tr("JSON Schema that its fields must keep to"),
              Tr::tr("For JSON data or a web form")}),
        rare(sizeField("max_size", Tr::tr("Size limit")))};
}

std::vector<Field> changeSetFields(const PolicyText& policy)
{
    // `insert` is either a flag or a table.
    const auto takesFlag = [](const QJsonObject& file) {
        return file.contains("changes") && !file["changes"]["insert"].isObject();
    };
    const auto inserts = [](const QJsonObject& file) {
        const QJsonValue insert = file["changes"]["insert"];
        return insert.toBool() || insert.isObject();
    };
    return {
        rare({"changes.report", Choice, Tr::tr("A change set from the report"), Tr::tr("It is no change set"),
              policy.keysOf({"artifacts"})}),
        rare({"changes.table", Text, Tr::tr("Table to change")}),
        rare({"changes.key",
              Map,
              Tr::tr("That table's key"),
              {},
              {},
              {{{}, Text, Tr::tr("In the table")}, {{}, Text, Tr::tr("In the report")}}}),
        rare({"changes.columns",
              Map,
              Tr::tr("Columns to change"),
              {},
              {},
              {{{}, Text, Tr::tr("In the table")},
               {"old", Text, Tr::tr("Old value, in the report")},
               {"new", Text, Tr::tr("New value")}}}),
        rare(onlyIf(takesFlag, {"changes.insert", Flag, Tr::tr("It may add records")})),
        rare(onlyIf(inserts,
                    pairsField("changes.insert", Tr::tr("A record is added where the report has"),
                               Tr::tr("With nothing here, it is added where the report has no old value."),
                               Tr::tr("Column"))))};
}

std::vector<Field> approvalFields(const Colleagues& colleagues)
{
    return {peopleField("approvers", Tr::tr("Who can approve"),
                        Tr::tr("With nobody ticked, any analyst can."), colleagues, {Role::Analyst}),
            {"approvals", Number, Tr::tr("Approvals needed"), "1"},
            {"requester_may_approve", Flag, Tr::tr("People may approve their own requests")},
            {"presence", Flag, Tr::tr("Each approval needs a touch of a security key")},
            rare({"purpose", Text, Tr::tr("What it is for"), Tr::tr("Agents are told this")}),
            rare(onlyIf(std::not_fn(sendsMail), {"secret", Text, Tr::tr("Secret to send with"),
                                                 Tr::tr("The name of a stored secret")})),
            rare(amountField("hold", Tr::tr("Time to undo, before it is sent"), "0s", "10s 30s 1m 5m 10m")),
            rare(amountField("max_validity", Tr::tr("An approval lapses after"), "15m", "1h 8h 1d 7d")),
            rare(amountField("timeout", Tr::tr("Wait for an answer for"), "30s", "10s 1m 5m"))};
}

std::vector<Field> headerFields()
{
    return {rare({"secret_header", Text, Tr::tr("Header that carries the secret"),
                  Tr::tr("As in X-Api-Key. With none, it is a bearer token")}),
            rare(pairsField("headers", Tr::tr("Headers to add"), Tr::tr("All who read the policy see these."),
                            Tr::tr("Header")))};
}

std::vector<Field> webFields()
{
    const auto isMultipart = [](const QJsonObject& effect) { return effect["body"] == "multipart"; };
    const auto isForm
        = [=](const QJsonObject& effect) { return effect["body"] == "form" || isMultipart(effect); };
    // `success` is either a text or a table.
    const auto takesText = [](const QJsonObject& effect) { return !effect["success"].isObject(); };
    const auto takesTable = [](const QJsonObject& effect) { return !effect["success"].isString(); };
    std::vector<Field> fields = joined(
        {{rare({"method",
                Choice,
                Tr::tr("HTTP method"),
                Tr::tr("%1 (the default)").arg("POST"),
                {"POST", "PUT", "PATCH"}})},
         headerFields(),
         {rare(worded({"body", Choice, Tr::tr("How it is sent"), Tr::tr("As the file itself (the default)")},
                      {{"file", Tr::tr("As the file itself")},
                       {"form", Tr::tr("As a web form's fields")},
                       {"multipart", Tr::tr("As a form with an upload")}})),
          rare(onlyIf(isMultipart,
                      {"file_field", Text, Tr::tr("Field that holds the file"), Tr::tr("As in attachment")})),
          rare(
              onlyIf(isForm, pairsField("fields", Tr::tr("Fields to add to the form"), {}, Tr::tr("Field")))),
          rare(
              {"success_status", Words, Tr::tr("Statuses that mean success"), Tr::tr("Any from 200 to 299")}),
          rare(onlyIf(takesText, {"success", Text, Tr::tr("Words that the reply must hold"),
                                  Tr::tr("As in Thank you")})),
          rare(onlyIf(takesTable, pairsField("success", Tr::tr("Fields that a JSON reply must have"),
                                             Tr::tr("As in ok and true."), Tr::tr("Field")))),
          rare({"verify", Text, Tr::tr("Address to read it back from"),
                Tr::tr("In which {sha256}, {name} and {reply.FIELD} are filled in")})}});
    for (Field& field : fields)
        field.appliesTo = [also = field.appliesTo](const QJsonObject& effect) {
            return sendsTo(effect, DestinationKind::Web) && (!also || also(effect));
        };
    return fields;
}

std::vector<Field> effectFields(const PolicyText& policy, const Colleagues& colleagues)
{
    std::vector<std::pair<QString, QString>> files;
    for (const QString& name : policy.keysOf({"artifacts"}))
        files.emplace_back(name, describeMember(Question::Artifacts, name, policy));

    return joined(
        {{{"to", SendTo, Tr::tr("Send to")},
          onlyIf(sendsMail, {"secret", Text, Tr::tr("Its password"), Tr::tr("The name of a stored secret")}),
          onlyIf(sendsMail,
                 {"sender", Text, Tr::tr("The mail is from"), Tr::tr("As in reports@acme.example")}),
          onlyIf(sendsMail, {"recipients", Words, Tr::tr("Who it can go to, by Bcc too"),
                             Tr::tr("As in buying@acme.example, *@supplier.example")}),
          worded({"artifacts", Checks, Tr::tr("Files that it takes")}, files)},
         approvalFields(colleagues),
         webFields()});
}

std::vector<Field> connectorFields(const Colleagues& colleagues)
{
    return joined(
        {{{"server", Text, Tr::tr("Its address"), Tr::tr("As in https://tickets.example/mcp")},
          {"reads", Words, Tr::tr("Tools that only read"), Tr::tr("Calls of these pass at once")},
          {"writes", Words, Tr::tr("Tools that write"), Tr::tr("Each call of these waits for approval")}},
         approvalFields(colleagues),
         headerFields(),
         handlingFields()});
}

} // namespace

QString Field::describe(const QString& choice) const
{
    return visible(wordsFor ? wordsFor(choice) : choice);
}

std::vector<Field> fieldsOf(Question question, const PolicyText& policy, const Colleagues& colleagues)
{
    switch (question) {
    case Question::Purpose:
        return purposeFields();
    case Question::Inputs:
        return inputFields();
    case Question::Execution:
        return executionFields();
    case Question::Identity:
        return identityFields(colleagues);
    case Question::Network:
        return networkFields();
    case Question::Artifacts:
        return joined({contentFields(), handlingFields(), changeSetFields(policy)});
    case Question::Effects:
        return effectFields(policy, colleagues);
    case Question::Connectors:
        return connectorFields(colleagues);
    case Question::Failures:
        break;
    }
    return {{"retries", Number, Tr::tr("Times to try a failed task again"), "0"}};
}

QStringList pathOf(Question question, const QString& member, const Field& field)
{
    // A key that begins with a dot is outside every section.
    const QStringList section = field.key.startsWith('.') ? QStringList()
                                : groupOf(question)       ? QStringList{nameOf(question), member}
                                                          : QStringList{nameOf(question)};
    return section + field.key.split('.', Qt::SkipEmptyParts);
}

} // namespace countersign::ui
