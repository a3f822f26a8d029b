#include "policies/ApplyDialog.h"

#include "base/Tr.h"
#include "operations/Administration.h"
#include "operations/Requests.h"
#include "policies/PolicyNotes.h"
#include "widgets/Facts.h"
#include "widgets/Screen.h"

#include <QFrame>
#include <QLabel>

#include <algorithm>

namespace countersign::ui {

ApplyDialog::ApplyDialog(Link& link, QWidget* parent, const QString& title, QString text, qint64 base)
    : WorkDialog(link, parent, title, Tr::tr("Sign and apply"))
    , m_text(std::move(text))
    , m_base(base)
    , m_notes(new NoteView("consequence", Tr::tr("What this changes")))
{
    m_notes->setFrameShape(QFrame::StyledPanel);
    m_notes->setMinimumSize(dp(640), dp(340));
    m_notes->document()->setDocumentMargin(dp(14));
    m_notes->display({{Tr::tr("Loading…"), Tone::Muted}});
    addRow(m_notes);
    link.run(
        this, [draft = m_text](Client& client) { return client.ask(PreviewPolicy(), draft.toUtf8()); },
        [this](const Result<PolicyPreview>& preview) {
            preview ? display(*preview) : m_notes->display({markedNote(Tone::Bad, preview.error().message)});
        });
}

void ApplyDialog::announceOn(Screen* screen)
{
    const auto news = std::make_shared<QString>();
    connect(this, &WorkDialog::succeeded, screen, [news](const QString& sentence) { *news = sentence; });
    connect(this, &ApplyDialog::applied, screen, [screen, news](const PolicyView& policy) {
        emit screen->notice(*news, Tone::Good, Target{Place::Policies, policy.id});
    });
}

void ApplyDialog::display(const PolicyPreview& preview)
{
    m_notes->display(notesOfPreview(preview, m_text));
    m_wasShown = true;
    const std::vector<Gap>& gaps = preview.gaps;
    if (gaps.empty())
        return;
    QList<QWidget*> rows;
    for (const Gap& gap : gaps) {
        auto* row = rows.emplace_back(new QWidget);
        m_gaps.push_back(named(new QCheckBox(Tr::tr("I accept")), "acknowledge", gap.message));
        auto* line = new QHBoxLayout(row);
        line->setContentsMargins({});
        line->setSpacing(dp(16));
        line->addWidget(m_gaps.back(), 0, Qt::AlignVCenter);
        line->addWidget(new Paragraph(gap.message), 1, Qt::AlignVCenter);
    }
    QWidget* list = scrollingColumn(rows);
    rows.first()->parentWidget()->layout()->setContentsMargins({});
    list->setFixedHeight(static_cast<int>(std::min<size_t>(gaps.size(), 4)) * dp(46));
    addRow(heading(Tr::tr("Risks that it leaves open")));
    addRow(list);
    list->show();

    refit();
}

Result<WorkDialog::Work> ApplyDialog::work() const
{
    if (!m_wasShown)
        return fail(ErrorCode::Usage,
                    Tr::tr("What this changes has not been shown, so it cannot be signed."));
    if (!std::ranges::all_of(m_gaps, &QCheckBox::isChecked))
        return fail(ErrorCode::Usage, Tr::tr("Accept each risk, or cancel and change the policy."));
    return [this, text = m_text, request = m_request,
            basis = PolicyBasis{.base = m_base, .acknowledged = true}](Client& client) -> Result<Done> {
        const PolicyView policy = TRY(applyPolicy(client, text, basis));
        QString news
            = Tr::tr("Version %1 of %2 is in force.").arg(QString::number(policy.version), policy.name);
        if (request && !request->id.isEmpty()) {
            if (const Result<> closed = closeIfGranted(client, *request, text, policy.version); !closed)
                news += ' ' + Tr::tr("The request could not be answered: %1").arg(closed.error().message);
        }
        return Done{news, [this, policy] { emit applied(policy); }};
    };
}

} // namespace countersign::ui
