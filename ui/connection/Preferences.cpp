#include "connection/Preferences.h"

#include "base/Json.h"
#include "keyring/Keychain.h"
#include "operations/Starters.h"

#include <QDir>
#include <QHeaderView>
#include <QJsonDocument>
#include <QSplitter>
#include <QTreeView>

namespace countersign::ui {

Preferences::Preferences(const Home& home, const QString& person)
    : QSettings(home.file("console.ini"), QSettings::IniFormat)
{
    beginGroup(person.isEmpty() ? "window" : "person-" + person);
}

QJsonObject Preferences::object(const QString& key) const
{
    return QJsonDocument::fromJson(value(key).toByteArray()).object();
}

void Preferences::setObject(const QString& key, const QJsonObject& object)
{
    object.isEmpty() ? remove(key) : setValue(key, compactJson(object));
}

QString Preferences::usualInbox() const
{
    return value("inbox", QDir::home().filePath(kUsualInbox)).toString();
}

void Preferences::rememberLayoutOf(QWidget* screen)
{
    const QString prefix = "layout/" + screen->objectName() + '/';
    for (int count = 0; QSplitter * splitter : screen->findChildren<QSplitter*>()) {
        const QString key = prefix + QString::number(count++);
        splitter->restoreState(value(key).toByteArray());
        connect(splitter, &QSplitter::splitterMoved, this,
                [=, this] { setValue(key, splitter->saveState()); });
    }
    for (const QTreeView* list : screen->findChildren<QTreeView*>()) {
        QHeaderView* header = list->header();
        const auto keyOf
            = [name = prefix + list->objectName()](int column) { return name + QString::number(column); };
        for (int column = 0; column + 1 < header->count(); ++column)
            header->resizeSection(column, value(keyOf(column), header->sectionSize(column)).toInt());
        connect(header, &QHeaderView::sectionResized, this, [=, this](int column, int, int width) {
            if (column + 1 < header->count() && header->sectionResizeMode(column) == QHeaderView::Interactive)
                setValue(keyOf(column), width);
        });
    }
}

} // namespace countersign::ui
