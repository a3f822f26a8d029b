#include "window/DoctorDialog.h"

#include "api/Control.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "client/Executors.h"
#include "widgets/Card.h"
#include "widgets/Facts.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/WorkDialog.h"

#include <QJsonDocument>

namespace countersign::ui {

namespace {

/// What a check is for. The names are those that `countersign doctor` prints.
QString purposeOfCheck(const QString& name)
{
    const QMap<QString, QString> purposes{
        {"code cell", Tr::tr("Running code in a sandbox")},
        {"pandas and openpyxl in a cell", Tr::tr("Python's libraries for tables")},
        {"code cell under gVisor", Tr::tr("The stronger sandbox, gVisor")},
        {"browser cell", Tr::tr("Browsing in a sandbox")},
        {"LibreOffice in a cell", Tr::tr("Drawing documents and slides")},
        {"inspector cell and scanners", Tr::tr("Checking and scanning files")},
        {"ClamAV", Tr::tr("A second malware scanner, ClamAV")},
        {"keyring", Tr::tr("The desktop's keyring")},
        {"executor", Tr::tr("Countersign's background service")},
        {"key and login", Tr::tr("Logging in with your key")}};
    return purposes.value(name, capitalised(name));
}

Tone toneOfCheck(const DoctorCheck& check)
{
    return check.ok ? Tone::Good : check.needed ? Tone::Bad : Tone::Warning;
}

QWidget* rowOfCheck(const DoctorCheck& check)
{
    const QString verdict = check.ok ? Tr::tr("Works") : check.needed ? Tr::tr("Fails") : Tr::tr("Optional");
    auto* advice
        = new Paragraph(check.ok ? QString() : (check.problem + '\n' + check.remedy).trimmed(), Tone::Muted);
    advice->setProperty("isVerbatim", true); // It quotes programs, and gives commands.
    return columnOf({divider(),
                     rowOf({new Label(purposeOfCheck(check.name), TextStyle::Medium), nullptr,
                            new Chip(verdict, toneOfCheck(check))}),
                     advice},
                    6);
}

} // namespace

DoctorDialog::DoctorDialog(Home own, Home home, QWidget* parent)
    : QDialog(parent)
    , m_own(std::move(own))
    , m_home(std::move(home))
    , m_summary(named(new Paragraph, "summary", Tr::tr("Summary")))
    , m_checks(named(new QWidget, "checks", Tr::tr("Checks")))
    , m_progress(progressLine(Tr::tr("Working")))
    , m_again(named(new QPushButton(Tr::tr("Check again")), "confirm", Tr::tr("Check again")))
{
    setWindowTitle(Tr::tr("Check this machine"));
    setAttribute(Qt::WA_DeleteOnClose);
    auto* rows = new QVBoxLayout(m_checks);
    rows->setContentsMargins({});
    rows->setSpacing(dp(6));
    QWidget* column = scrollingColumn({m_checks});
    padded(m_checks->parentWidget(), {0, 0, 4, 0});
    column->setMinimumHeight(dp(440));
    layOutDialog(this, {m_summary, m_progress, column}, m_again)->setStretchFactor(column, 100);
    findChild<QPushButton*>("cancel")->setText(Tr::tr("Close"));
    connect(m_again, &QPushButton::clicked, this, &DoctorDialog::examine);
    connect(
        &m_doctor, &QProcess::stateChanged, this,
        [this](QProcess::ProcessState state) {
            if (state == QProcess::NotRunning)
                report();
        },
        Qt::QueuedConnection);
    examine();
}

DoctorDialog::~DoctorDialog()
{
    m_doctor.kill();
    m_doctor.waitForFinished();
}

void DoctorDialog::examine()
{
    qDeleteAll(m_checks->findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    m_summary->display(Tr::tr("Starting each part, and giving it a little work…"), Tone::Muted);
    m_progress->show();
    m_again->setEnabled(false);
    m_again->setAccessibleDescription(Tr::tr("The checks are running."));
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("COUNTERSIGN_HOME", m_own.path());
    m_doctor.setProcessEnvironment(environment);
    m_doctor.setStandardInputFile(QProcess::nullDevice());
    const auto& remote = m_home.remote();
    m_doctor.start(siblingProgram("countersign"),
                   {"doctor", "--json", "--executor", remote ? remote->address.text() : Executors::kOwn});
}

void DoctorDialog::report()
{
    m_progress->hide();
    m_again->setEnabled(true);
    m_again->setAccessibleDescription({});
    DoctorReport answer
        = decode<DoctorReport>(QJsonDocument::fromJson(m_doctor.readAllStandardOutput()).object())
              .value_or(DoctorReport());
    if (answer.checks.empty()) {
        m_summary->display(
            marked(Tone::Bad, Tr::tr("%1 did not run: %2")
                                  .arg(m_doctor.program(),
                                       answer.error ? answer.error->message : m_doctor.errorString())),
            Tone::Bad);
        return;
    }
    std::ranges::stable_sort(answer.checks, std::greater(), toneOfCheck);
    const Tone worst = toneOfCheck(answer.checks.front()) == Tone::Bad ? Tone::Bad : Tone::Good;
    m_summary->display(marked(worst, worst == Tone::Bad
                                         ? Tr::tr("Something that Countersign needs does not work.")
                                         : Tr::tr("All that Countersign needs works.")),
                       worst);
    for (const DoctorCheck& check : answer.checks)
        m_checks->layout()->addWidget(rowOfCheck(check));
}

} // namespace countersign::ui
