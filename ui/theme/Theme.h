#pragma once

#include <QColor>
#include <QObject>
#include <QPalette>

#include <optional>

class QDBusVariant;

namespace countersign::ui {

/// What a colour means. It never stands alone: each tone has a symbol too.
enum class Tone : std::uint8_t { Plain, Muted, Good, Warning, Bad };

QColor colourOf(Tone tone, const QPalette& palette);
/// A background that is washed with the tone.
QColor washOf(Tone tone, const QPalette& palette);
/// "✓ text", "! text" or "✕ text".
QString marked(Tone tone, const QString& text);

enum class Scheme : std::uint8_t { Light, Dark };
void applyScheme(Scheme scheme);
/// A person's own choice, which the desktop does not override. With none, the desktop's holds again.
void chooseScheme(std::optional<Scheme> scheme);

/// Keeps the application light or dark with the desktop, which Qt 6.4 does not do by itself outside KDE.
class DesktopScheme : public QObject {
    Q_OBJECT

public:
    DesktopScheme();

private slots:
    void settingChanged(const QString& group, const QString& key, const QDBusVariant& value);
};

} // namespace countersign::ui
