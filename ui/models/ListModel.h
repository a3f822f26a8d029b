#pragma once

#include "connection/Link.h"
#include "connection/Throttle.h"
#include "theme/Theme.h"

#include <QAbstractTableModel>

namespace countersign::ui {

/// One of the executor's lists, in its order. It follows changes without losing the selection, and fetches
/// later pages as they are scrolled to. This half knows its records only by their keys: see RecordModel.
class ListModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// The tone of a cell that is drawn as a chip.
    static constexpr int kChipRole = Qt::UserRole + 100;

    const QStringList& keys() const { return m_keys; }
    /// In characters.
    virtual int widthOf(int column) const = 0;
    virtual QString textAt(int row, int column) const = 0;
    virtual bool hasMore() const = 0;
    bool isLoaded() const { return m_isLoaded; }
    /// Why the last refresh failed, if it did.
    const std::optional<Error>& problem() const { return m_problem; }

    void refresh();
    /// This record stays, however many newer ones come.
    void keep(const QString& key) { m_keptKey = key; }
    /// Not Qt's `fetchMore`, which a tree view calls whenever a row comes, and so would page through the
    /// whole list.
    void fetchNextPage();
    /// While it is not on show, it follows only changes to the rules.
    void setShown(bool isShown);
    /// For one that feeds a badge: it then follows the rest too, a little behind.
    void followWhileHidden() { m_followsWhileHidden = true; }

    int rowCount(const QModelIndex& parent = {}) const override;

    QVariant data(const QModelIndex& index, int role) const override;

signals:
    void refreshed();

protected:
    ListModel(Link& link, QObject* parent);

    virtual bool isChip(int column) const = 0;
    virtual std::optional<Tone> toneAt(int row, int column) const = 0;
    /// Ends with a call of `settle`, or of `startAgain` if the list is by then another.
    virtual void fetch(qsizetype count, const QString& keptKey) = 0;
    /// With the keys of all that is now held.
    void settle(const Result<QStringList>& fetched);
    void startAgain();
    /// It is now another list.
    void reset();
    Link& link() const { return m_link; }

private:
    void follow(ChangeKind kind);
    void merge(const QStringList& latest);
    void reorder(QStringList order);

    Link& m_link;
    QStringList m_keys;
    QString m_keptKey;
    qsizetype m_wanted;
    std::optional<Error> m_problem;
    bool m_isLoaded = false;
    bool m_isFetching = false;
    bool m_isOvertaken = false; ///< Another fetch must follow the one that is under way.
    bool m_isStale = false;
    bool m_isShown = false;
    bool m_followsWhileHidden = false;
    Throttle m_whileHidden{1500ms, [this] { refresh(); }};
};

} // namespace countersign::ui
