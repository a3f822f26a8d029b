#include "theme/Style.h"

#include "theme/ButtonPainting.h"
#include "theme/Painting.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QPainter>
#include <QStyleOption>
#include <QTextEdit>
#include <QTime>
#include <QTimer>

namespace countersign::ui {

namespace {

void paintField(QPainter* painter, const QStyleOption& option)
{
    const bool isEnabled = option.state.testFlag(QStyle::State_Enabled);
    const bool isActive = isEnabled && option.state.testFlag(QStyle::State_HasFocus);
    paintBox(painter, option.rect, kControlRadius, isEnabled ? colours().page : colours().side,
             isActive ? colours().link : blend(colours().line, colours().outline, 0.25F));
}

void paintLineUnder(QPainter* painter, const QRect& rect)
{
    painter->fillRect(rect.left(), rect.bottom(), rect.width(), 1, colours().line);
}

void paintTab(QPainter* painter, const QStyleOptionTab& tab)
{
    const bool isChosen = tab.state.testFlag(QStyle::State_Selected);
    const bool isHot = isChosen || tab.state.testFlag(QStyle::State_MouseOver);
    const QRect words = tab.rect.adjusted(dp(8), 0, -dp(8), 0);
    painter->save();
    painter->setPen(isHot ? colours().text : colours().dim);
    painter->drawText(words, Qt::AlignCenter | Qt::TextHideMnemonic, tab.text);
    painter->restore();
    if (isChosen)
        painter->fillRect(words.left(), words.bottom() - 1, words.width(), 2, colours().accent);
    if (showsFocus(tab))
        paintFocusRing(painter, tab.rect.adjusted(0, dp(3), 0, -dp(4)));
}

void paintScrollBar(QPainter* painter, const QStyleOptionSlider& bar, const QRect& slider)
{
    painter->fillRect(bar.rect, colours().page);
    const bool isHot = bar.state.testAnyFlags(QStyle::State_MouseOver | QStyle::State_Sunken);
    if (bar.minimum < bar.maximum)
        paintBox(painter, slider.adjusted(2, 2, -2, -2), dp(3),
                 blend(colours().line, colours().outline, isHot ? 1.0F : 0.5F));
}

/// With no known end, a stretch of it goes to and fro.
void paintProgress(QPainter* painter, const QStyleOptionProgressBar& bar)
{
    QRect done = bar.rect;
    if (bar.maximum > bar.minimum) {
        done.setWidth(QStyle::sliderPositionFromValue(bar.minimum, bar.maximum,
                                                      std::max(bar.progress, bar.minimum), done.width()));
    } else {
        constexpr int kSweepMs = 1200;
        const int phase = std::abs(QTime::currentTime().msecsSinceStartOfDay() % (2 * kSweepMs) - kSweepMs);
        done.setWidth(bar.rect.width() / 4);
        done.translate((bar.rect.width() - done.width()) * phase / kSweepMs, 0);
        if (auto* widget = qobject_cast<QWidget*>(bar.styleObject))
            QTimer::singleShot(33, widget, qOverload<>(&QWidget::update));
    }
    paintBox(painter, done, 2, colours().accent);
}

/// A scroll bar has no arrows, so its slider runs the whole length.
QRect partOfScrollBar(const QStyleOptionSlider& bar, QStyle::SubControl part)
{
    const bool isAcross = bar.orientation == Qt::Horizontal;
    const int length = isAcross ? bar.rect.width() : bar.rect.height();
    const qint64 span = std::max<qint64>(1, static_cast<qint64>(bar.maximum) - bar.minimum + bar.pageStep);
    const int size = std::min(
        length, std::max(dp(28), static_cast<int>(static_cast<qint64>(length) * bar.pageStep / span)));
    const int start = QStyle::sliderPositionFromValue(bar.minimum, bar.maximum, bar.sliderPosition,
                                                      length - size, bar.upsideDown);
    const auto stretch = [&](int from, int to) {
        return QStyle::visualRect(bar.direction, bar.rect,
                                  isAcross ? QRect(from, 0, to - from, bar.rect.height())
                                           : QRect(0, from, bar.rect.width(), to - from));
    };
    switch (part) {
    case QStyle::SC_ScrollBarGroove:
        return stretch(0, length);
    case QStyle::SC_ScrollBarSlider:
        return stretch(start, start + size);
    case QStyle::SC_ScrollBarSubPage:
        return stretch(0, start);
    case QStyle::SC_ScrollBarAddPage:
        return stretch(start + size, length);
    default:
        return {};
    }
}

} // namespace

ConsoleStyle::ConsoleStyle()
    : QProxyStyle("Fusion")
{
}

void ConsoleStyle::polish(QWidget* widget)
{
    QProxyStyle::polish(widget);
    if (auto* header = qobject_cast<QHeaderView*>(widget))
        header->setHighlightSections(false);
}

void ConsoleStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                                 const QWidget* widget) const
{
    const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
    switch (element) {
    case PE_PanelButtonTool:
        paintButtonPanel(painter, *option,
                         option->state.testFlag(State_AutoRaise) ? ButtonLook::Quiet : lookOf(widget));
        break;
    case PE_PanelLineEdit:
        if (frame && frame->lineWidth > 0)
            paintField(painter, *option);
        break;
    case PE_Frame:
    case PE_FrameGroupBox:
        paintBox(painter, option->rect, kControlRadius, element == PE_Frame ? colours().page : QColor(),
                 option->state.testFlag(State_HasFocus) && element == PE_Frame ? colours().link
                                                                               : colours().line);
        break;
    case PE_PanelMenu:
        paintBox(painter, option->rect, 0, colours().page, blend(colours().line, colours().outline, 0.4F));
        break;
    case PE_FrameTabWidget:
        painter->fillRect(option->rect.left(), option->rect.top(), option->rect.width(), 1, colours().line);
        break;
    case PE_FrameTabBarBase:
        paintLineUnder(painter, option->rect);
        break;
    case PE_FrameFocusRect:
        if (option->state.testFlag(State_KeyboardFocusChange))
            paintBox(painter, option->rect, 3, {}, colours().link);
        break;
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck:
    case PE_IndicatorRadioButton:
        paintTick(painter, *option, element == PE_IndicatorRadioButton);
        break;
    case PE_IndicatorBranch:
        if (option->state.testFlag(State_Children))
            paintChevron(painter, option->rect,
                         option->state.testFlag(State_Open) ? Qt::DownArrow : Qt::RightArrow, colours().dim);
        break;
    case PE_IndicatorHeaderArrow:
        if (const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option))
            paintChevron(painter, option->rect,
                         header->sortIndicator == QStyleOptionHeader::SortUp ? Qt::DownArrow : Qt::UpArrow,
                         colours().dim);
        break;
    case PE_FrameMenu:
    case PE_FrameLineEdit:
    case PE_PanelScrollAreaCorner:
        break;
    default:
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void ConsoleStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                               const QWidget* widget) const
{
    const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
    const auto* tab = qstyleoption_cast<const QStyleOptionTab*>(option);
    const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option);
    if (element == CE_PushButton && button) {
        paintButtonPanel(painter, *button, lookOf(widget));
        paintButtonLabel(painter, *button, widget);
    } else if (element == CE_TabBarTab && tab) {
        paintTab(painter, *tab);
    } else if (element == CE_HeaderSection || element == CE_HeaderEmptyArea) {
        painter->fillRect(option->rect, colours().page);
        if (element == CE_HeaderSection || option->state.testFlag(State_Horizontal))
            paintLineUnder(painter, option->rect);
    } else if (element == CE_HeaderLabel && header) {
        painter->save();
        painter->setPen(colours().dim);
        painter->drawText(header->rect, static_cast<int>(header->textAlignment) | Qt::TextSingleLine,
                          header->fontMetrics.elidedText(header->text, Qt::ElideRight, header->rect.width()));
        painter->restore();
    } else if (const auto* box = qstyleoption_cast<const QStyleOptionComboBox*>(option);
               box && element == CE_ComboBoxLabel) {
        QStyleOptionComboBox fitted = *box;
        fitted.currentText = box->fontMetrics.elidedText(
            box->currentText, Qt::ElideRight,
            subControlRect(CC_ComboBox, box, SC_ComboBoxEditField, widget).width() - 2);
        QProxyStyle::drawControl(element, &fitted, painter, widget);
    } else if (element == CE_Splitter) {
        painter->fillRect(option->rect, colours().line);
    } else if (element == CE_ProgressBarGroove) {
        paintBox(painter, option->rect, 2, colours().line);
    } else if (const auto* bar = qstyleoption_cast<const QStyleOptionProgressBar*>(option);
               bar && element == CE_ProgressBarContents) {
        paintProgress(painter, *bar);
    } else {
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void ConsoleStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                      QPainter* painter, const QWidget* widget) const
{
    const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option);
    const auto* tool = qstyleoption_cast<const QStyleOptionToolButton*>(option);
    const auto chevron = [&](SubControl part, Qt::ArrowType direction) {
        if (const QRect area = subControlRect(control, option, part, widget); !area.isEmpty())
            paintChevron(painter, area, direction, colours().dim);
    };
    if (control == CC_ScrollBar && bar) {
        paintScrollBar(painter, *bar, partOfScrollBar(*bar, SC_ScrollBarSlider));
    } else if (control == CC_ComboBox) {
        paintField(painter, *option);
        chevron(SC_ComboBoxArrow, Qt::DownArrow);
    } else if (control == CC_SpinBox) {
        paintField(painter, *option);
        chevron(SC_SpinBoxUp, Qt::UpArrow);
        chevron(SC_SpinBoxDown, Qt::DownArrow);
    } else if (control == CC_ToolButton && tool) {
        // Qt takes a button that owns its shortcut's action for one with a menu, and would draw an arrow on
        // it.
        QStyleOptionToolButton plain = *tool;
        plain.features.setFlag(QStyleOptionToolButton::HasMenu, false);
        QProxyStyle::drawComplexControl(control, &plain, painter, widget);
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

QSize ConsoleStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                                     const QWidget* widget) const
{
    if (const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
        button && type == CT_PushButton)
        return sizeOfButton(*button, widget);
    const QSize usual = QProxyStyle::sizeFromContents(type, option, size, widget);
    const auto* item = qstyleoption_cast<const QStyleOptionMenuItem*>(option);
    switch (type) {
    case CT_LineEdit:
    case CT_ComboBox:
    case CT_SpinBox:
        return {usual.width() + dp(12), std::max(size.height(), dp(30))};
    case CT_ToolButton:
        return usual.expandedTo({dp(30), dp(30)});
    case CT_TabBarTab:
        return {size.width(), dp(34)};
    case CT_HeaderSection:
        return (usual + QSize(dp(4), 0)).expandedTo({0, dp(30)});
    case CT_ItemViewItem:
        return usual.expandedTo({0, dp(26)});
    case CT_MenuItem:
        return item && item->menuItemType == QStyleOptionMenuItem::Separator ? usual
                                                                             : usual.expandedTo({0, dp(28)});
    default:
        return usual;
    }
}

QRect ConsoleStyle::subElementRect(SubElement element, const QStyleOption* option,
                                   const QWidget* widget) const
{
    const QRect usual = QProxyStyle::subElementRect(element, option, widget);
    const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
    if (element == SE_LineEditContents && frame && frame->lineWidth > 0)
        return usual.adjusted(dp(6), 0, -dp(6), 0);
    if (element == SE_TabWidgetTabBar) // So that the first tab's words line up with the title above.
        return usual.translated(dp(12), 0).intersected(option->rect);
    return usual;
}

QRect ConsoleStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                                   const QWidget* widget) const
{
    if (const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option);
        bar && control == CC_ScrollBar)
        return partOfScrollBar(*bar, part);
    const QRect usual = QProxyStyle::subControlRect(control, option, part, widget);
    const bool isField = (control == CC_ComboBox && part == SC_ComboBoxEditField)
                         || (control == CC_SpinBox && part == SC_SpinBoxEditField);
    return isField ? usual.adjusted(dp(5), 0, 0, 0) : usual;
}

int ConsoleStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const
{
    switch (metric) {
    case PM_ButtonIconSize:
    case PM_SmallIconSize:
    case PM_IndicatorWidth:
    case PM_IndicatorHeight:
    case PM_ExclusiveIndicatorWidth:
    case PM_ExclusiveIndicatorHeight:
        return dp(16);
    case PM_TabBarTabHSpace:
        return dp(18);
    case PM_ScrollBarExtent:
        return dp(10);
    case PM_LayoutHorizontalSpacing:
    case PM_LayoutVerticalSpacing:
    case PM_CheckBoxLabelSpacing:
    case PM_RadioButtonLabelSpacing:
    case PM_HeaderMargin:
        return dp(8);
    case PM_FocusFrameHMargin: // An item view pads its cells by one more than this.
        return qobject_cast<const QAbstractItemView*>(widget) ? dp(8) - 1 : 2;
    case PM_DefaultFrameWidth: // Or a square viewport would cover the frame's round corners.
        return qobject_cast<const QAbstractScrollArea*>(widget) ? dp(3) : 1;
    case PM_MenuVMargin:
    case PM_MenuHMargin:
    case PM_ToolTipLabelFrameWidth:
        return dp(4);
    case PM_SplitterWidth:
    case PM_TabBarBaseOverlap:
        return 1;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int ConsoleStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                            QStyleHintReturn* returned) const
{
    switch (hint) {
    case SH_Table_GridLineColor:
        return static_cast<int>(colours().line.rgba());
    case SH_ComboBox_Popup:
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText:
        return 0;
    default:
        return QProxyStyle::styleHint(hint, option, widget, returned);
    }
}

} // namespace countersign::ui
