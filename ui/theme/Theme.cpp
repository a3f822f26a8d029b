#include "theme/Theme.h"

#include "theme/Style.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#include <QDBusVariant>
#include <QPalette>
#include <QScreen>
#include <QToolTip>

#include <array>

namespace countersign::ui {

namespace {

constexpr const char* kPortal = "org.freedesktop.portal.Desktop";
constexpr const char* kPortalPath = "/org/freedesktop/portal/desktop";
constexpr const char* kPortalSettings = "org.freedesktop.portal.Settings";
constexpr const char* kAppearance = "org.freedesktop.appearance";
constexpr const char* kColourScheme = "color-scheme";
constexpr uint kPrefersDark = 1;
constexpr qreal kUsualTextPixels = 13;
constexpr qreal kPointsPerInch = 72;

struct Look {
    Scheme shown = Scheme::Light;
    Scheme desktop = Scheme::Light;
    std::optional<Scheme> chosen;
    qreal scale = 0; ///< Of the desktop's text size to the usual one. 0 until the first scheme is applied.
};

Look& look()
{
    static Look current;
    return current;
}

void followDesktop(bool isDarkThere)
{
    look().desktop = isDarkThere ? Scheme::Dark : Scheme::Light;
    chooseScheme(look().chosen);
}

void dressApplication()
{
    QFont font = QApplication::font();
    look().scale = std::max(1.0, QFontInfo(font).pixelSize() / kUsualTextPixels);
    font.setFamilies(QStringList{"Inter"} + font.families());
    font.setPointSizeF(look().scale * kUsualTextPixels * kPointsPerInch
                       / QApplication::primaryScreen()->logicalDotsPerInchY());
    font.setHintingPreference(QFont::PreferVerticalHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    QApplication::setStyle(new ConsoleStyle);
    QApplication::setFont(font);
    QApplication::setFont(fontOf(TextStyle::Medium), "QPushButton");
    QApplication::setFont(fontOf(TextStyle::Medium), "QTabBar");
    QApplication::setFont(fontOf(TextStyle::SmallMedium), "QHeaderView");
}

QPalette paletteOf(const Colours& scheme)
{
    QPalette palette(scheme.page, scheme.page);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, scheme.text);
        palette.setColor(QPalette::Disabled, role, blend(scheme.text, scheme.page, 0.55F));
    }
    for (const auto role : {QPalette::Light, QPalette::Midlight, QPalette::Mid, QPalette::Dark})
        palette.setColor(role, scheme.line);
    palette.setColor(QPalette::Base, scheme.page);
    palette.setColor(QPalette::ToolTipBase, scheme.side);
    palette.setColor(QPalette::AlternateBase, scheme.side);
    palette.setColor(QPalette::PlaceholderText, scheme.dim);
    palette.setColor(QPalette::Link, scheme.link);
    palette.setColor(QPalette::Highlight, scheme.accent);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    return palette;
}

} // namespace

const Colours& paperColours()
{
    static const Colours light{.page = 0xFFFFFF,
                               .side = 0xF6F7F9,
                               .line = 0xE3E6EB,
                               .outline = 0x8A93A1,
                               .hover = 0xEFF1F4,
                               .text = 0x1A1F29,
                               .dim = 0x5F6877,
                               .accent = 0x2F5FE0,
                               .link = 0x2A57D2,
                               .selection = 0xE9EFFF,
                               .good = 0x14703F,
                               .doubtful = 0x8A5300,
                               .bad = 0xB3261E};
    return light;
}

const Colours& colours()
{
    static const Colours dark{.page = 0x16191F,
                              .side = 0x1C2028,
                              .line = 0x2C323D,
                              .outline = 0x6B7585,
                              .hover = 0x262B35,
                              .text = 0xE8EAEE,
                              .dim = 0x9AA3B2,
                              .accent = 0x3566E3,
                              .link = 0x8FB0FF,
                              .selection = 0x232F4D,
                              .good = 0x6FD39A,
                              .doubtful = 0xF0BB5E,
                              .bad = 0xF5918A};
    return look().shown == Scheme::Dark ? dark : paperColours();
}

QColor blend(const QColor& from, const QColor& to, float share)
{
    const auto mix = [=](float a, float b) { return a + (b - a) * share; };
    return QColor::fromRgbF(mix(from.redF(), to.redF()), mix(from.greenF(), to.greenF()),
                            mix(from.blueF(), to.blueF()));
}

QColor colourOf(Tone tone, const Colours& scheme)
{
    constexpr std::array kInks{&Colours::text, &Colours::dim, &Colours::good, &Colours::doubtful,
                               &Colours::bad};
    return scheme.*kInks.at(static_cast<size_t>(tone));
}

QColor washOf(Tone tone)
{
    constexpr std::array<QRgb, 5> kLight{0xE9EFFF, 0xEFF1F4, 0xE3F5E9, 0xFDF1D6, 0xFDE9E7};
    constexpr std::array<QRgb, 5> kDark{0x232F4D, 0x2A303B, 0x173323, 0x3A2D12, 0x40201E};
    return (look().shown == Scheme::Dark ? kDark : kLight).at(static_cast<size_t>(tone));
}

QString marked(Tone tone, const QString& text)
{
    constexpr std::array kSymbols{"", "", "✓ ", "! ", "✕ "};
    return kSymbols.at(static_cast<size_t>(tone)) + text;
}

QFont fontOf(TextStyle style)
{
    constexpr auto kFaces = std::to_array<std::pair<qreal, QFont::Weight>>({{13, QFont::Normal},
                                                                            {13, QFont::Medium},
                                                                            {13, QFont::DemiBold},
                                                                            {12, QFont::Normal},
                                                                            {12, QFont::Medium},
                                                                            {11, QFont::DemiBold},
                                                                            {18, QFont::DemiBold}});
    const auto [pixels, weight] = kFaces.at(static_cast<size_t>(style));
    QFont font = QApplication::font();
    font.setPointSizeF(font.pointSizeF() * pixels / kUsualTextPixels);
    font.setWeight(weight);
    return font;
}

int dp(int pixels)
{
    return qRound(pixels * std::max(1.0, look().scale));
}

void applyScheme(Scheme scheme)
{
    look().shown = scheme;
    if (look().scale == 0)
        dressApplication();
    QPalette palette = paletteOf(colours());
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
    // A chosen row is only tinted, so that the tones in it can still be read.
    palette.setColor(QPalette::Highlight, colours().selection);
    palette.setColor(QPalette::HighlightedText, colours().text);
    for (const char* kind : {"QAbstractItemView", "QMenu", "QMenuBar"})
        QApplication::setPalette(palette, kind);
}

void chooseScheme(std::optional<Scheme> scheme)
{
    look().chosen = scheme;
    applyScheme(scheme.value_or(look().desktop));
}

DesktopScheme::DesktopScheme()
{
    followDesktop(QApplication::palette().window().color().lightnessF() < 0.5F);
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect(kPortal, kPortalPath, kPortalSettings, "SettingChanged", this,
                SLOT(settingChanged(QString, QString, QDBusVariant)));

    QDBusMessage read = QDBusMessage::createMethodCall(kPortal, kPortalPath, kPortalSettings, "Read");
    auto* watcher = new QDBusPendingCallWatcher(bus.asyncCall(read << kAppearance << kColourScheme), this);
    connect(watcher, &QDBusPendingCallWatcher::finished, this, [this, watcher] {
        // Read wraps its value twice.
        if (const QDBusPendingReply<QDBusVariant> reply = *watcher; reply.isValid())
            settingChanged(kAppearance, kColourScheme, reply.value().variant().value<QDBusVariant>());
    });
}

void DesktopScheme::settingChanged(const QString& group, const QString& key, const QDBusVariant& value)
{
    if (group == kAppearance && key == kColourScheme)
        followDesktop(value.variant().toUInt() == kPrefersDark);
}

} // namespace countersign::ui
