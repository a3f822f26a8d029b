#pragma once

#include "inspect/FindingList.h"
#include "inspect/prepared/AllowedValues.h"
#include "inspect/table/Citations.h"
#include "inspect/table/Fingerprints.h"
#include "inspect/table/Layout.h"

#include <memory>

namespace re2 {
class RE2;
}

namespace countersign {

/// Holds a table to a rule's columns, values, key and `from`, a row at a time.
class SchemaCheck {
public:
    SchemaCheck(const Layout& layout, const ContentRule& rule, const std::vector<Source>& inputs,
                FindingList& findings);
    /// Only now are its findings complete.
    ~SchemaCheck() { compareKeys(); }
    Q_DISABLE_COPY_MOVE(SchemaCheck)

    /// A guess, which saves growing the table of keys.
    void expectRows(qint64 count);
    void checkRow(const Record& record, qint64 row);

private:
    struct Column {
        const ColumnRule* rule = nullptr;
        size_t position = 0;
        std::vector<std::string> allowed;
        std::shared_ptr<const re2::RE2> pattern;
        std::optional<AllowedValues> sourceValues;
        std::optional<Citations> citations;
    };

    struct Key {
        Fingerprint value;
        qint64 line = 0;
        qint64 row = 0;
    };

    std::optional<size_t> locate(const QString& name, const QString& code);
    void addColumn(const ColumnRule& rule, const ContentRule& content, const std::vector<Source>& inputs);
    void findUndeclaredColumns(const ContentRule& rule);
    void checkTitles();
    /// What is wrong with the row for citing this address, if anything.
    const char* faultInCiting(const Citations& citations, std::string_view address,
                              const Record& record) const;
    void checkKey(const Record& record, qint64 row);
    /// In batches, so that the waits for memory overlap.
    void compareKeys();
    void checkValue(const Column& column, const Record& record, qint64 row);

    const Layout& m_layout;
    FindingList& m_findings;
    std::vector<Column> m_columns;
    std::vector<size_t> m_statusPositions;
    std::vector<bool> m_isHeaded; ///< By position. Empty if the rule lists no columns.
    std::vector<size_t> m_keyPositions;
    KeyLines m_keyLines;
    std::vector<Key> m_uncompared;
    std::string m_key;
};

/// Only the place: "line 12, column C".
Finding findingAt(const Record& record, size_t column, qint64 row);

} // namespace countersign
