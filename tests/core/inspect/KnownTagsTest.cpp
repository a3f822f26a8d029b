#include "inspect/text/KnownTags.h"

#include "fuzz/XmlEvents.h"
#include "support/Suite.h"

#include <QRandomGenerator>
#include <QStringEncoder>

namespace countersign::test {

class KnownTagsTest : public QObject {
    Q_OBJECT

    /// Documents of a few kinds of tag, with now and then something odd, sound or not.
    struct Author {
        QRandomGenerator random;
        int oddity = 0; ///< One thing in so many.

        QByteArray oneOf(const QByteArrayList& choices) { return choices[random.bounded(choices.size())]; }
        bool isOdd() { return random.bounded(oddity) == 0; }

        QByteArray words()
        {
            static const QByteArrayList plain{"",       "1",
                                              "47494",  "a few more words than sixteen bytes",
                                              "é",      "六角",
                                              "😀",     "&amp;",
                                              "&quot;", "&lt;&gt;&apos;",
                                              ">",      "]",
                                              "'",      "\x7F"};
            static const QByteArrayList sound{"&#10;", "&#x41;",       "\t",       "\n",           "\r\n",
                                              "\r",    "\xEF\xBF\xBD", "\xC2\x85", "\xEF\xBB\xBF", "]]&gt;"};
            static const QByteArrayList unsound{"&",
                                                "&amp",
                                                "&no;",
                                                "&#0;",
                                                "<",
                                                "\"",
                                                "]]>",
                                                "\x01",
                                                "\x1F",
                                                QByteArray(1, '\0'),
                                                "\x80",
                                                "\xC3",
                                                "\xE2\x82",
                                                "\xC0\xAF",
                                                "\xE0\x80\xAF",
                                                "\xED\xA0\x80",
                                                "\xEF\xBF\xBE",
                                                "\xEF\xBF\xBF",
                                                "\xF0\x9F\x98",
                                                "\xF4\x90\x80\x80"};
            QByteArray text;
            for (int count = random.bounded(3); count > 0; --count)
                text += oneOf(!isOdd() ? plain : random.bounded(4) > 0 ? sound : unsound);
            return text;
        }

        QByteArray element(int depth)
        {
            static const QByteArrayList usual{"", " r=\"@\"", " r=\"@\" t:v=\"@\""};
            static const QByteArrayList odd{" r='@'",
                                            " r='\"@\"'",
                                            "\n r = \"@\" ",
                                            " r=\"@\" r=\"@\"",
                                            " u:v=\"@\"",
                                            " xml:space=\"@\"",
                                            " xmlns:t=\"other\"",
                                            " xmlns:u=\"http://www.w3.org/t\" t:v=\"@\"",
                                            " xmlns=\"@\"",
                                            " t:v=\"@\" u:v=\"@\""};
            static const QByteArrayList asides{"<!-- <c> -->", "<![CDATA[<c>]]>", "<?c > ?>", "</c>",
                                               "<!DOCTYPE c>"};
            const QByteArray name = isOdd() ? oneOf({"u:c", "cc", "é"}) : oneOf({"c", "t:p"});
            QByteArray xml = '<' + name;
            for (const char byte : oneOf(isOdd() ? odd : usual))
                xml += byte == '@' ? words() : QByteArray(1, byte);
            if (random.bounded(5) == 0)
                return xml + "/>";
            xml += '>' + words();
            for (int count = depth > 0 ? random.bounded(4) : 0; count > 0; --count) {
                xml += isOdd() ? oneOf(asides) : element(depth - 1);
                xml += words();
            }
            return xml + "</" + name + (isOdd() ? " >" : ">");
        }

        QByteArray document()
        {
            QByteArray xml = "<d xmlns:t=\"http://www.w3.org/t\">";
            for (int count = 0; count < 12; ++count)
                xml += element(2);
            xml += "</d>";
            switch (random.bounded(12)) {
            case 0:
                return "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>" + xml;
            case 1:
                return QStringEncoder(random.bounded(2) == 0 ? QStringConverter::Utf16BE
                                                             : QStringConverter::Utf16LE,
                                      QStringConverter::Flag::WriteBom)(QString::fromUtf8(xml));
            case 2:
                return xml + element(0);
            case 3:
                return xml.remove(random.bounded(xml.size()), 1 + random.bounded(9));
            case 4:
                return xml.left(random.bounded(xml.size()));
            default:
                return xml;
            }
        }
    };

private slots:
    void visitorsAreToldWhatExpatAloneWouldTellThem()
    {
        constexpr int kDocuments = 2000;
        int sound = 0;
        for (quint32 seed = 0; seed < kDocuments; ++seed) {
            Author author{QRandomGenerator(seed), seed % 2 == 0 ? 40 : 400};
            const QByteArray xml = author.document();
            const XmlEvents::Reading reading{seed % 5 != 0,
                                             seed % 3 == 0 ? 1 + author.random.bounded(200) : 100000,
                                             seed % 7 == 0 ? author.random.bounded(100) : -1};
            const std::string alone = XmlEvents::of(xml, reading, false);
            QVERIFY2(XmlEvents::of(xml, reading, true) == alone, qPrintable(QString("seed %1").arg(seed)));
            sound += alone.find("fault: ") == std::string::npos ? 1 : 0;
        }
        QVERIFY(sound > kDocuments / 5 && sound < kDocuments * 4 / 5);
    }

    void limitsHoldForKnownTagsToo()
    {
        QByteArray varied = "<d>";
        for (int kind = 0; kind < 500; ++kind)
            varied
                += ("<c><k" + QByteArray::number(kind) + " a=\"1\">x</k" + QByteArray::number(kind) + "></c>")
                       .repeated(2);
        const QByteArray deep = QByteArray("<c>").repeated(300);
        for (const QByteArray& xml : {QByteArray(varied + "</d>"), deep})
            QVERIFY(XmlEvents::of(xml, {true, 4096}, true) == XmlEvents::of(xml, {true, 4096}, false));
        QVERIFY(XmlEvents::of(deep, {true, 4096}, true).ends_with("nested deeper than the limit."));
    }

    /// Expat may put off what follows a long token. A sanitizer would see the last chunk being read too late.
    void tagsThatComeAfterTheLastChunkHasGoneAreStillTold()
    {
        for (qsizetype chunkBytes = 5000; chunkBytes < 9000; chunkBytes += 500) {
            const QByteArray xml = "<d><!--" + QByteArray(chunkBytes, 'x') + "--><late r=\"1\"/></d>";
            const std::string told = XmlEvents::of(xml, {true, chunkBytes}, true);
            QVERIFY(told.find("late") != std::string::npos);
            QVERIFY(told == XmlEvents::of(xml, {true, chunkBytes}, false));
        }
    }

    void aTagIsKnownWhateverItsValues()
    {
        KnownTags known;
        known.learn("<t:c r=\"A1\">", "c", std::vector<XmlAttribute>{{"r", "A1"}});
        std::string_view xml = "<t:c r=\"B &amp; é\">1 &lt; 2</t:c>";
        const KnownTags::Tag* tag = known.takeTag(xml);
        QVERIFY(tag && tag->element == "c" && tag->attributes.at(0).value == "B & é");
        QVERIFY(known.takeText(xml) == "1 < 2");
        QVERIFY(xml == tag->endTag);
        for (std::string_view other :
             {"<t:c s=\"A1\">", "<t:c r=\"A1\"/>", "<t:c r=\"&#65;\">", "<t:c r=\"A1"})
            QVERIFY(!known.takeTag(other));
    }
};

const bool kKnownTagsSuite = registerSuite<KnownTagsTest>();

} // namespace countersign::test

#include "KnownTagsTest.moc"
