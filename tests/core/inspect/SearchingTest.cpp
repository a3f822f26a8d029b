#include "inspect/FindAnyOf.h"
#include "inspect/leaks/KeySieve.h"
#include "inspect/leaks/Words.h"
#include "support/Suite.h"

#include <QRandomGenerator>

namespace countersign::test {

class SearchingTest : public QObject {
    Q_OBJECT

private slots:
    void findsTheByteThatAPlainSearchFinds()
    {
        QRandomGenerator random(1);
        for (int round = 0; round < 20'000; ++round) {
            std::string text(random.bounded(70), ' ');
            std::ranges::generate(text, [&] { return static_cast<char>(random.bounded(256)); });
            QCOMPARE(findAnyOf(text, ',', '\0', '\xFF'),
                     std::min(text.find_first_of(std::string_view(",\0\xFF", 3)), text.size()));
        }
    }

    void aSieveLetsThroughAllThatItHoldsAndLittleElse_data()
    {
        QTest::addColumn<int>("count");
        for (const int count : {0, 1, 500, 32'000, 33'000})
            QTest::addRow("%d", count) << count;
    }

    void aSieveLetsThroughAllThatItHoldsAndLittleElse()
    {
        QFETCH(const int, count);
        const auto keyOf = [](int number) { return Words("ac" + std::to_string(number)).firstKey(0); };
        KeySieve sieve(count);
        for (int number = 0; number < count; ++number)
            sieve.add(keyOf(number));
        for (int number = 0; number < count; ++number)
            QVERIFY(sieve.mayHold(keyOf(number)));

        int strangers = 0;
        for (int number = count; number < count + 10'000; ++number)
            strangers += sieve.mayHold(keyOf(number)) ? 1 : 0;
        QVERIFY2(strangers < 800, qPrintable(QString::number(strangers)));
    }

    void aFigureIsKnownByItsDigitsAndScale()
    {
        const auto read = [](const char* cell) { return Figure::read(cell).value_or(Figure()); };
        for (const char* same : {"84250.50", "84,250.5", "84.250,5", "-0084250.500"}) {
            QCOMPARE(read(same).key, read("84250.5").key);
            QCOMPARE(read(same).digits, 6);
        }
        QSet<quint64> keys;
        for (const char* other : {"0.0842", "0.842", "8.42", "842", "8420", "8042", "8402", "84200"})
            keys.insert(read(other).key);
        QCOMPARE(keys.size(), 8);
        QCOMPARE(read("84200.00").digits, 5);
        QCOMPARE(read("84200.00").significantDigits, 3);
        QCOMPARE(read("0.0842").digits, 3);
    }

    void aWordHasOneKeyWhateverStandsBesideIt()
    {
        const Words plain("Okafor, 12b");
        const Words mixed("é OKAFOR １２Ｂ");
        QCOMPARE(mixed.size(), 3);
        QCOMPARE(mixed.extend(mixed.firstKey(1), 2), plain.extend(plain.firstKey(0), 1));
        QCOMPARE(mixed.characters(), plain.characters() + 1);
    }
};

const bool kSearchingSuite = registerSuite<SearchingTest>();

} // namespace countersign::test

#include "SearchingTest.moc"
