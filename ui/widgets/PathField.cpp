#include "widgets/PathField.h"

#include "base/Tr.h"
#include "widgets/Paragraph.h"

#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QPushButton>

namespace countersign::ui {

PathField::PathField(Kind kind, const QString& objectName, const QString& spokenName, const QString& hint)
    : m_edit(named(new QLineEdit, objectName, spokenName))
{
    setFocusProxy(m_edit);
    m_edit->setPlaceholderText(hint);
    auto* browse = named(new QPushButton(Tr::tr("Browse…")), {}, Tr::tr("Browse for %1").arg(spokenName));
    browse->setAutoDefault(false);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_edit, 1);
    layout->addWidget(browse);
    connect(m_edit, &QLineEdit::editingFinished, this, &PathField::chosen);
    connect(browse, &QPushButton::clicked, this, [=, this] {
        auto* dialog = new QFileDialog(this, Tr::tr("Choose %1").arg(spokenName), path());
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setFileMode(kind == Kind::File ? QFileDialog::ExistingFile : QFileDialog::Directory);
        connect(dialog, &QFileDialog::fileSelected, this, &PathField::setPath);
        connect(dialog, &QFileDialog::fileSelected, this, &PathField::chosen);
        dialog->open();
    });
}

QString PathField::path() const
{
    const QString typed = text();
    if (typed.isEmpty())
        return {};
    return QFileInfo(typed.startsWith("~/") ? QDir::homePath() + typed.mid(1) : typed).absoluteFilePath();
}

void PathField::setPath(const QString& path)
{
    m_edit->setText(path);
}

QString PathField::text() const
{
    return m_edit->text().trimmed();
}

void PathField::setHint(const QString& hint)
{
    m_edit->setPlaceholderText(hint);
}

QFileDialog* chooseFileToSave(QWidget* parent, const QString& title, const QString& name,
                              const std::function<void(const QString& path)>& chosen)
{
    auto* dialog = new QFileDialog(parent, title, name);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
    dialog->open();
    return dialog;
}

} // namespace countersign::ui
