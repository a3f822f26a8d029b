#include "policies/DestinationEditor.h"

#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"
#include "wording/PlainWords.h"

#include <QLayout>

namespace countersign::ui {

namespace {

/// In the order of the kinds. Another server's tools are asked about apart.
constexpr std::array kDestinationExamples{
    "file:///",   "https://erp.example/reports",          "s3://bucket/folder/?region=eu-west-1",
    "sqlite:///", "postgresql://user@host:5432/database", "smtp://user@mail.example:587"};

bool isTypedInFull(const PathField* field)
{
    return field->text().startsWith('/') || field->text().startsWith("~/");
}

} // namespace

DestinationEditor::DestinationEditor(const Field& field, const QString& name)
    : FieldEditor(field)
    , m_kind(named(new SteadyComboBox, name + " kind", Tr::tr("Kind of destination")))
    , m_folder(new PathField(PathField::Kind::Folder, name, Tr::tr("the folder"), Tr::tr("Choose a folder")))
    , m_file(new PathField(PathField::Kind::File, name, Tr::tr("the database"), Tr::tr("Choose its file")))
    , m_address(named(new QLineEdit, name, Tr::tr("Its address")))
{
    for (const char* example : kDestinationExamples)
        m_kind->addItem(plainDestinationKind(example));
    m_kind->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    layout()->addWidget(columnOf({rowOf({m_kind, nullptr}), m_folder, m_file, m_address}, 6));
    connect(m_kind, &QComboBox::activated, this, [this] {
        showKind();
        emit edited();
    });
    for (const QLineEdit* typed : findChildren<QLineEdit*>(name))
        connect(typed, &QLineEdit::textChanged, this, &FieldEditor::edited);
}

PathField* DestinationEditor::pathField() const
{
    return kind() == DestinationKind::Folder   ? m_folder
           : kind() == DestinationKind::Sqlite ? m_file
                                               : nullptr;
}

QJsonValue DestinationEditor::value() const
{
    const PathField* path = pathField();
    if (!path)
        return valueTyped(m_address->text(), Field::Kind::Text);
    if (!isTypedInFull(path))
        return QJsonValue::Undefined;
    QUrl url(kDestinationExamples.at(m_kind->currentIndex()));
    url.setPath(path->path(), QUrl::DecodedMode);
    return url.scheme() + "://" + url.path(QUrl::FullyEncoded);
}

QString DestinationEditor::complaint() const
{
    const PathField* path = pathField();
    return path && !isTypedInFull(path) ? Tr::tr("Browse for it, or type its full path.") : QString();
}

void DestinationEditor::fill(const QJsonValue& shown)
{
    const QString to = typedFormOf(shown);
    const QUrl url(to);
    const bool isPath = url.authority().isEmpty() && !url.hasQuery() && !url.hasFragment();
    const DestinationKind written
        = kindOfDestination(url).value_or(to.isEmpty() ? DestinationKind::Folder : DestinationKind::Web);
    m_kind->setCurrentIndex(
        static_cast<int>(written == DestinationKind::Tool ? DestinationKind::Web : written));
    m_folder->setPath({});
    m_file->setPath({});
    m_address->setText(pathField() ? QString() : to);
    if (pathField())
        pathField()->setPath(isPath ? url.path() : to);
    showKind();
}

void DestinationEditor::showKind()
{
    QWidget* shown = pathField() ? static_cast<QWidget*>(pathField()) : m_address;
    for (QWidget* each : std::initializer_list<QWidget*>{m_folder, m_file, m_address})
        each->setVisible(each == shown);
    setFocusProxy(shown);
    m_address->setPlaceholderText(
        pathField() ? QString() : Tr::tr("As in %1").arg(kDestinationExamples.at(m_kind->currentIndex())));
}

} // namespace countersign::ui
