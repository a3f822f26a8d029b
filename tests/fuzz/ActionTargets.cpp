// What an action is made of, and what its receiver answers.

#include "base/JsonFields.h"
#include "crypto/SecurityKey.h"
#include "delivery/EventStream.h"
#include "delivery/ToolDestination.h"
#include "delivery/WebOutcome.h"
#include "fuzz/Targets.h"
#include "inspect/Check.h"
#include "inspect/Show.h"
#include "inspect/text/Outgoing.h"
#include "support/MailServer.h"

#include <QJsonDocument>
#include <QSet>

namespace countersign::test {
namespace {

/// No two places in an object have one name, and an object holds all of its own fields.
void fuzzJsonFields(const QByteArray& bytes)
{
    const JsonFields fields = fieldsOfJson(bytes).value_or(JsonFields());
    QSet<QString> names;
    for (const JsonField& field : fields)
        names.insert(field.name);
    insist(names.size() == std::ssize(fields));
    insist(holdsEveryField(bytes, bytes) != fields.empty());
}

QByteArrayList jsonObjectSeeds()
{
    return {
        R"({"a": {"b": 1.50}, "a.b": [true, null, {}, []], "a[0]": "\u00e9\"", "": -2e3})",
        R"({"ok": false, "errors": [{"code": 7}], "id": "PUR-1"})",
        R"({"id": 1, "result": {"content": [{"type": "text", "text": "a"}], "structuredContent": {"a": 1}}})"};
}

void fuzzEventStream(const QByteArray& bytes)
{
    EventStream cutUp;
    QByteArrayList events;
    for (qsizetype at = 0; at < bytes.size(); at += 3)
        events += cutUp.add(bytes.mid(at, 3));
    insist(events == EventStream().add(bytes));
}

/// No reply makes a refusal a success, or chooses the site that is read back.
void fuzzReply(const QByteArray& bytes)
{
    const WebTerms terms{.success = {.fields = {{"ok", "true"}}}, .verify = "https://a.example/t/{reply.id}"};
    for (const int status : {200, 422}) {
        const HttpAnswer answer{.status = status, .hasLeft = true, .wasSentWhole = true, .opening = bytes};
        insist(status == 200 || outcomeOfSending(answer, {}).outcome == DeliveryOutcome::Refused);
        const QString address = terms.verifyAddress("a", "b", outcomeOfSending(answer, terms).replyFields);
        insist(address.isEmpty() || (address.startsWith("https://a.example/t/") && address.count('/') == 4));
    }
    if (const auto read = answerOfRead({{}, QJsonDocument::fromJson(bytes).object()}))
        insist(read->first.resultBytes <= read->second.size());
}

/// What goes out has no Bcc and no stray line end.
void fuzzOutgoingMail(const QByteArray& bytes)
{
    envelopeOfMail(bytes);
    const auto mail = OutgoingMail::of(bytes);
    if (!mail)
        return;
    const QByteArray& wire = mail->bytes;
    insist(wire.count('\r') == wire.count("\r\n") && wire.count('\n') == wire.count("\r\n"));
    const QByteArray whole = "\r\n" + wire.toLower() + "\r\n";
    insist(!whole.left(whole.indexOf("\r\n\r\n")).contains("\nbcc:"));
}

/// The bytes are a schema and a document, on either side of the first line's end.
void fuzzSchema(const QByteArray& bytes)
{
    const qsizetype end = bytes.indexOf('\n');
    insist(checkFile(Source::of("a.call", bytes.mid(end + 1)), {.schema = QString::fromUtf8(bytes.left(end))},
                     {})
               .has_value());
}

QByteArrayList schemaSeeds()
{
    return {
        R"({"properties": {"a": {"$ref": "#/$defs/b", "maxLength": 3}}, "$defs": {"b": {"pattern": "^\\d+$"}}})"
        "\n"
        R"({"a": "12"})",
        R"({"required": ["a"], "additionalProperties": {"prefixItems": [{"enum": [1]}], "items": false}})"
        "\n"
        R"({"a": [1, 2]})"};
}

void fuzzWebForm(const QByteArray& bytes)
{
    const Source file = Source::of("a.form", bytes);
    insist(checkFile(file, {.schema = R"({"required": ["a"]})"}, {}).has_value());
    ShownFile{file}.lines({0, 200});
}

QByteArrayList webFormSeeds()
{
    return {"a=1&b=two+words%0A&a&=%ff",
            "--b\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n1\r\n--b\r\nContent-Disposition: "
            "form-data; "
            "name=\"f\"; filename=\"a.csv\"\r\nContent-Type: text/csv\r\n\r\nitem\nbolt\n\r\n--b--\r\n"};
}

/// The seed is a signature over other words.
void fuzzSecurityKey(const QByteArray& bytes)
{
    insist(!SecurityKey::thatWasTouchedFor("What nobody signed", bytes));
    const QByteArray wire = bytes.mid(14, 85); // Where a signature has its key.
    if (const auto key = SecurityKey::parse("type " + wire.toBase64()))
        insist(SecurityKey::parse(key->text()) == *key);
}

QByteArrayList securityKeySeeds()
{
    return {QByteArray::fromBase64(
        "U1NIU0lHAAAAAQAAAFUAAAAac2stc3NoLWVkMjU1MTlAb3BlbnNzaC5jb20AAAAg0g8aGEBJb1I44CqW8q/uwSN5tDrGimFS"
        "I6AweYnI4qUAAAAPc3NoOmNvdW50ZXJzaWduAAAAC2NvdW50ZXJzaWduAAAAAAAAAAZzaGE1MTIAAABnAAAAGnNrLXNzaC1l"
        "ZDI1NTE5QG9wZW5zc2guY29tAAAAQNXNKDjlaUozVv3IM15WV9ix6gDzk/oaHBJAGRPij/axxTzfCPAo1oPng7FjIAkGbFaF"
        "uwETmJdHya2AVcPiWgABEjRWeA==")};
}

} // namespace

std::vector<FuzzTarget> actionTargets()
{
    return {{"fields", fuzzJsonFields, jsonObjectSeeds, {"json"}},
            {"events", fuzzEventStream,
             [] {
                 return QByteArrayList{": hello\r\nid: 1\r\ndata: {\r\ndata:}\r\n\r\ndata: b\r\rdata: c\n\n"};
             }},
            {"reply", fuzzReply, jsonObjectSeeds},
            {"outgoing",
             fuzzOutgoingMail,
             [] {
                 return QByteArrayList{
                     Letter{"To: a@b.example\rBcc: \"C, D\" <c@b.example>,\n e@b.example\n"}.bytes()};
             },
             {"eml"}},
            {"schema", fuzzSchema, schemaSeeds},
            {"form", fuzzWebForm, webFormSeeds},
            {"sshsig", fuzzSecurityKey, securityKeySeeds}};
}

} // namespace countersign::test
