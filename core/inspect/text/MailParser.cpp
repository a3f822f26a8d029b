#include "base/Decoding.h"
#include "base/Text.h"
#include "base/Units.h"
#include "findings/MediaTypes.h"
#include "inspect/Utf8.h"
#include "inspect/text/Encoding.h"
#include "inspect/text/Mail.h"
#include "inspect/text/Outgoing.h"

#include <QRegularExpression>

#include <gmime/gmime.h>

#include <memory>

namespace countersign {
namespace {

constexpr int kMaxMailDepth = 50;

template <class T>
using MimeOwned = std::unique_ptr<T, void (*)(gpointer)>;

template <class T>
MimeOwned<T> mimeOwned(T* object)
{
    return {object, g_object_unref};
}

/// What `write` puts into a stream.
template <class Write>
QByteArray writtenBy(Write write)
{
    const auto stream = mimeOwned(g_mime_stream_mem_new());
    write(stream.get());
    const GByteArray* bytes = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(stream.get()));
    return {reinterpret_cast<const char*>(bytes->data), bytes->len};
}

void noteAmbiguity(gint64, GMimeParserWarning warning, const gchar*, gpointer isAmbiguous)
{
    static constexpr std::array kHarmless{
        GMIME_WARN_DUPLICATED_HEADER,     GMIME_WARN_DUPLICATED_PARAMETER,
        GMIME_WARN_UNENCODED_8BIT_HEADER, GMIME_WARN_INVALID_RFC2047_HEADER_VALUE,
        GMIME_WARN_INVALID_PARAMETER,     GMIME_WARN_INVALID_ADDRESS_LIST,
        GMIME_WARN_PART_WITHOUT_CONTENT};
    if (std::ranges::find(kHarmless, warning) == kHarmless.end())
        *static_cast<bool*>(isAmbiguous) = true;
}

using MimeOptions = std::unique_ptr<GMimeParserOptions, void (*)(GMimeParserOptions*)>;

MimeOptions optionsTelling(GMimeParserWarningFunc tell, bool* flag)
{
    [[maybe_unused]] static const bool isReady = (g_mime_init(), true);
    MimeOptions options(g_mime_parser_options_new(), g_mime_parser_options_free);
    g_mime_parser_options_set_warning_callback(options.get(), tell, flag);
    return options;
}

void addMailboxes(InternetAddressList* list, QStringList& addresses)
{
    for (int index = 0; index < internet_address_list_length(list); ++index) {
        InternetAddress* each = internet_address_list_get_address(list, index);
        if (INTERNET_ADDRESS_IS_GROUP(each))
            addMailboxes(internet_address_group_get_members(INTERNET_ADDRESS_GROUP(each)), addresses);
        else
            addresses << internet_address_mailbox_get_idn_addr(INTERNET_ADDRESS_MAILBOX(each));
    }
}

void addMimeHeaders(GMimeObject* object, std::vector<Mail::Header>& headers)
{
    GMimeHeaderList* list = g_mime_object_get_header_list(object);
    for (int index = 0; index < g_mime_header_list_get_count(list); ++index) {
        GMimeHeader* header = g_mime_header_list_get_header_at(list, index);
        headers.push_back({g_mime_header_get_name(header), g_mime_header_get_value(header)});
    }
}

Result<QByteArray> bodyAsUtf8(const QByteArray& bytes, const QString& charset)
{
    // Programs often claim one of these for whatever they were given.
    if (charset.isEmpty() || QStringList{"us-ascii", "utf-8"}.contains(charset, Qt::CaseInsensitive))
        return decodeSavedText(bytes).toUtf8();
    DecodedText decoded
        = decodeText(bytes, namesWindows1252(charset) ? nameOf(Encoding::Windows1252) : charset);
    if (decoded.hasError)
        return damaged("A part of it is not in the encoding that it names, or names one that is not known.");
    return decoded.text.replace("\r\n", "\n").toUtf8();
}

bool hasMimeParameter(GMimeObject* object, const char* name, const char* value)
{
    return qstricmp(g_mime_object_get_content_type_parameter(object, name), value) == 0;
}

/// In the format "flowed" of RFC 3676, a line that ends in a space goes on in the next.
QByteArray withFlowedLinesJoined(const QByteArray& text, GMimeObject* part)
{
    static const QRegularExpression softBreak(R"((?<!^--) \n(?!\n|-- $)>* ?)",
                                              QRegularExpression::MultilineOption);
    if (!hasMimeParameter(part, "format", "flowed"))
        return text;
    return QString::fromUtf8(text)
        .replace(softBreak, hasMimeParameter(part, "delsp", "yes") ? "" : " ")
        .toUtf8();
}

/// RFC 2387 has the first part shown, unless the parameter "start" names another.
int rootOfRelated(GMimeMultipart* parts)
{
    const QString start = QString(g_mime_object_get_content_type_parameter(GMIME_OBJECT(parts), "start"))
                              .remove('<')
                              .remove('>');
    for (int index = 0; !start.isEmpty() && index < g_mime_multipart_get_count(parts); ++index) {
        if (start == g_mime_object_get_content_id(g_mime_multipart_get_part(parts, index)))
            return index;
    }
    return 0;
}

void addIdsNamedIn(const QByteArray& html, QSet<QString>& ids)
{
    static const QRegularExpression address(R"re((?|"\s*cid:([^"]*)|'\s*cid:([^']*)|cid:([^\s"'<>)&]*)))re",
                                            QRegularExpression::CaseInsensitiveOption);
    for (const QRegularExpressionMatch& match : address.globalMatch(QString::fromUtf8(html)))
        ids << match.captured(1) << QUrl::fromPercentEncoding(match.captured(1).trimmed().toUtf8());
}

class MimeWalk {
public:
    using Role = Mail::Part::Role;

    explicit MimeWalk(Mail& mail)
        : m_mail(mail)
    {
    }

    /// `role` is what a part there is, if it is text and no attachment.
    Result<> visit(GMimeObject* object, Role role, int depth)
    {
        if (depth > kMaxMailDepth)
            return pastLimit(QString("%1 parts one inside another").arg(kMaxMailDepth));
        if (std::ssize(m_mail.parts) >= kMaxMembers)
            return pastLimit(counted(kMaxMembers, "part"));
        addMimeHeaders(object, m_mail.headersOfParts);
        GMimeContentType* content = g_mime_object_get_content_type(object);
        const QString type = QString("%1/%2")
                                 .arg(g_mime_content_type_get_media_type(content),
                                      g_mime_content_type_get_media_subtype(content))
                                 .toLower();
        if (type == "multipart/encrypted"
            || (type.endsWith("pkcs7-mime")
                && QString(g_mime_object_get_content_type_parameter(object, "smime-type"))
                       .contains("enveloped", Qt::CaseInsensitive)))
            return encrypted();
        if (GMIME_IS_MULTIPART(object))
            return visitMultipart(GMIME_MULTIPART(object), type, role, depth);

        Mail::Part part{.mediaType = type,
                        .name = g_mime_object_get_content_disposition_parameter(object, "filename"),
                        .contentId = g_mime_object_get_content_id(object),
                        .bytes = TRY(contentOf(object))};
        part.choice = m_choice;
        part.field = g_mime_object_get_content_disposition_parameter(object, "name");
        if (part.name.isEmpty())
            part.name = g_mime_object_get_content_type_parameter(object, "name");
        const bool isAttached
            = QString(g_mime_object_get_disposition(object)).compare("attachment", Qt::CaseInsensitive) == 0;
        if (!isAttached && role == Role::Resource) {
            part.role = role;
        } else if (!isAttached && part.name.isEmpty() && (type == kPlainText || type == kHtml)) {
            part.role = role;
            part.bytes
                = TRY(bodyAsUtf8(part.bytes, g_mime_object_get_content_type_parameter(object, "charset")));
            if (type == kPlainText)
                part.bytes = withFlowedLinesJoined(part.bytes, object);
            else if (role == Role::Body)
                addIdsNamedIn(part.bytes, m_mail.shownIds);
        }
        m_mail.parts.push_back(std::move(part));
        return {};
    }

private:
    Result<> visitMultipart(GMimeMultipart* parts, const QString& type, Role role, int depth)
    {
        m_mail.strays << g_mime_multipart_get_prologue(parts) << g_mime_multipart_get_epilogue(parts);
        const int count = g_mime_multipart_get_count(parts);
        int best = count - 1;
        while (best > 0 && !canBeBody(g_mime_multipart_get_part(parts, best)))
            --best;
        const int root = rootOfRelated(parts);
        const int outer = m_choice;
        if (type == "multipart/alternative" && outer == 0)
            m_choice = ++m_choices;
        for (int index = 0; index < count; ++index) {
            Role within = role;
            if (type == "multipart/alternative" && index != best && role == Role::Body)
                within = Role::Alternative;
            else if (type == "multipart/related" && index != root)
                within = Role::Resource;
            TRY(visit(g_mime_multipart_get_part(parts, index), within, depth + 1));
        }
        m_choice = outer;
        return {};
    }

    static bool canBeBody(GMimeObject* object)
    {
        GMimeContentType* type = g_mime_object_get_content_type(object);
        return GMIME_IS_MULTIPART(object) || g_mime_content_type_is_type(type, "text", "html")
               || g_mime_content_type_is_type(type, "text", "plain");
    }

    Result<QByteArray> contentOf(GMimeObject* object)
    {
        if (GMIME_IS_MESSAGE_PART(object)) {
            GMimeMessage* inner = g_mime_message_part_get_message(GMIME_MESSAGE_PART(object));
            return writtenBy([&](GMimeStream* out) {
                if (inner)
                    g_mime_object_write_to_stream(GMIME_OBJECT(inner), nullptr, out);
            });
        }
        GMimeDataWrapper* wrapper
            = GMIME_IS_PART(object) ? g_mime_part_get_content(GMIME_PART(object)) : nullptr;
        if (!wrapper)
            return QByteArray();
        const GMimeContentEncoding encoding = g_mime_data_wrapper_get_encoding(wrapper);
        QByteArray bytes
            = writtenBy([&](GMimeStream* out) { g_mime_data_wrapper_write_to_stream(wrapper, out); });
        if (encoding == GMIME_CONTENT_ENCODING_UUENCODE)
            return damaged("A part of it is uuencoded, which mail programs read in different ways.");
        if (encoding == GMIME_CONTENT_ENCODING_BASE64)
            noteWhatFollowsPadding(g_mime_data_wrapper_get_stream(wrapper));
        return bytes;
    }

    /// Some decoders stop at the padding, and others go on.
    void noteWhatFollowsPadding(GMimeStream* encoded)
    {
        g_mime_stream_reset(encoded);
        const QByteArray written
            = writtenBy([&](GMimeStream* out) { g_mime_stream_write_to_stream(encoded, out); });
        if (const qsizetype padding = written.indexOf('='); padding >= 0)
            m_mail.strays << written.sliced(padding).replace('=', ' ');
    }

    Mail& m_mail;
    int m_choices = 0;
    int m_choice = 0;
};

} // namespace

std::optional<QStringList> addressesIn(const QByteArray& value)
{
    bool isFaulty = false;
    const MimeOptions options = optionsTelling(
        [](gint64, GMimeParserWarning warning, const gchar*, gpointer flag) {
            *static_cast<bool*>(flag) |= warning == GMIME_WARN_INVALID_ADDRESS_LIST;
        },
        &isFaulty);
    QStringList addresses;
    if (value.trimmed().isEmpty())
        return addresses;
    const auto list = mimeOwned(internet_address_list_parse(options.get(), value.trimmed().constData()));
    if (!list || isFaulty)
        return std::nullopt;
    addMailboxes(list.get(), addresses);
    return addresses;
}

Result<std::vector<Mail::Part>> partsOfFormData(const Source& file)
{
    const Mail form = TRY(Mail::parse(file));
    // A receiver might pass over what these hold, or take it for a field.
    const auto isPlain = [](const Mail::Header& header) {
        return header.name.compare("Content-Disposition", Qt::CaseInsensitive) == 0
               || (header.name.compare("Content-Type", Qt::CaseInsensitive) == 0
                   && !header.value.contains("charset", Qt::CaseInsensitive));
    };
    if (!form.strays.join().trimmed().isEmpty() || !std::ranges::all_of(form.headersOfParts, isPlain)
        || std::ranges::count(form.headersOfParts, true, [](const Mail::Header& each) {
               return each.value.startsWith("multipart/", Qt::CaseInsensitive);
           }) > 1)
        return damaged("It has more than a browser puts in a form.");
    return form.parts;
}

Result<Mail> Mail::parse(const Source& file)
{
    const QByteArray bytes = TRY(file.readAll(kMaxHeldBytes));
    // GMime keeps headers, and what stands between parts, as C strings.
    if (bytes.contains('\0'))
        return damaged("It has bytes that no mail may have.");
    bool isAmbiguous = false;
    const MimeOptions options = optionsTelling(noteAmbiguity, &isAmbiguous);
    const auto stream = mimeOwned(g_mime_stream_mem_new_with_buffer(bytes.constData(), bytes.size()));
    const auto parser = mimeOwned(g_mime_parser_new_with_stream(stream.get()));
    const auto message = mimeOwned(g_mime_parser_construct_message(parser.get(), options.get()));
    if (!message || isAmbiguous)
        return damaged("It is cut short, or its headers or parts are so written that mail programs would "
                       "differ on them.");

    Mail mail{.envelope = envelopeOfMail(bytes)};
    if (bytes.startsWith("From ")) // A mailbox puts this line before each message.
        mail.headers.push_back({"Mailbox line", QString::fromUtf8(bytes.left(bytes.indexOf('\n')))});
    addMimeHeaders(GMIME_OBJECT(message.get()), mail.headers);
    if (GMimeObject* body = g_mime_message_get_mime_part(message.get()))
        TRY(MimeWalk(mail).visit(body, Part::Role::Body, 0));
    return mail;
}

} // namespace countersign
