#include "comparisons/ComparisonsScreen.h"

#include "base/Text.h"
#include "comparisons/EditComparisonDialog.h"
#include "comparisons/ScheduleDialog.h"
#include "operations/Comparisons.h"
#include "theme/Wording.h"
#include "widgets/Facts.h"

namespace countersign::ui {

namespace {

QString describeSide(const ComparedTable& table)
{
    const QString place = table.path + table.url;
    return Tr::tr("%1 and %2, of %3%4")
        .arg(table.keys.join(", "), table.values.join(", "),
             table.sheet.isEmpty() ? "" : Tr::tr("\"%1\" in ").arg(table.sheet),
             place.isEmpty() ? Tr::tr("the policy's source") : place);
}

QString nextRunOf(const SavedComparison& saved)
{
    return parseTime(saved.next).map(describeTime).value_or(QString());
}

class RemovalDialog : public WorkDialog {
public:
    RemovalDialog(Link& link, QWidget* parent, QString name)
        : WorkDialog(link, parent, Tr::tr("Remove"), Tr::tr("Remove"))
        , m_name(std::move(name))
    {
        addRow(new Paragraph(
            Tr::tr("\"%1\" and its schedule will be forgotten. Its reports stay.").arg(visible(m_name))));
    }

private:
    Result<Work> work() const override
    {
        return [name = m_name](Client& client) { return doneIf(client.ask(RemoveComparison{name})); };
    }
    bool canBeCalledOff() const override { return true; }

    QString m_name;
};

} // namespace

ComparisonsScreen::ComparisonsScreen(Link& link)
    : m_link(link)
    , m_list(
          named(new RecordList<ListComparisons>(
                    link,
                    {{Tr::tr("Name"), 28, &SavedComparison::name},
                     {Tr::tr("Policy"), 20, &SavedComparison::policy},
                     {Tr::tr("Runs every"), 10, &SavedComparison::every},
                     {Tr::tr("Next run"), 19, nextRunOf}},
                    Tr::tr("You have saved no comparison. In Tasks, choose New task and give one a name.")),
                "comparisons", Tr::tr("Saved comparisons")))
    , m_facts(named(new Facts, "comparisonFacts", Tr::tr("About this comparison")))
    , m_run(new CommandAction(this, "runAgain", Tr::tr("Run again"), Qt::CTRL | Qt::Key_R))
    , m_edit(new CommandAction(this, "editComparison", Tr::tr("Edit…"), Qt::CTRL | Qt::Key_E))
    , m_schedule(new CommandAction(this, "schedule", Tr::tr("Schedule…"), Qt::CTRL | Qt::Key_T))
    , m_remove(new CommandAction(this, "removeComparison", Tr::tr("Remove…"), QKeySequence::Delete))
{
    setPanes({{titledPane(Tr::tr("Comparisons"), {m_remove, m_schedule, m_edit, m_run}, m_list), 0},
              {scrollingColumn({m_facts}), 380}});
    setFocusProxy(m_list);
    connect(m_list, &RecordView::currentRecordChanged, this, &ComparisonsScreen::showCurrent);
    connect(m_run, &QAction::triggered, this, &ComparisonsScreen::runAgain);
    connect(m_schedule, &QAction::triggered, this,
            [this] { (new ScheduleDialog(m_link, this, currentName()))->open(); });
    connect(m_edit, &QAction::triggered, this, &ComparisonsScreen::edit);
    connect(m_remove, &QAction::triggered, this, &ComparisonsScreen::remove);
    showCurrent();
}

void ComparisonsScreen::showCurrent()
{
    const SavedComparison saved = orEmpty(m_list->current());
    const Comparison& comparison = saved.settings;
    m_facts->display(saved.id.isEmpty() ? Facts::List()
                                        : Facts::List{{Tr::tr("Did not start"), saved.problem},
                                                      {Tr::tr("Ours"), describeSide(comparison.ours)},
                                                      {Tr::tr("Theirs"), describeSide(comparison.theirs)},
                                                      {Tr::tr("Currency"), comparison.currency},
                                                      {Tr::tr("Tolerance"), comparison.tolerances.join(", ")},
                                                      {Tr::tr("Last scheduled"), saved.lastTask}});
    const QString none = saved.id.isEmpty() ? Tr::tr("No comparison is selected.") : "";
    m_remove->disableBecause(none);
    m_edit->disableBecause(none);
    m_run->disableBecause(m_isStarting ? Tr::tr("Its files are being sent.") : none);
    m_schedule->disableBecause(
        comparison.needsNoFile()
            ? none
            : Tr::tr("It needs your files. To be scheduled, its inputs need a source in the policy."));
}

void ComparisonsScreen::runAgain()
{
    m_isStarting = true;
    showCurrent();
    m_link.run(
        this,
        [saved = orEmpty(m_list->current())](Client& client) {
            return startComparison(client, saved.settings, {}, saved.name);
        },
        [this](const Result<TaskId>& task) {
            m_isStarting = false;
            showCurrent();
            if (task)
                emit wanted({Place::Tasks, *task});
            else
                emit notice(task.error().message, Tone::Bad);
        });
}

void ComparisonsScreen::edit()
{
    const SavedComparison saved = orEmpty(m_list->current());
    m_link.run(
        this,
        [settings = saved.settings](Client& client) {
            return client.ask(GetPolicy{settings.policy, settings.tenant});
        },
        [this, saved](const Result<PolicyView>& policy) {
            if (!policy) {
                emit notice(policy.error().message, Tone::Bad);
                return;
            }
            auto* dialog = new EditComparisonDialog(m_link, this, saved, *policy);
            connect(dialog, &StartDialog::started, this,
                    [this](const QString& task) { emit wanted({Place::Tasks, task}); });
            dialog->open();
        });
}

void ComparisonsScreen::remove()
{
    (new RemovalDialog(m_link, this, currentName()))->open();
}

} // namespace countersign::ui
