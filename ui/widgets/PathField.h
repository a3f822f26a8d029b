#pragma once

#include "platform/File.h"

#include <QFileDialog>
#include <QWidget>

class QLineEdit;

namespace countersign::ui {

/// A path to type or to browse for.
class PathField : public QWidget {
    Q_OBJECT

public:
    enum class Kind : std::uint8_t { File, Folder };

    PathField(Kind kind, const QString& objectName, const QString& spokenName, const QString& hint);
    /// In full, or empty.
    QString path() const;
    void setPath(const QString& path);
    /// As it was typed.
    QString text() const;
    void setHint(const QString& hint);

signals:
    /// One was browsed for, or typing has ended.
    void chosen();

private:
    QLineEdit* m_edit;
};

/// Asks where to save a file. `chosen` is not called if that is cancelled.
QFileDialog* chooseFileToSave(QWidget* parent, const QString& title, const QString& name,
                              const std::function<void(const QString& path)>& chosen);

} // namespace countersign::ui
