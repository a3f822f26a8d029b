#include "review/EvidenceSide.h"

#include "base/Tr.h"
#include "preview/PictureCanvas.h"
#include "widgets/Card.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/Paragraph.h"

#include <QBoxLayout>
#include <QPainter>
#include <QStackedWidget>

namespace countersign::ui {

/// A cutting from a page, whole and on its own paper.
class EvidenceSide::Passage : public QWidget {
public:
    void display(const Picture& picture)
    {
        m_image = imageOf(picture);
        update();
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QRect area(QPoint(), m_image.size().scaled(size().boundedTo(m_image.size()), Qt::KeepAspectRatio));
        area.moveCenter(rect().center());
        QImage fitted = m_image.scaled(area.size() * devicePixelRatioF(), Qt::IgnoreAspectRatio,
                                       Qt::SmoothTransformation);
        fitted.setDevicePixelRatio(devicePixelRatioF());
        QPainter painter(this);
        painter.fillRect(rect(), paperColours().page);
        painter.drawImage(area.topLeft(), fitted);
    }

private:
    QImage m_image;
};

EvidenceSide::EvidenceSide(const QString& name, ExcerptView::Form form, QWidget* control)
    : m_title(new Label({}, TextStyle::Strong))
    , m_place(named(new Label({}, TextStyle::Small, Tone::Muted), name + "Place",
                    Tr::tr("Where the value stands")))
    , m_remark(named(new Paragraph, name + "Remark", Tr::tr("What the evidence says of this row")))
    , m_remarkRow(padded(columnOf({m_remark}), {20, 6, 20, 6}))
    , m_record(new ExcerptView(name + "Record", Tr::tr("The record that has this row's value"), form))
    , m_picture(named(new Passage, name + "Page", Tr::tr("The source as it looked")))
    , m_content(new QStackedWidget)
{
    setProperty("isVerbatim", true);
    m_title->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    m_content->addWidget(new QWidget);
    m_content->addWidget(m_record);
    m_content->addWidget(m_picture);
    m_content->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* card = new Card;
    card->layout()->setContentsMargins(1, dp(6), 1, dp(6));
    card->body()->setSpacing(0);
    card->body()->addWidget(m_remarkRow);
    card->body()->addWidget(m_content, 1);

    QWidget* line = rowOf({m_title, m_place, nullptr, control});
    line->setFixedHeight(dp(28));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(dp(6));
    layout->addWidget(line);
    layout->addWidget(card, 1);
}

void EvidenceSide::setTitle(const QString& title, const QString& place)
{
    m_title->display(title);
    m_place->display(place);
}

void EvidenceSide::forgetPlace()
{
    m_place->display({});
}

void EvidenceSide::remark(const QString& words, Tone tone)
{
    m_remark->display(words, tone);
    m_remarkRow->setVisible(!words.isEmpty());
}

void EvidenceSide::showRecord(const std::optional<Excerpt>& excerpt)
{
    const bool hasRecord = excerpt && excerpt->hasRecord();
    m_content->setCurrentWidget(hasRecord ? m_record : m_content->widget(0));
    if (hasRecord)
        m_record->display(*excerpt);
}

void EvidenceSide::showPicture(const Picture& picture)
{
    m_content->setCurrentWidget(m_picture);
    m_picture->display(picture);
}

} // namespace countersign::ui
