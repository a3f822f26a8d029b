#pragma once

#include <QWidget>

class QLineEdit;

namespace countersign::ui {

/// A path to type or to browse for.
class PathField : public QWidget {
public:
    enum class Kind : std::uint8_t { File, Folder };

    PathField(Kind kind, const QString& objectName, const QString& spokenName, const QString& hint);
    /// In full, or empty.
    QString path() const;
    void setPath(const QString& path);

private:
    QLineEdit* m_edit;
};

} // namespace countersign::ui
