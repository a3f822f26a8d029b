#include "api/Search.h"

#include "api/Names.h"
#include "client/Signing.h"
#include "operations/Administration.h"
#include "operations/Audit.h"
#include "operations/Invitations.h"
#include "operations/Review.h"
#include "support/Installation.h"
#include "wording/PlainStory.h"

#include <QJsonDocument>

namespace countersign::test {

/// Finding things, the log's filters and names, and what people are called.
class SearchTest : public QObject {
    Q_OBJECT

    static QStringList found(const Installation& site, const QString& viewer, const QString& words,
                             HitKind kind, qint64 count = 20)
    {
        QStringList names;
        for (const SearchHit& hit : must(site.as(viewer).ask(Search{words, count})).items) {
            if (hit.kind == kind)
                names << hit.name;
        }
        return names;
    }

    static QString named(const Installation& site, const QString& caller, const QString& account,
                         const QString& name)
    {
        return codeOf(site.as(caller).ask(NamePerson{account, name}));
    }

    static QStringList told(const Installation& site, const QString& viewer, const AuditQuery& query)
    {
        QStringList lines;
        for (const AuditEntry& entry : must(site.as(viewer).list(ListAudit{query, true})))
            lines.prepend(plainEntry(entry, std::identity()) + '|' + describeSubject(entry));
        return lines;
    }

private slots:
    void eachFindsOnlyWhatTheyMaySee()
    {
        const Installation site(
            {.execution = "shares = 'nothing'", .identity = "reviewers = ['analyst-1', 'security']"});
        const QString id
            = site.run("open('outputs/Größe 100%.csv', 'w').write('a')", {.title = "Merger figures"}, "owner")
                  .value("artifacts")[0]["id"]
                  .toString();
        const QStringList file{"Größe 100%.csv"};
        for (const QString& words : QStringList{"GRÖßE", "csv größe", "%", "merger 100", ' ' + id})
            QCOMPARE(found(site, "analyst-1", words, HitKind::File), file);
        for (const QString& words : QStringList{"_", "g%e", "' OR 1 --", "\\", "größe report"})
            QVERIFY2(found(site, "analyst-1", words, HitKind::File).isEmpty(), qPrintable(words));
        QCOMPARE(found(site, "security", "merger", HitKind::Task), QStringList{"Merger figures"});

        // The requester wrote the title, but the task chose the name.
        QCOMPARE(found(site, "owner", "merger", HitKind::Task), QStringList{"Merger figures"});
        QVERIFY(found(site, "owner", "größe", HitKind::File).isEmpty());
        for (const QString& viewer : QStringList{"analyst-2", "admin", "support", "outsider"}) {
            for (const QString& words : QStringList{"größe", "merger", id})
                QVERIFY2(must(site.as(viewer).ask(Search{words})).items.empty(),
                         qPrintable(viewer + ' ' + words));
        }

        QCOMPARE(found(site, "admin", "small", HitKind::Policy), QStringList{"plain"});
        QCOMPARE(found(site, "support", "analyst-", HitKind::Person),
                 (QStringList{"analyst-1", "analyst-2"}));
        QCOMPARE(found(site, "support", "agent", HitKind::Agent), QStringList{"agent"});
        for (const QString& words : QStringList{"plain", "analyst-1", "agent"})
            QVERIFY(must(site.as("outsider").ask(Search{words})).items.empty());
        QCOMPARE(codeOf(site.as("agent").ask(Search{"plain"})), "role.missing");
        QCOMPARE(codeOf(site.as("admin").ask(Search{"plain", 101})), "usage");
    }

    void whatIsHiddenCrowdsNothingOut()
    {
        const Installation site;
        const QString earliest = site.artifact();
        site.apply({.identity = "reviewers = ['analyst-2']"});
        for (int more = 0; more < 3; ++more)
            site.artifact();
        site.apply();
        const auto hits = must(site.as("analyst-1").ask(Search{"report.csv", 1})).items;
        QCOMPARE(hits.size(), 1);
        QCOMPARE(hits.front().id, earliest);
        QCOMPARE(found(site, "analyst-2", "report.csv", HitKind::File, 3).size(), 3);
    }

    void aDecidedFileIsFoundAndNamedUntilItIsDeleted()
    {
        const Installation site;
        const QString sent = site.artifact();
        const QJsonObject delivery = site.deliver(sent);
        const SearchHit hit = must(site.as("analyst-2").ask(Search{"report.csv"})).items.at(0);
        QVERIFY(hit.fileState == ArtifactState::Approved && hit.deliveryState == DeliveryState::Verified);
        QCOMPARE(orEmpty(hit.delivery), delivery["id"].toString());
        QCOMPARE(found(site, "support", delivery["id"].toString(), HitKind::File), QStringList{QString()});

        const QString id = site.artifact("a", "salaries.csv");
        QCOMPARE(found(site, "security", "salaries", HitKind::File), QStringList{"salaries.csv"});
        VERIFY_CONTAINS(told(site, "security", {id}).join('\n'), "|salaries.csv");
        for (const QString& viewer : QStringList{"support", "admin"})
            QVERIFY(!told(site, viewer, {id}).join('\n').contains("salaries"));
        Caller security = site.as("security");
        QByteArray exported;
        must(exportAudit(security,
                         [&](const QByteArray& line) { return Result<>().map([&] { exported += line; }); },
                         {id}));
        QVERIFY(exported.contains(id.toUtf8()) && !exported.contains("salaries"));

        must(
            submitVerdict(security, must(Review::fetchForVerdict(security, id)), Action::Delete, "Not ours"));
        QVERIFY(found(site, "security", "salaries", HitKind::File).isEmpty());
        QCOMPARE(found(site, "security", id, HitKind::File), QStringList{QString()});
        QVERIFY(!told(site, "security", {id}).join('\n').contains("salaries"));
    }

    void theLogIsNarrowedByPersonAndByDay()
    {
        const Installation site;
        site.deliver(site.artifact());
        const QStringList theirs = told(site, "security", {.person = "analyst-1"});
        QCOMPARE(theirs.size(), 2);
        QCOMPARE(theirs[0], "analyst-1 was given these roles by owner: analyst.|");
        QVERIFY(theirs[1].startsWith("analyst-1 approved the file for out.|report.csv"));
        QVERIFY(told(site, "security", {.person = "analyst"}).isEmpty());

        Caller security = site.as("security");
        const Time approved = must(security.list(ListAudit{{.person = "analyst-1"}})).front().time();
        QCOMPARE(told(site, "security", {.person = "analyst-1", .from = approved}), theirs.mid(1));
        QCOMPARE(told(site, "security", {.person = "analyst-1", .before = approved}), theirs.mid(0, 1));
        const QDate day = QDateTime::fromMSecsSinceEpoch(approved.time_since_epoch().count()).date();
        for (const int shift : {-1, 0, 1}) {
            AuditQuery query = auditQuery("artifact.approved");
            keepToDays(query, day.addDays(shift), day.addDays(shift));
            int lines = 0;
            must(exportAudit(
                security, [&](const QByteArray&) { return Result<>().map([&] { ++lines; }); }, query));
            QCOMPARE(lines, shift == 0 ? 1 : 0);
        }
    }

    void aDisplayNameIsLoggedAndNeverSigned()
    {
        const Installation site;
        QCOMPARE(named(site, "analyst-1", "analyst-1", "  Lead   Buyer "), "ok");
        QCOMPARE(named(site, "admin", "analyst-2", "Second Buyer"), "ok");
        QCOMPARE(named(site, "analyst-1", "analyst-2", "Third Buyer"), "role.missing");
        QCOMPARE(named(site, "outsider", "analyst-2", "Third Buyer"), "not_found");
        QCOMPARE(named(site, "admin", "agent", "Third Buyer"), "not_found");
        QCOMPARE(must(site.as("support").ask(GetDisplayNames())).byAccount.values(),
                 (QStringList{"Lead Buyer", "Second Buyer"}));
        QVERIFY(must(site.as("outsider").ask(GetDisplayNames())).byAccount.isEmpty());
        QCOMPARE(found(site, "support", "lead", HitKind::Person), QStringList{"Lead Buyer"});
        QCOMPARE(told(site, "support", auditQuery("second", "person")),
                 QStringList{"admin gave analyst-2 the display name “Second Buyer”.|"});

        const QJsonObject delivery = site.deliver(site.artifact());
        QCOMPARE(delivery["approvers"][0], "analyst-1");
        QVERIFY(!QJsonDocument(must(site.as("analyst-1").call("delivery.receipt", {{"id", delivery["id"]}})))
                     .toJson()
                     .contains("Buyer"));
        QCOMPARE(named(site, "analyst-1", "analyst-1", {}), "ok");
        QVERIFY(!site.as("analyst-1").profile().displayName);
    }

    void nobodyCanPassForAnother()
    {
        Installation site;
        QCOMPARE(named(site, "analyst-1", "analyst-1", "Lead Buyer"), "ok");
        for (const QString& name : QStringList{"lead buyer", "Lead-Buyer", "Léad Buyer", "Iead Buyer",
                                               "Ｌead Buyer", "0wner", "Analyst 1", "Agent"})
            QVERIFY2(named(site, "analyst-2", "analyst-2", name) == "conflict", qPrintable(name));
        for (const QString& name :
             QStringList{"Lead\u200BBuyer", "\u202EreyuB", "Buyer\u3164", "L\u0435ad Buyer", "Buyer (owner)",
                         "<b>Buyer", "...", QString(65, 'a')})
            QVERIFY2(named(site, "analyst-2", "analyst-2", name) == "usage", qPrintable(name));
        for (const QString& name : QStringList{"Analyst 2", "Lead Buyer II", "Chef d’équipe", "Закупщик",
                                               "購買 担当", "खरीदार", "COO"})
            QVERIFY2(named(site, "analyst-2", "analyst-2", name) == "ok", qPrintable(name));
        QCOMPARE(named(site, "security", "security", "\u0421\u041E\u041E"), "conflict");

        Caller admin = site.as("admin");
        const auto add = [&](const QString& account, const QString& name) {
            return enrolPerson(admin, {account, "acme", {"support"}, name},
                               SigningKey::generate().publicKey());
        };
        QCOMPARE(codeOf(add("lead.buyer", {})), "conflict");
        QCOMPARE(codeOf(submitChange(admin, "acme", AddAgent{"lead-buyer"})), "conflict");
        QCOMPARE(codeOf(add("clerk", "Lead Buyer")), "conflict");
        QCOMPARE(orEmpty(must(add("clerk", "Stock Clerk")).displayName), "Stock Clerk");
        // Giving someone a role is no leave to rename them.
        QCOMPARE(codeOf(enrolPerson(admin, {"outsider", "acme", {"support"}, "Visitor"},
                                    site.publicKey("outsider"))),
                 "conflict");
        site.removePerson("analyst-1");
        QCOMPARE(named(site, "admin", "clerk", "Lead Buyer"), "ok");
        QVERIFY(!must(enrolPerson(admin, {"analyst-1", "acme", {"analyst"}}, site.publicKey("analyst-1")))
                     .displayName);
    }

    void anInvitationHoldsItsDisplayNameUntilItIsUsed()
    {
        Installation site;
        site.serveTeam();
        Caller admin = site.as("admin");
        const IssuedInvitation issued
            = must(invite(admin, {"guest", "acme", {"analyst"}, "Guest Buyer"}, 1h));
        QCOMPARE(named(site, "support", "support", "Guest Buyer"), "conflict");

        const Executors executors(Home(site.path("desk")));
        const Invitation invitation = must(Invitation::parse(issued.invitation));
        const KeyStore keys(executors.homeFor(invitation.address),
                            [](const QString&, KeyStore::Purpose) { return QString("a long passphrase"); });
        must(joinTeam(executors, invitation, keys, KeyPlace::PassphraseFile));
        QCOMPARE(orEmpty(must(findPerson(admin, "guest")).displayName), "Guest Buyer");
    }
};

const bool kSearchSuite = registerSuite<SearchTest>();

} // namespace countersign::test

#include "SearchTest.moc"
