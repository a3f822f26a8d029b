#include "audit/AuditScreen.h"

#include "base/Json.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "operations/Audit.h"
#include "operations/Receipts.h"
#include "operations/Witness.h"
#include "platform/File.h"
#include "widgets/Facts.h"
#include "widgets/Paragraph.h"
#include "widgets/PathField.h"
#include "widgets/RequestDialog.h"
#include "wording/Story.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLineEdit>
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

} // namespace

AuditScreen::AuditScreen(Link& link)
    : m_link(link)
    , m_search(named(new QLineEdit, "auditSearch", Tr::tr("Search the log")))
    , m_kind(named(new QComboBox, "auditKind", Tr::tr("Kind of entry")))
    , m_list(
          named(new RecordList<ListAudit>(
                    link,
                    {{Tr::tr("Entry"), 5, &AuditEntry::key},
                     {Tr::tr("Time"), 19, [](const AuditEntry& entry) { return describeTime(entry.time()); }},
                     {Tr::tr("Event"), 18, &AuditEntry::event},
                     {Tr::tr("What happened"), 20, describeEntry}},
                    Tr::tr("Your tenants' log has no such entry.")),
                "audit", Tr::tr("Audit log")))
    , m_facts(new Facts)
    , m_story(new CommandAction(this, "story", Tr::tr("Tell its story"), Qt::CTRL | Qt::Key_H, Icon::Story))
    , m_verify(new CommandAction(this, "verify", Tr::tr("Verify the log"), Qt::CTRL | Qt::SHIFT | Qt::Key_V))
{
    auto* receipt = new CommandAction(this, "checkReceipt", Tr::tr("Check a receipt…"), QKeySequence::Open);
    auto* save = new CommandAction(this, "export", Tr::tr("Export…"), Qt::CTRL | Qt::Key_E, Icon::Export);
    m_search->setPlaceholderText(
        Tr::tr("A name, a code or a digest. An artifact's or a task's id tells its story"));
    m_search->setClearButtonEnabled(true);
    m_kind->addItem(Tr::tr("Every kind"));
    for (const auto& [words, kind] : {std::pair<QString, QString>(Tr::tr("Tasks"), "task"),
                                      {Tr::tr("Files and decisions"), "artifact"},
                                      {Tr::tr("Deliveries"), "delivery"},
                                      {Tr::tr("Refusals"), "request"},
                                      {Tr::tr("Policies"), "policy"},
                                      {Tr::tr("People"), "person"},
                                      {Tr::tr("Pauses"), "work"}})
        m_kind->addItem(words, kind);
    auto* filters = new QWidget;
    auto* row = new QHBoxLayout(filters);
    row->setContentsMargins(12, 0, 8, 8);
    row->addWidget(m_search, 1);
    row->addWidget(m_kind);
    m_list->setTextElideMode(Qt::ElideRight);
    setPanes({{titledPane(Tr::tr("Audit"), {receipt, save, m_verify}, stackOf({filters, m_list}, 1)), 0},
              {scrollingColumn({m_story->button(), m_facts}), 340}});
    setFocusProxy(m_list);

    addShortcut(this, Tr::tr("Search the log"), QKeySequence::Find, [this] { focusAndSelect(m_search); });
    m_typing.setSingleShot(true);

    connect(m_search, &QLineEdit::textChanged, this, [this] { m_typing.start(150ms); });
    connect(m_kind, &QComboBox::currentIndexChanged, this, [this] { m_typing.start(0ms); });
    connect(&m_typing, &QTimer::timeout, this, [this] { m_list->records()->setRequest(ListAudit{query()}); });
    connect(m_list, &RecordView::currentRecordChanged, this, &AuditScreen::showCurrent);
    connect(m_story, &QAction::triggered, this, [this] { open(orEmpty(m_list->current()).subject()); });
    connect(m_verify, &QAction::triggered, this, &AuditScreen::verify);
    connect(receipt, &QAction::triggered, this, &AuditScreen::checkReceiptFile);
    connect(save, &QAction::triggered, this, &AuditScreen::exportShown);
    showCurrent();
}

void AuditScreen::open(const QString& id)
{
    m_kind->setCurrentIndex(0);
    m_search->setText(id);
    m_typing.start(0ms);
}

AuditQuery AuditScreen::query() const
{
    return auditQuery(m_search->text(), m_kind->currentData().toString());
}

void AuditScreen::showCurrent()
{
    const AuditEntry entry = orEmpty(m_list->current());
    Facts::List facts;
    for (const QString& field : entry.fields.keys()) {
        const QJsonValue value = entry.fields[field];
        const QJsonObject parts = value.toObject();
        const QString name = QString(field).remove("_sha256").replace('_', ' ');
        for (const QString& part : parts.keys())
            facts.emplace_back(name, part + ": " + parts[part].toString());
        facts.emplace_back(name,
                           value.isArray() ? stringsOf(value).join(", ") : value.toVariant().toString());
    }
    m_facts->display(facts);
    m_story->disableBecause(entry.subject().isEmpty() ? Tr::tr("This is for an entry about a file or a task.")
                                                      : "");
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
    auto* dialog
        = new RequestDialog(m_link, this, Tr::tr("Check a receipt"), Tr::tr("Check"),
                            Tr::tr("This holds a receipt to a file, and to the key of this executor's log."));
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
