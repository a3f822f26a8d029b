#include "review/PassedChecks.h"

#include "base/Tr.h"

#include <algorithm>

namespace countersign::ui {
namespace {

struct CheckName {
    const char* family;
    QString passed;

    bool covers(const Finding& finding) const
    {
        if (qstrcmp(family, "active") == 0)
            return finding.code.startsWith(family) && finding.code != "active.formula";
        if (finding.code == "leak.small_group")
            return qstrcmp(family, "leak.confidential") == 0;
        return finding.code.startsWith(family) || QString(family).startsWith(finding.code);
    }
};

std::vector<CheckName> checkNames()
{
    return {{"type", Tr::tr("Content matches its type")},
            {"size", Tr::tr("Within the size limit")},
            {"schema.columns", Tr::tr("Only the declared columns")},
            {"schema.value", Tr::tr("Every value is valid")},
            {"schema.key", Tr::tr("No repeated keys")},
            {"schema.source", Tr::tr("Names only listed values and pages that were asked for")},
            {"proof.missing", Tr::tr("Every key of the input has a row")},
            {"proof.status", Tr::tr("No row's values rule out its status")},
            {"active.formula", Tr::tr("No spreadsheet formulas")},
            {"active", Tr::tr("No macros or scripts")},
            {"hidden", Tr::tr("Nothing hidden was found")},
            {"link", Tr::tr("No outside links")},
            {"leak.confidential", Tr::tr("No confidential or removed values were found")},
            {"leak.personal", Tr::tr("No personal data of known forms")},
            {"leak.secret", Tr::tr("No keys or tokens of known forms")},
            {"leak.secret.stored", Tr::tr("None of the stored secrets")}};
}

} // namespace

QStringList passedChecksOf(const ArtifactView& file)
{
    const QStringList ran = orEmpty(file.checks);
    QStringList passed;
    for (const CheckName& check : checkNames()) {
        const auto isOfFamily = [&](const Finding& finding) { return check.covers(finding); };
        if (ran.contains(check.family) && std::ranges::none_of(file.findings, isOfFamily))
            passed << check.passed;
    }
    return passed;
}

} // namespace countersign::ui
