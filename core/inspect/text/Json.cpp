#include "inspect/text/Json.h"

#include "inspect/FileType.h"
#include "inspect/text/Forms.h"
#include "inspect/text/TextReaders.h"

#include <QJsonDocument>

#include <nlohmann/json.hpp>

#include <sstream>
#include <unordered_map>

namespace countersign {
namespace {

constexpr size_t kMaxJsonDepth = 1000;

/// By custom, these hold remarks, and may come any number of times.
bool isKeyOfRemark(std::string_view key)
{
    return key.starts_with("//") || key == "#" || key == "_comment" || key == "__comment"
           || key == "$comment";
}

/// Searches strings as they read, with their escapes undone. With no context, it only makes sure that every
/// program would read the same values.
class JsonVisitor final : public nlohmann::json::json_sax_t {
public:
    JsonVisitor(const SourceText& source, ReaderContext* context, std::istream& stream)
        : m_source(source)
        , m_context(context)
        , m_stream(stream)
    {
    }

    Result<> outcome;

    bool null() override { return take("null"); }
    bool boolean(bool value) override { return take(value ? "true" : "false"); }
    bool binary(binary_t&) override { return true; }
    bool number_integer(number_integer_t value) override { return searchAndTake(std::to_string(value)); }
    bool number_unsigned(number_unsigned_t value) override { return searchAndTake(std::to_string(value)); }
    bool number_float(number_float_t, const string_t& written) override { return searchAndTake(written); }
    bool string(string_t& value) override { return searchAndTake(value); }

    bool key(string_t& name) override
    {
        const auto [entry, isNew] = m_keys.back().try_emplace(name);
        m_entry = &*entry;
        m_isRepeated = !isNew && !(m_context && isKeyOfRemark(name));
        search(name);
        return true;
    }

    bool start_object(size_t) override { return enter(); }
    bool start_array(size_t) override { return enter(); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool parse_error(size_t, const std::string&, const nlohmann::json::exception&) override
    {
        outcome = damaged(here().where + ": this is not JSON, or is cut short.");
        return false;
    }

    size_t offset() const { return m_stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in); }
    Finding here() const { return m_source.placeAt(std::max<size_t>(offset(), 2) - 2); }

private:
    using Keys = std::unordered_map<std::string, std::optional<size_t>>; ///< With the hash of a plain value.

    void search(std::string_view text)
    {
        if (!m_context)
            return;
        const auto locate = [this] { return here(); };
        m_context->leaks.search(text, locate);
        m_context->checkCharacters(text, locate);
    }

    bool searchAndTake(std::string_view value)
    {
        search(value);
        return take(value);
    }

    /// A key that comes twice loses nothing if it has the same value both times.
    bool take(std::optional<std::string_view> value)
    {
        Keys::value_type* entry = std::exchange(m_entry, nullptr);
        if (!entry)
            return true;
        const auto hash = value ? std::optional(std::hash<std::string_view>()(*value)) : std::nullopt;
        const bool differs = std::exchange(entry->second, hash) != hash || !hash;
        if (!m_isRepeated || !differs)
            return true;
        const QString problem
            = "key comes twice, and a program that reads the file keeps only one of its values.";
        if (m_context)
            m_context->report("hidden.text", here().saying("This " + problem, toQString(entry->first)));
        else
            outcome = damaged(here().where + ": a " + problem);
        return outcome.has_value();
    }

    bool enter()
    {
        take(std::nullopt);
        m_keys.emplace_back();
        if (m_keys.size() > kMaxJsonDepth)
            outcome = pastLimit(QString("%1 levels of nesting").arg(kMaxJsonDepth));
        return outcome.has_value();
    }

    bool leave()
    {
        m_keys.pop_back();
        return true;
    }

    const SourceText& m_source;
    ReaderContext* m_context;
    std::istream& m_stream;
    std::vector<Keys> m_keys;
    Keys::value_type* m_entry = nullptr; ///< Of the key whose value comes next.
    bool m_isRepeated = false;
};

Result<> walkJson(const SourceText& source, ReaderContext* context, std::string strict)
{
    std::istringstream stream(std::move(strict));
    JsonVisitor visitor(source, context, stream);
    // One value after another, since JSON Lines is often saved as .json.
    while (visitor.outcome && !(stream >> std::ws).eof())
        nlohmann::json::sax_parse(stream, &visitor, nlohmann::json::input_format_t::json, false);
    return visitor.outcome;
}

/// Python writes names for missing numbers, and settings have comments and a comma after their last item.
/// These become zeros and spaces, so that all else stays in its place.
std::string asStrictJson(std::string_view text,
                         const std::function<void(size_t at, size_t length)>& onComment)
{
    std::string plain(text);
    size_t lastComma = std::string::npos;
    for (size_t at = 0; at < plain.size(); ++at) {
        const char first = plain[at];
        if (first == ' ' || first == '\n' || first == '\t')
            continue;
        const std::string_view rest = text.substr(at);
        if (first == '/' && (rest.starts_with("//") || rest.starts_with("/*"))) {
            const size_t end = rest[1] == '/' ? std::min(rest.find('\n'), rest.size()) : rest.find("*/", 2);
            if (end == std::string_view::npos)
                break;
            const size_t length = rest[1] == '/' ? end : end + 2;
            onComment(at, length);
            plain.replace(at, length, length, ' ');
            continue;
        }
        if ((first == '}' || first == ']') && lastComma != std::string::npos)
            plain[lastComma] = ' ';
        lastComma = first == ',' ? at : std::string::npos;
        for (const std::string_view name : {"NaN", "Infinity"}) {
            if (first == name.front() && rest.starts_with(name))
                plain.replace(at, name.size(), std::string("0").append(name.size() - 1, ' '));
        }
        if (first == '"') {
            for (++at; at < plain.size() && plain[at] != '"'; ++at)
                at += plain[at] == '\\' ? 1 : 0;
        }
    }
    return plain;
}

} // namespace

Result<> readJson(SourceText& source, ReaderContext& context)
{
    if (!context.needsFindings())
        return {};
    const auto checkComment = [&](size_t at, size_t length) {
        context.checkCharacters(source.text().substr(at, length), [&] { return source.placeAt(at); });
    };
    TRY(walkJson(source, &context, asStrictJson(source.text(), checkComment)));
    return checkAsRequestBody(context);
}

Result<QJsonObject> jsonObjectOf(const SourceText& source)
{
    bool hasComments = false;
    const std::string strict = asStrictJson(source.text(), [&](size_t, size_t) { hasComments = true; });
    TRY(walkJson(source, nullptr, strict));
    const auto document = QJsonDocument::fromJson(QByteArray::fromRawData(strict.data(), std::ssize(strict)));
    if (hasComments || !document.isObject())
        return damaged("It is not one JSON object and nothing else.");
    return document.object();
}

} // namespace countersign
