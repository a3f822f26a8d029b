#pragma once

#include <QRegularExpression>

#include <nlohmann/json.hpp>

#include <compare>
#include <stdexcept>

/// Values as a JSON Schema takes them. Whatever cannot be judged exactly is thrown as a `std::exception`.
namespace countersign::json_schema {

/// Its numbers are held as binary values, so that none is rounded, and those that are equal are the same.
using Json = nlohmann::json;

Json parse(std::string_view text);

class Number {
public:
    /// None for any other kind of value.
    static std::optional<Number> in(const Json& value);
    /// From what JSON allows of one.
    explicit Number(std::string_view written);

    bool isWhole() const { return m_scale >= 0; }
    bool isMultipleOf(const Number& step) const;
    Json toJson() const;
    QString text() const;

    std::strong_ordering operator<=>(const Number& other) const;
    bool operator==(const Number&) const = default;

private:
    std::string exactText() const;

    int m_sign = 0;
    std::string m_digits; ///< With no zero at either end.
    qint64 m_scale = 0; ///< The power of ten of the last.
};

/// A regular expression in JavaScript's dialect.
class Pattern {
public:
    explicit Pattern(const std::string& written);
    bool isIn(const std::string& text) const;

private:
    QRegularExpression m_expression;
};

/// Dates and times are RFC 3339's. Any other format only describes a text.
bool hasFormat(const std::string& text, const std::string& format);

} // namespace countersign::json_schema
