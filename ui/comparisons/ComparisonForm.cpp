#include "comparisons/ComparisonForm.h"

#include "theme/ButtonLook.h"
#include "widgets/Card.h"
#include "widgets/Layouts.h"
#include "widgets/WorkDialog.h"

#include <QButtonGroup>
#include <QComboBox>
#include <QFormLayout>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QStackedWidget>

namespace countersign::ui {

namespace {

QWidget* fieldsOf(const std::vector<std::pair<QString, QWidget*>>& rows)
{
    auto* fields = new QWidget;
    QFormLayout* form = formIn(fields, 8);
    for (const auto& [label, field] : rows)
        addLabelledRow(form, label, field);
    return fields;
}

/// Row by row. The fields of those that are forms are all in line.
QWidget* twoColumns(const QList<QWidget*>& forms)
{
    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(dp(28));
    grid->setVerticalSpacing(dp(16));
    for (int at = 0; QWidget * part : forms) {
        grid->addWidget(part, at / 2, at % 2, Qt::AlignTop);
        grid->setColumnStretch(at % 2, 1);
        grid->setColumnMinimumWidth(at++ % 2, dp(420));
        const auto* form = qobject_cast<QFormLayout*>(part->layout());
        for (int row = 0; form && row < form->rowCount(); ++row) {
            if (QLayoutItem* label = form->itemAt(row, QFormLayout::LabelRole))
                label->widget()->setMinimumWidth(dp(88));
        }
    }
    grid->setRowStretch(grid->rowCount() - 1, 1);
    return page;
}

} // namespace

QStringList waysToMatch()
{
    return {Tr::tr("Identifiers exactly"), Tr::tr("Ignoring case"), Tr::tr("Ignoring case and punctuation"),
            Tr::tr("Ignoring those, and leading zeros")};
}

QStringList kindsOfReport()
{
    return {Tr::tr("A CSV file"), Tr::tr("An Excel workbook")};
}

ComparisonForm::ComparisonForm(Link& link)
    : m_ours(new TablePicker(link, Comparison::kOurInput, Tr::tr("Our inventory")))
    , m_theirs(new TablePicker(link, Comparison::kTheirInput, Tr::tr("The supplier's prices")))
    , m_matching(named(new QComboBox, "matching", {}))
    , m_currency(named(new QLineEdit, "currency", {}))
    , m_tolerance(named(new QLineEdit, "tolerance", {}))
    , m_format(named(new QComboBox, "format", {}))
    , m_name(named(new QLineEdit, "saveAs", {}))
{
    m_matching->addItems(waysToMatch());
    m_matching->setCurrentIndex(static_cast<int>(Comparison().matching));
    m_format->addItems(kindsOfReport());
    m_currency->setPlaceholderText(Tr::tr("Optional, as in EUR. Nothing is converted"));
    m_tolerance->setPlaceholderText(Tr::tr("Optional, as in 2%, or 0.01; 2% for two values"));
    m_name->setPlaceholderText(Tr::tr("Optional: a name, to run it again later"));

    QWidget* tables = twoColumns({m_ours, m_theirs});
    QWidget* options
        = twoColumns({m_ours->options(), m_theirs->options(),
                      fieldsOf({{Tr::tr("Match"), m_matching}, {Tr::tr("Tolerance"), m_tolerance}}),
                      fieldsOf({{Tr::tr("Currency"), m_currency}, {Tr::tr("Report"), m_format}})});
    m_matching->setAccessibleName(Tr::tr("How identifiers match"));
    auto* pages = new QStackedWidget;
    auto* choices = new QButtonGroup(this);
    QList<QWidget*> pills;
    for (const auto& [name, words, page] : {std::tuple(QString("showTables"), Tr::tr("Tables"), tables),
                                            {"showOptions", Tr::tr("Options"), options}}) {
        auto* pill = styled(named(new QPushButton(words), name, words), ButtonLook::Pill);
        pill->setAutoDefault(false);
        pill->setCheckable(true);
        pill->setChecked(page == tables);
        choices->addButton(pill, pages->addWidget(page));
        pills << pill;
    }
    connect(choices, &QButtonGroup::idClicked, pages, &QStackedWidget::setCurrentIndex);
    QWidget* top = twoColumns({rowOf(pills << nullptr, 6), fieldsOf({{Tr::tr("Save as"), m_name}})});
    (new QVBoxLayout(this))->addWidget(columnOf({divider(), top, pages}, 10));
    layout()->setContentsMargins({});
}

void ComparisonForm::setPolicy(const PolicyView& policy)
{
    if (std::exchange(m_policy, policy).id == policy.id)
        return;
    m_ours->setPolicy(policy);
    m_theirs->setPolicy(policy);
}

void ComparisonForm::restore(const SavedComparison& saved)
{
    const Comparison& settings = saved.settings;
    m_ours->restore(settings.ours, settings.quantity);
    m_theirs->restore(settings.theirs, {});
    m_matching->setCurrentIndex(static_cast<int>(settings.matching));
    m_currency->setText(settings.currency);
    m_tolerance->setText(settings.tolerances.join("; "));
    m_format->setCurrentIndex(static_cast<int>(settings.format));
    m_name->setText(saved.name);
}

Result<Comparison> ComparisonForm::comparison() const
{
    if (m_theirs->isRefused())
        return fail(
            ErrorCode::Usage,
            Tr::tr("The policy does not allow the supplier's address. Ask for it, or choose another."));
    return Comparison{m_policy.name,
                      m_policy.tenant,
                      m_ours->chosen(),
                      m_theirs->chosen(),
                      static_cast<Matching>(m_matching->currentIndex()),
                      m_currency->text().trimmed().toUpper(),
                      m_tolerance->text().remove(' ').split(';', Qt::SkipEmptyParts),
                      m_ours->quantity(),
                      static_cast<ReportFormat>(m_format->currentIndex())};
}

QString ComparisonForm::name() const
{
    return m_name->text().trimmed();
}

} // namespace countersign::ui
