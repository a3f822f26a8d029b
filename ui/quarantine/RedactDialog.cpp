#include "quarantine/RedactDialog.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "findings/MediaTypes.h"
#include "operations/Review.h"
#include "quarantine/AreaPicker.h"
#include "theme/ButtonLook.h"
#include "theme/Wording.h"
#include "widgets/Label.h"
#include "widgets/Paragraph.h"
#include "wording/PlainWords.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>

namespace countersign::ui {
namespace {

void addTickable(QListWidget* list, const QString& text, const QVariant& value,
                 Qt::CheckState state = Qt::Unchecked)
{
    auto* item = new QListWidgetItem(visible(text), list);
    item->setToolTip(plainToolTip(item->text()));
    item->setData(Qt::UserRole, value);
    item->setCheckState(state);
}

QVariantList tickedIn(const QListWidget* list)
{
    QVariantList values;
    for (int row = 0; row < list->count(); ++row) {
        if (list->item(row)->checkState() == Qt::Checked)
            values.append(list->item(row)->data(Qt::UserRole));
    }
    return values;
}

QString whatACopyKeeps(const QString& mediaType)
{
    if (isWorkbook(mediaType))
        return Tr::tr(
            "The copy has the workbook's visible values, without its formulas, charts or formatting.");
    if (mediaType == kPdf)
        return Tr::tr("Each page that loses something becomes a picture. Whatever is hidden goes too.");
    return isRaster(mediaType) ? Tr::tr("The copy has only the picture's pixels.")
                               : Tr::tr("The copy keeps the file's format.");
}

} // namespace

RedactDialog::RedactDialog(Link& link, QWidget* parent, ArtifactView original)
    : WorkDialog(link, parent, Tr::tr("Redact %1").arg(original.name), Tr::tr("Make the copy"))
    , m_original(std::move(original))
    , m_findings(named(new QListWidget, "redactFindings", Tr::tr("Findings to remove")))
    , m_words(named(new QPlainTextEdit, "redactWords", Tr::tr("Words to remove")))
    , m_columns(named(new QListWidget, "redactColumns", Tr::tr("Columns to remove")))
{
    addRow(new Paragraph(whatACopyKeeps(m_original.mediaType) + ' '
                             + Tr::tr("It is checked afresh, and needs its own approval."),
                         Tone::Muted));
    auto* halves = new QWidget;
    auto* line = new QHBoxLayout(halves);
    line->setContentsMargins({});
    line->setSpacing(dp(20));
    line->addWidget(makeChoices(), 2);
    if (hasAreas(m_original.mediaType))
        line->addWidget(makePages(), 3);
    addRow(halves);
}

QWidget* RedactDialog::makeChoices()
{
    for (qint64 number = 1; number <= std::ssize(m_original.findings); ++number) {
        const Finding& finding = m_original.findings[number - 1];
        if (canRemove(finding, m_original.mediaType))
            addTickable(
                m_findings,
                QString("%1 · %2 (%3)%4")
                    .arg(QString::number(number), plainFinding(finding.code), finding.where,
                         finding.excerpt.isEmpty()
                             ? QString()
                             : ": “" + fontMetrics().elidedText(finding.excerpt, Qt::ElideRight, dp(220))
                                   + "”"),
                number, finding.severity == Severity::Blocking ? Qt::Checked : Qt::Unchecked);
    }
    QSet<QString> listed{QString()};
    for (const Table& table : orEmpty(m_original.tables)) {
        for (qsizetype column = 0; !table.isText && !table.isHidden && column < table.columns.size();
             ++column) {
            if (const QString& name = table.columns[column]; !listed.contains(headerKey(name)))
                addTickable(m_columns, name, name);
            listed.insert(headerKey(table.columns[column]));
        }
    }
    m_words->setTabChangesFocus(true);
    m_words->setPlaceholderText(
        Tr::tr("One name or phrase to a line. Each goes wherever it stands, in any case."));

    auto* choices = new QWidget;
    auto* column = new QVBoxLayout(choices);
    column->setContentsMargins({});
    const auto add = [&](const QString& title, QWidget* field, bool isOffered) {
        QLabel* label = sectionLabel(title);
        field->setMinimumWidth(dp(320));
        field->setFixedHeight(dp(116));
        for (QWidget* part : {static_cast<QWidget*>(label), field}) {
            column->addWidget(part);
            if (!isOffered)
                part->hide();
        }
    };
    for (QListWidget* list : {m_findings, m_columns}) {
        list->setProperty("isVerbatim", true);
        list->setWordWrap(true);
        list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    }
    add(Tr::tr("Findings to remove"), m_findings, m_findings->count() > 0);
    add(Tr::tr("Words to remove"), m_words, !isRaster(m_original.mediaType));
    add(Tr::tr("Columns to remove"), m_columns, m_columns->count() > 0);
    column->addStretch(1);
    if (m_findings->count() == 0 && isRaster(m_original.mediaType))
        choices->hide();
    return choices;
}

QWidget* RedactDialog::makePages()
{
    m_areas = named(new AreaPicker(link(), m_original.id), "redactAreas", Tr::tr("Areas to black out"));
    const QString help
        = Tr::tr("Drag over each area. Or move with the arrow keys, and press Space at two corners.");
    m_areas->setAccessibleDescription(help);
    const int count = m_original.mediaType == kPdf ? static_cast<int>(orEmpty(m_original.pageCount)) : 1;
    auto* page = named(new QSpinBox, "redactPage", Tr::tr("Page"));
    page->findChild<QLineEdit*>()->setAccessibleName(page->accessibleName());
    page->setRange(1, std::max(count, 1));
    page->setPrefix(Tr::tr("Page "));
    page->setSuffix(Tr::tr(" of %1").arg(count));
    auto* undo = named(new QPushButton(Tr::tr("Take back")), "takeBack",
                       Tr::tr("Take back the last area on this page"));
    styled(undo, ButtonLook::Small)->setAutoDefault(false);
    connect(page, &QSpinBox::valueChanged, m_areas, [this](int number) { m_areas->showPage(number - 1); });
    connect(undo, &QPushButton::clicked, m_areas, [this] { m_areas->takeBack(); });

    auto* pages = new QWidget;
    auto* column = new QVBoxLayout(pages);
    column->setContentsMargins({});
    auto* top = new QHBoxLayout;
    top->addWidget(sectionLabel(Tr::tr("Areas to black out")), 1);
    top->addWidget(page);
    top->addWidget(undo);
    column->addLayout(top);
    column->addWidget(m_areas, 1);
    column->addWidget(new Paragraph(help, Tone::Muted));
    if (count <= 1)
        page->hide();
    return pages;
}

Result<WorkDialog::Work> RedactDialog::work() const
{
    Omissions omissions;
    for (const QVariant& number : tickedIn(m_findings))
        omissions.findings.push_back(number.toLongLong());
    for (const QString& line : m_words->toPlainText().split('\n')) {
        if (!line.trimmed().isEmpty())
            omissions.words.append(line.trimmed());
    }
    omissions.columns = QVariant(tickedIn(m_columns)).toStringList();
    if (m_areas)
        omissions.areas = m_areas->areas();
    if (omissions.isEmpty())
        return fail(ErrorCode::Usage, Tr::tr("Choose something to remove."));
    return [this, original = m_original, omissions](Client& client) -> Result<Done> {
        const ArtifactView copy = TRY(redact(client, original, omissions));
        return Done{.then = [this, copy] { emit copied(copy); }};
    };
}

} // namespace countersign::ui
