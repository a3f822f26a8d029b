#include "delivery/WebOutcome.h"

#include "base/JsonFields.h"
#include "base/Text.h"

#include <QHash>
#include <QSet>

namespace countersign {
namespace {

constexpr qsizetype kLongestId = 500;

DeliveryResult refusedDespite(int status, const QString& why)
{
    return {DeliveryOutcome::Refused,
            QString("The receiver did not take it: it answered %1, but %2.").arg(status).arg(why)};
}

DeliveryResult doubtedDespite(int status, const QString& why)
{
    return {DeliveryOutcome::Uncertain,
            QString("It was sent, and the receiver answered %1, but %2.").arg(status).arg(why)};
}

/// Many services say that they have failed with a 200. An error beside data may mean that a part was done.
std::optional<DeliveryResult> failureReportedIn(const JsonFields& fields, int status)
{
    for (const JsonField& field : fields) {
        if ((field.name == "ok" || field.name == "success") && field.text == "false")
            return refusedDespite(status, QString("its reply has \"%1\": false").arg(field.name));
    }
    const auto isError = [](const JsonField& field) {
        static const QStringList none{"", "null", "false", "0", "[]", "{}"};
        return ((field.key == "error" || field.key == "errors") && !none.contains(field.text))
               || (field.name == "status"
                   && QStringList{"error", "fail"}.contains(field.text, Qt::CaseInsensitive));
    };
    if (std::ranges::any_of(fields, isError))
        return doubtedDespite(status, "its reply reports an error");
    return std::nullopt;
}

std::optional<DeliveryResult> shortfallFrom(const SuccessRule& rule, const HttpAnswer& answer,
                                            const JsonFields& fields)
{
    if (rule.fields.isEmpty() && rule.text.isEmpty()) {
        // The rest of it might have reported a failure.
        if (!answer.transfer && fields.empty() && answer.opening.trimmed().startsWith('{'))
            return doubtedDespite(answer.status, "its reply could not be read to its end");
        return failureReportedIn(fields, answer.status);
    }
    for (auto wanted = rule.fields.begin(); wanted != rule.fields.end(); ++wanted) {
        const JsonField* found = fieldNamed(fields, wanted.key());
        if (!found)
            return failureReportedIn(fields, answer.status)
                .value_or(doubtedDespite(answer.status, QString("its reply has no %1").arg(wanted.key())));
        if (!isSameValue(*wanted, found->text,
                         found->kind == JsonField::Kind::Number ? ValueType::Number : ValueType::Text))
            return refusedDespite(answer.status,
                                  QString("%1 in its reply is not %2").arg(wanted.key(), *wanted));
    }
    if (!decodeSavedText(answer.opening).contains(rule.text) && !answer.asReply().text.contains(rule.text))
        return doubtedDespite(answer.status, "its reply lacks the words that mean success");
    return std::nullopt;
}

} // namespace

DeliveryResult outcomeOfSending(const HttpAnswer& answer, const WebTerms& terms)
{
    DeliveryResult result = answer.status == 412 && terms.method == "PUT" ? nameTaken() : answer.ofSending();
    if (answer.status == 0)
        return result;

    const JsonFields fields = fieldsOfJson(answer.opening).value_or(JsonFields());
    const std::vector<qint64>& statuses = terms.success.statuses;
    if (std::ranges::count(statuses, answer.status) > 0 && answer.wasSentWhole)
        result = {DeliveryOutcome::Accepted, QString("The receiver answered %1.").arg(answer.status)};
    else if (!statuses.empty() && result.outcome == DeliveryOutcome::Accepted)
        result = doubtedDespite(answer.status, "the policy does not count that as success");
    if (result.outcome == DeliveryOutcome::Accepted)
        result = shortfallFrom(terms.success, answer, fields).value_or(result);

    result.reply = answer.asReply();
    for (const QString& name : terms.wantedOfReply()) {
        const JsonField* found = fieldNamed(fields, name);
        if (found && found->kind <= JsonField::Kind::Number && found->text.size() <= kLongestId)
            result.replyFields[name] = found->text;
    }
    return result;
}

bool holdsEveryField(const QByteArray& record, const QByteArray& sent)
{
    const JsonFields wanted = fieldsOfJson(sent).value_or(JsonFields());
    QHash<QString, QString> values;
    QSet<QString> wrappers{QString()};
    for (const JsonField& field : fieldsOfJson(record).value_or(JsonFields())) {
        values.insert(field.name, field.text);
        wrappers.insert(field.key + '.');
    }
    return !wanted.empty() && std::ranges::any_of(wrappers, [&](const QString& wrapper) {
        return std::ranges::all_of(wanted, [&](const JsonField& field) {
            const auto found = values.constFind(wrapper + field.name);
            return found != values.cend()
                   && (field.kind == JsonField::Kind::Number
                           ? isSameValue(field.text, *found, ValueType::Number)
                           : field.text == *found);
        });
    });
}

} // namespace countersign
