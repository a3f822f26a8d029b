#include "review/ReviewFacts.h"

#include "base/Json.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "theme/Wording.h"

#include <algorithm>

namespace countersign::ui {
namespace {

QString describeDecision(const QJsonObject& decision)
{
    return Tr::tr("%1, by %2 on %3. %4")
        .arg(describeTerms({decision["action"].toString()}), decision["signer"].toString(),
             describeTime(decision["time"]), decision["reason"].toString());
}

QString describeSources(const QJsonObject& artifact)
{
    const std::vector<QJsonObject> sources = objectsOf(artifact["sources"]);
    if (sources.empty())
        return {};
    QStringList parts{counted(artifact["source_count"].toInteger(), "request")};
    for (const char* state : {"refused", "failed", "withheld"}) {
        if (const auto count = std::ranges::count_if(
                sources, [&](const QJsonObject& source) { return source["state"] == state; }))
            parts << QString("%L1 %2").arg(count).arg(nameOfState(state));
    }
    return parts.join(", ");
}

} // namespace

Facts::List factsOfReview(const Review& review)
{
    const QJsonObject& artifact = review.artifact;
    const auto text = [&](const char* field) { return artifact[QLatin1String(field)].toString(); };
    const QMap<QString, QString> shared{{"nothing", Tr::tr("Nothing")},
                                        {"output", Tr::tr("What it printed")},
                                        {"files", Tr::tr("What it printed, and its files")}};
    Facts::List facts;
    for (const QJsonObject& decision : objectsOf(artifact["decisions"]))
        facts.emplace_back(Tr::tr("Signed"), describeDecision(decision));
    facts.emplace_back(Tr::tr("Meant for"), text("asked_effect"));
    facts.emplace_back(Tr::tr("Supersedes"), text("supersedes"));
    facts.emplace_back(Tr::tr("Superseded by"), text("superseded_by"));
    facts.emplace_back(Tr::tr("Clean copy of"), text("original"));
    facts.emplace_back(Tr::tr("Proposed from"), text("report"));
    for (const QJsonObject& copy : objectsOf(artifact["clean_copies"]))
        facts.emplace_back(Tr::tr("Clean copy"),
                           copy["id"].toString() + ", " + nameOfState(copy["state"].toString()));
    for (const QJsonObject& decision : review.decisionsOnSameBytes)
        facts.emplace_back(Tr::tr("Same bytes"), describeDecision(decision));
    facts.insert(
        facts.end(),
        {{Tr::tr("Purpose"), text("purpose")},
         {Tr::tr("Sources"), describeSources(artifact)},
         {artifact.contains("report")      ? Tr::tr("Proposed by")
          : artifact["submitted"].toBool() ? Tr::tr("Submitted by")
                                           : Tr::tr("Requester"),
          text("requester")},
         {Tr::tr("Policy"),
          Tr::tr("%1, version %2").arg(text("policy"), QString::number(artifact["policy_version"].toInt()))},
         {Tr::tr("Tenant"), text("tenant")},
         {Tr::tr("Class"), describeTerms({text("classification")})},
         {Tr::tr("Shared back"), artifact["submitted"].toBool() ? QString() : shared.value(text("shares"))},
         {Tr::tr("Made"), describeTime(artifact["created"])},
         {Tr::tr("Kept until"), artifact.contains("held_by") ? Tr::tr("On hold, by %1").arg(text("held_by"))
                                                             : describeTime(artifact["expires"])},
         {Tr::tr("Type"), text("media_type")},
         {Tr::tr("Task"), text("task")},
         {Tr::tr("Artifact"), text("id")},
         {Tr::tr("SHA-256"), text("sha256")}});
    return facts;
}

} // namespace countersign::ui
