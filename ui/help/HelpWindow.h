#pragma once

#include "help/Manual.h"

#include <QDialog>

class QListWidget;
class QTextBrowser;

namespace countersign::ui {

/// The keys that work on the screen behind it, and the manual. It can stay open beside the console.
class HelpWindow : public QDialog {
public:
    HelpWindow(QWidget* parent, const QList<QAction*>& commands);

protected:
    void changeEvent(QEvent* event) override;

private:
    void narrow(const QString& words);
    void follow(const QUrl& link);
    void showPage();

    std::vector<ManualPage> m_pages;
    QListWidget* m_list;
    QTextBrowser* m_page;
    QString m_sought;
};

} // namespace countersign::ui
