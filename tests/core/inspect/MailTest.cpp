#include "Verdict.h"
#include "findings/MediaTypes.h"
#include "inspect/text/WebPage.h"

namespace countersign::test {

class MailTest : public QObject {
    Q_OBJECT

    /// A short letter `m` from Python, after `edit`. `after` may change `data`.
    static QByteArray makeMail(const QString& edit, const QString& after = {})
    {
        return makeFile(QString(R"py(
import base64, email.policy
from email.message import EmailMessage
def letter(text='Bolts cost 250 now.'):
    m = EmailMessage()
    m['From'], m['To'], m['Subject'] = 'ada@acme.example', 'bo@acme.example', 'Preise für März'
    m.set_content(text)
    return m
m = letter()
dot = base64.b64decode('R0lGODlhAQABAIAAAP8AAP///ywAAAAAAQABAAACAkQBADs=')
def attach(name, content): m.add_attachment(content, 'application', 'octet-stream', filename=name)
def page(html, picture=False):
    m.add_alternative(html, subtype='html')
    if picture: m.get_payload()[1].add_related(dot, 'image', 'gif', cid='<dot@acme>')
%1
data = m.as_bytes(policy=email.policy.SMTP)
%2
open('out', 'wb').write(data))py")
                            .arg(edit, after));
    }

private slots:
    void checksEveryPart_data()
    {
        QTest::addColumn<QString>("edit");
        QTest::addColumn<QString>("after");
        QTest::addColumn<QString>("codes");
        const auto row = [](const char* name, const char* edit, const char* after, const char* codes) {
            QTest::newRow(name) << edit << after << codes;
        };
        const char* table = "attach('prices.csv', b'item\\nbolt\\n')";
        row("plain", "", "", "");
        row("with a table", table, "", "");
        row("with LF", table, "data = data.replace(b'\\r', b'')", "");
        row("in HTML, with a picture",
            "page('<p>Bolts cost <b>250</b> now.<img src=\"cid:dot@acme\">', True)", "", "");
        row("the usual preamble",
            "attach('a.txt', b'a'); m.preamble = 'This is a multi-part message in MIME format.'", "", "");
        row("OpenPGP's preamble",
            "attach('a.txt', b'a'); m.preamble = 'This is an OpenPGP/MIME signed message (RFC 4880 and "
            "3156)'",
            "", "");
        row("a quoted preamble",
            "attach('a.txt', b'a'); m.preamble = '> This message is in MIME format. Since your mail reader "
            "does "
            "not understand\\nthis format, some or all of this message may not be legible.'",
            "", "");
        row("a number in a preamble",
            "attach('a.txt', b'a'); m.preamble = 'This is a MIME message (RFC 9041 and 3156)'", "",
            "hidden.text");
        row("an invitation", "attach('a.ics', b'BEGIN:VCALENDAR\\nSUMMARY:Review\\nEND:VCALENDAR\\n')", "",
            "");
        row("a card", "attach('a.vcf', b'BEGIN:VCARD\\nFN:Ada\\nEND:VCARD\\n')", "", "");
        row("a leak across a calendar's fold",
            "attach('a.ics', b'BEGIN:VCALENDAR\\nSUMMARY:See AC-773\\r\\n 1-90412\\nEND:VCALENDAR\\n')", "",
            "leak.confidential");
        row("its program", "m['X-Mailer'] = 'Post 2'", "", "hidden.metadata(info)");
        row("blind copies", "m['Bcc'] = 'cy@acme.example'", "", "hidden.metadata(warning)");
        row("a leak in an encoded subject", "m.replace_header('Subject', 'x')",
            "data = data.replace(b'Subject: x', b'Subject: =?utf-8?q?AC-7731-9041=32?=')",
            "leak.confidential");
        row("a leak in UTF-16", "m.set_content('See AC-7731-90412', charset='utf-16', cte='base64')", "",
            "leak.confidential");
        row("a leak in an attachment", "attach('a.csv', b'item\\nAC-7731-90412\\n')", "",
            "leak.confidential");
        row("a leak in a forwarded mail", "m.add_attachment(letter('See AC-7731-90412'))", "",
            "leak.confidential");
        row("an attachment is opened by its name", "attach('a.bat', b'dir')", "", "active.script");
        row("a script in the body", "page('<p>Bolts cost 250 now.<script>go()</script>')", "",
            "active.script");
        row("another number in the plain form", "page('<p>Bolts cost 300 now.')", "", "hidden.text(warning)");
        row("a word more in the plain form", "page('<p>Bolts cost 250.')", "", "hidden.text(warning)");
        row("more in the HTML form", "page('<p>Bolts cost 250 now. Pay Bo.')", "", "hidden.text(warning)");
        row("the same words in another order", "m = letter('Pay Ada, not Bo'); page('<p>Pay Bo, not Ada')",
            "", "hidden.text(warning)");
        row("a word that is only in an attribute",
            "m = letter('Do not pay'); page('<p>Do <b class=not>pay</b>')", "", "hidden.text(warning)");
        row("another currency", "m = letter('Pay $5'); page('<p>Pay &euro;5')", "", "hidden.text(warning)");
        row("a list and a picture, spelled out",
            "m = letter('*Bolts*\\n1. one\\n2. two\\n[image: Dot]'); page('<style>p{}</style><p><b>B</b>olts"
            "<ol><li>one<li>two</ol><img alt=Dot src=\"cid:dot@acme\">', True)",
            "", "hidden.metadata(info)");
        row("a picture that nothing shows", "page('<p>Bolts cost 250 now.', True)", "", "hidden.attachment");
        row("a picture whose id only begins another",
            "page('<p>Bolts cost 250 now.<img src=\"cid:dot@acme2\">', True)", "", "hidden.attachment");
        row("a leak across a flowed line",
            "m = letter('See AC-7731- \\n90412'); m.set_param('format', 'flowed'); m.set_param('delsp', "
            "'yes')",
            "", "leak.confidential");
        row("a body that comes after its picture",
            "page('<p>Bolts cost 250 now.<img src=\"cid:dot@acme\">', True); r = m.get_payload()[1]; "
            "r.get_payload()[0]['Content-ID'] = '<b>'; r.get_payload().reverse(); r.set_param('start', "
            "'<b>')",
            "", "");
        row("words after the last part", table, "data += b'Our floor price'", "hidden.text");
        row("words after base64", "attach('a.txt', b'a')",
            "data = data.replace(b'YQ==', b'YQ==\\r\\nOur floor price')", "hidden.text");
        row("cut short", table, "data = data[:-50]", "uninspected.damaged");
        row("two types", table, "data = data.replace(b'MIME-V', b'Content-Type: text/html\\r\\nMIME-V', 1)",
            "uninspected.damaged");
        row("an unknown encoding", "", "data = data.replace(b'\"utf-8\"', b'x-none')", "uninspected.damaged");
        row("encrypted", table, "data = data.replace(b'multipart/mixed', b'multipart/encrypted')",
            "uninspected.encrypted");
    }
    void checksEveryPart()
    {
        QFETCH(QString, edit);
        QFETCH(QString, after);
        const Inspection seen = checkGuarded(makeMail(edit, after), "a.eml");
        QCOMPARE(seen.mediaType, kMail);
        QTEST(codesAndSeverities(seen), "codes");
    }

    void anAttachmentOpensInThePreview()
    {
        const QByteArray mail = makeMail("attach('prices.csv', b'item\\nbolt\\n')");
        QCOMPARE(checkGuarded(mail, "a.eml").members.at(0).mediaType, kCsv);
        QCOMPARE(must(must(ShownFile::within(sourceOf(mail, "a.eml"), {0})).rows({}, {0, 1})).rows,
                 Rows({{"bolt"}}));
        VERIFY_CONTAINS(shownLines(mail, "a.eml").join('\n'), "Subject: Preise für März");
    }

    void latinOneIsReadAsMailProgramsReadIt()
    {
        VERIFY_CONTAINS(
            shownLines("From: a@b.example\nContent-Type: text/plain; charset=ISO-8859-1\n\n5 \x80\n", "a.eml")
                .join('\n'),
            "5 €");
    }

    void itsPageNeedsNoOtherFile()
    {
        const QByteArray mail
            = makeMail("page('<body bgcolor=navy>Bolts<img src=\"cid:dot@acme\"><script>go()</script>"
                       "</template><plaintext>', True); attach('<b>.csv', b'a')");
        const QString page = must(webPageOf(sourceOf(mail, "a.eml"), kMail));
        for (const char* part : {"<h1>Preise für März</h1>", "bo@acme.example", "background-color:navy",
                                 "<img src=\"data:image/", "&lt;b&gt;.csv"})
            VERIFY_CONTAINS(page, part);
        QVERIFY(!page.contains("go()") && !page.contains("<plaintext") && !page.contains("250"));
        QCOMPARE(page.count("</template>"), 1);
    }
};

const bool kMailSuite = registerSuite<MailTest>();

} // namespace countersign::test

#include "MailTest.moc"
