#pragma once

#include "client/Client.h"
#include "comparison/Comparison.h"

namespace countersign {

/// The start of a sheet or table, from which its columns are chosen. Its text is untrusted.
struct TableSample {
    QString name; ///< Empty if the file can have only one table.
    bool isHidden = false;
    QStringList columns;
    std::vector<QStringList> rows;
    qint64 rowCount = 0;

    static TableSample fromJson(const QJsonObject& json);
};

/// The tables of one of a comparison's inputs. A page is fetched by an ordinary task, which makes no report.
Result<std::vector<TableSample>> sampleTables(Client& client, const Comparison& comparison,
                                              const QString& input);

/// Sends its files and starts it. Returns the task's id.
Result<QString> startComparison(Client& client, const Comparison& comparison, const QString& supersedes = {});
Result<QString> startSavedComparison(Client& client, const QString& name);
/// Replaces the caller's earlier one of that name.
Result<QJsonObject> saveComparison(Client& client, const QString& name, const Comparison& comparison);
/// With `every` at zero, it no longer runs by itself.
Result<QJsonObject> scheduleComparison(Client& client, const QString& name, Duration every, Duration first);

} // namespace countersign
