#include "executor/sessions/Transcript.h"

#include "base/Text.h"
#include "sandbox/CodeCell.h"

namespace countersign {
namespace {

constexpr qsizetype kHeadingChars = 120;
constexpr qsizetype kMaxBytesInStep = 2000;

QByteArray asLines(const QByteArray& text)
{
    return text.isEmpty() || text.endsWith('\n') ? text : text + '\n';
}

QByteArray headingOf(qint64 job, const QString& words)
{
    return QString("# ---- %1: %2 ----\n").arg(job).arg(words).toUtf8();
}

} // namespace

Transcript::Transcript(LiveTask& live)
    : m_live(live)
{
}

Result<StepRecord> Transcript::beginJob(qint64 id, const JobOrder& order)
{
    TRY(m_live.keep(0)); // Nothing more may run once its output could not be kept.
    const QString code = QString::fromUtf8(order.code);
    const QString language = order.isBackground ? "background" : nameOf(order.language);
    StepRecord step = TRY(m_live.beginStep(StepKind::Job, language,
                                           code.trimmed().section('\n', 0, 0).left(kHeadingChars), code));
    append(m_code, headingOf(id, language + (order.isFresh ? ", afresh" : "")) + asLines(order.code));
    return step;
}

void Transcript::endJob(StepRecord step, const JobNews& news)
{
    const QByteArray said = asLines(news.standardOutput) + asLines(news.value.toUtf8())
                            + asLines(news.standardError) + asLines(news.remarks().join('\n').toUtf8());
    if (!said.isEmpty())
        append(m_printed, headingOf(news.id, nameOf(news.state)) + said);
    step.state = news.state == JobState::Succeeded ? StepState::Done : StepState::Failed;
    if (said.size() > kMaxBytesInStep) {
        endWith(step, "output.txt", said);
    } else {
        step.detail
            = QString::fromUtf8(said.first(std::max<qsizetype>(said.size() - 1, 0))); // Less its line break.
        m_live.endStep(step, {});
    }
    for (const QByteArray& figure : news.figures) {
        // It has been shared already, so it is recorded even past the limit on steps.
        endWith(m_live.nextStep(StepKind::Job, "figure", step.target), "figure.png", figure);
    }
}

Result<StepRecord> Transcript::beginFile(const QString& action, const QString& path, qint64 offset)
{
    StepRecord step = TRY(m_live.beginStep(StepKind::File, action, path));
    if (offset > 0)
        step.detail = QString("From byte %L1.").arg(offset);
    else
        append(m_code, QString("# ---- %1 %2 ----\n").arg(action, visible(step.target)).toUtf8());
    return step;
}

QByteArray Transcript::code() const
{
    const std::scoped_lock lock(m_mutex);
    return m_code;
}

QByteArray Transcript::printed() const
{
    const std::scoped_lock lock(m_mutex);
    return m_printed;
}

void Transcript::append(QByteArray& text, const QByteArray& more)
{
    const std::scoped_lock lock(m_mutex);
    if (text.size() > kMaxPrintedBytes)
        return;
    text += more;
    if (text.size() > kMaxPrintedBytes)
        text = text.left(kMaxPrintedBytes) + "\n# ---- The rest is in the task's timeline ----\n";
}

void Transcript::endWith(StepRecord step, const QString& name, const QByteArray& content)
{
    step.name = name;
    std::ignore = m_live.keep(content.size()); // The next job is refused, if this was too much.
    const auto draft = m_live.blobs.draft();
    const auto written = draft.and_then([&](const auto& blob) { return blob->write(content); });
    m_live.endStep(std::move(step), written, written ? *draft : nullptr);
}

} // namespace countersign
