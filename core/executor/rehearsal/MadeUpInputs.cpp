#include "executor/rehearsal/MadeUpInputs.h"

#include <QDate>
#include <QRandomGenerator>
#include <QRegularExpression>

namespace countersign {

namespace {

constexpr qint64 kLeastRows = 240;
constexpr qint64 kMostRows = 20'000;
constexpr qint64 kGroups = 4;

/// Whether a column's name suggests that each row has a value of its own.
bool namesEachRow(const QString& name)
{
    static const QRegularExpression words(
        R"((?:\A|[^a-z])(?:id|key|sku|code|no|nr|number|ref|name|email|item|part|product|description|contract)s?\z)");
    return name.toLower().contains(words);
}

QString madeUpNumber(const QString& name, QRandomGenerator& random)
{
    static const QRegularExpression counts(
        R"((?:\A|[^a-z])(?:count|qty|quantity|units|packs|days|age|level)(?:[^a-z]|\z))");
    static const QRegularExpression years(R"(\A(?:fiscal.)?year\z)");
    constexpr int kFirstYear = 2023;
    const QString lower = name.toLower();
    if (lower.contains(years))
        return QString::number(kFirstYear + random.bounded(int{kGroups}));
    // With decimals, since code that suits those suits whole numbers too.
    return lower.contains(counts) ? QString::number(random.bounded(1, 90))
                                  : QString::number(random.bounded(10'000, 900'000) / 100.0, 'f', 2);
}

/// Columns of one name get the same values in every input, so that tables can be joined.
QStringList madeUpColumn(const QString& name, ColumnKind kind, const QStringList& examples, bool isKey,
                         qint64 rows)
{
    QRandomGenerator random(Digest::of(name.toUtf8()).hex().left(8).toUInt(nullptr, 16));
    QStringList values;
    values.reserve(rows);
    for (qint64 row = 0; row < rows; ++row) {
        if (!examples.isEmpty())
            values << examples[row % examples.size()];
        else if (kind == ColumnKind::Date)
            values << QDate(2026, 1, 1).addDays(random.bounded(365)).toString(Qt::ISODate);
        else if (kind == ColumnKind::Number)
            values << (isKey ? QString::number(700'001 + row) : madeUpNumber(name, random));
        else
            values << (isKey ? QString(name + '-' + QString::number(1001 + row))
                             : name + ' ' + QChar(static_cast<char16_t>(u'A' + row % kGroups)));
    }
    if (!isKey) // Or every grouping would cut the rows alike.
        std::shuffle(values.begin(), values.end(), random);
    return values;
}

QString asCsvLine(QStringList cells)
{
    static const QRegularExpression special(R"([",\r\n]|\A\z)");
    for (QString& cell : cells) {
        if (cell.contains(special))
            cell = '"' + cell.replace('"', "\"\"") + '"';
    }
    return cells.join(',') + '\n';
}

/// The columns of an input that the policy's files are keyed by.
QStringList keysOfInput(const Policy& terms, const QString& input)
{
    QStringList keys;
    for (const ArtifactRule& artifact : terms.artifacts) {
        for (const ColumnRule& column : artifact.content.columns) {
            if (artifact.content.key.contains(column.name) && !column.citesSources()
                && column.fromInput() == input)
                keys << column.fromColumn();
        }
    }
    return keys;
}

} // namespace

QByteArray madeUpTable(const InputRule& rule, const std::vector<ColumnKind>& kinds, const QStringList& keys)
{
    // Enough that a figure for each group, even of two columns at once, rests on as many rows as the policy
    // asks.
    const QStringList names = rule.columnNames();
    qint64 groups = kGroups;
    qint64 rows = kLeastRows;
    for (const auto& [column, examples] : rule.examples.asKeyValueRange())
        groups = std::max(groups, examples.size());
    rows = std::clamp(3 * groups * kGroups * rule.minGroup, rows, kMostRows);
    for (const QString& key : keys) { // A key cannot repeat.
        if (rule.examples.contains(key))
            rows = std::min(rows, rule.examples[key].size());
    }

    QList<QStringList> columns;
    for (qsizetype column = 0; column < names.size(); ++column) {
        const QString& name = names[column];
        columns << madeUpColumn(name, kinds.at(column), rule.examples.value(name),
                                keys.contains(name) || namesEachRow(name), rows);
    }
    QString text = asCsvLine(names);
    for (qint64 row = 0; row < rows; ++row) {
        QStringList cells;
        std::ranges::transform(std::as_const(columns), std::back_inserter(cells),
                               [row](const QStringList& column) { return column[row]; });
        text += asCsvLine(cells);
    }
    return text.toUtf8();
}

Result<InputRecord> madeUpLike(const InputRecord& real, const InputOrder& order, const Blobs& blobs,
                               const std::stop_token& stop)
{
    InputRule rule = *order.terms.input(real.name);
    InputRecord madeUp = real;
    madeUp.isMadeUp = true;
    if (rule.sample.isEmpty()) {
        const auto content = TRY(blobs.draft());
        if (!rule.columns.empty())
            TRY(content->write(madeUpTable(rule, real.kinds, keysOfInput(order.terms, rule.name))));
        madeUp.digest = madeUp.original = TRY(content->finish());
        return madeUp;
    }
    rule.source = rule.sample;
    const auto sample = prepareInput(rule, order, blobs, stop);
    if (!sample)
        return fail(sample.error().code, QString("The policy's sample of \"%1\" cannot be used: %2")
                                             .arg(rule.name, sample.error().message));
    madeUp.digest = sample->digest;
    madeUp.original = sample->original;
    return madeUp;
}

} // namespace countersign
