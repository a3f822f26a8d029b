#include "inspect/text/Mail.h"

#include "base/Units.h"
#include "findings/MediaTypes.h"
#include "inspect/PropertyList.h"
#include "inspect/text/MailForms.h"
#include "inspect/text/Markup.h"

#include <QRegularExpression>

namespace countersign {
namespace {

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
        Finding start{.where = where};
        qint64 number = 0;
        for (const QString& text : QString::fromUtf8(part.bytes).split('\n')) {
            const Finding place{.where = QString("%1, line %2").arg(where).arg(++number)};
            const qint64 line = m_context.showAndSearch({std::exchange(label, {}), text}, place);
            if (number == 1)
                start.line = line;
        }
        return isAlternative && m_context.needsFindings() ? compareForms(part.choice, start) : Result<>();
    }

    Result<> compareForms(int choice, const Finding& place)
    {
        if (std::exchange(m_compared, choice) == choice)
            return {};
        const QString difference = TRY(differenceOfForms(m_mail, choice));
        const Finding differing = place.saying(
            "Its plain form does not say the same as the form that most recipients are shown. Read both.",
            difference);
        if (!difference.isEmpty())
            m_context.findings.add("hidden.text", [&] { return Finding(differing); }, Severity::Warning);
        return {};
    }

    Result<> readFile(const Mail::Part& part)
    {
        // A mail program opens one that has no name by the type that it claims.
        static const QMap<QString, QString> extensions{
            {kMail, ".eml"},           {kHtml, ".html"},       {kSvg, ".svg"},          {kCsv, ".csv"},
            {"text/calendar", ".ics"}, {"text/vcard", ".vcf"}, {"text/x-vcard", ".vcf"}};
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
        // Calendars and cards are text, whose long lines are folded in the middle of words.
        if (name.endsWith(".ics", Qt::CaseInsensitive) || name.endsWith(".vcf", Qt::CaseInsensitive)) {
            const QByteArray unfolded
                = QByteArray(part.bytes).replace("\r\n", "\n").replace("\n\t", "\n ").replace("\n ", "");
            if (unfolded.left(unfolded.indexOf('\n')).toUpper().contains("BEGIN:VC"))
                return m_context.addMember(name, Inclusion::Embedded, unpacking(unfolded));
        }
        return m_context.addMember(name, isOpenedByName ? Inclusion::Archived : Inclusion::Embedded,
                                   unpacking(part.bytes));
    }

    void readStray(const QString& text)
    {
        // Programs put a sentence there for readers that know nothing of parts.
        static const QRegularExpression notice(R"(\A(> )?(This|If you) [\pL ,./'-]*MIME[\pL ,./'()-]*)"
                                               R"((\(RFC (2440|4880|9580) and 3156\))?\z)");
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
    int m_compared = 0; ///< The latest set of alternatives whose forms were compared.
    qint64 m_pages = 0;
    qint64 m_unnamed = 0;
};

} // namespace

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
