#include "inspect/text/SchemaIndex.h"

namespace countersign::json_schema {
namespace {

std::pair<QUrl, QString> nameAt(const QUrl& base, const std::string& reference)
{
    const QString written = QString::fromStdString(reference);
    const QString address = written.section('#', 0, 0);
    return {address.isEmpty() ? base : base.resolved(QUrl(address)),
            QUrl::fromPercentEncoding(written.section('#', 1).toUtf8())};
}

} // namespace

Index::Index(const Json& root)
{
    const QUrl unnamed("https://schema.invalid/");
    m_named[{unnamed, {}}] = &root;
    add(root, unnamed);
}

void Index::add(const Json& schema, QUrl base)
{
    if (schema.contains("$id")) {
        const Name name = nameAt(base, schema["$id"].get<std::string>());
        base = name.first;
        m_named.emplace(Name(base, {}), &schema);
        m_named.emplace(name, &schema); // Draft 7 writes an anchor so.
    }
    m_bases[&schema] = base;
    for (const std::string key : {"$anchor", "$dynamicAnchor"}) {
        if (!schema.contains(key))
            continue;
        const Name name(base, QString::fromStdString(schema[key].get<std::string>()));
        m_named.emplace(name, &schema);
        if (key == "$dynamicAnchor")
            m_dynamic.emplace(name, &schema);
    }
    if (schema.contains("$recursiveAnchor") && schema["$recursiveAnchor"].get<bool>())
        m_dynamic.emplace(Name(base, {}), &schema);

    const auto addEach = [&](const Json& parts) {
        for (const Json& part : parts)
            add(part, base);
    };
    for (const char* key :
         {"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties",
          "unevaluatedProperties", "propertyNames", "not", "if", "then", "else", "allOf", "anyOf", "oneOf"}) {
        if (schema.contains(key))
            schema[key].is_array() ? addEach(schema[key]) : add(schema[key], base);
    }
    for (const char* key :
         {"properties", "patternProperties", "dependencies", "dependentSchemas", "definitions", "$defs"}) {
        if (schema.contains(key))
            addEach(schema[key]);
    }
}

const Json& Index::target(const Json& from, const std::string& reference)
{
    const Json*& known = m_targets[&reference];
    if (known)
        return *known;
    const auto [base, fragment] = nameAt(baseOf(from), reference);
    const bool isPointer = fragment.startsWith('/');
    const auto named = m_named.find({base, isPointer ? QString() : fragment});
    if (named == m_named.end())
        throw std::runtime_error("It refers to another document, or to an anchor that it lacks.");
    const Json& found = named->second->at(Json::json_pointer(isPointer ? fragment.toStdString() : ""));
    if (!m_bases.contains(&found)) // As under OpenAPI's `components`.
        add(found, base);
    known = &found;
    return found;
}

const Json& Index::dynamicTarget(const Json& from, const std::string& reference,
                                 const std::vector<const Json*>& scope)
{
    if (const Name name = nameAt(baseOf(from), reference); m_dynamic.contains(name)) {
        for (const Json* outer : scope) {
            if (const auto found = m_dynamic.find({baseOf(*outer), name.second}); found != m_dynamic.end())
                return *found->second;
        }
    }
    return target(from, reference);
}

} // namespace countersign::json_schema
