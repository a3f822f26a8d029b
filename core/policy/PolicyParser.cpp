#include "base/Ids.h"
#include "base/JsonFields.h"
#include "base/Text.h"
#include "findings/MediaTypes.h"
#include "policy/Policy.h"
#include "policy/Section.h"
#include "policy/UrlRule.h"

#include <QDir>
#include <QRegularExpression>
#include <QSet>
#include <QStringDecoder>
#include <QUrl>

#include <re2/re2.h>

#include <algorithm>

namespace countersign {
namespace {

/// Reads each `[group.NAME]` section.
template <class Read>
auto readGroup(const Section& group, Read read)
{
    QList<std::invoke_result_t<Read, Section>> rules;
    for (const QString& name : group.keys()) {
        if (!checkName(name, {}) || name.contains('.'))
            group.complain(name,
                           Tr::tr("is not a usable name. Use letters, digits, dashes and underscores."));
        rules.push_back(read(group.section(name)));
        rules.back().name = name;
    }
    return rules;
}

template <class Rules>
QStringList ruleNames(const Rules& rules)
{
    QStringList names;
    for (const auto& rule : rules)
        names.append(rule.name);
    return names;
}

void checkDistinctHeaders(const Section& section, const QStringList& headers)
{
    QSet<QString> seen;
    for (const QString& header : headers) {
        const QString key = headerKey(header);
        if (key.isEmpty() || seen.contains(key))
            section.complain("columns", Tr::tr("has \"%1\", which is blank or a repeat.").arg(header));
        seen.insert(key);
    }
}

/// An empty list that meant "no restriction" would be the opposite of what it says.
QStringList nonEmptyList(const Section& section, const QString& key)
{
    QStringList values = section.texts(key);
    if (section.has(key) && values.isEmpty())
        section.complain(key, Tr::tr("is empty. List at least one, or leave the key out."));
    return values;
}

bool isFullPath(const QString& path)
{
    return path.startsWith('/') && visible(path) == path;
}

void readRehearsal(const Section& section, InputRule& rule)
{
    const Section examples = section.section("examples");
    examples.allowOnly(rule.columnNames());
    for (const QString& column : rule.columnNames()) {
        if (!examples.has(column))
            continue;
        rule.examples[column] = examples.values(column);
        if (rule.examples[column].isEmpty())
            examples.complain(column, Tr::tr("is empty. List at least one, or leave the key out."));
    }
    rule.sample = section.text("sample");
    if (section.has("sample") && !isFullPath(rule.sample))
        section.complain("sample", Tr::tr("must be a full path, starting with /."));
    else if (section.has("sample") && rule.sample == rule.source)
        section.complain("sample", Tr::tr("is shown to requesters, so it cannot be the source itself."));
}

InputRule readInput(const Section& section)
{
    section.allowOnly({"columns", "aliases", "sheet", "confidential", "min_group", "source", "folders",
                       "max_size", "encoding", "examples", "sample"});
    InputRule rule;
    const QStringList columns = nonEmptyList(section, "columns");
    const Section aliases = section.section("aliases");
    aliases.allowOnly(columns);
    QStringList headers = columns;
    for (const QString& column : columns) {
        rule.columns.push_back({column, aliases.texts(column)});
        for (const QString& alias : rule.columns.back().aliases) {
            if (headerKey(alias) != headerKey(column))
                headers.append(alias);
        }
    }
    checkDistinctHeaders(section, headers);
    rule.confidential = section.textsAmong("confidential", columns);
    constexpr qint64 kLargestMinGroup = 1'000'000;
    rule.minGroup = section.integer("min_group", rule.minGroup, 1, kLargestMinGroup);
    rule.sheet = section.text("sheet");
    rule.encoding = section.text("encoding");
    if (section.has("encoding") && !QStringDecoder(rule.encoding.toLatin1().constData()).isValid())
        section.complain("encoding", Tr::tr("is not one that is known, such as Shift_JIS or Windows-1251."));
    rule.maxSize = section.size("max_size", rule.maxSize, 1, kMaxFileBytes);
    rule.source = section.text("source");
    rule.sourceLine = section.lineOf("source");
    if (rule.source.startsWith("file:///"))
        rule.source = QUrl(rule.source).toLocalFile();
    if (section.has("source") && !isFullPath(rule.source))
        section.complain("source", Tr::tr("must be a full path, starting with /."));
    readRehearsal(section, rule);
    if (section.has("folders"))
        rule.folders = section.texts("folders");
    rule.foldersLine = section.lineOf("folders");
    if (!std::ranges::all_of(rule.folders.value_or(QStringList()), isFullPath))
        section.complain("folders", Tr::tr("must be full paths, each starting with /."));
    return rule;
}

ExecutionRule readExecution(const Section& section, const Policy& policy)
{
    section.allowOnly({"tools", "isolation", "image", "timeout", "memory", "disk", "processes", "shares"});
    const bool guarded
        = policy.classification == Classification::Confidential || policy.hasConfidentialColumns()
          || std::ranges::any_of(policy.inputs,
                                 [](const InputRule& input) { return !input.source.isEmpty(); });
    ExecutionRule rule;
    rule.tools = section.textsAmong("tools", {"code", "browser"});
    rule.isolation = section.choice("isolation", rule.isolation);
    rule.image = section.name("image");
    rule.timeout = section.duration("timeout", rule.timeout);
    rule.memory = section.size("memory", rule.memory, 32 * kMiB, 1024 * kGiB);
    rule.disk = section.size("disk", rule.disk, 64 * kKiB, 1024 * kGiB);
    rule.processes = section.integer("processes", rule.processes, 1, 4096);
    rule.shares = section.choice("shares", guarded ? Shares::Nothing : Shares::Output);
    return rule;
}

QList<UrlRule> readUrlRules(const Section& section, const QString& key, const QStringList& methods)
{
    QList<UrlRule> rules;
    for (const QString& text : section.texts(key)) {
        const auto rule = UrlRule::parse(text);
        if (!rule)
            section.complain(key, Tr::tr("is wrong: %1").arg(rule.error().message));
        else if (!methods.contains(rule->method()))
            section.complain(key, Tr::tr("takes only %1 rules.").arg(methods.join(Tr::tr(" and "))));
        else
            rules.push_back(*rule);
    }
    return rules;
}

void readCredential(const Section& section, NetworkRule& network)
{
    static const QRegularExpression headerName(
        R"(\A(?!(host|connection|content-length|transfer-encoding)\z)[a-z0-9_-]+\z)",
        QRegularExpression::CaseInsensitiveOption);
    section.allowOnly({"secret", "header", "field", "for"});
    section.require("secret");
    section.require("for");
    const QString secret = section.name("secret");
    const QString header = section.text("header");
    const QString field = section.text("field");
    if (header.isEmpty() == field.isEmpty())
        section.complain("header", Tr::tr("or field is required, but not both."));
    else if (field.isEmpty() && !headerName.match(header).hasMatch())
        section.complain(
            "header", Tr::tr("must be the name of a header that can carry a secret, such as Authorization."));
    for (const UrlRule& rule : readUrlRules(
             section, "for", field.isEmpty() ? QStringList{"GET", "HEAD", "POST"} : QStringList{"POST"}))
        network.credentials.push_back({secret, header, field, rule});
}

void readIdentity(const Section& section, Policy& policy)
{
    section.allowOnly({"requesters", "reviewers", "expires", "credentials"});
    policy.requesters = section.texts("requesters");
    policy.reviewers = nonEmptyList(section, "reviewers");
    policy.expires = section.duration("expires", policy.expires);
    for (const Section& credential : section.sections("credentials"))
        readCredential(credential, policy.network);
}

void readNetwork(const Section& section, NetworkRule& rule)
{
    section.allowOnly({"allow", "queries", "private", "max_download"});
    rule.allow = readUrlRules(section, "allow", {"GET", "HEAD"});
    rule.queries = readUrlRules(section, "queries", {"POST"});
    rule.maxDownload = section.size("max_download", rule.maxDownload, 1, kMaxFileBytes);
    for (const QString& text : section.texts("private")) {
        if (const auto pair = PrivatePair::parse(text))
            rule.privatePairs.push_back(*pair);
        else
            section.complain(
                "private",
                Tr::tr("has \"%1\", which is not an IP address and port, such as 10.0.0.5:443.").arg(text));
    }
}

void checkFrom(const Section& section, const ColumnRule& rule, const Policy& policy)
{
    if (!section.has("from") || rule.from == "sources")
        return;
    const InputRule* input = policy.input(rule.fromInput());
    if (!input || rule.fromColumn().isEmpty()) {
        section.complain("from",
                         Tr::tr(R"(must be "sources", or "INPUT.COLUMN" for one of this policy's inputs.)"));
        return;
    }
    const auto isIt
        = [&](const WantedColumn& c) { return headerKey(c.name) == headerKey(rule.fromColumn()); };
    if (!input->columns.empty() && std::ranges::none_of(input->columns, isIt))
        section.complain("from", Tr::tr("names a column that the input does not keep. The nearest is \"%1\".")
                                     .arg(nearest(rule.fromColumn(), ruleNames(input->columns))));
}

ColumnRule readColumn(const Section& section, const Policy& policy)
{
    section.allowOnly({"name", "type", "required", "one_of", "pattern", "from"});
    section.require("name");
    ColumnRule rule{.name = section.text("name"),
                    .required = section.flag("required"),
                    .oneOf = nonEmptyList(section, "one_of"),
                    .pattern = section.text("pattern"),
                    .from = section.text("from")};
    if (section.text("type") != "string") // Another name for text.
        rule.type = section.choice("type", ValueType::Text);
    if (const RE2 pattern(rule.pattern.toStdString(), RE2::Quiet); !pattern.ok())
        section.complain(
            "pattern",
            Tr::tr("is not an RE2 regular expression: %1").arg(QString::fromStdString(pattern.error())));
    checkFrom(section, rule, policy);
    return rule;
}

ComparedColumns readCompare(const Section& section, const QStringList& columns)
{
    section.allowOnly({"ours", "theirs", "status", "tolerance", "source_field"});
    section.require("ours");
    section.require("theirs");
    const auto column = [&](const QString& key) {
        return (columns.isEmpty() ? section.texts(key) : section.textsAmong(key, columns)).value(0, key);
    };
    if (!ComparedColumns::isTolerance(section.text("tolerance")))
        section.complain("tolerance",
                         Tr::tr(R"(must be an amount or a percentage, such as "0.01" or "2%".)"));
    return {column("ours"), column("theirs"), column("status"), section.text("tolerance"),
            section.text("source_field")};
}

FindingException readException(const Section& section)
{
    section.allowOnly({"code", "column", "part"});
    section.require("code");
    const QString code = section.text("code");
    if (!section.textsAmong("code", findingCodes()).isEmpty() && !FindingException::mayName(code))
        section.complain("code", Tr::tr("cannot be %1: such a file never counts as clean.").arg(code));
    return {code, section.text("column"), section.text("part")};
}

/// The keys that say what holds a file back, and for how long it is kept.
void readHandling(const Section& section, ArtifactRule& rule)
{
    rule.requesterMayRelease = section.flag("requester_may_release");
    rule.keep = section.duration("keep", rule.keep);
    for (const Section& exception : section.sections("exceptions"))
        rule.exceptions.push_back(readException(exception));
    rule.block = section.textsAmong("block", findingCodes());
    rule.tolerate = section.textsAmong("tolerate", findingCodes());
    for (const QString& code : std::as_const(rule.tolerate)) {
        if (code.startsWith("uninspected.") || code.startsWith("output.") || code == "task.paused")
            section.complain("tolerate",
                             Tr::tr("cannot have %1: such a file never counts as clean.").arg(code));
        else if (rule.block.contains(code))
            section.complain("tolerate", Tr::tr("has %1, which block has too.").arg(code));
    }
}

ArtifactRule readArtifact(const Section& section, const Policy& policy)
{
    section.allowOnly({"file", "type", "max_size", "keep", "key", "columns", "compare", "tolerate",
                       "exceptions", "block", "requester_may_release", "changes", "schema"});
    section.require("file");
    ArtifactRule rule;
    readHandling(section, rule);
    rule.file = section.text("file");
    if (!rule.file.isEmpty() && !isPlainFileName(rule.file))
        section.complain("file", Tr::tr("must be a file's name or a glob such as *.csv, with no folder."));

    ContentRule& content = rule.content;
    content.type = section.text("type").toLower();
    if (section.has("type") && content.type.count('/') != 1)
        section.complain("type", Tr::tr("must be a media type, such as text/csv."));
    content.maxSize = section.size("max_size", kGiB, 1, kMaxFileBytes);
    for (const Section& column : section.sections("columns"))
        content.columns.push_back(readColumn(column, policy));
    const QStringList columns = ruleNames(content.columns);
    checkDistinctHeaders(section, columns);
    content.key = columns.isEmpty() ? section.texts("key") : section.textsAmong("key", columns);

    if (section.has("compare"))
        content.compare = readCompare(section.section("compare"), columns);
    content.schema = section.text("schema");
    if (const auto fields = fieldsOfJson(content.schema.toUtf8()); section.has("schema") && !fields)
        section.complain("schema", Tr::tr("must be a JSON Schema, as text. %1").arg(fields.error().message));
    return rule;
}

void readChanges(const Section& section, ArtifactRule& rule, const Policy& policy)
{
    if (!section.has("changes"))
        return;
    for (const char* key : {"type", "key", "columns", "compare"}) {
        if (section.has(key))
            section.complain(key, Tr::tr("follows from changes, so leave it out."));
    }
    if (!rule.file.endsWith(".csv") || rule.file.contains(QRegularExpression(R"([*?\[])")))
        section.complain("file", Tr::tr("must be one name that ends in .csv, for a change set."));
    rule.changes = ChangeRule::read(section.section("changes"), policy);
    rule.content = rule.changes->content();
}

/// Those that `readApproval` reads, and that every kind of receiver has.
const QStringList& keysOfEveryEffect()
{
    static const QStringList keys{"approvals",    "approvers", "requester_may_approve",
                                  "max_validity", "hold",      "presence",
                                  "secret",       "timeout",   "purpose"};
    return keys;
}

void readApproval(const Section& section, EffectRule& rule)
{
    rule.purpose = section.text("purpose");
    rule.needsPresence = section.flag("presence");
    rule.approvals = section.integer("approvals", rule.approvals, 1, 16);
    rule.approvers = nonEmptyList(section, "approvers");
    rule.approvers.removeDuplicates();
    rule.requesterMayApprove = section.flag("requester_may_approve");
    rule.maxValidity = section.duration("max_validity", rule.maxValidity);
    rule.hold = section.duration("hold", rule.hold, 0s);
    if (!rule.approvers.isEmpty() && rule.approvers.size() < rule.approvals)
        section.complain("approvals", Tr::tr("asks for more people than approvers lists."));
    if (rule.hold >= rule.maxValidity)
        section.complain(
            "hold", Tr::tr("must be shorter than max_validity, or every approval would expire during it."));
}

EffectRule readEffect(const Section& section, const Policy& policy)
{
    section.allowOnly(QStringList{"artifacts", "to", "method", "verify", "sender", "recipients"}
                      + keysOfEveryEffect() + WebTerms::ownKeys());
    section.require("artifacts");
    EffectRule rule;
    rule.readDestination(section);
    rule.artifacts = section.textsAmong("artifacts", ruleNames(policy.artifacts));
    if (const ArtifactRule* only = rule.artifacts.size() == 1 ? policy.artifact(rule.artifacts[0]) : nullptr;
        rule.isDatabase() && !(only && only->changes))
        section.complain("artifacts",
                         Tr::tr("must name one artifact, with changes: a database takes only a change set."));
    readApproval(section, rule);
    return rule;
}

EffectRule readConnector(const Section& section)
{
    section.allowOnly(QStringList{"server", "reads", "writes", "headers", "secret_header", "keep", "tolerate",
                                  "block", "exceptions", "requester_may_release"}
                      + keysOfEveryEffect());
    EffectRule rule;
    rule.readServer(section);
    readApproval(section, rule);
    return rule;
}

/// Each becomes an effect, with a rule of its own for its calls.
void readConnectors(const Section& group, Policy& policy)
{
    constexpr qsizetype kLongestName = 26; // With a tool's, it must make a name that MCP allows.
    for (EffectRule& connector : readGroup(group, readConnector)) {
        const QString& name = connector.name;
        if (policy.effect(name))
            group.complain(name, Tr::tr("is also the name of an effect."));
        else if (name.contains("__") || name.endsWith('_') || name.size() > kLongestName)
            group.complain(name,
                           Tr::tr("must have up to %1 characters, and underscores only singly within them.")
                               .arg(kLongestName));
        ArtifactRule calls{connector.key(), offeredToolName(name, "*.call"), {.type = kToolCall}};
        readHandling(group.section(name), calls);
        connector.artifacts = {calls.name};
        policy.artifacts.insert(policy.artifacts.begin(), calls); // Before any glob that would take them.
        policy.effects.push_back(connector);
    }
}

Policy readPolicy(const Section& root)
{
    root.allowOnly({"name", "tenant", "purpose", "inputs", "execution", "identity", "network", "artifacts",
                    "effects", "connectors", "failure"});
    root.require("name");
    root.require("tenant");
    Policy policy;
    policy.name = root.name("name");
    policy.tenant = root.name("tenant");

    const Section purpose = root.section("purpose");
    purpose.allowOnly({"result", "classification"});
    purpose.require("result");
    policy.result = purpose.text("result");
    policy.classification = purpose.choice("classification", policy.classification);

    const Section inputs = root.section("inputs");
    policy.inputs = readGroup(inputs, readInput);
    if (policy.input("params"))
        inputs.complain("params", Tr::tr("is reserved for inputs/params.json. Choose another name."));
    policy.execution = readExecution(root.section("execution"), policy);
    readIdentity(root.section("identity"), policy);
    readNetwork(root.section("network"), policy.network);
    policy.artifacts
        = readGroup(root.section("artifacts"), [&](const Section& s) { return readArtifact(s, policy); });
    for (ArtifactRule& rule : policy.artifacts)
        readChanges(root.section("artifacts").section(rule.name), rule, policy);
    policy.effects
        = readGroup(root.section("effects"), [&](const Section& s) { return readEffect(s, policy); });
    readConnectors(root.section("connectors"), policy);

    const Section failure = root.section("failure");
    failure.allowOnly({"retries"});
    policy.retries = failure.integer("retries", 0, 0, 10);
    return policy;
}

} // namespace

Result<Policy> Policy::parse(const QString& text)
{
    const Section root = Section::parse(text);
    Policy policy = readPolicy(root);
    TRY(refuseIfAny(root.problems()));
    return policy;
}

std::vector<Problem> Policy::problemsIn(const QString& text)
{
    const Section root = Section::parse(text);
    readPolicy(root);
    return root.problems();
}

} // namespace countersign
