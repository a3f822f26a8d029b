#include "findings/Finding.h"

#include "base/Json.h"

#include <algorithm>

namespace countersign {

QString Finding::sentence() const
{
    return excerpt.isEmpty() ? message : QString("%1 Found: “%2”").arg(message, excerpt);
}

QJsonObject Finding::toJson() const
{
    QJsonObject json{{"code", code}, {"severity", nameOf(severity)}, {"where", where}, {"message", message}};
    if (!excerpt.isEmpty())
        json["excerpt"] = excerpt;
    if (row >= 0)
        json["row"] = row;
    if (table >= 0)
        json["table"] = table;
    return json;
}

Finding Finding::fromJson(const QJsonObject& json)
{
    constexpr qsizetype kMaxChars = 500;
    const auto text = [&](const QString& field) { return json[field].toString().left(kMaxChars); };
    return {text("code"),
            fromName<Severity>(text("severity")).value_or(Severity::Blocking),
            text("where"),
            text("message"),
            text("excerpt"),
            json["row"].toInteger(-1),
            json["table"].toInteger(-1)};
}

const QStringList& findingCodes()
{
    static const QStringList codes
        = QString("type.mismatch size.exceeded output.undeclared output.incomplete task.paused "
                  "schema.columns schema.value schema.key schema.source "
                  "hidden.sheet hidden.rows hidden.columns hidden.text hidden.pivot_cache hidden.comment "
                  "hidden.tracked_change hidden.attachment hidden.metadata link.external link.workbook "
                  "active.formula active.macro active.script active.executable "
                  "leak.confidential leak.secret malware "
                  "uninspected.encrypted uninspected.unsupported uninspected.damaged uninspected.limit")
              .split(' ');
    return codes;
}

bool isBlocking(const Findings& findings)
{
    return std::ranges::any_of(findings, [](const Finding& f) { return f.severity == Severity::Blocking; });
}

Digest digestOf(const Findings& findings)
{
    return Digest::of(compactJson({{"findings", toJsonArray(findings)}}));
}

} // namespace countersign
