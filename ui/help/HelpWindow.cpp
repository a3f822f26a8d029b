#include "help/HelpWindow.h"

#include "base/Tr.h"
#include "theme/ButtonLook.h"
#include "widgets/Card.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"
#include "widgets/PlaceDelegate.h"
#include "widgets/SearchField.h"

#include <QAction>
#include <QHBoxLayout>
#include <QListWidget>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

#include <algorithm>

namespace countersign::ui {

namespace {

ManualPage pageOfKeys(const QList<QAction*>& commands)
{
    const QString title = Tr::tr("Keys on this screen");
    QStringList lines{"# " + title, "", Tr::tr("| To | Press |"), "|---|---|"};
    for (const QAction* command : commands)
        lines << QString("| %1 | %2 |")
                     .arg(command->text().remove('&').remove("…"), describeKeys(command->shortcut()));
    return {{}, title, lines.join('\n')};
}

/// Qt lays Markdown out for print: tight, with large headings and ruled tables.
void styleForScreen(QTextDocument* document)
{
    for (QTextBlock block = document->begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        format.setLineHeight(120, QTextBlockFormat::ProportionalHeight);
        format.setNonBreakableLines(false);
        if (const int level = format.headingLevel(); level > 0) {
            format.setTopMargin(dp(level == 1 ? 0 : 20));
            format.setBottomMargin(dp(8));
            QTextCharFormat letters;
            letters.setFont(fontOf(level == 1 ? TextStyle::Title : TextStyle::Strong));
            cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
            cursor.setCharFormat(letters);
        }
        cursor.setBlockFormat(format);
    }
    for (QTextFrame* frame : document->rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorder(1);
            format.setBorderCollapse(true);
            format.setBorderBrush(colours().line);
            format.setCellPadding(dp(6));
            format.setWidth(QTextLength(QTextLength::PercentageLength, 100));
            table->setFormat(format);
        }
    }
}

} // namespace

HelpWindow::HelpWindow(QWidget* parent, const QList<QAction*>& commands)
    : QDialog(parent)
    , m_pages(manualPages())
    , m_list(named(new QListWidget, "helpPages", Tr::tr("Pages")))
    , m_page(named(new QTextBrowser, "helpPage", Tr::tr("Page")))
{
    setWindowTitle(Tr::tr("Help for Countersign %1").arg(COUNTERSIGN_VERSION));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(QSize(dp(960), dp(640)).boundedTo(parent->size()));
    m_pages.insert(m_pages.begin(), pageOfKeys(commands));
    for (const ManualPage& page : m_pages) {
        auto* item = new QListWidgetItem(m_list);
        if (page.markdown.isEmpty()) {
            item->setFlags(Qt::NoItemFlags);
            m_list->setItemWidget(item, padded(rowOf({sectionLabel(page.title)}), {8, 8, 0, 0}));
        } else {
            item->setText(page.title);
        }
    }
    m_list->setItemDelegate(new PlaceDelegate(this));
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_page->setFrameShape(QFrame::NoFrame);
    m_page->setOpenLinks(false);
    m_page->document()->setDocumentMargin(dp(24));

    auto* search = new SearchField("helpSearch", Tr::tr("Search the manual"));
    QWidget* contents = padded(columnOf({search, m_list}), {8, 12, 8, 8});
    contents->setFixedWidth(dp(240));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(contents);
    layout->addWidget(divider(Qt::Vertical));
    layout->addWidget(m_page, 1);

    connect(search, &SearchField::settled, this, &HelpWindow::narrow);
    connect(m_list, &QListWidget::currentRowChanged, this, &HelpWindow::showPage);
    connect(m_page, &QTextBrowser::anchorClicked, this, &HelpWindow::follow);
    m_list->setCurrentRow(0);
    search->setFocus();
}

void HelpWindow::changeEvent(QEvent* event)
{
    QDialog::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        showPage();
}

void HelpWindow::narrow(const QString& words)
{
    m_sought = words;
    const auto hits = [&](const ManualPage& page) { return page.markdown.count(words, Qt::CaseInsensitive); };
    for (int row = 0; row < m_list->count(); ++row)
        m_list->setRowHidden(row, hits(m_pages[row]) == 0);
    if (const auto best = std::ranges::max_element(m_pages, {}, hits); !words.isEmpty())
        m_list->setCurrentRow(hits(*best) == 0 ? -1 : static_cast<int>(best - m_pages.begin()));
    showPage();
}

void HelpWindow::showPage()
{
    if (m_list->currentRow() < 0) {
        m_page->setPlainText(Tr::tr("No page has those words."));
        return;
    }
    m_page->document()->setMarkdown(m_pages[m_list->currentRow()].markdown,
                                    QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub)
                                        | QTextDocument::MarkdownNoHTML);
    styleForScreen(m_page->document());
    m_page->moveCursor(QTextCursor::Start);
    m_page->find(m_sought);
}

/// Only to another page. Nothing here goes to the desktop's opener.
void HelpWindow::follow(const QUrl& link)
{
    if (!link.path().isEmpty()) {
        const auto page = std::ranges::find(m_pages, link.path(), &ManualPage::file);
        if (page == m_pages.end())
            return;
        m_list->setCurrentRow(static_cast<int>(page - m_pages.begin()));
    }
    for (QTextBlock block = m_page->document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == link.fragment()) {
            m_page->moveCursor(QTextCursor::End); // So that the heading comes to rest at the top.
            m_page->setTextCursor(QTextCursor(block));
            return;
        }
    }
}

} // namespace countersign::ui
