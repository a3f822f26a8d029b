#include "operations/Marks.h"
#include "support/PriceReport.h"
#include "support/Ran.h"

namespace countersign::test {

/// Deciding a report's rows on the command line.
class MarkCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void acceptedRowsAreProposedAndQueriesReturned()
    {
        const Sandpit pit;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("COUNTERSIGN_HOME", pit.home().path());
        environment.insert("COUNTERSIGN_PASSPHRASE_FILE", pit.write("passphrase", "a test passphrase\n"));
        const auto run = [&](const QString& arguments) {
            return Ran::of(QStringList(siblingProgram("countersign")) + QProcess::splitCommand(arguments),
                           environment, pit.path({}));
        };
        pit.write("policy.toml", pit.policyText(pricePolicy()).toUtf8());
        QCOMPARE(run("init --tenant acme --name owner").status, 0);
        QCOMPARE(run("policy apply policy.toml").status, 0);
        writePriceTask(pit);
        const QString id = run("run --json --policy plain task.py --input inventory=inventory.csv --input "
                               "supplier=supplier.csv")["artifacts"][0]["id"]
                               .toString();

        VERIFY_CONTAINS(run("rows --to-decide " + id).out,
                        "7 to decide, of which 2 need you · +€4,212 a year");
        VERIFY_CONTAINS(run("propose --accepted " + id).err, "accepted none");
        QCOMPARE(run("mark " + id + " --query \"2=Ask by phone\" --query 5 --skip 1,4").status, 0);
        QCOMPARE(run("mark " + id + " --clear 4").status, 0);
        QCOMPARE(run("mark " + id + " --accept-proven").status, 0);
        QCOMPARE(run("mark " + id + " --accept 121 --json").ending(), "2 usage");
        QStringList marks;
        for (const QJsonValue mark : QJsonDocument::fromJson(run("marks --json " + id).out.toUtf8()).array())
            marks << QString("%1 %2").arg(mark["row"].toInt()).arg(mark["choice"].toString());
        QCOMPARE(marks.join(", "),
                 "1 skipped, 2 queried, 3 accepted, 4 accepted, 5 queried, 7 accepted, 8 accepted");

        const QString proposed = run("propose --accepted " + id).out;
        QCOMPARE(proposed.count("P-1"), 4);
        QVERIFY(!proposed.contains("P-101"));
        const QJsonValue comments
            = run("return --json --queried --reason Why " + id)["decisions"][0]["comments"];
        QCOMPARE(
            comments[0].toObject(),
            (QJsonObject{{"table", 1}, {"row", 2}, {"where", "row 2 (P-102)"}, {"text", "Ask by phone"}}));
        QCOMPARE(comments[1]["text"].toString(), usualQuery());
    }
};

const bool kMarkCommandsSuite = registerSuite<MarkCommandsTest>();

} // namespace countersign::test

#include "MarkCommandsTest.moc"
