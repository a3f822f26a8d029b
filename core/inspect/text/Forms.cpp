#include "inspect/text/Forms.h"

#include "base/Json.h"
#include "base/JsonFields.h"
#include "base/Text.h"
#include "findings/WebForm.h"
#include "inspect/text/JsonSchema.h"
#include "inspect/text/Mail.h"

#include <QRegularExpression>

namespace countersign {
namespace {

/// A form's own token against forgery looks like a key, and lets nobody in.
bool namesForgeryToken(const QString& name)
{
    static const QRegularExpression form(
        R"([cx]srf|authenticity_token|RequestVerificationToken|\A_token\z|nonce)",
        QRegularExpression::CaseInsensitiveOption);
    return name.contains(form);
}

/// Text that could be taken for another kind of value is put in quotes, and so is text that has its own.
QString shownValueOf(const JsonField& field)
{
    static const QRegularExpression otherKind(
        R"(\A\s*(?:true|false|null|\[\]|\{\}|\(empty\)|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|".*")\s*\z)",
        QRegularExpression::DotMatchesEverythingOption);
    return field.kind == JsonField::Kind::Text && field.text.contains(otherKind) ? '"' + field.text + '"'
                                                                                 : field.text;
}

void showField(const QString& name, const QString& text, const QString& shown, std::optional<Mark> mark,
               ReaderContext& context)
{
    constexpr qsizetype kLongestLabel = 32;
    LineBuilder line;
    QString label = name.isEmpty() ? "(no name)" : name;
    const Finding place{.where = "field " + name.left(80), .line = context.inspection.lineCount};
    if (name.size() > kLongestLabel) { // The margin would cut it short.
        line.add(name, Mark::Heading);
        context.show(line.take(std::exchange(label, "=")));
    }
    for (const QString& piece : QString(shown).replace("\r\n", "\n").split('\n')) {
        line.add(text.isEmpty() ? "(empty)" : piece, text.isEmpty() ? Mark::Comment : mark);
        context.show(line.take(std::exchange(label, {})));
    }
    if (!context.needsFindings())
        return;
    const bool standsAlone = namesForgeryToken(name);
    for (const QString& searched : standsAlone ? QStringList{name, text} : QStringList{name + ": " + text}) {
        for (const QString& piece : searched.split('\n'))
            context.leaks.searchLine(piece.toStdString(), fixedAt(place));
        context.checkCharacters(searched.toStdString(), fixedAt(place));
    }
}

void sayIfEmpty(ReaderContext& context)
{
    if (context.inspection.lineCount == 0)
        context.show({{}, "It has no fields."});
}

Result<std::vector<Mail::Part>> fieldsOfForm(const QByteArray& body)
{
    if (const QByteArray boundary = boundaryOfForm(body); !boundary.isEmpty()) {
        const QByteArray head = "Content-Type: multipart/form-data; boundary=\"" + boundary + "\"\r\n\r\n";
        return partsOfFormData(Source::of({}, head + body));
    }
    const auto decoded
        = [](QByteArray text) { return QByteArray::fromPercentEncoding(text.replace('+', ' ')); };
    std::vector<Mail::Part> fields;
    for (const QByteArray& pair : body.split('&')) {
        const qsizetype equals = pair.contains('=') ? pair.indexOf('=') : pair.size();
        if (!pair.isEmpty())
            fields.push_back({.bytes = decoded(pair.mid(equals + 1)),
                              .field = QString::fromUtf8(decoded(pair.first(equals)))});
    }
    return fields;
}

} // namespace

Result<> readToolCall(ReaderContext& context)
{
    const QByteArray json = TRY(context.file.readAll(kMaxFieldsBytes));
    for (const JsonField& field : TRY(fieldsOfJson(json))) {
        using Kind = JsonField::Kind;
        showField(field.name, field.text, shownValueOf(field),
                  field.kind == Kind::Text
                      ? std::nullopt
                      : std::optional(field.kind == Kind::Number ? Mark::Number : Mark::Keyword),
                  context);
    }
    sayIfEmpty(context);
    checkAgainstSchema(json, context);
    return {};
}

Result<> readWebForm(ReaderContext& context)
{
    QMap<QString, QJsonArray> values;
    for (const Mail::Part& part : TRY(fieldsOfForm(TRY(context.file.readAll(kMaxFieldsBytes))))) {
        const QString text = part.name.isEmpty() ? decodeSavedText(part.bytes) : part.name;
        const QString shown = part.name.isEmpty() ? text : "The file " + part.name;
        showField(part.field, shown, shown, {}, context);
        values[part.field].append(text);
        if (!part.name.isEmpty())
            TRY(context.addMember(part.name, Inclusion::Archived, unpacking(part.bytes)));
    }
    sayIfEmpty(context);
    QJsonObject asJson;
    for (auto field = values.cbegin(); field != values.cend(); ++field)
        asJson[field.key()] = field->size() == 1 ? field->first() : *field;
    checkAgainstSchema(compactJson(asJson), context);
    return {};
}

Result<> checkAsRequestBody(ReaderContext& context)
{
    if (!context.needsFindings())
        return {};
    const QByteArray json = TRY(context.file.readAll(kMaxHeldBytes));
    context.inspection.fitsInForm = fieldsOfJson(json).map(fitInForm).value_or(false);
    checkAgainstSchema(json, context);
    return {};
}

} // namespace countersign
