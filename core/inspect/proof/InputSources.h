#pragma once

#include "inspect/proof/InputTable.h"
#include "inspect/proof/KeyedTable.h"

namespace countersign {

/// The input that a report's key comes from.
struct OwnInput {
    KeyedTable keyed;
    QStringList names; ///< Two, where the key has parts from two inputs that were joined.
    bool mustBeCovered = false; ///< Each of its keys must have a row.
};

/// Reads a task's inputs as evidence. Unless `readsOriginals`, they are read as its code saw them.
class InputSources {
public:
    InputSources(const Report& report, const ContentRule& rule, const std::vector<Source>& sources,
                 bool readsOriginals = false);

    enum class Need : std::uint8_t { Evidence, Coverage };

    /// None if the policy does not say which it is, or it cannot be read. For coverage alone, it may also be
    /// none if it need not be covered.
    std::optional<OwnInput> own(Need need = Need::Evidence) const;

    /// The tables of another input, in which the key may stand under any heading.
    KeyedTables tablesOf(const InputGuard& input) const;

    const InputGuard* named(const QString& name) const;

private:
    Result<SourceTable> tableWith(const InputGuard& input, const QStringList& columns) const;
    std::optional<KeyedTable> keyedBy(const QStringList& columns, SourceTable table) const;
    std::optional<OwnInput> joined(const QStringList& inputs, const QStringList& columns) const;

    const Report& m_report;
    const ContentRule& m_rule;
    const std::vector<Source>& m_sources;
    bool m_readsOriginals;
};

} // namespace countersign
