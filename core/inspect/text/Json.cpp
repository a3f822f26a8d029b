#include "inspect/FileType.h"
#include "inspect/text/TextReaders.h"

#include <nlohmann/json.hpp>

#include <sstream>
#include <unordered_set>

namespace countersign {
namespace {

constexpr size_t kMaxJsonDepth = 1000;

/// Python writes these for missing numbers. They become zeros of the same length.
std::string withoutNamedNumbers(std::string_view text)
{
    std::string plain(text);
    for (size_t at = 0; at < plain.size(); ++at) {
        if (plain[at] == '"') {
            for (++at; at < plain.size() && plain[at] != '"'; ++at)
                at += plain[at] == '\\' ? 1 : 0;
            continue;
        }
        for (const std::string_view name : {"NaN", "Infinity"}) {
            if (plain[at] == name.front() && text.substr(at).starts_with(name))
                plain.replace(at, name.size(), std::string("0").append(name.size() - 1, ' '));
        }
    }
    return plain;
}

/// Searches strings as they read, with their escapes undone.
class JsonVisitor final : public nlohmann::json::json_sax_t {
public:
    JsonVisitor(const SourceText& source, ReaderContext& context, std::istream& stream)
        : m_source(source)
        , m_context(context)
        , m_stream(stream)
    {
    }

    Result<> outcome;

    bool null() override { return true; }
    bool boolean(bool) override { return true; }
    bool binary(binary_t&) override { return true; }
    bool number_integer(number_integer_t value) override { return search(std::to_string(value)); }
    bool number_unsigned(number_unsigned_t value) override { return search(std::to_string(value)); }
    bool number_float(number_float_t, const string_t& written) override { return search(written); }
    bool string(string_t& value) override { return search(value); }

    bool key(string_t& name) override
    {
        if (!m_keys.back().insert(name).second)
            m_context.report(
                "hidden.text",
                here().saying(
                    "This key comes twice, and a program that reads the file keeps only one of its values.",
                    toQString(name)));
        return search(name);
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
    bool search(std::string_view text)
    {
        m_context.leaks.search(text, [this] { return here(); });
        return true;
    }

    bool enter()
    {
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
    ReaderContext& m_context;
    std::istream& m_stream;
    std::vector<std::unordered_set<std::string>> m_keys;
};

} // namespace

Result<> readJson(SourceText& source, ReaderContext& context)
{
    if (!context.needsFindings())
        return {};
    std::istringstream stream(withoutNamedNumbers(source.text()));
    JsonVisitor visitor(source, context, stream);
    // One value after another, since JSON Lines is often saved as .json.
    while (visitor.outcome && !(stream >> std::ws).eof())
        nlohmann::json::sax_parse(stream, &visitor, nlohmann::json::input_format_t::json, false);
    return visitor.outcome;
}

} // namespace countersign
