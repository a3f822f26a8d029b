#include "audit/AuditScreen.h"

#include "audit/AuditFilters.h"
#include "base/Json.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "operations/Audit.h"
#include "operations/Receipts.h"
#include "operations/Witness.h"
#include "platform/File.h"
#include "search/Choices.h"
#include "theme/ButtonLook.h"
#include "widgets/Card.h"
#include "widgets/Facts.h"
#include "widgets/PageHeader.h"
#include "widgets/Paragraph.h"
#include "widgets/PathField.h"
#include "widgets/RequestDialog.h"
#include "widgets/TextView.h"
#include "wording/PlainStory.h"
#include "wording/PlainWords.h"

#include <QBoxLayout>
#include <QJsonDocument>
#include <QPushButton>
#include <QSaveFile>

namespace countersign::ui {

namespace {

Result<> writeAuditFile(Client& client, const QString& path, const AuditQuery& query)
{
    QSaveFile file(path);
    const auto failure = [&] {
        return fail(ErrorCode::Storage, Tr::tr("Cannot write %1: %2.").arg(path, file.errorString()));
    };
    if (!file.open(QIODevice::WriteOnly))
        return failure();
    TRY(exportAudit(
        client, [&](const QByteArray& line) { return file.write(line + '\n') < 0 ? failure() : Result<>(); },
        query));
    return file.commit() ? Result<>() : failure();
}

QString actorOfEntry(const AuditEntry& entry)
{
    return entry.fields["actor"].toString();
}

QString sentenceOfEntry(const Link& link, const AuditEntry& entry)
{
    return plainEntry(entry, [&](const QString& account) { return link.displayName(account); });
}

/// A display name can change, so the account stands beside it.
RecordModel<ListAudit>::Columns auditColumns(const Link& link)
{
    const auto dim = [](const AuditEntry&) { return Tone::Muted; };
    return {{Tr::tr("When"), 18,
             [](const AuditEntry& entry) { return capitalised(plainMoment(entry.time())); }, dim},
            {Tr::tr("What happened"), 62,
             [&link](const AuditEntry& entry) { return sentenceOfEntry(link, entry); }},
            {Tr::tr("File and task"), 42, describeSubject},
            {Tr::tr("Account"), 10, actorOfEntry, dim}};
}

} // namespace

AuditScreen::AuditScreen(Link& link)
    : m_link(link)
    , m_header(new PageHeader)
    , m_filters(new AuditFilters(link))
    , m_list(named(new RecordList<ListAudit>(link, auditColumns(link), {}), "audit", Tr::tr("Audit log")))
    , m_sentence(named(new Paragraph, "entrySentence", Tr::tr("What happened")))
    , m_facts(new Facts)
    , m_raw(new TextView("rawEntry", Tr::tr("The entry as it is in the log")))
    , m_story(new CommandAction(this, "story", Tr::tr("Tell its story"), Qt::CTRL | Qt::Key_H, Icon::Story))
    , m_open(new CommandAction(this, "openSubject", Tr::tr("Open its file or task"),
                               Qt::CTRL | Qt::Key_Return, Icon::File))
    , m_onlyActor(new CommandAction(this, "onlyActor", Tr::tr("Show only this account"), Qt::CTRL | Qt::Key_U,
                                    Icon::People))
    , m_showAll(
          new CommandAction(this, "showAll", Tr::tr("Show the whole log"), Qt::CTRL | Qt::SHIFT | Qt::Key_F))
    , m_verify(new CommandAction(this, "verify", Tr::tr("Verify the log"), Qt::CTRL | Qt::SHIFT | Qt::Key_V))
{
    auto* details = new CommandAction(this, "entryDetails", Tr::tr("Show the entry"), Qt::CTRL | Qt::Key_I);
    auto* receipt = new CommandAction(this, "checkReceipt", Tr::tr("Check a receipt…"), QKeySequence::Open);
    auto* save = new CommandAction(this, "export", Tr::tr("Export what is shown…"), Qt::CTRL | Qt::Key_E,
                                   Icon::Export);
    receipt->setProperty("isGlobal", true);
    m_verify->setProperty("isGlobal", true);
    m_header->add(styled(m_showAll->button(), ButtonLook::Quiet));
    m_header->add(overflowButton({m_story, m_open, m_onlyActor, nullptr, save, receipt}));
    m_header->add(details);
    m_header->addMain(m_verify);
    offerInContextMenu(m_list, {details, m_story, m_open, m_onlyActor, nullptr, m_showAll, save});
    m_list->offerIfEmpty(Icon::Audit, m_showAll);
    m_list->setTextElideMode(Qt::ElideRight);
    m_list->setProperty("isVerbatim", true);

    QWidget* pane = makeEntryPane();
    setPanes({{stackOf({m_header, m_filters, m_list, pane}, 2), 0}});
    pane->hide();
    setFocusProxy(m_list);

    const auto showPane = [=](bool isShown) {
        pane->setVisible(isShown);
        details->setText(isShown ? Tr::tr("Hide the entry") : Tr::tr("Show the entry"));
    };
    connect(details, &QAction::triggered, this, [=] { showPane(pane->isHidden()); });
    connect(m_list, &RecordView::activated, this, [=] { showPane(true); });
    connect(m_filters, &AuditFilters::changed, this, &AuditScreen::list);
    connect(m_list, &RecordView::currentRecordChanged, this, &AuditScreen::showCurrent);
    connect(m_story, &QAction::triggered, this, [this] { open(orEmpty(m_list->current()).subject()); });
    connect(m_open, &QAction::triggered, this, &AuditScreen::openSubject);
    connect(m_onlyActor, &QAction::triggered, this,
            [this] { m_filters->keepTo(actorOfEntry(orEmpty(m_list->current()))); });
    connect(m_showAll, &QAction::triggered, this, [this] { open({}); });
    connect(m_verify, &QAction::triggered, this, &AuditScreen::verify);
    connect(receipt, &QAction::triggered, this, &AuditScreen::checkReceiptFile);
    connect(save, &QAction::triggered, this, &AuditScreen::exportShown);
    list();
}

QWidget* AuditScreen::makeEntryPane()
{
    m_sentence->setFont(fontOf(TextStyle::Strong));
    QWidget* words = scrollingColumn({m_sentence, m_facts});
    words->setFixedWidth(dp(420));
    auto* sides = new QWidget;
    auto* line = new QHBoxLayout(sides);
    line->setContentsMargins({});
    line->setSpacing(0);
    line->addWidget(words);
    line->addWidget(divider(Qt::Vertical));
    line->addWidget(m_raw, 1);
    QWidget* pane = stackOf({divider(), sides}, 1);
    pane->setFixedHeight(dp(240));
    pane->setProperty("isVerbatim", true);
    return pane;
}

void AuditScreen::open(const QString& id)
{
    m_storyOf = id;
    m_filters->clear();
    m_list->setFocus();
}

AuditQuery AuditScreen::query() const
{
    AuditQuery wanted = m_filters->query();
    if (wanted.story.isEmpty())
        wanted.story = m_storyOf;
    return wanted;
}

void AuditScreen::list()
{
    const AuditQuery wanted = query();
    const bool isNarrowed = wanted.sifts() || !wanted.story.isEmpty();
    m_list->records()->setRequest(ListAudit{wanted, true});
    m_list->setIfEmpty(isNarrowed ? Tr::tr("No entry matches. To find a file by its name, use Search.")
                                  : Tr::tr("Nothing has happened in your tenants yet."));
    m_showAll->hideBecause(isNarrowed ? QString() : Tr::tr("The whole log is shown."));
    showCurrent();
}

void AuditScreen::showHeader()
{
    const QString id = query().story;
    if (id.isEmpty()) {
        m_header->display(Tr::tr("Audit"),
                          Tr::tr("All that was done or refused, in a log that shows any tampering."));
        return;
    }
    QString name;
    for (int row = 0; row < m_list->records()->rowCount() && name.isEmpty(); ++row) {
        if (const AuditEntry& entry = m_list->records()->at(row); entry.subject() == id)
            name = entry.fields.contains("artifact") ? entry.file : entry.title;
    }
    m_header->display(name.isEmpty() ? Tr::tr("Its story") : Tr::tr("The story of %1").arg(name),
                      Tr::tr("From the request on, with the latest first."));
}

void AuditScreen::showCurrent()
{
    showHeader();
    const std::optional<AuditEntry> current = m_list->current();
    const AuditEntry entry = orEmpty(current);
    m_sentence->display(current ? sentenceOfEntry(m_link, entry) : Tr::tr("No entry is selected."));
    m_facts->display({{Tr::tr("When"), current ? describeTime(entry.time()) : QString()},
                      {Tr::tr("Who"), m_link.fullName(actorOfEntry(entry))},
                      {Tr::tr("File"), entry.file},
                      {Tr::tr("Task"), entry.title}});
    m_raw->display(current ? QString::fromUtf8(QJsonDocument(entry.fields).toJson()) : QString(), {});
    for (CommandAction* command : {m_story, m_open})
        command->disableBecause(
            entry.subject().isEmpty() ? Tr::tr("This is for an entry about a file or a task.") : "");
    m_onlyActor->disableBecause(
        actorOfEntry(entry).isEmpty() ? Tr::tr("This is for what a person or an agent did.") : "");
}

void AuditScreen::openSubject()
{
    m_link.run(
        this,
        [id = orEmpty(m_list->current()).subject()](Client& client) { return client.ask(Search{id, 1}); },
        [this, id = orEmpty(m_list->current()).subject()](const Result<SearchHits>& found) {
            if (!found)
                emit notice(found.error().message, Tone::Bad);
            else if (found->items.empty() || found->items.front().id != id)
                emit notice(Tr::tr("Your roles do not let you open this one."), Tone::Warning);
            else
                emit wanted(targetOf(m_link, found->items.front()));
        });
}

void AuditScreen::verify()
{
    m_verify->disableBecause(Tr::tr("The log is being verified."));
    emit notice(Tr::tr("Verifying the log…"), Tone::Plain);
    m_link.run(
        this,
        [witness = Witness(m_link.home())](Client& client) {
            return witness.checkpoint().and_then(
                [&](const QString& kept) { return verifyAudit(client, kept); });
        },
        [this](const Result<AuditReport>& report) {
            m_verify->disableBecause({});
            emit notice(report ? report->sentence() : report.error().message,
                        report ? Tone::Good : Tone::Bad);
        });
}

void AuditScreen::checkReceiptFile()
{
    auto* dialog = new RequestDialog(
        m_link, this, Tr::tr("Check a receipt"), Tr::tr("Check"),
        Tr::tr("This shows whether a receipt is for a file, and was signed by this log."));
    auto* receipt = new PathField(PathField::Kind::File, "receipt", Tr::tr("the receipt"), {});
    auto* file = new PathField(PathField::Kind::File, "file", Tr::tr("the file that was delivered"), {});
    dialog->addRow(Tr::tr("Receipt"), receipt);
    dialog->addRow(Tr::tr("File"), file);
    connect(dialog, &WorkDialog::succeeded, this,
            [this](const QString& sentence) { emit notice(sentence, Tone::Good); });
    dialog->ask([=] {
        return [receiptPath = receipt->path(), filePath = file->path()](Client& client) -> Result<Done> {
            const auto json
                = receiptIn(decodeSavedText(TRY(readSmallFile(receiptPath, kMaxReceiptBytes))).toUtf8());
            if (!json)
                return fail(ErrorCode::InputInvalid, Tr::tr("%1 is not a receipt.").arg(receiptPath));
            const PublicKey key = TRY(logKeyOf(client));
            const QString sentence = TRY(checkReceipt(*json, key, filePath)).sentence;
            return Done{sentence};
        };
    });
}

void AuditScreen::exportShown()
{
    chooseFileToSave(
        this, Tr::tr("Export these entries"), "countersign-audit.jsonl", [this](const QString& path) {
            m_link.run(
                this, [path, shown = query()](Client& client) { return writeAuditFile(client, path, shown); },
                [this, path](const Result<>& written) {
                    emit notice(written ? Tr::tr("The entries were exported to %1").arg(path)
                                        : written.error().message,
                                written ? Tone::Good : Tone::Bad);
                });
        });
}

} // namespace countersign::ui
