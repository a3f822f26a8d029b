#include "delivery/WebOutcome.h"

#include "base/JsonFields.h"
#include "base/Text.h"
#include "transfer/Inflater.h"

#include <QHash>
#include <QRegularExpression>
#include <QSet>

namespace countersign {
namespace {

constexpr qsizetype kLongestId = 500;
constexpr qint64 kMaxInflatedReplyBytes = kMiB;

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

QByteArray bareJson(const QByteArray& json)
{
    return json.mid(json.startsWith("\xEF\xBB\xBF") ? 3 : 0).trimmed();
}

std::optional<DeliveryResult> failureDespite(const HttpAnswer& answer)
{
    const auto failure = failureReportedIn(answer.opening);
    if (!failure)
        return std::nullopt;
    return (failure->isWhole ? refusedDespite : doubtedDespite)(answer.status, failure->why);
}

/// Some receivers compress a reply though nobody asked them to. What cannot be unpacked is dropped, since no
/// secret in it could be masked.
Result<> unpackReply(HttpAnswer& answer)
{
    const QByteArray packed = std::exchange(answer.opening, {});
    Inflater inflater(packed.startsWith("\x1F\x8B") ? QByteArray("gzip")
                                                    : answer.headers.value("Content-Encoding"));
    TRY(inflater.add(packed, [&](QByteArrayView bytes) -> Result<> {
        answer.opening.append(bytes);
        if (answer.opening.size() > std::max<qint64>(kMaxInflatedReplyBytes, packed.size()))
            return fail(ErrorCode::DeliveryFailed, "Its answer was too long.");
        return {};
    }));
    return inflater.finish();
}

/// A site turns a form down with a 200 or a redirect, as it would take it. Null if it shows no sign of that.
const char* signOfRefusalIn(const HttpAnswer& answer)
{
    static const QRegularExpression detour(
        R"((?i)(?<![a-z])(?:log[-_]?[io]n|sign[-_]?(?:in|on)|sso|saml|o?auth(?:orize|enticate)?|sessions?/new)"
        R"(|anmeld(?:en|ung)|connexion|error|expired|denied)(?![a-z]))");
    static const QRegularExpression password(R"((?i)<input\b[^<>]*\btype\s*=\s*["']?password\b)");
    static const QRegularExpression complaint(
        R"((?i)<\w[^<>]*\b(?:aria-invalid\s*=\s*["']?true|class\s*=\s*["'][^"'<>]*\b(?:errors?|errorlist|danger))"
        R"((?![-\w])[^<>]*>\s*(?:<\w[^<>]*>\s*)*[^\s<]))");
    if (answer.status / 100 == 3)
        return QString::fromUtf8(answer.headers.value("Location")).contains(detour)
                   ? "it leads to what seems a page for logging in, or for errors"
                   : nullptr;
    const QString page = decodeSavedText(answer.opening);
    return page.contains(password)    ? "its page asks for a password, so the login may have ended"
           : page.contains(complaint) ? "its page shows an error"
                                      : nullptr;
}

std::optional<DeliveryResult> shortfallFrom(const SuccessRule& rule, const HttpAnswer& answer,
                                            const JsonFields& fields)
{
    if (rule.fields.isEmpty() && rule.text.isEmpty()) {
        // The rest of it might have reported a failure.
        const QByteArray json = bareJson(answer.opening);
        if (!answer.transfer && fields.empty() && (json.startsWith('{') || json.startsWith('[')))
            return doubtedDespite(answer.status, "its reply could not be read to its end");
        if (const char* sign = signOfRefusalIn(answer))
            return doubtedDespite(answer.status, sign);
        return failureDespite(answer);
    }
    for (auto wanted = rule.fields.begin(); wanted != rule.fields.end(); ++wanted) {
        const JsonField* found = fieldNamed(fields, wanted.key());
        if (!found)
            return failureDespite(answer).value_or(
                doubtedDespite(answer.status, QString("its reply has no %1").arg(wanted.key())));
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

std::optional<ReportedFailure> failureReportedIn(const QByteArray& json)
{
    // The item, the key of its own that the field stands under, and whatever lies below that.
    static const QRegularExpression place(R"(\Aall((?:\[\d+\])*)(?:\.([^.\[]*)(.*))?)");
    static const QStringList none{"", "null", "false", "0", "[]", "{}"};
    static const QStringList badStatuses{"error",    "errored", "fail",   "failed",      "failure",
                                         "rejected", "refused", "denied", "unsuccessful"};
    QSet<QString> items;
    QSet<QString> refused;
    QString denial;
    bool hasError = false;
    for (const JsonField& field : fieldsOfJson("{\"all\":" + bareJson(json) + '}').value_or(JsonFields())) {
        const QRegularExpressionMatch match = place.match(field.name);
        const QString key = match.captured(2).toLower();
        const QString text = field.text.toLower();
        const bool isOwn = match.capturedLength(3) == 0;
        items.insert(match.captured(1));
        if (isOwn && (key == "ok" || key == "success") && text == "false") {
            refused.insert(match.captured(1));
            denial = key;
        }
        hasError = hasError || ((key == "error" || key == "errors") && !none.contains(text))
                   || (isOwn && key == "status" && badStatuses.contains(text));
    }
    if (!refused.isEmpty() && refused == items)
        return ReportedFailure{true, QString("its reply has \"%1\": false").arg(denial)};
    if (hasError || !refused.isEmpty())
        return ReportedFailure{false, "its reply reports an error"};
    return std::nullopt;
}

DeliveryResult outcomeOfSending(const HttpAnswer& received, const WebTerms& terms)
{
    HttpAnswer answer = received;
    const bool isReadable = unpackReply(answer).has_value();
    DeliveryResult result = answer.status == 412 && terms.method == "PUT" ? nameTaken() : answer.ofSending();
    if (answer.status == 0)
        return result;

    const JsonFields fields = fieldsOfJson(answer.opening).value_or(JsonFields());
    const std::vector<qint64>& statuses = terms.success.statuses;
    if (std::ranges::count(statuses, answer.status) > 0 && answer.wasSentWhole)
        result = {DeliveryOutcome::Accepted, QString("The receiver answered %1.").arg(answer.status)};
    else if (!statuses.empty() && result.outcome == DeliveryOutcome::Accepted)
        result = doubtedDespite(answer.status, "the policy does not count that as success");
    if (result.outcome == DeliveryOutcome::Accepted && !isReadable)
        result = doubtedDespite(answer.status, "its reply is compressed, and could not be unpacked");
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
