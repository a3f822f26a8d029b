#include "policy/FindingException.h"

#include "base/Text.h"
#include "findings/CleanCopy.h"
#include "findings/MediaTypes.h"
#include "findings/PlainNames.h"
#include "policy/Policy.h"
#include "policy/PolicyText.h"

#include <QJsonArray>

namespace countersign {

Result<FindingException> FindingException::covering(const Finding& finding, const Inspection& file)
{
    if (!mayName(finding.code) || finding.source != FindingSource::Content)
        return fail(ErrorCode::Usage, "No policy can let such a finding through.");
    if (standsForTheRest(finding))
        return fail(ErrorCode::Usage, "This finding only counts others. Choose one that names its place.");
    FindingException exception{finding.code};
    if (finding.member >= 0) {
        QStringList names;
        for (qint64 at = finding.member; at >= 0 && at < std::ssize(file.members);
             at = file.members[at].parent)
            names.prepend(file.members[at].name);
        exception.part = names.join('/');
        return exception;
    }
    if (finding.where.startsWith("part "))
        exception.part = finding.where.section(' ', 1);
    const qint64 index = std::max<qint64>(finding.table, 0);
    if (index >= std::ssize(file.tables) || file.tables[index].isText)
        return exception;
    const Table& table = file.tables[index];
    if (finding.table >= 0 && isWorkbook(file.mediaType))
        exception.part = table.name;
    if (finding.column < 0)
        return exception;
    // One finding stands for a run of hidden columns, and a longer run is another matter.
    for (qint64 column = finding.column;; ++column) {
        const QString heading = table.columns.value(column).trimmed();
        exception.column += heading.isEmpty() ? QString("(column %1)").arg(column + 1) : heading;
        if (finding.code != "hidden.columns" || std::ranges::count(table.hiddenColumns, column + 1) == 0)
            return exception;
        exception.column += ", ";
    }
}

bool FindingException::mayName(const QString& code)
{
    return !code.startsWith("uninspected.") && !code.startsWith("output.") && code != "task.paused"
           && code != "malware";
}

bool FindingException::covers(const Finding& finding, const Inspection& file) const
{
    if (finding.code != code)
        return false;
    const auto needed = covering(finding, file);
    return needed && needed->part == part && needed->column.compare(column, Qt::CaseInsensitive) == 0;
}

QString FindingException::describe() const
{
    const QString found = plainFinding(code);
    if (column.isEmpty())
        return part.isEmpty() ? found + " outside any column or part"
                              : QString("%1 in “%2”").arg(found, part);
    return QString("%1 in the column “%2”").arg(found, column)
           + (part.isEmpty() ? QString() : QString(" of “%1”").arg(part));
}

Result<QString> withException(const QString& policyText, const WantedException& wanted)
{
    const Policy policy = TRY(Policy::parse(policyText));
    const std::optional<PolicyText> text = PolicyText::of(policyText);
    const ArtifactRule* rule = policy.artifact(wanted.artifact);
    if (!text || !rule)
        return fail(
            ErrorCode::InputInvalid,
            QString("The policy no longer has the kind of file \"%1\".").arg(visible(wanted.artifact)));
    const FindingException& exception = wanted;
    if (std::ranges::count(rule->exceptions, exception) > 0)
        return policyText;
    QJsonObject added = encodeObject(exception);
    for (const QString& key : added.keys()) {
        if (added.value(key) == "")
            added.remove(key);
    }
    const QStringList path{"artifacts", rule->name, "exceptions"};
    return TRY(text->with(path, text->value(path).toArray() + added)).text();
}

} // namespace countersign
