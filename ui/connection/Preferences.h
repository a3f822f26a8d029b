#pragma once

#include "platform/Home.h"

#include <QJsonObject>
#include <QSettings>
#include <QWidget>

namespace countersign::ui {

/// How one person likes the console, and what they have typed but not sent. It is kept in the home, and the
/// executor never reads it.
class Preferences : public QSettings {
public:
    /// With no person, those of the window itself.
    explicit Preferences(const Home& home, const QString& person = {});

    QJsonObject object(const QString& key) const;
    /// An empty one is forgotten.
    void setObject(const QString& key, const QJsonObject& object);

    /// Where the set-up was told to deliver, which later forms offer.
    QString usualInbox() const;
    void setUsualInbox(const QString& folder) { setValue("inbox", folder); }

    /// Restores the splitters and the lists' columns in a screen, and keeps each later change to them.
    void rememberLayoutOf(QWidget* screen);
};

} // namespace countersign::ui
