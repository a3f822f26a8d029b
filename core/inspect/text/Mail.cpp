#include "inspect/text/Mail.h"

#include "base/Units.h"
#include "findings/MediaTypes.h"
#include "inspect/PropertyList.h"
#include "inspect/text/Markup.h"
#include "inspect/text/ParsedPage.h"

#include <QRegularExpression>
#include <QSet>

namespace countersign {
namespace {

QStringList wordsOfMail(const QString& text)
{
    static const QRegularExpression gap(R"([^\pL\pN]+)");
    return text.toCaseFolded().split(gap, Qt::SkipEmptyParts);
}

/// With the addresses of links and the alt text of pictures, which a plain form spells out.
void gatherMailText(const GumboNode& node, QString& text)
{
    if (!isElementNode(node)) {
        text += node.v.text.text;
        return;
    }
    for (const GumboAttribute* attribute : itemsOf<GumboAttribute>(node.v.element.attributes))
        text += ' ' + QString(attribute->value) + ' ';
    for (const GumboNode* child : itemsOf<GumboNode>(node.v.element.children))
        gatherMailText(*child, text.append(' '));
}

class MailCheck {
public:
    using Role = Mail::Part::Role;

    MailCheck(const Mail& mail, ReaderContext& context)
        : m_mail(mail)
        , m_context(context)
    {
    }

    Result<> run()
    {
        readHeaders();
        for (const Mail::Part& part : m_mail.parts) {
            TRY(m_context.step("Checking its parts", &part - m_mail.parts.data(), std::ssize(m_mail.parts)));
            TRY(part.isText() ? readBody(part) : readFile(part));
        }
        for (const QByteArray& stray : m_mail.strays)
            readStray(QString::fromUtf8(stray).simplified());
        return {};
    }

private:
    void readHeaders()
    {
        static const QRegularExpression routine(
            R"(\A(MIME-Version|Message-ID|In-Reply-To|References|Thread-(Index|Topic)|X-Mailer|User-Agent|)"
            R"(Importance|X-Priority|Auto-Submitted|(Accept|Content)-Language|X-Attachment-Id)\z)",
            QRegularExpression::CaseInsensitiveOption);
        static const QRegularExpression ofStructure(
            R"(\A(Content-(Type|Transfer-Encoding|Disposition|ID)|MIME-Version)\z)",
            QRegularExpression::CaseInsensitiveOption);
        const Finding place{.where = "its headers", .line = 0};
        PropertyList unshown;
        for (const auto* headers : {&m_mail.headers, &m_mail.headersOfParts}) {
            for (const auto& [name, value] : *headers) {
                const bool isShown = headers == &m_mail.headers && isShownHeader(name);
                if (name.contains(ofStructure)) {
                    m_context.leaks.searchSetting(value.toStdString(), fixedAt(place));
                    continue;
                }
                m_context.showAndSearch({"Header", name + ": " + value}, place);
                // The file tells each recipient who else got it.
                if (!isShown || name.compare("Bcc", Qt::CaseInsensitive) == 0)
                    unshown.add(name, value, PropertyList::routineIf(name.contains(routine)));
            }
        }
        unshown.report(m_context, place,
                       "It has headers that travel with it, and that mail programs do not show.");
    }

    Result<> readBody(const Mail::Part& part)
    {
        const bool isAlternative = part.role == Role::Alternative;
        if (part.mediaType == kHtml) {
            if (isAlternative)
                m_context.report(
                    "hidden.attachment",
                    {.where = "its body",
                     .message = "It has a page that mail programs pass over for another form of the body."});
            // These addresses lead to its own parts, and not outside.
            static const QRegularExpression ownScheme(R"((?<=["'=(])cid:)",
                                                      QRegularExpression::CaseInsensitiveOption);
            const QString name = ++m_pages == 1 ? QString("body.html") : QString("body %1.html").arg(m_pages);
            return m_context.addMember(
                name, Inclusion::Archived,
                unpacking(QString::fromUtf8(part.bytes).replace(ownScheme, "cid/").toUtf8()));
        }
        const QString where = isAlternative ? "its plain form" : "its body";
        QString label = isAlternative ? "Plain form" : "Body";
        if (isAlternative && m_context.needsFindings())
            TRY(gatherShownWords());
        qint64 number = 0;
        std::optional<Finding> differing;
        for (const QString& text : QString::fromUtf8(part.bytes).split('\n')) {
            Finding place{.where = QString("%1, line %2").arg(where).arg(++number)};
            place.line = m_context.showAndSearch({std::exchange(label, {}), text}, place);
            if (const auto severity = isAlternative && m_shownWords ? differenceIn(text) : std::nullopt;
                severity && (!differing || *severity > differing->severity)) {
                differing = place.saying(
                    "Its form in plain text says something that the form shown does not.", text);
                differing->severity = *severity;
            }
        }
        if (differing)
            m_context.findings.add("hidden.text", [&] { return *differing; }, differing->severity);
        return {};
    }

    Result<> gatherShownWords()
    {
        if (m_shownWords)
            return {};
        QString text;
        for (const Mail::Part& part : m_mail.parts) {
            if (part.role == Role::Body && part.mediaType == kHtml)
                gatherMailText(*TRY(parsePage(viewOf(part.bytes)))->root, text);
            else if (part.role == Role::Body)
                text += ' ' + QString::fromUtf8(part.bytes);
        }
        const QStringList words = wordsOfMail(text);
        m_shownWords.emplace(words.begin(), words.end());
        return {};
    }

    /// Other words are usually a note that the mail is best read as HTML. Other numbers are not.
    std::optional<Severity> differenceIn(const QString& line) const
    {
        static const QRegularExpression number(R"(\A\d{3,}\z)");
        QStringList words = wordsOfMail(line);
        const qsizetype all = words.size();
        words.removeIf([this](const QString& word) { return m_shownWords->contains(word); });
        if (!words.filter(number).isEmpty())
            return Severity::Warning;
        return 2 * words.size() > all ? std::optional(Severity::Info) : std::nullopt;
    }

    Result<> readFile(const Mail::Part& part)
    {
        // A mail program opens one that has no name by the type that it claims.
        static const QMap<QString, QString> extensions{
            {kMail, ".eml"}, {kHtml, ".html"}, {kSvg, ".svg"}, {kCsv, ".csv"}};
        const QString extension = extensions.value(part.mediaType);
        QString name = part.name.isEmpty() ? QString("attachment %1").arg(++m_unnamed) : part.name;
        if (!name.contains('.')
            || (part.mediaType == kMail && !name.endsWith(extension, Qt::CaseInsensitive)))
            name += extension;
        const bool isOpenedByName
            = part.role == Role::Attachment && (!part.name.isEmpty() || !extension.isEmpty());

        Finding place{.where = "its attachments"};
        place.line
            = m_context.show({"Attachment", QString("%1 (%2)").arg(name, describeSize(part.bytes.size()))});
        m_context.checkCharacters(name.toStdString(), fixedAt(place));
        if (part.role == Role::Resource && m_context.needsFindings() && !m_mail.shows(part))
            m_context.report(
                "hidden.attachment",
                place.saying("This file is there for the body to show, and the body does not.", name));
        return m_context.addMember(name, isOpenedByName ? Inclusion::Archived : Inclusion::Embedded,
                                   unpacking(part.bytes));
    }

    void readStray(const QString& text)
    {
        // Programs put a sentence there for readers that know nothing of parts.
        static const QRegularExpression notice(R"(\A(This|If you) [\pL ,./'-]*MIME[\pL ,./'()-]*\z)");
        constexpr qsizetype kLongestNotice = 300;
        if (!hasWords(text.toStdString()))
            return;
        LineBuilder line;
        line.add(text, Mark::Hidden);
        Finding place{.where = "between its parts"};
        place.line = m_context.showAndSearch(line.take("Between parts"), place);
        if (text.size() > kLongestNotice || !text.contains(notice))
            m_context.report("hidden.text", place.saying("No mail program shows this text.", text));
    }

    const Mail& m_mail;
    ReaderContext& m_context;
    std::optional<QSet<QString>> m_shownWords;
    qint64 m_pages = 0;
    qint64 m_unnamed = 0;
};

} // namespace

bool Mail::shows(const Part& part) const
{
    const QByteArray address = ':' + part.contentId.toUtf8();
    return !part.contentId.isEmpty() && std::ranges::any_of(parts, [&](const Part& body) {
        return body.role == Part::Role::Body && body.mediaType == kHtml
               && (body.bytes.contains(address) || body.bytes.contains(address.toPercentEncoding(":")));
    });
}

bool isShownHeader(const QString& name)
{
    static const QStringList shown{"From", "Sender", "Reply-To", "To", "Cc", "Bcc", "Subject", "Date"};
    return shown.contains(name, Qt::CaseInsensitive);
}

Result<> readMail(ReaderContext& context)
{
    const Mail mail = TRY(Mail::parse(context.file));
    context.inspection.mail = mail.envelope;
    return MailCheck(mail, context).run();
}

} // namespace countersign
