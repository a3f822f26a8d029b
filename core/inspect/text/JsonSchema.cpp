#include "inspect/text/JsonSchema.h"

#include "base/Text.h"
#include "findings/LooseJson.h"
#include "inspect/text/SchemaRules.h"

#include <nlohmann/json.hpp>

namespace countersign {

void checkAgainstSchema(const QByteArray& json, ReaderContext& context)
{
    if (!context.needsFindings())
        return;
    // The library takes a NUL for the end.
    const bool isStrict = nlohmann::json::accept(viewOf(json)) && !json.contains('\0');
    if (!isStrict)
        context.inspection.notes << kJsonIsLoose;
    if (context.rule.schema.isEmpty())
        return;

    context.inspection.checks << kSchemaCheck;
    if (!isStrict) {
        context.reportOfWholeFile(
            kSchemaCheck,
            "It must be one JSON value, in UTF-8 and with no comments, to be held to its schema.");
        return;
    }
    const auto report = [&](const QStringList& steps, const QString& why) {
        context.report(
            kSchemaCheck,
            {.where = steps.isEmpty() ? kWholeFile : "field " + steps.join('.').left(80), .message = why});
    };
    try {
        json_schema::applyTo(viewOf(json), context.rule.schema.toStdString(), report);
    } catch (const std::exception& fault) {
        context.reportOfWholeFile(kSchemaCheck, "Its schema could not be applied. "
                                                    + visible(QString::fromUtf8(fault.what()).left(200)));
    }
}

} // namespace countersign
