#pragma once

#include "models/RecordModel.h"
#include "widgets/EmptyState.h"

#include <QKeyEvent>
#include <QTreeView>

namespace countersign::ui {

/// Shows a ListModel with one record always current, and says why if there is none.
class RecordView : public QTreeView {
    Q_OBJECT

public:
    RecordView(ListModel* model, QString ifEmpty, QString ifRefused = {});

    /// Makes a record current, now or as soon as it arrives.
    void reveal(const QString& key);
    /// Leaves no record current until one is chosen.
    void letGo();
    /// The first sentence is the title.
    void setIfEmpty(const QString& words);
    /// What an empty list offers. It is left out while the command cannot be used.
    void offerIfEmpty(Icon icon, QAction* command = nullptr);

signals:
    /// Another record is current, or the list was refreshed.
    void currentRecordChanged();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                 const QModelIndex& index) const override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void settleCurrent();
    void fetchIfAtEnd();
    void explainIfEmpty();

    ListModel* m_model;

    QString m_ifEmpty;
    QString m_ifRefused;
    EmptyState* m_empty;
    std::optional<Icon> m_emptyIcon;
    QAction* m_emptyCommand = nullptr;
    QString m_keyToReveal;
    bool m_isChoiceSeen = false;
    bool m_hasLetGo = false;
};

/// A view with a model of its own.
template <class Request>
class RecordList : public RecordView {
public:
    using Model = RecordModel<Request>;

    RecordList(Link& link, const typename Model::Columns& columns, const QString& ifEmpty,
               const QString& ifRefused = {})
        : RecordView(new Model(link, columns), ifEmpty, ifRefused)
    {
        model()->setParent(this);
    }

    Model* records() const { return static_cast<Model*>(model()); }

    std::optional<ItemOf<Request>> current() const
    {
        return currentIndex().isValid() ? std::optional(records()->at(currentIndex().row())) : std::nullopt;
    }
};

} // namespace countersign::ui
