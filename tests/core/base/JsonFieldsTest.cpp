#include "base/JsonFields.h"

#include "support/Suite.h"

#include <QJsonDocument>
#include <QRandomGenerator>
#include <QSet>

namespace countersign::test {

class JsonFieldsTest : public QObject {
    Q_OBJECT

    /// Its keys are those most easily taken for a path. `leaves` counts the
    /// fields that it should give.
    static QJsonValue randomValue(QRandomGenerator& random, int depth, qsizetype& leaves)
    {
        static const QStringList keys{"a", "b", "a.b", "a[0]", "\"a\"", "a\".\"b", "", "\\", "0", "a b"};
        const int kind = depth == 0 ? 0 : random.bounded(depth < 4 ? 0 : 2, 4);
        QJsonObject object;
        QJsonArray list;
        for (const QString& key : keys) {
            if (kind == 0 && random.bounded(3) == 0)
                object[key] = randomValue(random, depth + 1, leaves);
            else if (kind == 1 && random.bounded(5) == 0)
                list.append(randomValue(random, depth + 1, leaves));
        }
        leaves += depth > 0 && object.isEmpty() && list.isEmpty() ? 1 : 0;
        return std::array<QJsonValue, 4>{object, list, "text", 7}.at(kind);
    }

private slots:
    void eachValueIsNamedByItsPlaceAndKeptAsWritten()
    {
        QStringList shown;
        for (
            const JsonField& field : must(fieldsOfJson(
                R"({"z": 1.50, "lines": [{"sku": "\u00e9"}, []], "a.b": null, "id": 18446744073709551617, "x": {}})")))
            shown << field.name + '=' + field.text;
        QCOMPARE(shown, (QStringList{"z=1.50", "lines[0].sku=é", "lines[1]=[]", "\"a.b\"=null",
                                     "id=18446744073709551617", "x={}"}));
    }

    void whatProgramsWouldReadDifferentlyIsRefused_data()
    {
        QTest::addColumn<QByteArray>("good");
        QTest::addColumn<QByteArray>("bad");
        const auto row = [](const char* name, const QByteArray& good, const QByteArray& bad) {
            QTest::newRow(name) << good << bad;
        };
        const auto nested = [](int depth) -> QByteArray {
            return QByteArray(R"({"a":)").repeated(depth) + '1' + QByteArray(depth, '}');
        };
        const auto listing = [](int count) -> QByteArray {
            return R"({"a":[1)" + QByteArray(",1").repeated(count - 1) + "]}";
        };
        row("a repeated key", R"({"a": 1, "A": 2})", R"({"a": 1, "\u0061": 2})");
        row("repeated within", R"({"a": [{"b": 1}, {"b": 2}]})", R"({"a": [{"b": 1, "b": 2}]})");
        row("a list", "{}", "[]");
        row("a lone value", " {} ", "1");
        row("nothing", "{}\n", "");
        row("more after it", R"({"a": 1, "b": {}})", R"({"a": 1}, "b": {})");
        row("more after a NUL", R"({"a": "\u0000"})", QByteArray("{}\0{}", 5));
        row("a comment", R"({"a": "/**/"})", R"({"a": 1 /**/})");
        row("not UTF-8", "{\"a\": \"\xC3\xA9\"}", "{\"a\": \"\xE9\"}");
        row("half a character", R"({"a": "\ud83d\ude00"})", R"({"a": "\ud83d"})");
        row("too deep", nested(32), nested(33));
        row("too many", listing(50000), listing(50001));
    }

    void whatProgramsWouldReadDifferentlyIsRefused()
    {
        QFETCH(const QByteArray, good);
        QFETCH(const QByteArray, bad);
        QCOMPARE(messageOf(fieldsOfJson(good)), "ok");
        QCOMPARE(codeOf(fieldsOfJson(bad)), "input.invalid");
    }

    void aFormHoldsValuesAndListsOfThem()
    {
        QVERIFY(fitInForm(must(fieldsOfJson(R"({"a": 1, "b": ["x", null], "c": []})"))));
        for (const char* json :
             {R"({"a": {"b": 1}})", R"({"a": {}})", R"({"a": [[1]]})", R"({"a": [{}]})", R"({"a": [[]]})"})
            QVERIFY2(!fitInForm(must(fieldsOfJson(json))), json);
    }

    void noValueIsLostAndNoTwoShareAName()
    {
        QRandomGenerator random(23);
        for (int round = 0; round < 300; ++round) {
            qsizetype leaves = 0;
            const QByteArray json = compactJson(randomValue(random, 0, leaves).toObject());
            QSet<QString> names;
            for (const JsonField& field : must(fieldsOfJson(json)))
                names.insert(field.name);
            QVERIFY2(names.size() == leaves, json);
        }
    }
};

const bool kJsonFieldsSuite = registerSuite<JsonFieldsTest>();

} // namespace countersign::test

#include "JsonFieldsTest.moc"
