#include "audit/AuditScreen.h"

#include "base/Json.h"
#include "client/Audit.h"
#include "common/Command.h"
#include "common/Facts.h"
#include "common/Paragraph.h"

#include <QFileDialog>
#include <QSaveFile>

namespace countersign::ui {
namespace {

QString subjectOfEntry(const QJsonObject& entry)
{
    for (const char* field : {"code", "artifact", "task", "policy", "person", "agent", "executor"}) {
        if (const QString value = entry[QLatin1String(field)].toString(); !value.isEmpty())
            return value;
    }
    return {};
}

Result<> writeAuditFile(Session& session, const QString& path)
{
    QSaveFile file(path);
    const auto failure = [&] {
        return fail(ErrorCode::Storage, QString("Cannot write %1: %2.").arg(path, file.errorString()));
    };
    if (!file.open(QIODevice::WriteOnly))
        return failure();
    TRY(exportAudit(session, [&](const QByteArray& line) {
        return file.write(line + '\n') < 0 ? failure() : Result<>();
    }));
    return file.commit() ? Result<>() : failure();
}

} // namespace

AuditScreen::AuditScreen(Link& link)
    : m_link(link)
    , m_list(named(new RecordView(new RecordModel(link, "audit.list", "seq",
                                                  {textColumn("Entry", "seq", 6),
                                                   timeColumn("Time", "time"),
                                                   textColumn("Event", "event", 20),
                                                   textColumn("By", "actor", 16),
                                                   {"About", 20, subjectOfEntry}},
                                                  this),
                                  "Nothing has happened in your tenants yet."),
                   "audit", "Audit log"))
    , m_facts(new Facts)
    , m_verify(new Command(this, "verify", "Verify the log", Qt::CTRL | Qt::SHIFT | Qt::Key_V))
    , m_export(new Command(this, "export", "Export…", Qt::CTRL | Qt::Key_E))
{
    setPanes({{titledPane("Audit", {m_export, m_verify}, m_list), 0}, {scrollingColumn({m_facts}), 380}});
    setFocusProxy(m_list);
    connect(m_list, &RecordView::currentRecordChanged, this, &AuditScreen::showCurrent);
    connect(m_verify, &QAction::triggered, this, &AuditScreen::verify);
    connect(m_export, &QAction::triggered, this, &AuditScreen::chooseExportFile);
}

void AuditScreen::showCurrent()
{
    const QJsonObject entry = m_list->current();
    Facts::List facts;
    for (const QString& field : entry.keys()) {
        const QJsonValue value = entry[field];
        const QJsonObject parts = value.toObject();
        for (const QString& part : parts.keys())
            facts.emplace_back(field, part + ": " + parts[part].toString());
        facts.emplace_back(field,
                           value.isArray() ? stringsOf(value).join(", ") : value.toVariant().toString());
    }
    m_facts->display(facts);
}

void AuditScreen::verify()
{
    m_verify->disableBecause("The log is being verified.");
    emit notice("Verifying the log…", Tone::Plain);
    m_link.run(
        this, [](Session& session) { return verifyAudit(session); },
        [this](const Result<AuditReport>& report) {
            m_verify->disableBecause({});
            emit notice(report ? report->sentence() : report.error().message,
                        report ? Tone::Good : Tone::Bad);
        });
}

void AuditScreen::chooseExportFile()
{
    auto* dialog = new QFileDialog(this, "Export the log", "countersign-audit.jsonl", "JSON Lines (*.jsonl)");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    connect(dialog, &QFileDialog::fileSelected, this, &AuditScreen::exportTo);
    dialog->open();
}

void AuditScreen::exportTo(const QString& path)
{
    m_link.run(
        this, [path](Session& session) { return writeAuditFile(session, path); },
        [this, path](const Result<>& written) {
            emit notice(written ? "The log was exported to " + path : written.error().message,
                        written ? Tone::Good : Tone::Bad);
        });
}

} // namespace countersign::ui
