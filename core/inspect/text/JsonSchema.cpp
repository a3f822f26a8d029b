#include "inspect/text/JsonSchema.h"

#include "base/Text.h"

#include <QRegularExpression>

#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

namespace countersign {
namespace {

using SchemaJson = nlohmann::json;
constexpr const char* kOwnPattern = "countersign:pattern";
constexpr int kMaxSchemaDepth = 100;

/// In place of the library's own, which matches bytes and not characters, and runs out of stack on long text.
class UnicodePattern final : public valijson::constraints::PolyConstraint {
public:
    explicit UnicodePattern(const std::string& pattern)
        : m_pattern(QString::fromStdString(pattern).replace(QRegularExpression(R"(\\u([0-9a-fA-F]{4}))"),
                                                            R"(\x{\1})"))
    {

        if (!m_pattern.isValid())
            throw std::runtime_error("One of its patterns cannot be read.");
    }

    bool validate(const valijson::adapters::Adapter& target, const std::vector<std::string>& place,
                  valijson::ValidationResults* results) const override
    {
        const bool holds
            = !target.isString() || QString::fromStdString(target.asString()).contains(m_pattern);
        if (!holds && results)
            results->pushError(place, "It does not match its pattern.");
        return holds;
    }

private:
    Constraint* cloneInto(void* room) const override { return new (room) UnicodePattern(*this); }
    size_t sizeOf() const override { return sizeof(*this); }

    QRegularExpression m_pattern;
};

struct UnicodePatternBuilder final : valijson::ConstraintBuilder {
    valijson::constraints::Constraint* make(const valijson::adapters::Adapter& pattern) const override
    {
        return new UnicodePattern(pattern.asString());
    }
};

/// Rewrites draft 2020-12 as draft 7, which the library reads. `lacking` gets the keywords that have no like
/// there.
void putInDraft7(SchemaJson& schema, QStringList& lacking, int depth = 0)
{
    if (depth > kMaxSchemaDepth)
        throw std::runtime_error("It is nested too deeply.");
    if (schema.is_array()) {
        for (SchemaJson& each : schema)
            putInDraft7(each, lacking, depth + 1);
    }
    if (!schema.is_object())
        return;

    const auto rename = [&](const char* from, const char* to) {
        if (schema.contains(from)) {
            schema[to] = SchemaJson(schema[from]);
            schema.erase(from);
        }
    };
    if (schema.contains("prefixItems"))
        rename("items", "additionalItems");
    rename("prefixItems", "items");
    rename("pattern", kOwnPattern);
    for (const char* key : {"dependentRequired", "dependentSchemas"}) {
        if (schema.contains(key))
            schema["allOf"].push_back({{"dependencies", schema[key]}});
    }
    // Draft 7 passes over whatever stands beside a reference.
    if (schema.contains("$ref") && schema.size() > 1) {
        schema["allOf"].push_back({{"$ref", schema["$ref"]}});
        schema.erase("$ref");
    }
    schema.erase("$id"); // It would make a reference within the schema one to another document.
    for (const char* key :
         {"unevaluatedProperties", "unevaluatedItems", "$dynamicRef", "minContains", "maxContains"}) {
        if (schema.contains(key))
            lacking << key;
    }

    for (const char* key : {"items", "additionalItems", "additionalProperties", "propertyNames", "contains",
                            "not", "if", "then", "else", "allOf", "anyOf", "oneOf"}) {
        if (schema.contains(key))
            putInDraft7(schema[key], lacking, depth + 1);
    }
    for (const char* key : {"properties", "patternProperties", "dependencies", "definitions", "$defs"}) {
        if (!schema.contains(key))
            continue;
        for (SchemaJson& each : schema[key])
            putInDraft7(each, lacking, depth + 1);
    }
}

/// The library gives `<root>`, and then each step in brackets.
QString placeOfFault(const std::vector<std::string>& steps)
{
    QStringList names;
    for (size_t at = 1; at < steps.size(); ++at)
        names << QString::fromStdString(steps[at]).sliced(1).chopped(1);
    return names.isEmpty() ? kWholeFile : "field " + names.join('.').left(80);
}

QString wordsOfFault(const std::string& description)
{
    static const std::vector<std::pair<QRegularExpression, QString>> plainer{
        {QRegularExpression(R"(\AMissing required property '(.*)'\.\z)"),
         R"(It lacks the field “\1”, which its schema requires.)"},
        {QRegularExpression(R"(\AObject contains a property that could not.*: '(.*)'\.\z)"),
         R"(Its schema allows no field “\1”.)"},
        {QRegularExpression(R"(\AValue type not permitted.*)"),
         "It is not of the type that its schema asks for."},
        {QRegularExpression(R"(\AFailed to match (against any enum|expected value).*)"),
         "It is not one of the values that its schema allows."},
        {QRegularExpression(R"(\AFailed to validate against (any|exactly one) .*)"),
         "It has none of the forms that its schema allows, or more than one."},
        // These only say that something within is at fault.
        {QRegularExpression(
             R"(\AFailed to validate (item|against (schema|child|additional|dependent|a conditional)).*)"),
         ""}};
    QString words = QString::fromStdString(description);
    for (const auto& [theirs, ours] : plainer) {
        if (words.contains(theirs))
            return words.replace(theirs, ours);
    }
    return words;
}

void applySchema(const SchemaJson& document, ReaderContext& context)
{
    QStringList lacking;
    SchemaJson written = SchemaJson::parse(context.rule.schema.toStdString());
    putInDraft7(written, lacking);
    valijson::Schema schema;
    valijson::SchemaParser parser(valijson::SchemaParser::kDraft7);
    parser.addConstraintBuilder(kOwnPattern, new UnicodePatternBuilder); // The parser owns it.
    parser.populateSchema(valijson::adapters::NlohmannJsonAdapter(written), schema);

    valijson::ValidationResults results;
    const bool holds
        = valijson::Validator().validate(schema, valijson::adapters::NlohmannJsonAdapter(document), &results);
    bool hasSaidWhy = false;
    for (valijson::ValidationResults::Error fault; !holds && results.popError(fault);) {
        if (const QString words = wordsOfFault(fault.description); !words.isEmpty()) {
            context.report(kSchemaCheck, {.where = placeOfFault(fault.context), .message = words});
            hasSaidWhy = true;
        }
    }
    if (!holds && !hasSaidWhy)
        context.reportOfWholeFile(kSchemaCheck, "It does not keep to its schema.");
    lacking.removeDuplicates();
    if (!lacking.isEmpty())
        context.findings.addAs(
            Severity::Warning, kSchemaCheck,
            {.where = kWholeFile,
             .message = QString("Its schema uses %1, which is not checked.").arg(lacking.join(" and "))});
}

} // namespace

void checkAgainstSchema(const QByteArray& json, ReaderContext& context)
{
    if (context.rule.schema.isEmpty() || !context.needsFindings())
        return;
    context.inspection.checks << kSchemaCheck;
    const SchemaJson document = SchemaJson::parse(viewOf(json), nullptr, false);
    if (document.is_discarded() || json.contains('\0')) {
        context.reportOfWholeFile(
            kSchemaCheck,
            "It must be one JSON value, in UTF-8 and with no comments, to be held to its schema.");
        return;
    }
    try {
        applySchema(document, context);
    } catch (const std::exception& fault) {
        context.reportOfWholeFile(kSchemaCheck, "Its schema could not be applied. "
                                                    + visible(QString::fromUtf8(fault.what()).left(200)));
    }
}

} // namespace countersign
