#include "comparisons/TablePicker.h"

#include "base/Text.h"
#include "base/Units.h"
#include "comparisons/ColumnChoice.h"
#include "theme/ButtonLook.h"
#include "widgets/Card.h"
#include "widgets/Facts.h"
#include "widgets/Layouts.h"
#include "widgets/PathField.h"
#include "widgets/WorkDialog.h"

#include <QComboBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QRegularExpression>
#include <QStackedWidget>
#include <QTableWidget>
#include <QVBoxLayout>

namespace countersign::ui {

namespace {

constexpr qsizetype kMaxSampleChars = 60;

/// With the name that the inspector knows each by.
void offerEncodings(QComboBox* box)
{
    box->addItem(Tr::tr("Unicode or Western"), QString());
    for (const auto& [words, name] : {std::pair(Tr::tr("Central European"), "windows-1250"),
                                      {Tr::tr("Cyrillic"), "windows-1251"},
                                      {Tr::tr("Western"), "windows-1252"},
                                      {Tr::tr("Greek"), "windows-1253"},
                                      {Tr::tr("Turkish"), "windows-1254"},
                                      {Tr::tr("Japanese"), "shift_jis"},
                                      {Tr::tr("Simplified Chinese"), "gb18030"},
                                      {Tr::tr("Traditional Chinese"), "big5"},
                                      {Tr::tr("Korean"), "euc-kr"}})
        box->addItem(QString("%1 (%2)").arg(words, name), name);
}

/// What came of reading one side.
struct SampledSide {
    Result<std::vector<TableSample>> tables;
    std::optional<RefusedAddress> refused;
};

Result<SampledSide> sampleSide(Client& client, const Comparison& draft, const QString& input)
{
    TaskId reader;
    SampledSide side{sampleTables(client, draft, input, &reader)};
    if (!side.tables && !reader.isEmpty()) // The page led somewhere that is not allowed, perhaps.
        side.refused = RefusedAddress::firstIn(client, reader);
    else if (!side.tables && side.tables.error().code == ErrorCode::NetworkRefused)
        side.refused = RefusedAddress{draft.theirs.url, {}, {draft.policy, draft.tenant}};
    return side;
}

QFormLayout* formOfSide(QWidget* owner, const QString& title)
{
    QFormLayout* form = formIn(owner, 8);
    form->addRow(heading(title));
    return form;
}

} // namespace

TablePicker::TablePicker(Link& link, const QString& input, const QString& title)
    : m_link(link)
    , m_input(input)
    , m_place(new PathField(PathField::Kind::File, input + ".place", Tr::tr("the %1's table").arg(input), {}))
    , m_state(named(new Paragraph, input + ".state", Tr::tr("About this table")))
    , m_refusal(new RefusalOffer(link))
    , m_retry(styled(named(new QPushButton(Tr::tr("Try again")), input + ".retry", {}), ButtonLook::Small))
    , m_preview(new QStackedWidget)
    , m_options(new QWidget)
    , m_sheet(named(new QComboBox, input + ".sheet", {}))
    , m_grid(
          named(new QTableWidget, input + ".sample", Tr::tr("The first rows of the %1's table").arg(input)))
    , m_keys(new ColumnChoice(input + ".key", Tr::tr("Identifier"), ColumnChoice::Count::OneOrMore))
    , m_values(new ColumnChoice(input + ".value", Tr::tr("Value"), ColumnChoice::Count::OneOrMore))
    , m_carried(new ColumnChoice(input + ".carried", Tr::tr("Carry along"), ColumnChoice::Count::Any))
    , m_pack(new ColumnChoice(input + ".pack", Tr::tr("Pack size"), ColumnChoice::Count::AtMostOne))
    , m_quantity(new ColumnChoice(input + ".quantity", Tr::tr("Quantity"), ColumnChoice::Count::AtMostOne))
    , m_encoding(named(new QComboBox, input + ".encoding", {}))
    , m_decimals(named(new QComboBox, input + ".decimals", {}))
{
    offerEncodings(m_encoding);
    m_retry->setAutoDefault(false);
    m_decimals->setAccessibleName(Tr::tr("Decimals"));
    m_decimals->addItems(
        {Tr::tr("Work it out"), Tr::tr("Point, as in 1,234.50"), Tr::tr("Comma, as in 1.234,50")});
    m_grid->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_grid->setSelectionMode(QAbstractItemView::NoSelection);
    m_grid->setTabKeyNavigation(false);
    m_grid->verticalHeader()->hide();
    m_grid->verticalHeader()->setMinimumSectionSize(dp(26));
    m_grid->verticalHeader()->setDefaultSectionSize(dp(26));
    m_grid->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_grid->horizontalHeader()->setStretchLastSection(true);
    m_grid->setFrameShape(QFrame::NoFrame);
    m_grid->setWordWrap(false);
    for (QComboBox* box : {m_sheet, m_decimals, m_encoding})
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);

    // Whatever is said of the table takes its place, so that nothing below it moves.
    m_preview->addWidget(scrollingColumn({m_refusal, m_state, rowOf({m_retry, nullptr})}));
    m_preview->addWidget(m_grid);
    auto* frame = new Card;
    frame->body()->addWidget(m_preview);
    padded(frame, {3, 3, 3, 3})->setFixedHeight(dp(140));
    QFormLayout* form = formOfSide(this, title);
    form->addRow(m_place);
    form->addRow(frame);
    addLabelledRow(form, Tr::tr("Sheet or table"), m_sheet);
    addLabelledRow(form, Tr::tr("Identifier"), m_keys);
    addLabelledRow(form, Tr::tr("Value"), m_values);

    QFormLayout* more = formOfSide(m_options, title);
    addLabelledRow(more, Tr::tr("Carry along"), m_carried);
    addLabelledRow(more, Tr::tr("Pack size"), m_pack);
    addLabelledRow(more, Tr::tr("Decimals"), m_decimals);
    addLabelledRow(more, Tr::tr("Text encoding"), m_encoding);
    addLabelledRow(more, Tr::tr("Quantity"), m_quantity);
    more->setRowVisible(m_quantity, input == Comparison::kOurInput);
    for (QWidget* quoting : {static_cast<QWidget*>(this), m_options})
        quoting->setProperty("isVerbatim", true);

    connect(&link, &Link::rulesChanged, this, [this] {
        if (m_isRefused) // It may just have been allowed.
            fetchSamples(true);
    });
    connect(m_place, &PathField::chosen, this, [this] { fetchSamples(false); });
    connect(m_retry, &QPushButton::clicked, this, [this] { fetchSamples(true); });
    connect(m_sheet, &QComboBox::currentIndexChanged, this, &TablePicker::showTable);
    connect(m_encoding, &QComboBox::activated, this, [this] { fetchSamples(true); });
    for (const ColumnChoice* choice : {m_keys, m_values, m_carried, m_pack, m_quantity})
        connect(choice, &ColumnChoice::changed, this, &TablePicker::markColumns);
}

void TablePicker::setPolicy(const PolicyView& policy)
{
    m_policy = policy;
    m_hasSource = std::ranges::any_of(
        policy.inputs, [&](const InputView& input) { return input.name == m_input && input.fromSource; });
    const bool takesPage = m_input == Comparison::kTheirInput && policy.mayBrowse;
    m_place->setHint(
        QString(m_hasSource ? Tr::tr("The policy's own source") : Tr::tr("A CSV file or a workbook"))
        + (takesPage ? Tr::tr(", or a page's address") : ""));
    m_place->setEnabled(!m_hasSource || takesPage);
    if (!m_place->isEnabled())
        m_place->setPath({});
    fetchSamples(true);
}

void TablePicker::restore(const ComparedTable& table, const QString& quantity)
{
    m_place->setPath(table.path + table.url);
    m_wantedSheet = table.sheet;
    m_keys->prefer(table.keys);
    m_values->prefer(table.values);
    m_carried->prefer(table.carried);
    m_pack->prefer({table.pack});
    m_quantity->prefer({quantity});
    m_decimals->setCurrentIndex(static_cast<int>(table.decimals));
    if (m_encoding->findData(table.encoding) < 0)
        m_encoding->addItem(visible(table.encoding), table.encoding);
    m_encoding->setCurrentIndex(m_encoding->findData(table.encoding));
    fetchSamples(true);
}

QString TablePicker::quantity() const
{
    return m_quantity->chosen().value(0);
}

ComparedTable TablePicker::chosen() const
{
    const bool isPage = m_place->text().startsWith("http://") || m_place->text().startsWith("https://");
    return {isPage ? QString() : m_place->path(),
            isPage ? m_place->text() : QString(),
            m_sheet->currentData().toString(),
            m_keys->chosen(),
            m_values->chosen(),
            static_cast<Decimals>(m_decimals->currentIndex()),
            m_encoding->currentData().toString(),
            m_carried->chosen(),
            m_pack->chosen().value(0)};
}

void TablePicker::fetchSamples(bool evenIfUnchanged)
{
    if (std::exchange(m_sampled, m_place->text()) == m_place->text() && !evenIfUnchanged)
        return;
    m_job.request_stop();
    showSamples({});
    showRefusal({});
    if (m_sampled.isEmpty() && !m_hasSource) {
        m_state->display(Tr::tr("Its first rows will appear here."), Tone::Muted);
        return;
    }
    Comparison draft{m_policy.name, m_policy.tenant};
    (m_input == Comparison::kOurInput ? draft.ours : draft.theirs) = chosen();
    m_state->display(Tr::tr("Reading it in a sandbox…"), Tone::Muted);
    m_job = m_link.run(
        this, [draft, input = m_input](Client& client) { return sampleSide(client, draft, input); },
        [this](const Result<SampledSide>& side) {
            showSamples(side.and_then([](const SampledSide& read) { return read.tables; }));
            showRefusal(side ? side->refused : std::nullopt);
        });
}

void TablePicker::showRefusal(const std::optional<RefusedAddress>& address)
{
    m_refusal->offer(address);
    m_isRefused = address && address->step.isEmpty();
    if (m_isRefused) {
        m_state->display(Tr::tr("Once an administrator allows it, its first rows will appear here."),
                         Tone::Muted);
        m_retry->hide();
    }
}

void TablePicker::showSamples(const Result<std::vector<TableSample>>& samples)
{
    m_sheet->clear();
    m_samples = samples.value_or(std::vector<TableSample>());
    const bool isPage = !chosen().url.isEmpty();
    for (const TableSample& sample : m_samples) {
        const QString name = sample.name.isEmpty()               ? Tr::tr("Its only table")
                             : isPage && sample.name.toInt() > 0 ? Tr::tr("Table %1").arg(sample.name)
                                                                 : visible(sample.name);
        m_sheet->addItem((sample.hidden ? Tr::tr("%1 (hidden)").arg(name) : name)
                             + (sample.rowCount > 0 ? ", " + counted(sample.rowCount, "row") : ""),
                         sample.name);
    }
    // The longest is more likely to be the list than a cover sheet is.
    const auto likeliest = std::ranges::max_element(m_samples, {}, [this](const TableSample& sample) {
        return std::tuple(sample.name == m_wantedSheet, !sample.hidden, sample.rowCount);
    });
    m_sheet->setCurrentIndex(static_cast<int>(likeliest - m_samples.begin()));
    m_state->display(samples ? QString() : marked(Tone::Bad, visible(samples.error().message)), Tone::Bad);
    if (samples && samples->empty())
        m_state->display(Tr::tr("No table was found in it."), Tone::Muted);
    m_sheet->setEnabled(!m_samples.empty());
    m_preview->setCurrentIndex(m_samples.empty() ? 0 : 1);
    m_retry->setVisible(!samples);
}

void TablePicker::showTable()
{
    const TableSample sample
        = m_sheet->currentIndex() < 0 ? TableSample() : m_samples.at(m_sheet->currentIndex());
    m_grid->clear();
    m_grid->setColumnCount(static_cast<int>(sample.columns.size()));
    m_grid->setRowCount(static_cast<int>(sample.rows.size()));
    for (int column = 0; column < m_grid->columnCount(); ++column) {
        m_grid->setHorizontalHeaderItem(
            column, new QTableWidgetItem(visible(sample.columns[column].left(kMaxSampleChars))));
        for (int row = 0; row < m_grid->rowCount(); ++row)
            m_grid->setItem(
                row, column,
                new QTableWidgetItem(visible(sample.rows[row].value(column).left(kMaxSampleChars))));
    }
    m_grid->resizeColumnsToContents();
    for (ColumnChoice* choice : {m_carried, m_pack, m_quantity})
        choice->offer(sample.columns, {});
    m_keys->offer(sample.columns,
                  R"(.*(sku|item|article|artikel|part|code|product|\bid\b|\bref).*(?<!name|description))");
    m_values->offer(sample.columns, ".*(price|preis|prix|cost|value|amount).*");
}

void TablePicker::markColumns()
{
    const QStringList used = m_keys->chosen() + m_values->chosen() + m_carried->chosen() + m_pack->chosen()
                             + m_quantity->chosen();
    const QStringList columns
        = m_sheet->currentIndex() < 0 ? QStringList() : m_samples.at(m_sheet->currentIndex()).columns;
    for (int column = 0; column < m_grid->columnCount(); ++column) {
        const bool isChosen = used.contains(columns.value(column));
        for (int row = 0; row < m_grid->rowCount(); ++row) {
            if (QTableWidgetItem* cell = m_grid->item(row, column))
                cell->setData(Qt::ForegroundRole, isChosen ? QVariant() : colourOf(Tone::Muted));
        }
    }
}

} // namespace countersign::ui
