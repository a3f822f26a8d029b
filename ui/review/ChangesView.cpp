#include "review/ChangesView.h"

#include "base/Json.h"
#include "base/Text.h"
#include "theme/Wording.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/Screen.h"
#include "wording/PlainWords.h"
#include "wording/Summaries.h"

#include <QBoxLayout>
#include <QLabel>

#include <algorithm>

namespace countersign::ui {

ChangesView::ChangesView(Link& link)
    : m_earlier(named(new QComboBox, "earlier", Tr::tr("Compared with")))
    , m_only(new Label({}, TextStyle::Small))
    , m_table(new TablePreview(link, "changes"))
{
    m_note->setObjectName("changesNote");
    m_earlier->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_earlier->setMinimumWidth(dp(120));
    QWidget* choice = padded(
        rowOf({new Label(Tr::tr("Compared with"), TextStyle::Small, Tone::Muted), m_only, m_earlier, nullptr},
              6),
        {20, 10, 20, 6});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(choice);
    layout->addWidget(m_note);
    layout->addWidget(stackOf({m_table}, 0), 1);
    setFocusProxy(m_table);
    connect(m_earlier, &QComboBox::activated, this, &ChangesView::compare);
}

void ChangesView::display(const Review& review)
{
    const bool isSame = review.id() == m_review.id() && review.earlierVersions == m_review.earlierVersions;
    m_review = review;
    if (!isSame) {
        m_earlier->clear();
        for (const EarlierFile& earlier : review.earlierVersions) {
            const QString words = earlier.id == review.artifact.supersedes
                                      ? Tr::tr("the last version, %1, made %2")
                                      : Tr::tr("the last approved, %1, made %2");
            m_earlier->addItem(words.arg(visible(earlier.name), plainMoment(earlier.created)));
        }
        m_only->display(m_earlier->itemText(0));
        m_only->setVisible(m_earlier->count() == 1);
        m_earlier->setVisible(m_earlier->count() > 1);
    }
    compare();
}

void ChangesView::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    compare();
}

void ChangesView::compare()
{
    if (!isVisible() || m_earlier->currentIndex() < 0)
        return;
    const ArtifactView& artifact = m_review.artifact;
    const EarlierFile& earlier = m_review.earlierVersions.at(m_earlier->currentIndex());
    if (const QString pair = artifact.id + nameOf(artifact.state) + earlier.id;
        std::exchange(m_compared, pair) == pair)
        return;
    Subject subject{.file = {{artifact.id}},
                    .size = artifact.size,
                    .outline = artifact.inspection(),
                    .against = earlier.id};
    const std::optional<qint64> table = tableToCompare(subject.outline, 0);
    QStringList gone = earlier.tables;
    gone.removeIf([&](const QString& name) {
        return std::ranges::count(subject.outline.tables, name, &Table::name) > 0;
    });

    if (earlier.sha256 == artifact.sha256)
        m_note->display(Tr::tr("The two files are the same, byte for byte."), Tone::Plain);
    else if (!table)
        m_note->display(Tr::tr("Their bytes differ, but this file has no rows or text to compare."),
                        Tone::Warning);
    else if (earlier.tables.size() > 1 && !gone.isEmpty())
        m_note->display(Tr::tr("These sheets are gone: %1").arg(visible(gone.join(", "))), Tone::Warning);
    else
        m_note->display({}, Tone::Plain);

    m_table->setVisible(table.has_value());
    if (table == kTextTable)
        subject.outline.tables = {{.isText = true, .width = 1, .rowCount = subject.outline.lineCount + 1}};
    if (table)
        m_table->display(subject);
}

} // namespace countersign::ui
