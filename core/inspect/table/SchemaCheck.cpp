#include "inspect/table/SchemaCheck.h"

#include "base/Text.h"
#include "inspect/table/Values.h"

#include <re2/re2.h>

namespace countersign {
namespace {

constexpr qint64 kRowsOfShortTable = 10'000;
constexpr size_t kKeysPerBatch = 256;

} // namespace

Finding findingAt(const Record& record, size_t column, qint64 row)
{
    return {.where
            = QString("line %1, column %2").arg(QString::number(record.start().line), columnLetters(column)),
            .row = row,
            .column = static_cast<qint64>(column)};
}

SchemaCheck::SchemaCheck(const Layout& layout, const ContentRule& rule, const std::vector<Source>& inputs,
                         FindingList& findings)
    : m_layout(layout)
    , m_findings(findings)
    , m_statusPositions(layout.find({rule.statusColumn(), {}}))
{
    for (const ColumnRule& column : rule.columns)
        addColumn(column, rule, inputs);
    if (!rule.columns.empty()) {
        findUndeclaredColumns(rule);
        checkTitles();
    }

    for (const QString& name : rule.key) {
        if (const auto position = locate(name, "schema.key"))
            m_keyPositions.push_back(*position);
    }
    if (std::ssize(m_keyPositions) != rule.key.size())
        m_keyPositions.clear();
}

std::optional<size_t> SchemaCheck::locate(const QString& name, const QString& code)
{
    const auto positions = m_layout.find({name, {}});
    if (positions.size() == 1)
        return positions.front();
    m_findings.add(code, [&] {
        const QString problem = positions.empty() ? "is missing" : "appears more than once";
        const QString noun = code == "schema.key" ? "key column" : "column";
        return Finding{.where = QString("line %1").arg(m_layout.header.start().line),
                       .message = QString("The %1 \"%2\" %3.").arg(noun, name, problem)};
    });
    return std::nullopt;
}

void SchemaCheck::addColumn(const ColumnRule& rule, const ContentRule& content,
                            const std::vector<Source>& inputs)
{
    const auto position = locate(rule.name, "schema.columns");
    if (!position)
        return;
    Column column{.rule = &rule, .position = *position};
    for (const QString& value : rule.oneOf)
        column.allowed.push_back(value.toStdString());
    if (!rule.pattern.isEmpty())
        column.pattern = std::make_shared<RE2>(rule.pattern.toStdString(), RE2::Quiet);
    if (rule.citesSources()) {
        column.citations = Citations::among(inputs);
    } else if (!rule.from.isEmpty() && !content.isProven(rule)) {
        AllowedValues values;
        if (const auto read = prepare(values, {rule, content.inputs}, inputs))
            column.sourceValues = std::move(values);
        else
            m_findings.add("schema.source", [&] {
                return findingAt(m_layout.header, *position, -1)
                    .saying(QString("\"%1\" could not be held to %2. %3")
                                .arg(rule.name, rule.from, read.error().message));
            });
    }
    m_columns.push_back(std::move(column));
}

void SchemaCheck::findUndeclaredColumns(const ContentRule& rule)
{
    QStringList declared;
    for (const ColumnRule& column : rule.columns)
        declared.append(headerKey(column.name));
    for (size_t position = 0; position < m_layout.header.size(); ++position) {
        const QString heading = toQString(trimmed(m_layout.header[position]));
        m_isHeaded.push_back(!heading.isEmpty());
        if (!heading.isEmpty() && !declared.contains(headerKey(heading)))
            m_findings.add("schema.columns", [&] {
                return findingAt(m_layout.header, position, -1)
                    .saying("The policy does not allow this column.", heading);
            });
    }
}

/// A title is let through unchecked, so what stands above the header must be no more than a title.
void SchemaCheck::checkTitles()
{
    constexpr qint64 kMaxTitleBytes = kKiB;
    const size_t tableWidth = std::clamp<size_t>(m_layout.header.extent(), 2, 3);
    qint64 bytes = 0;
    int wideRows = 0;
    for (const Record& title : m_layout.aboveHeader) {
        bytes += std::ssize(title.bytes());
        wideRows += title.extent() >= tableWidth ? 1 : 0;
    }
    if (bytes > kMaxTitleBytes || wideRows > 1)
        m_findings.add("schema.columns", [&] {
            return Finding{.where = QString("above line %1").arg(m_layout.header.start().line),
                           .message = "There is more than a title above the header."};
        });
}

void SchemaCheck::expectRows(qint64 count)
{
    constexpr qint64 kMostRowsExpected = 3'000'000;
    if (!m_keyPositions.empty())
        m_keyLines.reserve(std::min(count, kMostRowsExpected));
}

void SchemaCheck::checkRow(const Record& record, qint64 row)
{
    for (const Column& column : m_columns)
        checkValue(column, record, row);

    for (size_t position = 0; !m_isHeaded.empty() && position < record.size(); ++position) {
        if ((position < m_isHeaded.size() && m_isHeaded[position]) || trimmed(record[position]).empty())
            continue;
        m_findings.add("schema.columns", [&] {
            return findingAt(record, position, row)
                .saying("This value is under no heading.", toQString(record[position]));
        });
    }

    if (!m_keyPositions.empty())
        checkKey(record, row);
}

void SchemaCheck::checkKey(const Record& record, qint64 row)
{
    std::string_view key = trimmed(record[m_keyPositions.front()]);
    if (m_keyPositions.size() > 1) {
        m_key.clear();
        for (const size_t position : m_keyPositions)
            m_key.append(trimmed(record[position])).push_back('\0');
        key = m_key;
    }
    m_uncompared.push_back({Fingerprint(key), record.start().line, row});
    // A short table's findings stay in the order of its rows.
    if (row < kRowsOfShortTable || m_uncompared.size() == kKeysPerBatch)
        compareKeys();
}

void SchemaCheck::compareKeys()
{
    for (const Key& key : m_uncompared) {
        const auto noted = m_keyLines.try_emplace(key.value, static_cast<quint32>(key.line));
        if (!noted.second)
            m_findings.add("schema.key", [&] {
                return Finding{.where = QString("line %1").arg(key.line),
                               .message
                               = QString("This row has the same key as line %1.").arg(noted.first->second),
                               .row = key.row};
            });
    }
    m_uncompared.clear();
}

const char* SchemaCheck::faultInCiting(const Citations& citations, std::string_view address,
                                       const Record& record) const
{
    const Citations::Standing standing = citations.standingOf(address);
    if (standing == Citations::Standing::NeverAsked)
        return "is an address that the task never asked for";
    const auto isUnresolved
        = [&](size_t status) { return toQString(trimmed(record[status])).toLower() == "unresolved"; };
    if (standing == Citations::Standing::Fetched
        || (!m_statusPositions.empty() && std::ranges::all_of(m_statusPositions, isUnresolved)))
        return nullptr;
    return "is a page that could not be fetched, so the row's status must be unresolved";
}

void SchemaCheck::checkValue(const Column& column, const Record& record, qint64 row)
{
    const ColumnRule& rule = *column.rule;
    const std::string_view value = trimmed(record[column.position]);
    const auto report = [&](const char* code, const QString& problem) {
        m_findings.add(code, [&] {
            return findingAt(record, column.position, row)
                .saying(QString("\"%1\" %2.").arg(rule.name, problem), toQString(value));
        });
    };

    const auto mark = m_layout.dialect.separator == ',' ? DecimalMark::Point : DecimalMark::PointOrComma;
    if (value.empty()) {
        if (rule.required)
            report("schema.value", "needs a value");
    } else if (rule.type != ValueType::Text && !hasType(value, rule.type, mark)) {
        report("schema.value", "must be " + describeType(rule.type));
    } else if (!column.allowed.empty() && std::ranges::find(column.allowed, value) == column.allowed.end()) {
        report("schema.value", "must be one of: " + rule.oneOf.join(", "));
    } else if (column.pattern && !RE2::FullMatch({value.data(), value.size()}, *column.pattern)) {
        report("schema.value", "must match the pattern " + rule.pattern);
    } else if (column.sourceValues && !column.sourceValues->has(value)) {
        report("schema.source", "has a value that is not in " + rule.from);
    } else if (const char* fault
               = column.citations ? faultInCiting(*column.citations, value, record) : nullptr) {
        report("schema.source", fault);
    }
}

} // namespace countersign
