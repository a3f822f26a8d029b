#include "inspect/text/SchemaValues.h"

#include <QDate>
#include <QMap>

namespace countersign::json_schema {
namespace {

constexpr size_t kMaxValueDepth = 200;

/// The library's own reader would round a number to a double.
class ExactReader final : public nlohmann::json_sax<Json> {
public:
    explicit ExactReader(Json& whole)
        : m_next(&whole)
    {
    }

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return addNumber(std::to_string(value)); }
    bool number_unsigned(number_unsigned_t value) override { return addNumber(std::to_string(value)); }
    bool number_float(number_float_t, const string_t& written) override { return addNumber(written); }
    bool string(string_t& value) override { return add(std::move(value)); }
    bool binary(binary_t&) override { return false; }
    bool start_object(size_t) override { return enter(Json::object()); }
    bool start_array(size_t) override { return enter(Json::array()); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool key(string_t& name) override
    {
        m_next = &(*m_open.back())[name];
        return true;
    }

    bool parse_error(size_t, const std::string&, const Json::exception&) override { return false; }

private:
    bool add(Json value)
    {
        if (!m_open.empty() && m_open.back()->is_array())
            m_next = &m_open.back()->emplace_back();
        *m_next = std::move(value);
        return true;
    }

    bool addNumber(std::string_view written) { return add(Number(written).toJson()); }

    bool enter(Json empty)
    {
        if (m_open.size() == kMaxValueDepth)
            throw std::runtime_error("Values are nested too deeply.");
        add(std::move(empty));
        m_open.push_back(m_next);
        return true;
    }

    bool leave()
    {
        m_open.pop_back();
        return true;
    }

    Json* m_next;
    std::vector<Json*> m_open;
};

/// What PCRE must be given to read a pattern as JavaScript does.
QString inPcre(const QString& written)
{
    // PCRE's own Unicode spaces would bring other digits and letters with them.
    static const QString spaces
        = R"(\x{9}-\x{d}\x{20}\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f})"
          R"(\x{205f}\x{3000}\x{feff})";
    static const QString others
        = R"(\x{0}-\x{8}\x{e}-\x{1f}\x{21}-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027})"
          R"(\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff})";
    static const QMap<QString, QString> outside{{R"(\s)", '[' + spaces + ']'},
                                                {R"(\S)", '[' + others + ']'},
                                                {R"(\v)", R"(\x{b})"},
                                                {"$", R"(\z)"},
                                                {".", R"([^\n\r\x{2028}\x{2029}])"},
                                                {"[]", "(?:(?!))"},
                                                {"[^]", "(?s:.)"}};
    static const QMap<QString, QString> inside{
        {R"(\s)", spaces}, {R"(\S)", others}, {R"(\v)", R"(\x{b})"}, {"[", R"(\[)"}};
    static const QRegularExpression outerPiece(
        R"((?s)\\u(?|([\da-fA-F]{4})|\{([\da-fA-F]+)\})|\[\^?\]|\\?.)");
    static const QRegularExpression innerPiece(R"((?s)\\u(?|([\da-fA-F]{4})|\{([\da-fA-F]+)\})|\\?.)");

    QString pattern;
    bool isInClass = false;
    for (qsizetype at = 0; at < written.size();) {
        const auto found = (isInClass ? innerPiece : outerPiece).match(written, at);
        const QString piece = found.captured();
        if (piece.isEmpty())
            throw std::runtime_error("One of its patterns cannot be read.");
        at += piece.size();
        pattern += found.hasCaptured(1) ? R"(\x{)" + found.captured(1) + '}'
                                        : (isInClass ? inside : outside).value(piece, piece);
        if (isInClass && piece.toLower() == R"(\s)" && written.mid(at, 1) == "-") // It begins no range.
            pattern += '\\';
        isInClass = piece == "[" || (isInClass && piece != "]");
    }
    return pattern;
}

/// Qt would drop a byte-order mark from the start.
QString withEveryCharacter(const std::string& text)
{
    return QString::fromStdString(' ' + text).sliced(1);
}

} // namespace

Json parse(std::string_view text)
{
    Json whole;
    if (ExactReader reader(whole); !Json::sax_parse(text, &reader))
        throw std::runtime_error("It is not JSON.");
    return whole;
}

std::optional<Number> Number::in(const Json& value)
{
    if (!value.is_binary())
        return std::nullopt;
    return Number(std::string(value.get_binary().begin(), value.get_binary().end()));
}

Number::Number(std::string_view written)
{
    const size_t mark = std::min(written.find_first_of("eE"), written.size());
    if (mark < written.size())
        m_scale = std::stoi(std::string(written.substr(mark + 1)));
    bool isFraction = false;
    for (const char each : written.substr(0, mark).substr(written.starts_with('-') ? 1 : 0)) {
        m_scale -= isFraction ? 1 : 0;
        if (each < '0' || each > '9') // The library writes the locale's own point.
            isFraction = true;
        else if (each != '0' || !m_digits.empty())
            m_digits += each;
    }
    for (; m_digits.ends_with('0'); ++m_scale)
        m_digits.pop_back();
    if (m_digits.empty())
        m_scale = 0;
    else
        m_sign = written.starts_with('-') ? -1 : 1;
}

bool Number::isMultipleOf(const Number& step) const
{
    constexpr size_t kMaxStepDigits = 18;
    constexpr qint64 kZerosThatCanMatter = 64; // Such a step has no more factors of two or five.
    if (step.m_sign <= 0 || step.m_digits.size() > kMaxStepDigits)
        throw std::runtime_error("Its multipleOf must be above zero, with 18 digits at most.");
    if (m_scale < step.m_scale)
        return m_sign == 0;
    const quint64 divisor = std::stoull(step.m_digits);
    const auto zeros = static_cast<size_t>(std::min(m_scale - step.m_scale, kZerosThatCanMatter));
    quint64 rest = 0;
    for (const char digit : m_digits + std::string(zeros, '0'))
        rest = (rest * 10 + static_cast<quint64>(digit - '0')) % divisor;
    return rest == 0;
}

std::string Number::exactText() const
{
    std::string text(m_sign < 0 ? "-0" : "0");
    return text.append(m_digits).append("e").append(std::to_string(m_scale));
}

Json Number::toJson() const
{
    const std::string text = exactText();
    return Json::binary(Json::binary_t::container_type(text.begin(), text.end()));
}

QString Number::text() const
{
    return QString::number(QString::fromStdString(exactText()).toDouble(), 'g', 15);
}

std::strong_ordering Number::operator<=>(const Number& other) const
{
    if (m_sign != other.m_sign)
        return m_sign <=> other.m_sign;
    const auto size = [](const Number& each) {
        return std::pair(each.m_scale + std::ssize(each.m_digits), std::string_view(each.m_digits));
    };
    return m_sign < 0 ? size(other) <=> size(*this) : size(*this) <=> size(other);
}

Pattern::Pattern(const std::string& written)
    : m_expression(inPcre(QString::fromStdString(written)))
{
    if (!m_expression.isValid())
        throw std::runtime_error("One of its patterns cannot be read.");
}

bool Pattern::isIn(const std::string& text) const
{
    const QRegularExpressionMatch match = m_expression.match(withEveryCharacter(text));
    if (!match.isValid()) // Under `not`, a search that was given up would be a pass.
        throw std::runtime_error("One of its patterns takes too long to match.");
    return match.hasMatch();
}

bool hasFormat(const std::string& text, const std::string& format)
{
    static const QString date = R"((?<date>\d{4}-\d\d-\d\d))";
    static const QString time
        = R"(([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d))";
    const auto whole = [](const QString& form) { return QRegularExpression("\\A" + form + "\\z"); };
    static const std::map<std::string, QRegularExpression> forms{
        {"date", whole(date)}, {"time", whole(time)}, {"date-time", whole(date + "[Tt]" + time)}};
    const auto form = forms.find(format);
    if (form == forms.end())
        return true;
    const auto match = form->second.match(withEveryCharacter(text));
    return match.hasMatch()
           && (format == "time" || QDate::fromString(match.captured("date"), Qt::ISODate).isValid());
}

} // namespace countersign::json_schema
