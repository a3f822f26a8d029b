#ifndef __clang__
#pragma GCC diagnostic ignored "-Wrestrict" // GCC 12 imagines an overlap in the strings that valijson joins.
#endif

#include "inspect/text/JsonSchema.h"

#include "base/Text.h"

#include <QRegularExpression>

#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include <cmath>

namespace countersign {
namespace {

using SchemaJson = nlohmann::json;
constexpr const char* kOwnPattern = "countersign:pattern";
constexpr const char* kOwnMultiple = "countersign:multipleOf";
constexpr int kMaxSchemaDepth = 100;

using SchemaValue = valijson::adapters::Adapter;

/// A keyword that is checked here, in place of the library's own check.
class OwnConstraint final : public valijson::constraints::PolyConstraint {
public:
    OwnConstraint(std::function<bool(const SchemaValue&)> holds, std::string fault)
        : m_holds(std::move(holds))
        , m_fault(std::move(fault))
    {
    }

    bool validate(const SchemaValue& target, const std::vector<std::string>& place,
                  valijson::ValidationResults* results) const override
    {
        const bool holds = m_holds(target);
        if (!holds && results)
            results->pushError(place, m_fault);
        return holds;
    }

private:
    Constraint* cloneInto(void* room) const override { return new (room) OwnConstraint(*this); }
    size_t sizeOf() const override { return sizeof(*this); }

    std::function<bool(const SchemaValue&)> m_holds;
    std::string m_fault;
};

/// A schema's `\s` is JavaScript's, which has Unicode's spaces. PCRE's would bring other digits and letters
/// with them.
QString withUnicodeSpaces(const QString& pattern)
{
    static const QString spaces
        = R"(\x{9}-\x{d}\x{20}\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f})"
          R"(\x{205f}\x{3000}\x{feff})";
    static const QString others
        = R"(\x{0}-\x{8}\x{e}-\x{1f}\x{21}-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027})"
          R"(\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff})";
    QString written;
    bool isInClass = false;
    for (qsizetype at = 0; at < pattern.size();) {
        const QString piece = pattern.mid(at, pattern[at] == '\\' ? 2 : 1);
        at += piece.size();
        isInClass = piece == "[" || (isInClass && piece != "]");
        const QString& members = piece == R"(\s)" ? spaces : others;
        if (piece != R"(\s)" && piece != R"(\S)")
            written += piece;
        else if (!isInClass)
            written += '[' + members + ']';
        else // A hyphen after it begins no range.
            written += members + (pattern.mid(at, 1) == "-" ? "\\" : "");
    }
    return written;
}

/// The library matches bytes and not characters, and runs out of stack on long text.
struct UnicodePatternBuilder final : valijson::ConstraintBuilder {
    valijson::constraints::Constraint* make(const SchemaValue& written) const override
    {
        static const QRegularExpression character(R"(\\u([0-9a-fA-F]{4}))");
        // PCRE's would let a line end follow.
        static const QRegularExpression end(R"((\\.|\[(\\.|[^\]\\])*\])(*SKIP)(*FAIL)|\$)");
        const QRegularExpression pattern(withUnicodeSpaces(QString::fromStdString(written.asString())
                                                               .replace(character, R"(\x{\1})")
                                                               .replace(end, R"(\z)")));
        if (!pattern.isValid())
            throw std::runtime_error("One of its patterns cannot be read.");
        return new OwnConstraint(
            [pattern](const SchemaValue& value) {
                return !value.isString() || QString::fromStdString(value.asString()).contains(pattern);
            },
            "It does not match its pattern.");
    }
};

/// The library leaves no room for rounding, and so finds that 19.99 is no multiple of 0.01.
struct MultipleBuilder final : valijson::ConstraintBuilder {
    valijson::constraints::Constraint* make(const SchemaValue& written) const override
    {
        constexpr double kRounding = 4 * std::numeric_limits<double>::epsilon();
        const double step = written.getNumber();
        return new OwnConstraint(
            [step](const SchemaValue& value) {
                const double times = value.isNumber() ? value.getNumber() / step : 0;
                return std::abs(times - std::round(times)) <= std::abs(times) * kRounding;
            },
            QString("It is not a multiple of %1.").arg(step).toStdString());
    }
};

/// To a schema 2.0 is an integer, though not to the library.
void makeWholeNumbersIntegers(SchemaJson& document)
{
    constexpr double kLargestExact = 0x1p53;
    for (std::vector<SchemaJson*> waiting{&document}; !waiting.empty();) {
        SchemaJson& value = *waiting.back();
        waiting.pop_back();
        if (value.is_structured()) {
            for (SchemaJson& each : value)
                waiting.push_back(&each);
        } else if (value.is_number_float()) {
            if (const auto number = value.get<double>();
                number == std::trunc(number) && std::abs(number) <= kLargestExact)
                value = static_cast<std::int64_t>(number);
        }
    }
}

/// Follows all that applies to one value. The library would go round a loop until its stack ran out, and
/// takes a reference to another document for one to this.
void checkReferencesEnd(const SchemaJson& root, const SchemaJson& schema, int depth = 0)
{
    if (depth > kMaxSchemaDepth)
        throw std::runtime_error("Its references go round in a circle.");
    if (!schema.is_structured())
        return;
    for (const auto& [key, each] : schema.items()) {
        static const QStringList inPlace{"allOf", "anyOf", "oneOf", "not", "if", "then", "else"};
        if (key == "$ref" && each.is_string()) {
            const QByteArray target
                = QByteArray::fromPercentEncoding(QByteArray::fromStdString(each.get<std::string>()));
            if (!target.startsWith('#'))
                throw std::runtime_error("It refers to another document.");
            checkReferencesEnd(root, root.at(SchemaJson::json_pointer(target.sliced(1).toStdString())),
                               depth + 1);
        } else if (key == "dependencies") {
            for (const SchemaJson& dependent : each)
                checkReferencesEnd(root, dependent, depth + 1);
        } else if (schema.is_array() || inPlace.contains(QString::fromStdString(key))) {
            checkReferencesEnd(root, each, depth + 1);
        }
    }
}

void checkReferences(const SchemaJson& root)
{
    for (std::vector<const SchemaJson*> waiting{&root}; !waiting.empty();) {
        const SchemaJson& part = *waiting.back();
        waiting.pop_back();
        if (part.contains("$ref"))
            checkReferencesEnd(root, part);
        for (const SchemaJson& each : part) {
            if (each.is_structured())
                waiting.push_back(&each);
        }
    }
}

bool hasFlag(const SchemaJson& schema, const char* key)
{
    return schema.contains(key) && schema[key].is_boolean() && schema[key].get<bool>();
}

/// OpenAPI's `nullable`.
void allowNull(SchemaJson& schema)
{
    if (schema.contains("type")) {
        SchemaJson& type = schema["type"];
        if (!type.is_array())
            type = SchemaJson::array({type});
        type.push_back("null");
    }
    if (schema.contains("enum"))
        schema["enum"].push_back(nullptr);
    SchemaJson otherwise;
    for (const char* key : {"$ref", "allOf", "anyOf", "oneOf"}) {
        if (schema.contains(key)) {
            otherwise[key] = schema[key];
            schema.erase(key);
        }
    }
    if (!otherwise.is_null())
        schema["allOf"].push_back({{"if", {{"type", "null"}}}, {"else", otherwise}});
}

/// Drafts 3 and 4 and OpenAPI say with a flag what later drafts say otherwise.
void replaceOlderFlags(SchemaJson& schema)
{
    for (const auto& [flag, bound] :
         {std::pair("exclusiveMinimum", "minimum"), std::pair("exclusiveMaximum", "maximum")}) {
        if (hasFlag(schema, flag) && schema.contains(bound)) {
            schema[flag] = SchemaJson(schema[bound]);
            schema.erase(bound);
        }
    }
    for (const char* key : {"exclusiveMinimum", "exclusiveMaximum", "required"}) {
        if (schema.contains(key) && schema[key].is_boolean())
            schema.erase(key);
    }
    if (schema.contains("properties")) {
        for (const auto& [name, property] : schema["properties"].items()) {
            if (hasFlag(property, "required"))
                schema["required"].push_back(name);
        }
    }
    if (hasFlag(schema, "nullable"))
        allowNull(schema);
}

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

    replaceOlderFlags(schema);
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
    rename("multipleOf", kOwnMultiple);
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
    checkReferences(written);
    valijson::Schema schema;
    valijson::SchemaParser parser(valijson::SchemaParser::kDraft7);
    parser.addConstraintBuilder(kOwnPattern, new UnicodePatternBuilder); // The parser owns them.
    parser.addConstraintBuilder(kOwnMultiple, new MultipleBuilder);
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
    SchemaJson document = SchemaJson::parse(viewOf(json), nullptr, false);
    if (document.is_discarded() || json.contains('\0')) {
        context.reportOfWholeFile(
            kSchemaCheck,
            "It must be one JSON value, in UTF-8 and with no comments, to be held to its schema.");
        return;
    }
    makeWholeNumbersIntegers(document);
    try {
        applySchema(document, context);
    } catch (const std::exception& fault) {
        context.reportOfWholeFile(kSchemaCheck, "Its schema could not be applied. "
                                                    + visible(QString::fromUtf8(fault.what()).left(200)));
    }
}

} // namespace countersign
