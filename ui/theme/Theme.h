#pragma once

#include <QColor>
#include <QFont>
#include <QObject>

#include <optional>

class QDBusVariant;

namespace countersign::ui {

/// The colours of one scheme. Ask for them while painting, since the scheme can change at any time.
struct Colours {
    QColor page;
    QColor side; ///< Behind the sidebar, and around a document's pages.
    QColor line;
    QColor outline; ///< Of a box that can be ticked, which has nothing else to show where it is.
    QColor hover;
    QColor text;
    QColor dim;
    QColor accent; ///< A fill, under white text.
    QColor link;
    QColor selection;
    QColor good;
    QColor doubtful;
    QColor bad;
};
const Colours& colours();
/// Those that suit a white page, whatever the scheme.
const Colours& paperColours();

/// What a colour means. It never stands alone: each tone has a symbol too.
enum class Tone : std::uint8_t { Plain, Muted, Good, Warning, Bad };

QColor colourOf(Tone tone, const Colours& scheme = colours());
/// A background on which the tone's own colour can be read.
QColor washOf(Tone tone);
/// "✓ text", "! text" or "✕ text".
QString marked(Tone tone, const QString& text);
QColor blend(const QColor& from, const QColor& to, float share);

/// At the usual text size, a title is 18 pixels, a section's name 11, small text 12 and the rest 13.
enum class TextStyle : std::uint8_t { Body, Medium, Strong, Small, SmallMedium, Section, Title };
QFont fontOf(TextStyle style);
/// A length that is given for the usual text size, grown with the desktop's.
int dp(int pixels);

enum class Scheme : std::uint8_t { Light, Dark };
/// The first call also gives the application its style and font.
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
