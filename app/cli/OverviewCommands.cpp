#include "Format.h"
#include "base/Text.h"
#include "operations/Sample.h"
#include "wording/OverviewWords.h"

#include <QDir>
#include <QFileInfo>

namespace countersign::cli {

namespace {

QString overviewSection(const QString& heading, const Rows& rows)
{
    return rows.empty() ? QString() : "\n\n" + heading + '\n' + alignColumns(rows);
}

Rows rowsOfMatters(const std::vector<Matter>& matters)
{
    Rows rows;
    for (const Matter& matter : matters) {
        const TwoLines words = describeMatter(matter, std::identity());
        rows.push_back({"  " + matter.id, words.title, words.detail});
    }
    return rows;
}

Result<Outcome> runOverview(const Invocation& call)
{
    const Overview overview = TRY(TRY(call.logIn()).ask(GetOverview::forThisWeek()));
    QStringList head = QStringList{describeRunning(overview)} + describeAilments(overview.problems);
    Rows days;
    Rows causes;
    if (overview.seesFiles) {
        for (const TwoLines& figure : describeFigures(overview))
            head << figure.title + ' ' + figure.detail;
        for (const DayOfWork& day : daysToShow(overview))
            days.push_back({"  " + describeDay(day).title, describeDay(day).detail});
    }
    for (const HeldCause& cause : overview.causes)
        causes.push_back({"  " + describeCause(cause).title, describeCause(cause).detail});
    return Outcome{encode(overview),
                   head.join('\n') + overviewSection("Needs a decision", rowsOfMatters(overview.decisions))
                       + overviewSection("Lately", rowsOfMatters(overview.lately))
                       + overviewSection("This week", days) + overviewSection("Why files were held", causes)};
}

Result<Outcome> runSampleCommand(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const QString tenant = TRY(call.tenant(client));
    const QString folder = QFileInfo(call.value("FOLDER")).absoluteFilePath();
    const ArtifactView report = TRY(runSample(client, tenant, QDir::cleanPath(folder)));
    return Outcome{encode(report), QString("A sample agent has made %1. Read it, and sign for it:\n"
                                           "  countersign show %2\n"
                                           "  countersign approve %2 --to inbox")
                                       .arg(visible(report.name), report.id)};
}

} // namespace

Commands overviewCommands()
{
    return {
        {"overview", "Show what waits on you, what was held and why, and the week so far", {}, runOverview},
        {"sample",
         "Have a sample agent make a first report for you to approve",
         {{"FOLDER", Option::Required, "Where it is delivered once you have signed"}, kTenantOption},
         runSampleCommand}};
}

} // namespace countersign::cli
