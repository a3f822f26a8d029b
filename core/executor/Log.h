#pragma once

#include <QJsonObject>

namespace countersign {

/// The operator's log: one line of JSON for each event, on standard error. Fields hold identifiers, codes and
/// counts, and never content or secrets. A flood is cut short, and counted. Safe on any thread.
struct Log {
    static void info(const char* event, const QJsonObject& fields = {});
    static void warn(const char* event, const QJsonObject& fields = {});

    /// From now on, what Qt and the libraries have to say goes there too.
    static void takeOverMessages();
};

} // namespace countersign
