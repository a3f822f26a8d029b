#pragma once

#include "models/RecordModel.h"

#include <QKeyEvent>
#include <QTreeView>

namespace countersign::ui {

/// Shows a RecordModel with one record always current, and says why if there is none.
class RecordView : public QTreeView {
    Q_OBJECT

public:
    RecordView(RecordModel* model, QString ifEmpty, QString ifRefused = {});

    /// Empty if there is none.
    QJsonObject current() const;
    /// Makes a record current, now or as soon as it arrives.
    void reveal(const QString& key);
    /// Leaves no record current until one is chosen.
    void letGo();
    void setIfEmpty(const QString& words) { m_ifEmpty = words; }

signals:
    /// Another record is current, or the list was refreshed.
    void currentRecordChanged();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void settleCurrent();
    void fetchIfAtEnd();
    QString whyEmpty() const;

    RecordModel* m_model;

    QString m_ifEmpty;
    QString m_ifRefused;
    QString m_keyToReveal;
    bool m_isChoiceSeen = false;
    bool m_hasLetGo = false;
};

} // namespace countersign::ui
