#pragma once

#include "address/Url.h"
#include "base/Codec.h"
#include "base/Enum.h"
#include "base/Limits.h"
#include "findings/ComparisonPlan.h"
#include "findings/Finding.h"

#include <QJsonObject>

#include <array>
#include <vector>

/// The parts of a policy that an inspector cell is told.
namespace countersign {

enum class ValueType : std::uint8_t { Text, Number, Integer, Boolean, Date, DateTime, Url };
constexpr auto namesOf(ValueType)
{
    return std::array{"text", "number", "integer", "boolean", "date", "datetime", "url"};
}

struct ColumnRule {
    QString name;
    ValueType type = ValueType::Text;
    bool required = false;
    QStringList oneOf;
    QString pattern;
    QString from; ///< `INPUT.COLUMN`, or `sources`.

    bool citesSources() const { return from == "sources"; }
    QString fromInput() const { return from.section('.', 0, 0); }
    QString fromColumn() const { return from.section('.', 1); }
};
DESCRIBE(ColumnRule, name, type, required, oneOf, pattern, from)

/// What the inspector is told of a task's requests, as files among its inputs.
namespace provenance {
/// A line for each address that was asked for: "+" if it was fetched or "-" if not, and then the address.
constexpr const char* kAsked = "(asked)";
/// All the text that the task sent.
constexpr const char* kSent = "(sent)";
/// The text that it was answered with. Each workbook is a further file of this name.
constexpr const char* kHeard = "(heard)";
/// A JSON list of each FetchedAnswer. The inspector asks for one by its place in that.
constexpr const char* kFetched = "(fetched)";
} // namespace provenance

/// One of a task's inputs. Where it has `columns`, its confidential and removed values must not come out.
struct InputGuard {
    QString input;
    std::vector<WantedColumn> columns;
    QStringList confidential;
    QString sheet;
    qint64 minGroup = 5; ///< The fewest rows behind a figure from a confidential column.
    QString encoding;

    TableSpec spec() const { return {columns, sheet, encoding}; }

    /// The name under which the inspector is given the input as it was before narrowing.
    QString original() const { return input + " (original)"; }
};
DESCRIBE(InputGuard, input, columns, confidential, sheet, minGroup, encoding)

/// The columns of a report that sets our values beside someone else's.
struct ComparedColumns {
    QString ours;
    QString theirs;
    QString status = "status";
    QString tolerance; ///< How far apart the values of a match may be, as in "0.01" or "2%".

    QString sourceField; ///< The heading or JSON field that `theirs` must come from, if the policy pins one.

    static bool isTolerance(const QString& text);
};
DESCRIBE(ComparedColumns, ours, theirs, status, tolerance, sourceField)

/// What a file must be. The default asks nothing.
struct ContentRule {
    QString type;
    qint64 maxSize = kMaxFileBytes;
    QStringList key;
    std::vector<ColumnRule> columns;
    std::vector<InputGuard> guards;
    std::optional<ComparedColumns> compare;
    std::vector<InputGuard> inputs; ///< All that its task was given, to prove it against.
    std::optional<ComparisonPlan> comparison; ///< If an inspector made it from those, with no task's code.
    QString schema; ///< A JSON Schema, for its fields.

    /// Where a row whose source failed must say "unresolved".
    QString statusColumn() const { return compare.value_or(ComparedColumns()).status; }

    /// The columns that name a row: its key, or else the first that is taken from an input and is not
    /// compared.
    QStringList identifyingColumns() const;

    /// Whether the column is a value that is held to its row's record in an input, and not to the whole
    /// input.
    bool bindsToRow(const ColumnRule& value) const;

    /// The same, where that input was given, so that a proof will see to it.
    bool isProven(const ColumnRule& value) const
    {
        return bindsToRow(value) && std::ranges::count(inputs, value.fromInput(), &InputGuard::input) > 0;
    }

    const ColumnRule* column(const QString& name) const;

    bool describesTable() const { return !columns.empty() || !key.isEmpty(); }
    std::vector<WantedColumn> wantedColumns() const;

    /// Outside a task there may be nothing to hold a `from` to. This drops each such rule, and says so.
    Findings dropSourcesBeyond(const QStringList& given);
};
DESCRIBE(ContentRule, type, maxSize, key, columns, guards, compare, inputs, comparison, schema)

} // namespace countersign
