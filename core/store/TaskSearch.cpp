#include "store/TaskSearch.h"

#include "store/QueueSearch.h"

namespace countersign {

bool TaskSearch::narrows() const
{
    return !words.empty() || !policy.isEmpty() || !requester.isEmpty() || state || arePreviews != false;
}

std::pair<QString, QVariantList> TaskSearch::toSql() const
{
    QStringList parts{
        "(comparison <> '{}' AND coalesce(json_extract(comparison, '$.file_name'), '') = '') <> ?"};
    QVariantList values{arePreviews ? int{!*arePreviews} : -1};
    for (const Word& word : words) {
        parts << R"((folded_title || ' ' || policy || ' ' || requester || ' ' || id LIKE ? ESCAPE '\' )"
                 "OR instr(?, '/' || policy || '/') OR instr(?, '/' || requester || '/'))";
        values << likePatternFor(word.folded) << QString('/' + word.policies.join('/') + '/')
               << QString('/' + word.requesters.join('/') + '/');
    }
    for (const auto& [column, value] : {std::pair(QString("policy"), policy),
                                        {"requester", requester},
                                        {"state", state ? nameOf(*state) : QString()}}) {
        if (!value.isEmpty()) {
            parts << column + " = ?";
            values << value;
        }
    }
    return {parts.join(" AND "), values};
}

} // namespace countersign
