#include "inspect/workbook/PlainRows.h"

#include "support/Suite.h"

#include <QRandomGenerator>

namespace countersign::test {

class PlainRowsTest : public QObject {
    Q_OBJECT

    /// Writes down what it is told.
    struct Transcript : XmlVisitor {
        std::string said;

        void start(std::string_view element, const XmlAttributes& attributes) override
        {
            said.append("\n<").append(element);
            for (const auto& [name, value, space] : attributes.all())
                said.append(" " + std::to_string(static_cast<int>(space)))
                    .append(name)
                    .append("=")
                    .append(value);
            said += '>';
        }
        void characters(std::string_view text) override { said += text; }
        void end(std::string_view element, std::string_view text) override
        {
            said.append("</").append(element).append(" ").append(text);
        }
    };

    /// Mostly plain rows, with now and then something odd or unsound.
    static QByteArray randomSheet(QRandomGenerator& random)
    {
        const auto oneOf = [&](const QByteArrayList& all) { return all[random.bounded(all.size())]; };
        const auto some = [&](int most, const auto& part) {
            QByteArray parts;
            for (int left = random.bounded(most + 1); left > 0; --left)
                parts += part();
            return parts;
        };
        const auto character = [&] {
            return random.bounded(40) > 0
                       ? oneOf({"a", " ", "'", "=", ":", "/", "]", "é", "山", "😀", "&amp;", "lt;", "&lt;",
                                "&gt;", "&quot;", "&apos;"})
                       : oneOf({"\"", ">", "]]>", "&", "&#65;", "&x;", "\r\n", "\t", "\x01", "\x7F", "\xC3",
                                "\xC0\x80", "\xED\xA0\x80", "\xEF\xBF\xBF", "\xF4\x90\x80\x80", "<text:s/>"});
        };
        const auto attribute = [&]() -> QByteArray {
            return oneOf({R"( table:style-name="ce1")", R"( table:number-columns-repeated="2")",
                          R"( office:value-type="float")", R"( calcext:value-type="date")",
                          " office:value=\"" + some(3, character) + '"',
                          " table:formula=\"" + some(3, character) + '"'});
        };
        const auto paragraph = [&]() -> QByteArray { return "<text:p>" + some(4, character) + "</text:p>"; };
        const auto cell = [&]() -> QByteArray {
            return "<table:table-cell" + some(2, attribute)
                   + oneOf({"/>", '>' + some(2, paragraph) + "</table:table-cell>"});
        };
        const auto row = [&]() -> QByteArray {
            return "<table:table-row" + oneOf({">", R"( table:style-name="ro1">)"}) + some(3, cell)
                   + "</table:table-row>";
        };
        QByteArray root = "<root";
        for (const QByteArray prefix : {"table", "office", "text", "calcext"})
            root += " xmlns:" + prefix + "='" + oneOf({"urn:oasis:names:tc:opendocument:", "urn:stranger:"})
                    + prefix + '\'';
        return root + '>' + some(4, row) + "</root>";
    }

private slots:
    void aVisitorHearsWhatExpatWouldHaveToldIt()
    {
        QRandomGenerator random(1);
        int abridgedAndSound = 0;
        for (int round = 0; round < 5000; ++round) {
            const QByteArray sheet = randomSheet(random);
            const PlainRuns runs = plainRowsIn(sheet);
            Transcript expected;
            Transcript heard;
            const bool isSound = readXml({sheet}, expected).has_value();
            QVERIFY2(Abridgement({sheet}, runs).readWhole(heard).has_value() == isSound, sheet);
            QVERIFY2(!isSound || heard.said == expected.said, sheet);
            abridgedAndSound += isSound && !runs.empty() ? 1 : 0;
        }
        QVERIFY(abridgedAndSound > 1000);
    }
};

const bool kPlainRowsSuite = registerSuite<PlainRowsTest>();

} // namespace countersign::test

#include "PlainRowsTest.moc"
