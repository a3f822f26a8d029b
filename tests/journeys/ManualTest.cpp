#include "support/Installation.h"
#include "support/Ran.h"

#include <QRegularExpression>
#include <QStandardPaths>

namespace countersign::test {

/// Types the manual's commands into a shell, as they stand there.
class ManualTest : public QObject {
    Q_OBJECT

    Sandpit m_pit;
    QMultiMap<QString, QString> m_untried; ///< Each page's blocks of shell.

    static QMap<QString, QString> pages()
    {
        QStringList names
            = QDir(sourcePath("docs")).entryList({"*.md"}).replaceInStrings(QRegularExpression("^"), "docs/");
        QMap<QString, QString> texts;
        for (const QString& name : names << "README.md")
            texts[name] = must(readSmallFile(sourcePath(name), kMiB));
        return texts;
    }

    /// The page's blocks that have these words.
    QString take(const QString& page, const QString& words)
    {
        const QStringList blocks = m_untried.values(page).filter(words);
        if (blocks.isEmpty())
            throw std::runtime_error(QString("%1 no longer has \"%2\".").arg(page, words).toStdString());
        for (const QString& block : blocks)
            m_untried.remove(page, block);
        return blocks.join('\n');
    }

    QString type(QString script) const
    {
        // Only a person at a terminal can approve without the digest.
        script.replace("approve ARTIFACT", "approve $(newest queue id) --digest $(newest queue sha256)")
            .replace("ARTIFACT", "$(newest deliveries artifact)")
            .replace("REPORT", "$(newest queue id)")
            .replace("DELIVERY", "$(newest deliveries id)")
            .replace("EFFECT", "inbox")
            .replace("NAME", "ana")
            .replace("TOKEN=…", "TOKEN=$(grep -o 'cs_[0-9a-f]*' ~/printed | tail -1)")
            .replace("/srv/", m_pit.path({}));
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PATH", QCoreApplication::applicationDirPath() + ':' + environment.value("PATH"));
        environment.insert("HOME", m_pit.path({}));
        environment.insert("USER", "ana");
        environment.insert("COUNTERSIGN_HOME", m_pit.home().path());
        environment.insert("COUNTERSIGN_PASSPHRASE_FILE", m_pit.write("passphrase", "a test passphrase\n"));
        const Ran ran = Ran::of({"bash", "-exo", "pipefail", "-c",
                                 "newest() { countersign $1 --json | jq -r \".[0].$2\"; }\n"
                                 "mkdir -p countersign-trial && cd countersign-trial && exec >>~/printed\n"
                                     + script},
                                environment, m_pit.path({}));
        return ran.status == 0 ? "ok" : ran.err.right(700);
    }

private slots:
    void everyCommandWorksAsItIsWritten()
    {
        if (QStandardPaths::findExecutable("cosign").isEmpty())
            QSKIP("This needs cosign on the PATH.");
        const auto texts = pages();
        for (const auto& [page, text] : texts.asKeyValueRange()) {
            for (const auto& block : QRegularExpression("(?s)```sh\n(.*?)```").globalMatch(text))
                m_untried.insert(page, block.captured(1));
        }
        m_pit.leaveOutSystemSignatures();
        const auto starter = [](const QString& name) {
            return "countersign policy starter " + name
                   + " --folder inbox --alone > next.toml; countersign policy apply next.toml\n";
        };
        m_pit.write("stock.xlsx", makeWorkbook("sheet.append(['sku', 'price', 'description', 'yearly'])"));

        for (const QString& script : QStringList{
                 take("README.md", "countersign init"),
                 "cp inbox/cheapest.csv report.csv\n" + take("docs/evidence.md", "countersign"),
                 "countersign run --policy simple-report --input data=prices.csv cheapest.py\n"
                     + take("docs/approvals.md", "approve ARTIFACT") + take("docs/approvals.md", "cosign"),
                 "echo 'echo One > outputs/one.md; echo Two > outputs/two.md' > pack.sh\n"
                     + starter("report-pack")
                     + "countersign run --policy report-pack --input data=prices.csv pack.sh --json > "
                       "pack.json\n"
                       "made() { jq -r \".artifacts[$1 - 1].$2\" pack.json; }\n"
                     + take("docs/approvals.md", "ART-1")
                           .replace(QRegularExpression(R"(ART-(\d))"), R"($(made \1 id))")
                           .replace(QRegularExpression(R"(HEX-(\d))"), R"($(made \1 sha256))"),
                 take("docs/policies.md", "policy starter"),
                 "printf 'sku,supplier,agreed_price\\n' > inventory.csv; touch check_prices.py\n"
                     + take("docs/command-line.md", "agent add"),
                 "echo 'a long password' > password.txt\n" + take("docs/scanning.md", "secret set"),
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
                 take("docs/mcp.md", "--print-mcp-config"), take("docs/home.md", "countersign"),
                 "mkdir ~/exports\n" + take("docs/mcp.md", "tenant set").replace("acme", "purchasing"),
                 take("docs/backups.md", "backup"),
                 "rm -r ~/backups\n" + take("docs/install.md", "~/backups")}) {
            const QString outcome = type(script);
            QVERIFY2(outcome == "ok", qPrintable(outcome));
        }

        // These need other users, a server that runs on, or a machine to install on.
        take("README.md", "agentcore"); // ClientsTest, as are the next three.
        take("docs/agentcore.md", "agentcore_agent.py");
        take("docs/mcp.md", "mcp-agent.mjs");
        take("docs/mcp.md", "--listen");
        take("docs/agentcore.md",
             "BEDROCK_AGENTCORE_DP_ENDPOINT"); // For packages that the tests do not have.
        take("docs/team.md", "countersign"); // TeamJourneyTest.
        m_untried.remove("docs/install.md"); // packaging/check-install.sh.
        // And these build, and run the tests.
        take("README.md", "packaging/");
        m_untried.remove("docs/development.md");
        QCOMPARE(m_untried.values(), QStringList());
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
