#include "inspect/text/SchemaRules.h"

#include "inspect/text/SchemaIndex.h"

#include <set>

namespace countersign::json_schema {
namespace {

constexpr size_t kMaxSchemaDepth = 500;

/// What lasts for the whole of one document.
struct Walk {
    Index index;
    std::vector<const Json*> scope;
    std::map<const std::string*, Pattern> patterns;

    const Pattern& pattern(const std::string& written)
    {
        return patterns.try_emplace(&written, written).first->second;
    }
};

/// A value, and the way to it.
struct Spot {
    const Json& value;
    const Spot* parent = nullptr;
    std::string step;

    QStringList steps() const
    {
        return parent ? parent->steps() << QString::fromStdString(step) : QStringList();
    }
};

const std::string& textIn(const Json& value)
{
    return value.get_ref<const std::string&>();
}

const Json::array_t& listIn(const Json& value)
{
    return value.get_ref<const Json::array_t&>();
}

const Json::object_t& fieldsIn(const Json& value)
{
    return value.get_ref<const Json::object_t&>();
}

Number numberIn(const Json& value)
{
    const auto number = Number::in(value);
    if (!number)
        throw std::runtime_error("One of its limits is not a number.");
    return *number;
}

bool isOfType(const Json& value, const Json& type)
{
    using Kind = Json::value_t;
    static const std::map<std::string, Kind> kinds{{"null", Kind::null},     {"boolean", Kind::boolean},
                                                   {"object", Kind::object}, {"array", Kind::array},
                                                   {"string", Kind::string}, {"number", Kind::binary},
                                                   {"integer", Kind::binary}};
    const auto kind = kinds.find(textIn(type));
    if (kind == kinds.end())
        throw std::runtime_error("It names a type that there is not.");
    return value.type() == kind->second && (kind->first != "integer" || numberIn(value).isWhole());
}

/// One schema, applied to one value.
class Application {
public:
    /// With no `complain`, the value is only being tried.
    Application(Walk& walk, const Json& schema, const Spot& spot, const Complain* complain)
        : m_walk(walk)
        , m_schema(schema)
        , m_spot(spot)
        , m_value(spot.value)
        , m_complain(complain)
    {
    }

    bool holds()
    {
        if (m_schema.is_boolean()) {
            demand(m_schema.get<bool>(), "Its schema allows nothing here.");
            return m_holds;
        }
        if (!m_schema.is_object())
            throw std::runtime_error("A part of it is not a schema.");
        if (keyword("extends") || keyword("disallow") || keyword("divisibleBy"))
            throw std::runtime_error("It is of draft 3.");
        if (m_walk.scope.size() == kMaxSchemaDepth)
            throw std::runtime_error("Its references go round in a circle, or too deep.");
        if (m_value.is_null() && isSet("nullable")) // OpenAPI's.
            return true;

        m_walk.scope.push_back(&m_schema);
        checkKind();
        followReferences();
        combine();
        // These are last, since what is unevaluated depends on all the rest.
        if (m_value.is_object())
            checkObject();
        else if (m_value.is_array())
            checkList();
        else if (m_value.is_string())
            checkText();
        else if (const auto number = Number::in(m_value))
            checkNumber(*number);
        m_walk.scope.pop_back();
        return m_holds;
    }

private:
    const Json* keyword(std::string_view name) const
    {
        const auto found = m_schema.find(name);
        return found == m_schema.end() ? nullptr : &*found;
    }

    /// Of keywords that are empty if they are left out.
    const Json::array_t& list(std::string_view name) const
    {
        static const Json::array_t none;
        return keyword(name) ? listIn(*keyword(name)) : none;
    }

    const Json::object_t& fields(std::string_view name) const
    {
        static const Json::object_t none;
        return keyword(name) ? fieldsIn(*keyword(name)) : none;
    }

    bool isSet(std::string_view flag) const { return keyword(flag) && *keyword(flag) == Json(true); }

    void demand(bool isMet, const char* why, const QString& what = {})
    {
        m_holds = m_holds && isMet;
        if (!isMet && m_complain)
            (*m_complain)(m_spot.steps(), QString(why).replace("%1", what));
    }

    /// To this same value. What it has evaluated counts as this schema's own, if it holds.
    bool apply(const Json& schema, const Complain* complain)
    {
        Application inner(m_walk, schema, m_spot, complain);
        const bool isMet = inner.holds();
        if (isMet || complain) // A field that is at fault is not called unknown too.
            m_evaluated.merge(inner.m_evaluated);
        return isMet;
    }

    void require(const Json& schema) { m_holds = apply(schema, m_complain) && m_holds; }
    bool fits(const Json& schema, const Json& value)
    {
        return Application(m_walk, schema, {value}, nullptr).holds();
    }

    void requireOfPart(const Json& schema, const Json& part, const std::string& step)
    {
        m_evaluated.insert(&part);
        if (m_value.is_object() && schema == Json(false))
            demand(false, "Its schema allows no field “%1”.", QString::fromStdString(step));
        else if (!Application(m_walk, schema, {part, &m_spot, step}, m_complain).holds())
            m_holds = false;
    }

    void checkKind()
    {
        if (const Json* types = keyword("type")) {
            // The library takes a lone value for a list of one.
            const auto isIt = [this](const Json& type) { return isOfType(m_value, type); };
            demand(std::count_if(types->begin(), types->end(), isIt) > 0,
                   "It is not of the type that its schema asks for.");
        }
        const Json* only = keyword("const");
        demand((!only || *only == m_value)
                   && (!keyword("enum") || std::ranges::count(list("enum"), m_value) > 0),
               "It is not one of the values that its schema allows.");
    }

    void followReferences()
    {
        if (const Json* reference = keyword("$ref"))
            require(m_walk.index.target(m_schema, textIn(*reference)));
        for (const char* key : {"$dynamicRef", "$recursiveRef"}) {
            if (const Json* reference = keyword(key))
                require(m_walk.index.dynamicTarget(m_schema, textIn(*reference), m_walk.scope));
        }
    }

    void combine()
    {
        const auto countMet = [this](const char* key) {
            return std::ranges::count_if(list(key),
                                         [this](const Json& each) { return apply(each, nullptr); });
        };
        for (const Json& each : list("allOf"))
            require(each);
        demand((!keyword("anyOf") || countMet("anyOf") > 0) && (!keyword("oneOf") || countMet("oneOf") == 1),
               "It has none of the forms that its schema allows, or more than one.");
        if (const Json* barred = keyword("not"))
            demand(!fits(*barred, m_value), "It has a form that its schema rules out.");
        if (const Json* condition = keyword("if")) {
            if (const Json* branch = keyword(apply(*condition, nullptr) ? "then" : "else"))
                require(*branch);
        }
    }

    void checkCount(size_t count, const char* least, const char* most, const char* things)
    {
        for (const char* key : {least, most}) {
            if (const Json* written = keyword(key)) {
                const Number limit = numberIn(*written);
                const Number found(std::to_string(count));
                demand(key == least ? found >= limit : found <= limit,
                       key == least ? "It must have at least %1." : "It can have at most %1.",
                       limit.text() + ' ' + things);
            }
        }
    }

    void checkNumber(const Number& number)
    {
        for (const auto& [closed, open, isLower] :
             {std::tuple("minimum", "exclusiveMinimum", true), {"maximum", "exclusiveMaximum", false}}) {
            for (const char* key : {closed, open}) {
                const Json* written = keyword(key);
                // In draft 4 and OpenAPI, the second is a flag that changes the first.
                if (!written || (key == open && written->is_boolean()))
                    continue;
                const Number limit = numberIn(*written);
                if (key == open || isSet(open))
                    demand(isLower ? number > limit : number < limit,
                           isLower ? "It must be above %1." : "It must be below %1.", limit.text());
                else
                    demand(isLower ? number >= limit : number <= limit,
                           isLower ? "It must be at least %1." : "It can be at most %1.", limit.text());
            }
        }
        if (const Json* step = keyword("multipleOf"))
            demand(number.isMultipleOf(numberIn(*step)), "It is not a multiple of %1.",
                   numberIn(*step).text());
    }

    void checkText()
    {
        const std::string& text = textIn(m_value);
        const auto characters = std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
        checkCount(static_cast<size_t>(characters), "minLength", "maxLength", "characters");
        if (const Json* pattern = keyword("pattern"))
            demand(m_walk.pattern(textIn(*pattern)).isIn(text), "It does not match its pattern.");
        if (const Json* format = keyword("format"))
            demand(hasFormat(text, textIn(*format)), "It is not a %1, as RFC 3339 writes one.",
                   QString::fromStdString(textIn(*format)));
    }

    void checkList()
    {
        const Json::array_t& items = listIn(m_value);
        checkCount(items.size(), "minItems", "maxItems", "items");
        if (keyword("uniqueItems") && keyword("uniqueItems")->get<bool>()) {
            std::set<std::string> distinct;
            for (const Json& item : items)
                distinct.insert(item.dump());
            demand(distinct.size() == items.size(), "Two of its items are the same.");
        }
        if (const Json* wanted = keyword("contains")) {
            size_t count = 0;
            for (const Json& item : items) {
                if (fits(*wanted, item)) {
                    m_evaluated.insert(&item);
                    ++count;
                }
            }
            demand(count > 0 || keyword("minContains"),
                   "It has no item of the kind that its schema asks for.");
            checkCount(count, "minContains", "maxContains", "items of the kind that its schema asks for");
        }

        const bool isOlder = keyword("items") && keyword("items")->is_array();
        const Json::array_t& first = list(isOlder ? "items" : "prefixItems");
        const Json* rest = keyword(isOlder ? "additionalItems" : "items");
        for (size_t at = 0; at < items.size(); ++at) {
            const Json* schema = at < first.size() ? &first[at] : rest;
            if (!schema && !m_evaluated.contains(&items[at]))
                schema = keyword("unevaluatedItems");
            if (schema)
                requireOfPart(*schema, items[at], std::to_string(at));
        }
    }

    void requireField(const std::string& name)
    {
        demand(m_value.contains(name), "It lacks the field “%1”, which its schema requires.",
               QString::fromStdString(name));
    }

    void checkRequired()
    {
        const auto requireEach = [this](const Json& names) {
            for (const Json& name : listIn(names))
                requireField(textIn(name));
        };
        // Many schemas keep draft 3's flag.
        if (const Json* names = keyword("required"); names && !names->is_boolean())
            requireEach(*names);
        for (const auto& [name, property] : fields("properties")) {
            if (property.contains("required") && property["required"] == Json(true))
                requireField(name);
        }
        for (const char* key : {"dependencies", "dependentRequired", "dependentSchemas"}) {
            for (const auto& [name, dependent] : fields(key)) {
                if (m_value.contains(name))
                    dependent.is_array() ? requireEach(dependent) : require(dependent);
            }
        }
    }

    void checkObject()
    {
        checkCount(m_value.size(), "minProperties", "maxProperties", "fields");
        checkRequired();
        const Json::object_t& properties = fields("properties");
        for (const auto& [name, field] : fieldsIn(m_value)) {
            if (const Json* names = keyword("propertyNames"))
                demand(fits(*names, name), "Its schema allows no field “%1”.", QString::fromStdString(name));
            bool isDeclared = properties.contains(name);
            if (isDeclared)
                requireOfPart(properties.at(name), field, name);
            for (const auto& [pattern, schema] : fields("patternProperties")) {
                if (m_walk.pattern(pattern).isIn(name)) {
                    isDeclared = true;
                    requireOfPart(schema, field, name);
                }
            }
            if (const Json* others = keyword("additionalProperties"); others && !isDeclared)
                requireOfPart(*others, field, name);
            if (const Json* others = keyword("unevaluatedProperties");
                others && !m_evaluated.contains(&field))
                requireOfPart(*others, field, name);
        }
    }

    Walk& m_walk;
    const Json& m_schema;
    const Spot& m_spot;
    const Json& m_value;
    const Complain* m_complain;
    std::set<const Json*> m_evaluated; ///< Of its fields or items.
    bool m_holds = true;
};

} // namespace

void applyTo(std::string_view document, std::string_view schema, const Complain& complain)
{
    const Json rules = parse(schema);
    const Json value = parse(document);
    Walk walk{Index(rules)};
    Application(walk, rules, {value}, &complain).holds();
}

} // namespace countersign::json_schema
