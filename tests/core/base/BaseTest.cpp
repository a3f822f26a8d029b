#include "base/Frame.h"
#include "base/Ids.h"
#include "base/Limits.h"
#include "base/Text.h"
#include "base/Units.h"
#include "diff/LineDiff.h"
#include "support/Suite.h"

#include <QRandomGenerator>

namespace countersign::test {

class BaseTest : public QObject {
    Q_OBJECT

private slots:
    void readsDurationsAndSizes()
    {
        QVERIFY(parseDuration("90s") == Duration(90s));
        QVERIFY(parseDuration("30d") == Duration(720h));
        QCOMPARE(must(parseSize("200MiB")), 200 * kMiB);
        QCOMPARE(must(parseSize("1GB")), 1'000'000'000);
        for (const char* bad : {"", "15", "-1m", "1.5h", "999999999d"})
            QCOMPARE(codeOf(parseDuration(bad)), "usage");
        for (const char* bad : {"", "200", "1TB", "-1MB"})
            QCOMPARE(codeOf(parseSize(bad)), "usage");
    }

    void spellsOutWhatCannotBeSeen()
    {
        QCOMPARE(visible(QString("a") + QChar(0x202E) + "b\x1B\n"), "a⟨U+202E⟩b⟨U+001B⟩↵");
        QCOMPARE(visible(u"Größe 中 😀"), "Größe 中 😀");
        QCOMPARE(visibleLines("a\tb\r\nc\rd"), "a\tb\nc⟨U+000D⟩d");
    }

    void takesOnlyPlainFileNames()
    {
        QVERIFY(isPlainFileName("Prices März 2030.csv"));
        for (const QString& bad : QStringList{"", "..", ".hidden", "a/b", "a\\b", "a\nb", QString(201, 'a'),
                                              QString("a") + QChar(0x202E)})
            QVERIFY2(!isPlainFileName(bad), qPrintable(bad));
    }

    void refusesJsonThatReadersCouldDisagreeOn()
    {
        QCOMPARE(codeOf(parseStrictJson(R"({"a":1,"b":{"a":2}})")), "ok");
        for (const char* bad :
             {R"({"a":1,"a":2})", R"({"b":{"a":1,"\u0061":2}})", R"({"a":1.0})", R"({"a":"\q"})", "[]"})
            QCOMPARE(codeOf(parseStrictJson(bad)), "usage");
    }

    void framesSurviveAnySplitting()
    {
        QRandomGenerator random(1);
        QByteArray stream;
        for (int number = 0; number < 200; ++number)
            stream += Frame{{{"n", number}}, QByteArray(qsizetype{7} * number, static_cast<char>(number))}
                          .encode();
        FrameDecoder decoder;
        int received = 0;
        for (qsizetype at = 0; at < stream.size();) {
            const QByteArray piece = stream.mid(at, random.bounded(1, 900));
            const auto read = [&](std::span<char> room) {
                const QByteArray part = piece.left(std::ssize(room));
                return std::ranges::copy(part, room.begin()).out - room.begin();
            };
            if (random.bounded(2) == 0) {
                QCOMPARE(decoder.addFrom([](std::span<char>) { return -1; }), -1);
                at += decoder.addFrom(read);
            } else {
                at += piece.size();
                decoder.add(piece);
            }
            while (const auto frame = must(decoder.next())) {
                QCOMPARE(frame->number("n"), received);
                QCOMPARE(frame->body, QByteArray(qsizetype{7} * received, static_cast<char>(received)));
                ++received;
            }
        }
        QCOMPARE(received, 200);
    }

    void refusesAnOversizedFrameFromItsLengthsAlone()
    {
        FrameDecoder largest;
        largest.add(QByteArray::fromHex("0000000200fffffe"));
        QCOMPARE(codeOf(largest.next()), "ok");
        FrameDecoder larger;
        larger.add(QByteArray::fromHex("0000000200ffffff"));
        QCOMPARE(codeOf(larger.next()), "usage");
    }

    void listsOnlyTheLinesThatChanged()
    {
        QCOMPARE(changedLines("a\nb\nc\nd", "a\nc\nx\nd"), QStringList({"-2: b", "+3: x"}));
        QCOMPARE(changedLines("a\nb", "a\nb"), QStringList());
    }
};

const bool kBaseSuite = registerSuite<BaseTest>();

} // namespace countersign::test

#include "BaseTest.moc"
