#include "policy/Section.h"

#include "base/Ids.h"
#include "base/Limits.h"
#include "base/Text.h"
#include "base/Units.h"

#include <toml++/toml.h>

#include <algorithm>

namespace countersign {

struct Section::Document {
    toml::table root;
    std::multimap<qint64, QString> problems;
};

struct Section::Node {
    const toml::table* table = nullptr; ///< Null for a section that the file leaves out.
    qint64 line = 1;

    const toml::node* find(const QString& key) const
    {
        return table ? table->get(key.toStdString()) : nullptr;
    }
};

Section::Section(std::shared_ptr<Document> document, std::shared_ptr<const Node> node, QString path)
    : m_document(std::move(document))
    , m_node(std::move(node))
    , m_path(std::move(path))
{
}

Result<Section> Section::parse(const QString& text)
{
    // toml++ recurses once for each part of a dotted key, and sets no limit on those.
    constexpr qsizetype kMaxDotsInLine = 1000;
    const QByteArray bytes = text.toUtf8();
    if (bytes.size() > kMaxPolicyBytes)
        return fail(ErrorCode::PolicyInvalid,
                    QString("A policy may be at most %1.").arg(describeSize(kMaxPolicyBytes)));
    const QByteArrayList lines = bytes.split('\n');
    for (qsizetype index = 0; index < lines.size(); ++index) {
        if (lines[index].count('.') > kMaxDotsInLine)
            return fail(ErrorCode::PolicyInvalid,
                        QString("line %1: This line is too long. Split it.").arg(index + 1));
    }

    auto document = std::make_shared<Document>();
    try {
        document->root = toml::parse(bytes.toStdString());
    } catch (const toml::parse_error& error) {
        const qint64 line = error.source().begin.line;
        const QString written = QString::fromUtf8(lines.value(line - 1));
        const bool curly = written.contains(u'“') || written.contains(u'”') || written.contains(u'‘');
        return fail(ErrorCode::PolicyInvalid, QString("line %1: %2.%3")
                                                  .arg(QString::number(line), error.what(),
                                                       curly ? " Use straight quotes, not curly ones." : ""));
    }
    auto node = std::make_shared<Node>(&document->root, 1);
    return Section(std::move(document), std::move(node), {});
}

void Section::allowOnly(const QStringList& known) const
{
    for (const QString& key : keys()) {
        if (!known.contains(key))
            complain(key, QString("is not a known key. The nearest is \"%1\".").arg(nearest(key, known)));
    }
}

void Section::require(const QString& key) const
{
    const toml::node* node = m_node->find(key);
    const bool blank = node && node->is_string() && text(key).trimmed().isEmpty();
    if (!node || blank)
        complain(key, "is required.");
}

void Section::complain(const QString& key, const QString& problem) const
{
    m_document->problems.emplace(lineOf(key), pathOf(key) + ' ' + problem);
}

bool Section::has(const QString& key) const
{
    return m_node->find(key) != nullptr;
}

qint64 Section::lineOf(const QString& key) const
{
    const toml::node* node = m_node->find(key);
    return node ? node->source().begin.line : m_node->line;
}

QStringList Section::keys() const
{
    QStringList all;
    if (m_node->table) {
        for (const auto& [key, value] : *m_node->table)
            all.append(QString::fromStdString(std::string(key.str())));
    }
    std::ranges::sort(all, {}, [this](const QString& key) { return std::pair(lineOf(key), key); });
    return all;
}

QString Section::text(const QString& key) const
{
    const toml::node* node = m_node->find(key);
    if (node && !node->is_string())
        complain(key, "must be text in quotes.");
    return node ? QString::fromStdString(node->value_or(std::string())) : QString();
}

QString Section::name(const QString& key) const
{
    QString value = text(key);
    if (const auto valid = checkName(value, "anything here"); !valid && !value.isEmpty())
        complain(key, "is wrong: " + valid.error().message);
    return value;
}

QStringList Section::texts(const QString& key) const
{
    const toml::node* node = m_node->find(key);
    if (!node)
        return {};
    if (node->is_string())
        return {text(key)};
    const toml::array* array = node->as_array();
    if (!array || !(array->empty() || array->is_homogeneous(toml::node_type::string))) {
        complain(key, R"(must be a list of texts, like ["a", "b"].)");
        return {};
    }
    QStringList values;
    for (const toml::node& item : *array)
        values.append(QString::fromStdString(item.value_or(std::string())));
    return values;
}

QStringList Section::textsAmong(const QString& key, const QStringList& allowed) const
{
    QStringList values = texts(key);
    for (const QString& value : values)
        checkAmong(key, value, allowed);
    return values;
}

bool Section::flag(const QString& key) const
{
    const toml::node* node = m_node->find(key);
    if (node && !node->is_boolean())
        complain(key, "must be true or false, without quotes.");
    return node && node->value_or(false);
}

qint64 Section::integer(const QString& key, qint64 fallback, qint64 least, qint64 most) const
{
    const toml::node* node = m_node->find(key);
    if (!node)
        return fallback;
    const qint64 value = node->value_or(std::int64_t{});
    if (node->is_integer() && value >= least && value <= most)
        return value;
    complain(key, QString("must be a whole number from %1 to %2.").arg(least).arg(most));
    return fallback;
}

qint64 Section::size(const QString& key, qint64 fallback, qint64 least, qint64 most) const
{
    const toml::node* node = m_node->find(key);
    if (!node)
        return fallback;
    const auto value = parseSize(QString::fromStdString(node->value_or(std::string())));
    if (value && *value >= least && *value <= most)
        return *value;
    complain(key, QString(R"(must be a size like "200MiB" or "1GB", from %1 to %2.)")
                      .arg(describeSize(least), describeSize(most)));
    return fallback;
}

Duration Section::duration(const QString& key, Duration fallback, Duration least) const
{
    const toml::node* node = m_node->find(key);
    if (!node)
        return fallback;
    const auto value = parseDuration(QString::fromStdString(node->value_or(std::string())));
    if (value && *value >= least)
        return *value;
    complain(key, QString(R"(must be a duration like "90s", "15m", "8h" or "30d", of at least %1.)")
                      .arg(describeDuration(least)));
    return fallback;
}

Section Section::section(const QString& key) const
{
    const toml::node* node = m_node->find(key);
    if (node && !node->is_table())
        complain(key, "must be a section.");
    return {m_document, std::make_shared<Node>(node ? node->as_table() : nullptr, lineOf(key)), pathOf(key)};
}

std::vector<Section> Section::sections(const QString& key) const
{
    const toml::node* node = m_node->find(key);
    const toml::array* array = node ? node->as_array() : nullptr;
    std::vector<Section> all;
    if (array && (array->empty() || array->is_array_of_tables())) {
        for (const toml::node& item : *array)
            all.push_back(
                {m_document, std::make_shared<Node>(item.as_table(), item.source().begin.line), pathOf(key)});
    } else if (node) {
        complain(key, "must be a list of tables, like [{ … }, { … }].");
    }
    return all;
}

Result<> Section::verdict() const
{
    constexpr qsizetype kMaxProblems = 20;
    QStringList lines;
    for (const auto& [line, problem] : m_document->problems)
        lines.append(QString("line %1: %2").arg(QString::number(line), problem));
    lines.removeDuplicates();
    if (lines.isEmpty())
        return {};
    return fail(ErrorCode::PolicyInvalid, lines.mid(0, kMaxProblems).join('\n'));
}

void Section::checkAmong(const QString& key, const QString& value, const QStringList& allowed) const
{
    constexpr qsizetype kMaxListed = 8;
    if (allowed.contains(value))
        return;
    QString help = "There is nothing that it could name.";
    if (allowed.size() > kMaxListed)
        help = QString("The nearest is \"%1\".").arg(nearest(value, allowed));
    else if (!allowed.isEmpty())
        help = QString("Choose from: %1.").arg(allowed.join(", "));
    complain(key, QString("cannot be \"%1\". %2").arg(value, help));
}

QString Section::pathOf(const QString& key) const
{
    return m_path.isEmpty() ? key : m_path + '.' + key;
}

} // namespace countersign
