#include "base/JsonFields.h"

#include "base/Units.h"

#include <QRegularExpression>

#include <nlohmann/json.hpp>

#include <set>

namespace countersign {
namespace {

constexpr size_t kMaxFieldDepth = 32;
constexpr size_t kMaxFields = 50'000;
constexpr qsizetype kMaxFieldNameChars = 500;

class FieldGatherer final : public nlohmann::json::json_sax_t {
public:
    using Kind = JsonField::Kind;

    JsonFields fields;
    QString fault = "It is not one JSON object, in UTF-8 and with no comments.";

    bool null() override { return add("null", Kind::Null); }
    bool boolean(bool value) override { return add(value ? "true" : "false", Kind::Boolean); }
    bool number_integer(number_integer_t value) override { return add(QString::number(value), Kind::Number); }
    bool number_unsigned(number_unsigned_t value) override
    {
        return add(QString::number(value), Kind::Number);
    }
    bool number_float(number_float_t, const string_t& written) override
    {
        return add(QString::fromStdString(written), Kind::Number);
    }
    bool string(string_t& value) override { return add(QString::fromStdString(value), Kind::Text); }
    bool binary(binary_t&) override { return false; }
    bool start_object(size_t) override { return enter(false); }
    bool start_array(size_t) override { return !m_levels.empty() && enter(true); }
    bool end_object() override { return leave("{}"); }
    bool end_array() override { return leave("[]"); }
    bool parse_error(size_t, const std::string&, const nlohmann::json::exception&) override { return false; }

    bool key(string_t& written) override
    {
        static const QRegularExpression plain(R"(\A[\p{L}\p{N}_$@:-]+( [\p{L}\p{N}_$@:-]+)*\z)");
        Level& level = m_levels.back();
        if (!level.keys.insert(written).second)
            return refuse("It repeats a field, and programs differ on which value they keep.");
        QString name = QString::fromStdString(written);
        if (m_levels.size() == 1)
            m_key = name;
        if (!name.contains(plain))
            name = '"' + name.replace('\\', R"(\\)").replace('"', R"(\")") + '"';
        m_name = m_levels.size() == 1 ? name : level.name + '.' + name;
        return m_name.size() <= kMaxFieldNameChars
               || refuse(QString("A field's name has over %1 characters.").arg(kMaxFieldNameChars));
    }

private:
    struct Level {
        QString name;
        bool isList = false;
        qint64 items = 0;
        std::set<std::string> keys;
    };

    bool refuse(const QString& why)
    {
        fault = why;
        return false;
    }

    QString nameOfNext()
    {
        Level& level = m_levels.back();
        const qint64 place = level.items++;
        return level.isList ? level.name + '[' + QString::number(place) + ']' : m_name;
    }

    bool add(const QString& text, Kind kind) { return !m_levels.empty() && keep(nameOfNext(), text, kind); }

    bool keep(const QString& name, const QString& text, Kind kind)
    {
        const bool isFlat = m_levels.size() == 1
                                ? kind != Kind::Empty || text == "[]"
                                : m_levels.size() == 2 && m_levels.back().isList && kind != Kind::Empty;
        fields.push_back({name, text, kind, m_key, isFlat});
        return fields.size() <= kMaxFields || refuse(QString("It has over %L1 fields.").arg(kMaxFields));
    }

    bool enter(bool isList)
    {
        const QString name = m_levels.empty() ? QString() : nameOfNext();
        m_levels.push_back({name, isList});
        return m_levels.size() <= kMaxFieldDepth
               || refuse(QString("It has over %1 levels.").arg(kMaxFieldDepth));
    }

    bool leave(const QString& brackets)
    {
        const Level left = std::move(m_levels.back());
        m_levels.pop_back();
        return left.items > 0 || m_levels.empty() || keep(left.name, brackets, Kind::Empty);
    }

    std::vector<Level> m_levels;
    QString m_name; ///< Of the value that follows the latest key.
    QString m_key;
};

} // namespace

Result<JsonFields> fieldsOfJson(QByteArrayView json)
{
    if (json.size() > kMaxFieldsBytes)
        return fail(ErrorCode::InputInvalid, QString("It is over %1.").arg(describeSize(kMaxFieldsBytes)));
    FieldGatherer gatherer;
    // The parser takes a NUL for the end, and would pass over whatever follows it.
    if (json.contains('\0') || !nlohmann::json::sax_parse(json.begin(), json.end(), &gatherer))
        return fail(ErrorCode::InputInvalid, gatherer.fault);
    return std::move(gatherer.fields);
}

const JsonField* fieldNamed(const JsonFields& fields, const QString& name)
{
    const auto found = std::ranges::find(fields, name, &JsonField::name);
    return found == fields.end() ? nullptr : &*found;
}

bool fitInForm(const JsonFields& fields)
{
    return std::ranges::all_of(fields, &JsonField::isFlat);
}

} // namespace countersign
