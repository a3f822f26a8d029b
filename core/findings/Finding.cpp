#include "findings/Finding.h"

#include "base/Json.h"

#include <algorithm>

namespace countersign {

namespace {

constexpr auto kPlaceFields
    = std::to_array<std::pair<const char*, qint64 Finding::*>>({{"row", &Finding::row},
                                                                {"table", &Finding::table},
                                                                {"column", &Finding::column},
                                                                {"line", &Finding::line},
                                                                {"page", &Finding::page},
                                                                {"member", &Finding::member}});

} // namespace

Finding Finding::saying(const QString& words, const QString& content) const
{
    Finding finding = *this;
    finding.message = words;
    finding.excerpt = content;
    return finding;
}

Finding Finding::holdingStoredSecret() const
{
    Finding finding = saying("This holds one of the secrets that are stored here. Replace that secret.");
    finding.source = FindingSource::StoredSecret;
    return finding;
}

QString Finding::sentence() const
{
    return excerpt.isEmpty() ? message : QString("%1 Found: “%2”").arg(message, excerpt);
}

QJsonObject Finding::toJson() const
{
    QJsonObject json{{"code", code}, {"severity", nameOf(severity)}, {"where", where}, {"message", message}};
    if (!excerpt.isEmpty())
        json["excerpt"] = excerpt;
    if (source != FindingSource::Content)
        json["source"] = nameOf(source);
    for (const auto& [name, field] : kPlaceFields) {
        if (this->*field >= 0)
            json[name] = this->*field;
    }
    if (!box.isNull())
        json["box"] = boxToJson(box);
    return json;
}

Finding Finding::fromJson(const QJsonObject& json)
{
    constexpr qsizetype kMaxChars = 500;
    const auto text = [&](const QString& field) { return json[field].toString().left(kMaxChars); };
    Finding finding{text("code"), fromName<Severity>(text("severity")).value_or(Severity::Blocking),
                    text("where"), text("message"), text("excerpt")};
    for (const auto& [name, field] : kPlaceFields)
        finding.*field = std::max(json[name].toInt(-1), -1);
    finding.box = boxFromJson(json["box"]);
    finding.source = fromName<FindingSource>(text("source")).value_or(FindingSource::Content);
    return finding;
}

QJsonArray boxToJson(const QRectF& box)
{
    // Rounded, so that it is written the same wherever it is signed.
    const auto rounded = [](double fraction) { return std::round(fraction * 1e6) / 1e6; };
    return {rounded(box.x()), rounded(box.y()), rounded(box.width()), rounded(box.height())};
}

QRectF boxFromJson(const QJsonValue& json)
{
    const auto side = [&](int index) { return std::clamp(json[index].toDouble(), 0.0, 1.0); };
    return {side(0), side(1), side(2), side(3)};
}

const QStringList& findingCodes()
{
    static const QStringList codes
        = QString("type.mismatch size.exceeded output.undeclared output.incomplete output.interrupted "
                  "output.blind_copy output.unsendable task.paused "
                  "schema.columns schema.value schema.key schema.source "
                  "hidden.sheet hidden.rows hidden.columns hidden.text hidden.pivot_cache hidden.comment "
                  "hidden.tracked_change hidden.attachment hidden.metadata hidden.value hidden.picture "
                  "link.external link.workbook "
                  "active.formula active.macro active.script active.executable "
                  "proof.counts proof.contradicted proof.status proof.missing proof.field proof.unproven "
                  "leak.confidential leak.small_group leak.secret leak.personal malware "
                  "uninspected.encrypted uninspected.unsupported uninspected.damaged uninspected.limit")
              .split(' ');
    return codes;
}

bool isBlocking(const Findings& findings)
{
    return std::ranges::any_of(findings, [](const Finding& f) { return f.severity == Severity::Blocking; });
}

Digest digestOf(Findings findings)
{
    for (Finding& finding : findings)
        finding.source = FindingSource::Content;
    return Digest::of(compactJson({{"findings", toJsonArray(findings)}}));
}

QStringList blockingCodesOf(const Findings& findings)
{
    QStringList codes;
    for (const Finding& finding : findings) {
        if (finding.severity == Severity::Blocking && !codes.contains(finding.code))
            codes.append(finding.code);
    }
    return codes;
}

} // namespace countersign
