#include "store/TaskRecords.h"

#include "store/Columns.h"

namespace countersign {

using namespace columns;

Row StepRecord::toRow() const
{
    return {{"id", id},
            {"tenant", tenant},
            {"task", task},
            {"number", number},
            {"kind", nameOf(kind)},
            {"action", action},
            {"target", target},
            {"sent", sent},
            {"state", nameOf(state)},
            {"detail", detail},
            {"status", status},
            {"location", location},
            {"name", name},
            {"sha256", digest.hex()},
            {"size", size},
            {"is_text", qint64{isText}},
            {"inspection", stored(inspection ? inspection->toJson() : QJsonObject())},
            {"created", stored(created)}};
}

StepRecord StepRecord::fromRow(const Row& row)
{
    const Columns c(row);
    const QJsonObject found = c.json("inspection").object();
    return {c.text("id"),
            c.text("tenant"),
            c.text("task"),
            c.number("number"),
            intact(fromName<StepKind>(c.text("kind"))),
            c.text("action"),
            c.text("target"),
            c.text("sent"),
            c.state<StepState>(),
            c.text("detail"),
            c.number("status"),
            c.text("location"),
            c.text("name"),
            c.digest("sha256"),
            c.number("size"),
            c.number("is_text") != 0,
            found.isEmpty() ? std::nullopt : std::optional(Inspection::fromJson(found)),
            c.time("created")};
}

Row AskRecord::toRow() const
{
    return {{"id", id},         {"tenant", tenant},          {"task", task},
            {"policy", policy}, {"address", address},        {"asker_id", askerId},
            {"asker", asker},   {"reason", reason},          {"closed_by", closedBy},
            {"answer", answer}, {"created", stored(created)}};
}

AskRecord AskRecord::fromRow(const Row& row)
{
    const Columns c(row);
    return {c.text("id"),        c.text("tenant"),   c.text("task"),   c.text("policy"),
            c.text("address"),   c.text("asker_id"), c.text("asker"),  c.text("reason"),
            c.text("closed_by"), c.text("answer"),   c.time("created")};
}

Row ComparisonRecord::toRow() const
{
    return {{"id", id},
            {"tenant", tenant},
            {"name", name},
            {"owner_id", ownerId},
            {"settings", stored(settings)},
            {"every", qint64{every.count()}},
            {"due", stored(due)},
            {"last_task", lastTask},
            {"problem", problem},
            {"created", stored(created)}};
}

ComparisonRecord ComparisonRecord::fromRow(const Row& row)
{
    const Columns c(row);
    return {c.text("id"),
            c.text("tenant"),
            c.text("name"),
            c.text("owner_id"),
            c.json("settings").object(),
            Duration(c.number("every")),
            c.time("due"),
            c.text("last_task"),
            c.text("problem"),
            c.time("created")};
}

} // namespace countersign
