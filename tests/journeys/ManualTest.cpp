#include "support/Installation.h"
#include "support/Ran.h"

#include <QRegularExpression>
#include <QStandardPaths>

namespace countersign::test {

/// Types the manual's commands into a shell, as they stand there.
class ManualTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Sandpit> m_pit;
    QMap<QString, QStringList> m_untried; ///< Each page's blocks of shell.

    static QMap<QString, QString> pages()
    {
        QStringList names
            = QDir(sourcePath("docs")).entryList({"*.md"}).replaceInStrings(QRegularExpression("^"), "docs/");
        QMap<QString, QString> texts;
        for (const QString& name : names << "README.md" << "CHANGELOG.md")
            texts[name] = must(readSmallFile(sourcePath(name), kMiB));
        return texts;
    }

    /// The page's blocks that have these words.
    QString take(const QString& page, const QString& words)
    {
        const QStringList blocks = m_untried[page].filter(words);
        if (blocks.isEmpty())
            throw std::runtime_error(QString("%1 no longer has \"%2\".").arg(page, words).toStdString());
        for (const QString& block : blocks)
            m_untried[page].removeOne(block);
        return blocks.join('\n');
    }

    QString type(QString script) const
    {
        // Only a person at a terminal can approve without the digest.
        script.replace("approve ARTIFACT", "approve $(newest queue id) --digest $(newest queue sha256)")
            .replace("show ARTIFACT", "show $(newest queue id)")
            .replace("ARTIFACT", "$(newest deliveries artifact)")
            .replace("REPORT", "$(newest queue id)")
            .replace("HELD", "$(newest quarantine id)")
            .replace("DELIVERY", "$(newest deliveries id)")
            .replace(QRegularExpression("(?m)^(.*) # exits with (\\d).*"),
                     R"(status=0; \1 || status=$?; test $status = \2)")
            .replace("TOKEN=…", "TOKEN=$(grep -o 'cs_[0-9a-f]*' ~/printed | tail -1)")
            .replace("/srv/", m_pit->path({}));
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PATH", QCoreApplication::applicationDirPath() + ':' + environment.value("PATH"));
        environment.insert("HOME", m_pit->path({}));
        environment.insert("USER", "ana");
        environment.insert("COUNTERSIGN_HOME", m_pit->home().path());
        environment.insert("COUNTERSIGN_PASSPHRASE_FILE", m_pit->write("passphrase", "a test passphrase\n"));
        const Ran ran = Ran::of({"bash", "-exo", "pipefail", "-c",
                                 "newest() { countersign $1 --json | jq -r \".[0].$2\"; }\n"
                                 "mkdir -p countersign-trial && cd countersign-trial && exec >>~/printed\n"
                                     + script},
                                environment, m_pit->path({}));
        return ran.status == 0 ? "ok" : ran.err.right(700);
    }

private slots:
    void init()
    {
        m_pit = std::make_unique<Sandpit>();
        m_pit->leaveOutSystemSignatures();
        m_untried.clear();
        const auto texts = pages();
        for (const auto& [page, text] : texts.asKeyValueRange()) {
            for (const auto& block : QRegularExpression("(?s)```sh\n(.*?)```").globalMatch(text))
                m_untried[page] << block.captured(1);
        }
    }

    void cleanup() { m_pit.reset(); }

    void eachTutorialEndsInItsResult_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("ending");
        QTest::newRow("analysts") << "costs-by-category.csv" << "Fasteners,5,1.10,0.22";
        QTest::newRow("security-staff") << "offer.html" << "<p>Bolts: 0.35 each.</p>";
        QTest::newRow("administrators") << "cheapest.csv" << "item,price\nnut,1";
        QTest::newRow("agents") << "squares.csv" << "2,4\n3,9";
    }

    /// Each in a home of its own, since a reader follows only the one for their role.
    void eachTutorialEndsInItsResult()
    {
        QFETCH(QString, file);
        QFETCH(QString, ending);
        const QString outcome = type(take("docs/start.md", "init")
                                     + take(QString("docs/%1.md").arg(QTest::currentDataTag()), ""));
        QVERIFY2(outcome == "ok", qPrintable(outcome));
        const QString delivered = must(readSmallFile(m_pit->path("countersign-trial/inbox/" + file), kMiB));
        QCOMPARE(delivered.trimmed().right(ending.size()), ending);
    }

    void everyOtherCommandWorksAsItIsWritten()
    {
        if (QStandardPaths::findExecutable("cosign").isEmpty())
            QSKIP("This needs cosign on the PATH.");
        const auto starter = [](const QString& name) {
            return "countersign policy starter " + name
                   + " --folder inbox --alone > next.toml; countersign policy apply next.toml\n";
        };
        m_pit->write("stock.xlsx", makeWorkbook("sheet.append(['sku', 'price', 'description', 'yearly'])"));

        for (const QString& script :
             QStringList{take("docs/start.md", "init"),
                         // The tutorials share a home here, as those of a reader who follows them all do.
                         take("docs/analysts.md", ""), take("docs/security-staff.md", ""),
                         take("docs/agents.md", ""), take("docs/administrators.md", ""),
                         "cp inbox/cheapest.csv report.csv\n" + take("docs/evidence.md", "countersign audit"),
                         starter("file-intake") + "countersign submit --policy file-intake report.csv\n"
                             + take("docs/evidence.md", "cosign"),
                         "echo 'echo One > outputs/one.md; echo Two > outputs/two.md' > pack.sh\n"
                             + starter("report-pack")
                             + "countersign run --policy report-pack --input data=prices.csv pack.sh --json "
                               "> pack.json\n"
                               "made() { jq -r \".artifacts[$1 - 1].$2\" pack.json; }\n"
                             + take("docs/review.md", "ART-1")
                                   .replace(QRegularExpression(R"(ART-(\d))"), R"($(made \1 id))")
                                   .replace(QRegularExpression(R"(HEX-(\d))"), R"($(made \1 sha256))"),
                         take("docs/policies.md", "policy starter"),
                         "echo 'a long password' > password.txt\n" + take("docs/deliveries.md", "secret set"),
                         starter("price-comparison")
                             + "cp ~/stock.xlsx .; printf 'Code,Net price\\nnut,3\\n' | tee prices.csv > "
                               "next-week.csv\n"
                             + take("docs/comparison.md", "compare new"),
                         starter("record-update")
                             + "printf 'sku,price\\nnut,2\\n' > prices.csv\n"
                               "echo 'printf "
                               "\"product,old_price,new_price,status,explanation\\nnut,2,3,differs,\\n\" > "
                               "outputs/price-changes.csv' > task.sh\n"
                               "countersign run --policy record-update --input prices=prices.csv task.sh\n"
                             + take("docs/changes.md", "propose"),
                         "mkdir ~/exports\n" + take("docs/confidential.md", "tenant set"),
                         take("docs/backups.md", "recovery save")}) {
            const QString outcome = type(script);
            QVERIFY2(outcome == "ok", qPrintable(outcome));
        }

        // These need other users, a server that runs on, or a machine to install on.
        take("docs/protocols.md", "agentcore_agent.py"); // ClientsTest, as are the next two.
        take("docs/protocols.md", "mcp-agent.mjs");
        take("docs/protocols.md", "--listen");
        take("docs/protocols.md", "BEDROCK_AGENTCORE_DP_ENDPOINT"); // For packages that the tests lack.
        take("docs/team.md", "countersign"); // TeamJourneyTest, as is the next.
        take("docs/backups.md", "systemctl");
        take("docs/install.md", ""); // packaging/check-install.sh.
        // And these build, and run the tests.
        take("README.md", "packaging/");
        take("docs/development.md", "");
        for (const QStringList& blocks : std::as_const(m_untried))
            QCOMPARE(blocks, QStringList());
    }

    /// The console's Help has only the pages that those tables list.
    void theStartPageListsEveryPageOnce()
    {
        auto texts = pages();
        const QString tables
            = texts.take("docs/start.md").split('\n').filter(QRegularExpression("^\\|")).join('\n');
        texts.remove("README.md");
        texts.remove("CHANGELOG.md");
        for (const QString& page : texts.keys())
            QVERIFY2(tables.count('(' + QFileInfo(page).fileName() + ')') == 1, qPrintable(page));
    }

    void everyLinkLeadsSomewhere()
    {
        const auto texts = pages();
        const QDir root(sourcePath({}));
        for (const auto& [page, text] : texts.asKeyValueRange()) {
            for (const auto& link :
                 QRegularExpression(R"(\]\((?!https?:)([^)#]*)#?([^)]*)\))").globalMatch(text)) {
                const QString target
                    = link.captured(1).isEmpty() ? page : QDir::cleanPath(page + "/../" + link.captured(1));
                QStringList anchors{""};
                for (const auto& heading :
                     QRegularExpression("(?m)^#+ (.*)").globalMatch(texts.value(target)))
                    anchors << heading.captured(1)
                                   .toLower()
                                   .remove(QRegularExpression("[^\\w -]"))
                                   .replace(' ', '-');
                QVERIFY2(root.exists(target) && anchors.contains(link.captured(2)),
                         qPrintable(page + link.captured()));
            }
        }
    }
};

const bool kManualSuite = registerSuite<ManualTest>();

} // namespace countersign::test

#include "ManualTest.moc"
