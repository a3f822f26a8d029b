#include "theme/Theme.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#include <QDBusVariant>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleHintReturn>
#include <QStyleOption>
#include <QStyleOptionComplex>
#include <QStyleOptionToolButton>
#include <QToolButton>
#include <QWidget>

namespace countersign::ui {
namespace {

constexpr const char* kPortal = "org.freedesktop.portal.Desktop";
constexpr const char* kPortalPath = "/org/freedesktop/portal/desktop";
constexpr const char* kPortalSettings = "org.freedesktop.portal.Settings";
constexpr const char* kAppearance = "org.freedesktop.appearance";
constexpr const char* kColourScheme = "color-scheme";
constexpr uint kPrefersDark = 1;

bool isDark(const QPalette& palette)
{
    return palette.window().color().lightness() < 128;
}

QColor blend(const QColor& from, const QColor& to, float share)
{
    const auto mix = [=](float a, float b) { return a + (b - a) * share; };
    return QColor::fromRgbF(mix(from.redF(), to.redF()), mix(from.greenF(), to.greenF()),
                            mix(from.blueF(), to.blueF()));
}

struct SchemeWishes {
    Scheme desktop = Scheme::Light;
    std::optional<Scheme> chosen;
};

SchemeWishes& schemeWishes()
{
    static SchemeWishes wishes;
    return wishes;
}

void followDesktop(bool isDarkThere)
{
    schemeWishes().desktop = isDarkThere ? Scheme::Dark : Scheme::Light;
    chooseScheme(schemeWishes().chosen);
}

/// Fusion draws outlines darker than the window, which in the dark leaves a field or an empty box with none.
class ConsoleStyle : public QProxyStyle {
public:
    ConsoleStyle()
        : QProxyStyle("Fusion")
    {
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        const QPalette& palette = option->palette;
        if (element == PE_FrameTabWidget && isDark(palette))
            painter->fillRect(option->rect, palette.window());
        else
            QProxyStyle::drawPrimitive(element, option, painter, widget);
        const bool isOutlined
            = element == PE_FrameTabWidget || element == PE_FrameLineEdit || element == PE_IndicatorCheckBox;
        if (!isOutlined || !isDark(palette) || option->state.testFlag(State_HasFocus))
            return;
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(blend(palette.window().color(), palette.text().color(),
                              element == PE_IndicatorCheckBox ? 0.5F : 0.2F));
        painter->setBrush(Qt::NoBrush);
        painter->drawRoundedRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5), 2, 2);
        painter->restore();
    }

    /// Qt takes a button that owns its shortcut's action for one with a menu, and would draw an arrow on it.
    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override
    {
        const auto* given = qstyleoption_cast<const QStyleOptionToolButton*>(option);
        const auto* button = qobject_cast<const QToolButton*>(widget);
        if (given == nullptr || button == nullptr || button->menu() != nullptr) {
            QProxyStyle::drawComplexControl(control, option, painter, widget);
            return;
        }
        QStyleOptionToolButton plain = *given;
        plain.features.setFlag(QStyleOptionToolButton::HasMenu, false);
        QProxyStyle::drawComplexControl(control, &plain, painter, widget);
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* returned) const override
    {
        if (hint != SH_Table_GridLineColor || option == nullptr || !isDark(option->palette))
            return QProxyStyle::styleHint(hint, option, widget, returned);
        return static_cast<int>(
            blend(option->palette.base().color(), option->palette.text().color(), 0.16F).rgba());
    }

    /// No taller than the text, so that buttons with and without one are alike.
    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override
    {
        return metric == PM_ButtonIconSize ? QFontMetrics(QApplication::font()).height()
                                           : QProxyStyle::pixelMetric(metric, option, widget);
    }
};

} // namespace

QColor colourOf(Tone tone, const QPalette& palette)
{
    const bool dark = isDark(palette);
    switch (tone) {
    case Tone::Muted:
        return blend(palette.text().color(), palette.base().color(), 0.35F);
    case Tone::Good:
        return dark ? 0x6FD08C : 0x17692F;
    case Tone::Warning:
        return dark ? 0xE8BE5A : 0x7D5500;
    case Tone::Bad:
        return dark ? 0xFF9289 : 0xB3261E;
    case Tone::Plain:
        break;
    }
    return palette.text().color();
}

QColor washOf(Tone tone, const QPalette& palette)
{
    if (tone == Tone::Warning && !isDark(palette)) // Its text is too brown to tint with.
        return blend(palette.base().color(), QColor(0xFFC400), 0.2F);
    return blend(palette.base().color(),
                 tone == Tone::Plain ? palette.highlight().color() : colourOf(tone, palette), 0.14F);
}

QString marked(Tone tone, const QString& text)
{
    constexpr std::array kSymbols{"", "", "✓ ", "! ", "✕ "};
    return kSymbols.at(static_cast<size_t>(tone)) + text;
}

void applyScheme(Scheme scheme)
{
    const bool dark = scheme == Scheme::Dark;
    const QColor window = dark ? 0x26292E : 0xF3F4F6;
    const QColor base = dark ? 0x1B1D21 : 0xFFFFFF;
    const QColor text = dark ? 0xE6E8EB : 0x1B1F24;
    QPalette palette(dark ? QColor(0x383C43) : window, window);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, blend(text, window, 0.55F));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::AlternateBase, blend(base, window, 0.55F));
    palette.setColor(QPalette::PlaceholderText, blend(text, base, 0.45F));
    palette.setColor(QPalette::Highlight, dark ? 0x2F63B0 : 0x2563C9);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    if (!dynamic_cast<ConsoleStyle*>(QApplication::style()))
        QApplication::setStyle(new ConsoleStyle);
    QApplication::setPalette(palette);
}

void chooseScheme(std::optional<Scheme> scheme)
{
    schemeWishes().chosen = scheme;
    applyScheme(scheme.value_or(schemeWishes().desktop));
}

DesktopScheme::DesktopScheme()
{
    followDesktop(isDark(QApplication::palette()));
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect(kPortal, kPortalPath, kPortalSettings, "SettingChanged", this,
                SLOT(settingChanged(QString, QString, QDBusVariant)));

    QDBusMessage read = QDBusMessage::createMethodCall(kPortal, kPortalPath, kPortalSettings, "Read");
    auto* watcher = new QDBusPendingCallWatcher(bus.asyncCall(read << kAppearance << kColourScheme), this);
    connect(watcher, &QDBusPendingCallWatcher::finished, this, [this, watcher] {
        if (const QDBusPendingReply<QDBusVariant> reply = *watcher;
            reply.isValid()) // Read wraps its value twice.
            settingChanged(kAppearance, kColourScheme, reply.value().variant().value<QDBusVariant>());
    });
}

void DesktopScheme::settingChanged(const QString& group, const QString& key, const QDBusVariant& value)
{
    if (group == kAppearance && key == kColourScheme)
        followDesktop(value.variant().toUInt() == kPrefersDark);
}

} // namespace countersign::ui
