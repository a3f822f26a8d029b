#include "store/QueueSearch.h"

#include "store/Database.h"
#include "store/Rows.h"

#include <QRegularExpression>

namespace countersign {

QString likePatternFor(const QString& part)
{
    static const QRegularExpression special(R"(([\\%_]))");
    return '%' + QString(part).replace(special, R"(\\1)") + '%';
}

QString QueueSearch::folded(const QString& text)
{
    // Only these: the marks of other scripts, such as Hindi's vowels, tell words apart.
    const auto isAccent = [](QChar c) { return c >= u'\u0300' && c <= u'\u036F'; };
    QString letters = text.normalized(QString::NormalizationForm_KD).toCaseFolded();
    return letters.removeIf(isAccent).normalized(QString::NormalizationForm_C);
}

QString QueueSearch::indexedStates() const
{
    const bool isSetAside = std::ranges::count(states, ArtifactState::Quarantined) == std::ssize(states)
                            || state == ArtifactState::Quarantined || state == ArtifactState::Returned;
    return isSetAside ? "state IN ('quarantined', 'returned')"
                      : "state IN ('checking', 'candidate', 'quarantined', 'returned')";
}

std::pair<QString, QVariantList> QueueSearch::toSql() const
{
    QStringList parts;
    QVariantList values;
    const auto require = [&](bool applies, const QString& condition, const QVariantList& bound) {
        if (applies) {
            parts.append(condition);
            values += bound;
        }
    };
    QVariantList wanted;
    for (const ArtifactState each : states)
        wanted.append(nameOf(each));
    require(true,
            QString("(state IN (%1) OR (state = 'returned' AND requester = ?))")
                .arg(placeholders(wanted.size() + 1)),
            wanted + QVariantList{"", returnedTo});
    const QStringList visibleUnder = policies.value_or(QStringList()) << QString();
    require(policies.has_value(),
            QString("tenant || '/' || policy IN (%1)").arg(placeholders(visibleUnder.size())),
            {visibleUnder.begin(), visibleUnder.end()});
    const QString causes = "causes || CASE paused WHEN 1 THEN 'task.paused ' ELSE '' END";
    for (const QString& word : words)
        require(true,
                "folded_name || ' ' || policy || ' ' || requester || ' ' || id || " + causes
                    + R"( LIKE ? ESCAPE '\')",
                {likePatternFor(folded(word))});
    require(!cause.isEmpty(), causes + R"( LIKE ? ESCAPE '\')", {likePatternFor(' ' + cause + ' ')});
    require(!policy.isEmpty(), "policy = ?", {policy});
    require(!requester.isEmpty(), "requester = ?", {requester});
    require(state.has_value(), "state = ?", {nameOf(state.value_or(ArtifactState()))});
    require(isPartlySigned,
            "id || '' IN (SELECT f.artifact FROM deliveries d JOIN delivery_files f ON f.delivery = d.id "
            "WHERE d.state = 'waiting')",
            {});
    require(madeBefore.has_value(), "created < ?", {stored(madeBefore.value_or(Time()))});
    require(expiresBefore.has_value(), "expires < ?", {stored(expiresBefore.value_or(Time()))});
    return {parts.join(" AND "), values};
}

} // namespace countersign
