#include "preview/RowMarks.h"

#include "base/Tr.h"
#include "base/Units.h"

namespace countersign::ui {

StateWords wordsFor(RowChoice choice)
{
    const std::array<StateWords, 4> words{{{},
                                           {Tr::tr("Accepted"), Tone::Good},
                                           {Tr::tr("Queried"), Tone::Plain},
                                           {Tr::tr("Skipped"), Tone::Muted}}};
    return words.at(static_cast<size_t>(choice));
}

RowMarks::RowMarks(Link& link, QObject* parent)
    : QObject(parent)
    , m_link(link)
{
    connect(&link, &Link::connected, this, &RowMarks::exchangeNext);
}

void RowMarks::display(const Review& review)
{
    using enum ArtifactState;
    const ArtifactState state = review.artifact.state;
    const bool hasRows = !orEmpty(review.artifact.tables).empty() && state != Deleted && state != Checking;
    if (std::exchange(m_file, review.id()) != review.id() || !hasRows) {
        m_sheet = MarkSheet();
        m_history.clear();
        m_waiting = {};
        m_isLoaded = !hasRows;
    }
    m_objection = !hasRows                 ? Tr::tr("This file has no rows to mark.")
                  : review.artifact.report ? Tr::tr("A change set is approved or rejected as a whole.")
                  : state == Returned || state == Rejected || state == Superseded
                      ? Tr::tr("This file is closed already.")
                      : QString();
    m_objectionToQueries = review.returnRefusal.value_or(Error()).message;
    m_wantsLoading = hasRows;
    exchangeNext();
    emit changed();
}

void RowMarks::whenLoaded(const std::function<void()>& act)
{
    if (m_isLoaded)
        act();
    else
        m_waiting = act;
}

QString RowMarks::objectionTo(RowChoice choice) const
{
    return m_objection.isEmpty() && choice == RowChoice::Queried ? m_objectionToQueries : m_objection;
}

bool RowMarks::set(const MarkedRows& changes)
{
    constexpr size_t kMostUndone = 200;
    MarkedRows before;
    before.reserve(changes.size());
    for (const MarkedRow& change : changes) {
        const MarkedRow* mark = m_sheet.find(change.table, change.row);
        before.push_back(mark ? *mark : MarkedRow{change.table, change.row, change.number});
    }
    m_history.push_back(std::move(before));
    const bool isSet = amend(changes);
    if (!isSet) {
        m_history.pop_back();
        emit changed();
    } else if (m_history.size() > kMostUndone) {
        m_history.pop_front();
    }
    return isSet;
}

bool RowMarks::amend(const MarkedRows& changes)
{
    if (const Result<> applied = m_sheet.apply(changes); !applied) {
        emit told(applied.error().message, Tone::Warning);
        return false;
    }
    // The first may be on its way already.
    if (m_unsent.size() > 1 && m_unsent.back().id == m_file
        && std::ssize(m_unsent.back().marks) < MarkSheet::kMaxMarks)
        m_unsent.back().marks.insert(m_unsent.back().marks.end(), changes.begin(), changes.end());
    else
        m_unsent.push_back({m_file, changes});
    exchangeNext();
    emit changed();
    return true;
}

void RowMarks::acceptProven(qint64 table)
{
    const auto accept = [this](const MarkedRows& proven) {
        const MarkedRows fresh = whereUndecided(proven, m_sheet);
        if (fresh.empty())
            emit told(Tr::tr("Each proven change has its mark already."), Tone::Plain);
        else if (set(fresh))
            emit told(Tr::tr("You accepted %1.").arg(counted(std::ssize(fresh), "proven change")),
                      Tone::Good);
    };
    m_link.run(
        this, [file = m_file, table](Client& client) { return provenChangesOf(client, file, table); },
        [this, file = m_file, accept](const Result<MarkedRows>& proven) {
            if (!proven)
                emit told(proven.error().message, Tone::Bad);
            else if (file == m_file)
                whenLoaded([accept, rows = *proven] { accept(rows); });
        });
}

MarkedRows RowMarks::undo()
{
    if (m_history.empty())
        return {};
    MarkedRows before = std::move(m_history.back());
    m_history.pop_back();
    amend(before);
    return before;
}

void RowMarks::exchangeNext()
{
    if (m_isExchanging || (m_unsent.empty() && !m_wantsLoading))
        return;
    m_isExchanging = true;
    m_unsent.empty() ? load() : sendNext();
}

void RowMarks::sendNext()
{
    m_link.run(
        this, [asked = m_unsent.front()](Client& client) { return client.ask(asked); },
        [this](const Result<Nothing>& kept) {
            m_isExchanging = false;
            if (!kept && !m_link.isConnected()) {
                emit told(Tr::tr("Your last marks are not saved yet. They will be once Countersign is back."),
                          Tone::Warning);
                return;
            }
            m_unsent.pop_front();
            if (!kept) {
                m_wantsLoading = true;
                emit told(Tr::tr("Your last marks were not saved. %1").arg(kept.error().message), Tone::Bad);
            }
            exchangeNext();
        });
}

void RowMarks::load()
{
    m_wantsLoading = false;
    m_link.run(
        this, [file = m_file](Client& client) { return fetchMarks(client, file); },
        [this, file = m_file](const Result<MarkSheet>& kept) {
            m_isExchanging = false;
            if (file != m_file) {
                exchangeNext();
            } else if (!m_unsent.empty() || (!kept && !m_link.isConnected())) {
                m_wantsLoading = true; // This answer lacks what has been marked meanwhile.
                if (m_link.isConnected())
                    exchangeNext();
            } else {
                if (kept)
                    m_sheet = *kept;
                else
                    emit told(Tr::tr("Your marks cannot be shown. %1").arg(kept.error().message), Tone::Bad);
                m_isLoaded = true;
                emit changed();
                if (const auto act = std::exchange(m_waiting, {}))
                    act();
                exchangeNext();
            }
        });
}

} // namespace countersign::ui
