#include "Walk.h"

namespace countersign::test {

Walk::Walk(quint32 seed, bool hasSmallDisk)
    : m_dice(seed)
    , m_scene(hasSmallDisk)
    , m_history{QString("seed %1").arg(seed)}
{
}

void Walk::walk(int rounds)
{
    for (int count = 0; count < rounds * m_steps.size(); ++count)
        take(m_steps);
    checkPromises();
}

void Walk::take(Deck<Step>& steps)
{
    for (Deck<Step>* deck = &steps; deck == &steps || m_model.isPaused(); deck = &m_stepsInPause) {
        (this->*deck->deal(m_dice))();
        checkReceivers();
    }
}

QString Walk::describe(const Parcel& parcel)
{
    QStringList numbers;
    for (const int file : parcel.files)
        numbers << QString::number(file);
    return numbers.join('+') + " to " + parcel.effect;
}

void Walk::note(const QString& kind, const QString& details)
{
    ++m_tally[kind];
    if (m_model.isDiskFull() && m_scene.disk())
        ++m_tally["full disk, " + kind];
    m_history.append((kind + ' ' + details).trimmed());
}

void Walk::expect(bool isSo, const QString& otherwise) const
{
    if (!isSo)
        throw std::runtime_error(otherwise.toStdString());
}

void Walk::await(const std::function<bool()>& isSo, const QString& otherwise) const
{
    constexpr int kPatienceMs = 60'000;
    expect(QTest::qWaitFor(isSo, kPatienceMs), otherwise);
}

void Walk::agree(const QString& kind, bool mustBeAccepted, const Result<>& outcome)
{
    note(kind + (outcome ? "" : " refused"), outcome ? "" : codeOf(outcome));
    expect(outcome.has_value() == mustBeAccepted, "The model disagrees with that: " + messageOf(outcome));
}

} // namespace countersign::test
