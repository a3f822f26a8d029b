#include "review/DecisionTable.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "review/RowMarker.h"
#include "theme/ButtonLook.h"
#include "widgets/Banner.h"
#include "widgets/CommandAction.h"
#include "widgets/EmptyState.h"
#include "widgets/Layouts.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>

#include <numeric>

namespace countersign::ui {

namespace {

/// Its columns fill the width between them, and whole rows are chosen.
class DecisionGrid : public RowGrid {
public:
    DecisionGrid(DecisionModel* model, Preferences& preferences)
        : RowGrid(model, preferences)
    {
        setSelectionBehavior(SelectRows);
        setSelectionMode(ExtendedSelection);
        verticalHeader()->hide();
        horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
        horizontalHeader()->setStretchLastSection(true);
    }

protected:
    void fitColumns() override
    {
        m_wanted.resize(rows()->columnCount());
        for (int column = 0; column < rows()->columnCount(); ++column) {
            const qint64 shown = rows()->queryColumnOf(column);
            const int least = shown == DecisionModel::kDecision   ? 184
                              : shown == DecisionModel::kEvidence ? 128
                                                                  : 72;
            m_wanted[column] = std::max(fittingWidthOf(column), dp(least));
        }
        shareWidth();
    }

    void showOrder() override
    {
        RowGrid::showOrder();
        if (const int stake = rows()->columnShowing(DecisionModel::kStake);
            rows()->query().sortColumn < 0 && stake >= 0) {
            horizontalHeader()->setSortIndicatorShown(true);
            horizontalHeader()->setSortIndicator(stake, Qt::DescendingOrder);
        }
    }

    void resizeEvent(QResizeEvent* event) override
    {
        RowGrid::resizeEvent(event);
        shareWidth();
    }

private:
    /// The description gives up what room is lacking, and has most of what is spare.
    void shareWidth()
    {
        if (m_wanted.empty() || std::ssize(m_wanted) != rows()->columnCount())
            return;
        const int spare = viewport()->width() - std::reduce(m_wanted.begin(), m_wanted.end());
        const int words = rows()->columnShowing(orEmpty(rows()->summary().stakes).descriptionColumn);
        const int share = std::max(spare, 0) / (rows()->columnCount() + 2);
        for (int column = 0; column < rows()->columnCount(); ++column) {
            const int more = column != words ? share : spare < 0 ? spare : 3 * share;
            setColumnWidth(column, std::max(m_wanted[column] + more, dp(72)));
        }
    }

    std::vector<int> m_wanted;
};

} // namespace

DecisionTable::DecisionTable(Link& link, RowMarks& marks)
    : m_marks(marks)
    , m_model(new DecisionModel(link, this))
    , m_grid(named(new DecisionGrid(m_model, link.preferences()), "toDecide", Tr::tr("The rows to decide")))
    , m_bar(new QueryBar(m_grid))
    , m_problem(new Banner(Tr::tr("Try again")))
    , m_empty(new EmptyState)
    , m_acceptProven(addShortcut(m_grid, Tr::tr("Accept all proven rows"), Qt::SHIFT | Qt::Key_A,
                                 [this] { m_marks.acceptProven(m_model->sheet()); }))
    , m_acceptButton(named(new QPushButton(Tr::tr("Accept proven")), "acceptProven", m_acceptProven->text()))
    , m_controls(rowOf({styled(m_acceptButton, ButtonLook::Quiet), m_bar->filterControl()}, 4))
{
    m_problem->setObjectName("caveat");
    m_empty->setObjectName("noRowsToDecide");
    m_controls->setParent(this);
    m_acceptButton->setFocusPolicy(Qt::NoFocus);
    setHint(m_acceptButton, describeKeys(m_acceptProven->shortcut()));
    setFocusProxy(m_grid);
    m_grid->offer({m_acceptProven});
    new RowMarker(m_grid, marks, Qt::WindowShortcut);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_problem);
    layout->addWidget(m_bar);
    layout->addWidget(m_grid, 1);
    layout->addWidget(m_empty, 1);
    m_empty->offer(Tr::tr("Try again"), [this] { m_model->retry(); });
    m_empty->hide();

    const auto fails = [this](const QString& why) {
        m_failure = visible(why);
        takeAnswer();
    };
    connect(m_model, &RowModel::queryFailed, this, fails);
    connect(m_model, &RowModel::pageFailed, this, fails);
    connect(m_model, &RowModel::queryMoved, this, &DecisionTable::takeAnswer);
    connect(m_model, &RowModel::pageLoaded, this, &DecisionTable::takeAnswer);
    connect(m_grid->selectionModel(), &QItemSelectionModel::currentChanged, this,
            &DecisionTable::currentRowChanged);
    connect(m_problem, &Banner::clicked, m_model, &RowModel::retry);
    connect(&link, &Link::connected, m_model, &RowModel::retry);
    connect(m_acceptButton, &QPushButton::clicked, m_acceptProven, &QAction::trigger);
    connect(&marks, &RowMarks::changed, this, &DecisionTable::offerProven);
    connect(&marks, &RowMarks::changed, this, &DecisionTable::stakesChanged, Qt::QueuedConnection);
}

void DecisionTable::display(const Subject& subject, std::optional<qint64> table)
{
    const QString shown = table ? subject.file.id + digestOf(subject.outline.findings).hex() : QString();
    if (std::exchange(m_shown, shown) == shown)
        return; // A refresh keeps the reader's place.
    m_bar->clear();
    if (table)
        m_model->display(subject, static_cast<int>(*table), RowScope::ToDecide);
    else
        emit stakesChanged();
}

std::optional<Stakes> DecisionTable::stakes() const
{
    return m_shown.isEmpty() ? std::nullopt : m_model->stakesLeft();
}

bool DecisionTable::isSettled() const
{
    return !m_shown.isEmpty() && !m_model->isAnswering() && !m_model->hasFailures()
           && orEmpty(m_model->summary().stakes).toDecide == 0;
}

std::optional<RowPlace> DecisionTable::currentRow() const
{
    return m_model->placeOf(m_grid->currentIndex().row());
}

void DecisionTable::takeAnswer()
{
    const std::optional<Stakes> found = stakes();
    const bool hasFailed = m_model->hasFailures();
    m_problem->display(
        hasFailed && found ? Tr::tr("Some rows cannot be shown. %1").arg(m_failure) : QString(), Tone::Bad);
    m_empty->display(Tr::tr("The rows to decide cannot be shown"), m_failure);
    m_empty->setVisible(hasFailed && !found);
    m_grid->setVisible(m_empty->isHidden());
    if (!m_grid->currentIndex().isValid())
        m_grid->goToRow(0);
    offerProven();
    emit stakesChanged();
    emit currentRowChanged();
}

void DecisionTable::offerProven()
{
    const QString objection = m_marks.objectionTo(RowChoice::Accepted);
    const bool hasAny = orEmpty(stakes()).provenChanges > 0;
    m_model->showHint(objection.isEmpty());
    m_acceptProven->setEnabled(objection.isEmpty() && hasAny);
    m_acceptProven->setToolTip(hasAny ? plainToolTip(objection) : Tr::tr("It has no proven change."));
    m_acceptButton->setVisible(m_acceptProven->isEnabled());
}

} // namespace countersign::ui
