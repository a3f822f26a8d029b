#include "executor/Log.h"

#include "base/Json.h"
#include "executor/server/RateLimiter.h"

#include <cstdio>
#include <mutex>

namespace countersign {

namespace {

void writeLine(const char* level, const char* event, QJsonObject fields)
{
    static std::mutex mutex;
    static RateLimiter lines(5, 1s, 200);
    static QHash<QString, qint64> dropped;
    const std::scoped_lock lock(mutex);
    if (!lines.take(event)) {
        ++dropped[event];
        return;
    }
    if (const qint64 count = dropped.take(event); count > 0)
        fields["dropped"] = count;
    fields["time"] = formatTime(systemTime());
    fields["level"] = level;
    fields["event"] = event;
    std::fprintf(stderr, "%s\n", compactJson(fields).constData());
}

} // namespace

void Log::info(const char* event, const QJsonObject& fields)
{
    writeLine("info", event, fields);
}

void Log::warn(const char* event, const QJsonObject& fields)
{
    writeLine("warning", event, fields);
}

void Log::takeOverMessages()
{
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& text) {
        writeLine(type == QtCriticalMsg || type == QtFatalMsg ? "error" : "warning", "message",
                  {{"text", text}});
    });
}

} // namespace countersign
