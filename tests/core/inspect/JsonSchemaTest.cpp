#include "Verdict.h"
#include "findings/LooseJson.h"

namespace countersign::test {

/// A request's body, and a call's arguments, against a JSON Schema.
class JsonSchemaTest : public QObject {
    Q_OBJECT

    /// moc stumbles on a hash in a raw string, so a tilde stands for it.
    static ContentRule heldTo(QString schema) { return {.schema = schema.replace('~', '#')}; }

private slots:
    void aBodyIsHeldToItsSchema_data()
    {
        QTest::addColumn<QString>("schema");
        QTest::addColumn<QByteArray>("good");
        QTest::addColumn<QByteArray>("bad");
        const auto row
            = [](const char* name, const QString& schema, const QByteArray& good, const QByteArray& bad) {
                  QTest::newRow(name)
                      << R"({"$id": "urn:a", "$defs": {"n": {"type": "integer"}}, "properties": {"a": )"
                             + schema + "}}"
                      << QByteArray(R"({"a": )" + good + '}') << QByteArray(R"({"a": )" + bad + '}');
              };
        row("type", R"({"type": "number"})", "1.5", R"("1.5")");
        row("text for a truth", R"({"type": "boolean"})", "true", R"("true")");
        row("whole numbers", R"({"type": "integer"})", "2.0", "2.5");
        row("required", R"({"required": ["b"]})", R"({"b": null})", "{}");
        row("no other field", R"({"properties": {"b": {}}, "additionalProperties": false})", R"({"b": 1})",
            R"({"c": 1})");
        row("enum", R"({"enum": ["low", 1]})", "1", R"("1")");
        row("bounds", R"({"exclusiveMaximum": 100})", "99.99", "100");
        row("draft 4's bounds", R"({"minimum": 0, "exclusiveMinimum": true})", "0.5", "0");
        row("draft 4's closed bounds", R"({"maximum": 9, "exclusiveMaximum": false})", "9", "10");
        row("required as a flag",
            R"({"required": true, "properties": {"b": {"required": true}, "c": {"required": false}}})",
            R"({"b": 1})", R"({"c": 1})");
        row("nullable", R"({"type": "string", "enum": ["b"], "nullable": true})", "null", "1");
        row("not nullable", R"({"type": "string", "nullable": false})", R"("b")", "null");
        row("a nullable reference", R"({"allOf": [{"$ref": "~/$defs/n"}], "nullable": true})", "null", "1.5");
        row("Unicode's spaces", R"({"pattern": "^\\S\\s[\\s-x][^\\S]$"})", R"("é\u00a0\u202f\u3000")",
            R"("\u00a0   ")");
        row("cents", R"({"multipleOf": 0.01})", "19.99", "19.995");
        row("length in characters", R"({"maxLength": 2})", R"("é€")", R"("abc")");
        row("a pattern in characters", R"({"pattern": "^.\\u20ac$"})", R"("é€")", R"("éé€")");
        row("a line end after a pattern", R"({"pattern": "^[$]\\$$"})", R"("$$")", R"("$$\n")");
        row("a pattern on long text", R"({"pattern": "^[ab]*$"})", '"' + QByteArray(200000, 'a') + '"',
            R"("c")");
        row("a field named pattern", R"({"properties": {"pattern": {"type": "null"}}})",
            R"({"pattern": null})", R"({"pattern": 1})");
        row("a reference", R"({"$ref": "~/$defs/n"})", "1", "1.5");
        row("beside a reference", R"({"$ref": "~/$defs/n", "minimum": 2})", "2", "1");
        row("recursion", R"({"$ref": "~", "type": "object"})", R"({"a": {}})", R"({"a": 1})");
        row("prefixItems", R"({"prefixItems": [{"type": "string"}], "items": false})", R"(["a"])",
            R"(["a", "b"])");
        row("dependentRequired", R"({"dependentRequired": {"b": ["c"]}})", R"({"c": 1})", R"({"b": 1})");
        row("anyOf", R"({"anyOf": [{"type": "null"}, {"type": "string", "pattern": "^a"}]})", "null",
            R"("b")");
        row("a date", R"({"type": "string", "format": "date"})", R"("2026-02-28")", "20260228");
        row("a mark before a date", R"({"format": "date"})", R"("2026-02-28")", R"("\ufeff2026-02-28")");
        row("a real date", R"({"format": "date-time"})", R"("2028-02-29T10:00:00Z")",
            R"("2026-02-29T10:00:00Z")");
        row("minContains", R"({"contains": {"const": 1}, "minContains": 2})", "[1, 2, 1.0]", "[1, 2]");
        row("maxContains", R"({"contains": {"const": 1}, "minContains": 0, "maxContains": 1})", "[2]",
            "[1, 1]");
        row("unevaluatedProperties",
            R"({"anyOf": [{"properties": {"b": {"const": 1}}}, true], "unevaluatedProperties": false})",
            R"({"b": 1})", R"({"b": 2})");
        row("unevaluatedItems",
            R"({"allOf": [{"prefixItems": [true]}], "contains": {"const": 2}, "unevaluatedItems": false})",
            "[1, 2]", "[1, 2, 3]");
        for (const auto& [anchor, reference] :
             {std::pair(R"("$dynamicAnchor": "node")", R"("$dynamicRef": "~node")"),
              {R"("$recursiveAnchor": true)", R"("$recursiveRef": "~")"}}) {
            row(reference,
                QString(R"({"$id": "urn:short", %1, "maxItems": 1, "$ref": "urn:tree",)"
                        R"( "$defs": {"tree": {"$id": "urn:tree", %1, "items": {%2}}}})")
                    .arg(anchor, reference),
                "[[1]]", "[[1, 2]]");
        }
        row("an anchor", R"({"$ref": "~b", "$defs": {"b": {"$anchor": "b", "minimum": 2}}})", "2", "1");
        row("spaces in a field's name", R"({"patternProperties": {"\\s": false}})", R"({"bc": 1})",
            R"({"b\u00a0c": 1})");
        row("a dot", R"({"pattern": "^.$"})", R"("\ud83d\udd29")", R"("\r")");
        row("a long integer", R"({"type": "integer"})", "123456789012345678901234",
            "123456789012345678901234.5");
        row("a long bound", R"({"maximum": 18446744073709551616})", "18446744073709551616",
            "18446744073709551617");
        row("a bound below zero", R"({"minimum": -1.5e1})", "-14.99", "-15.00000000000000000001");
        row("a long multiple", R"({"multipleOf": 2})", "1e30", "1000000000000000000000000000001");
        row("uniqueItems", R"({"uniqueItems": true})", "[9007199254740992.0, 9007199254740993]",
            "[[10], [1e1]]");
        row("a comment", "{}", "1", "1 /* or 2 */");
    }

    void aBodyIsHeldToItsSchema()
    {
        QFETCH(const QString, schema);
        QFETCH(const QByteArray, good);
        QFETCH(const QByteArray, bad);
        for (const char* name : {"ticket.json", "tickets__create.call"}) {
            QCOMPARE(blockingCodes(checkGuarded(good, name, heldTo(schema))), "");
            QVERIFY(!blockingCodes(checkGuarded(bad, name, heldTo(schema))).isEmpty());
        }
        VERIFY_CONTAINS(blockingCodes(checkGuarded(bad, "ticket.json", heldTo(schema))), "schema.value");
    }

    void aSchemaThatCannotBeAppliedIsNeverAPass()
    {
        const auto verdictBy = [](const QString& schema) {
            return codesAndSeverities(checkGuarded(R"({"a": "b"})", "a.call", heldTo(schema)));
        };
        for (const char* schema :
             {R"({"$ref": "other.json"})", R"({"$ref": "~/nowhere"})", R"({"type": "thing"})",
              R"({"properties": {"a": {"pattern": "a**+*"}}})", R"({"allOf": 1, "$ref": "~"})",
              R"({"$ref": "~"})", R"({"anyOf": [{"$ref": "~"}]})",
              R"({"properties": {"a": {"$ref": "other.json"}}})", "{", R"({"extends": {}})",
              R"({"maxProperties": "2"})", R"({"$dynamicRef": "~none"})"})
            QVERIFY2(verdictBy(schema) == "schema.value", schema);
    }

    void aSchemasFindingNamesItsField()
    {
        const Inspection seen = checkGuarded(
            R"({"lines": [{"n": 1}, {"n": "two"}]})", "a.call",
            {.schema = R"({"properties": {"lines": {"items": {"properties": {"n": {"type": "number"}}}}}})"});
        QCOMPARE(seen.findings.size(), 1U);
        QCOMPARE(seen.findings.front().where, "field lines.1.n");
    }

    void looseJsonIsNoted()
    {
        for (const char* loose : {"[NaN]", "[1,]", "[1] /* Why */", "[1]\n[2]"})
            QVERIFY2(checkGuarded(loose, "a.json").notes.contains(kJsonIsLoose), loose);
        QVERIFY(checkGuarded("[1]\n", "a.json").notes.isEmpty());
    }
};

const bool kJsonSchemaSuite = registerSuite<JsonSchemaTest>();

} // namespace countersign::test

#include "JsonSchemaTest.moc"
