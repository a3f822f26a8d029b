#include "theme/Icons.h"

#include "theme/Theme.h"

#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>
#include <QPixmap>

namespace countersign::ui {

namespace {

constexpr qreal kIconGrid = 24;

/// Strokes are parted by semicolons. Each is a line through points, or "o" and a circle's centre and radius.
constexpr auto kStrokes = std::to_array<const char*>({
    "3 13 6 5 18 5 21 13 21 19 3 19 3 13 8 13 10 16 14 16 16 13 21 13", // Review
    "12 3 20 6 20 12 17.5 17.5 12 21 6.5 17.5 4 12 4 6 12 3;12 8 12 12.5;12 16 12 16.1", // Quarantine
    "21 3 14 21 10.5 13.5 3 10 21 3 10.5 13.5", // Deliveries
    "3 5 21 5 21 19 3 19 3 5;7 9.5 10 12 7 14.5;13 15 17 15", // Tasks
    "4 8 20 8;16 4 20 8 16 12;20 16 4 16;8 12 4 16 8 20", // Comparisons
    "5 21 5 4 19 4 16 8.5 19 13 5 13", // Requests
    "5 3 14 3 19 8 19 21 5 21 5 3;9 12 15 12;9 16 15 16", // Policies
    "o 12 8 4;4 21 5 17 9 15 15 15 19 17 20 21", // People
    "4 6 4.1 6;9 6 20 6;4 12 4.1 12;9 12 20 12;4 18 4.1 18;9 18 20 18", // Audit
    "6 6 18 18;18 6 6 18", // Reject
    "9 4 4 9 9 14;4 9 16 9 20 13 20 16 16 20 11 20", // Return
    "9 5 9 19;15 5 15 19", // Pause
    "12 5 12 19;5 12 19 12", // Add
    "4 20 5 15 16 4 20 8 9 19 4 20;13.5 6.5 17.5 10.5", // Edit
    "o 8 16 4;11 13 20 4;16 8 19 11", // Key
    "o 10.5 10.5 6.5;15.5 15.5 20 20", // Search
    "4 5 20 5 14 13 14 19 10 21 10 13 4 5", // Filter
    "12 4 12 15;8 11 12 15 16 11;4 16 4 20 20 20 20 16", // Export
    "o 12 12 9;12 7 12 12 15.5 14", // Story
    "4 10.5 12 3.5 20 10.5 20 20.5 14.5 20.5 14.5 14.5 9.5 14.5 9.5 20.5 4 20.5 4 10.5", // Home
    "5 3 14 3 19 8 19 21 5 21 5 3;14 3 14 8 19 8", // File
    "3 5 9.5 5 11.5 8 21 8 21 19 3 19 3 5", // Folder
    "o 12 12 9;9.3 9.5 10.5 7.7 13.3 7.5 14.7 9.5 12 12.3 12 13.5;12 16.8 12 16.9", // Help
    "o 5 12 0.8;o 12 12 0.8;o 19 12 0.8", // More
    "5 8 19 8 19 19 5 19 5 8;12 8 12 4;9.5 12.5 9.5 14;14.5 12.5 14.5 14", // Agent
});

class StrokeEngine : public QIconEngine {
public:
    explicit StrokeEngine(Icon icon)
    {
        for (const QString& stroke : QString(kStrokes.at(static_cast<size_t>(icon))).split(';')) {
            const QStringList words = stroke.split(' ');
            const auto point
                = [&](qsizetype at) { return QPointF(words[at].toDouble(), words[at + 1].toDouble()); };
            if (words.first() == "o") {
                m_path.addEllipse(point(1), words[3].toDouble(), words[3].toDouble());
                continue;
            }
            m_path.moveTo(point(0));
            for (qsizetype at = 2; at < words.size(); at += 2)
                m_path.lineTo(point(at));
        }
    }

    QIconEngine* clone() const override { return new StrokeEngine(*this); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State) override
    {
        // A button asks for the active one, having set the pen for its words.
        const QColor colour = mode == QIcon::Active     ? painter->pen().color()
                              : mode == QIcon::Disabled ? colours().outline
                                                        : colours().dim;
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(rect.topLeft());
        painter->scale(rect.width() / kIconGrid, rect.height() / kIconGrid);
        painter->strokePath(m_path, QPen(colour, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap drawn(size);
        drawn.fill(Qt::transparent);
        QPainter painter(&drawn);
        painter.setPen(colours().text);
        paint(&painter, drawn.rect(), mode, state);
        return drawn;
    }

private:
    QPainterPath m_path;
};

} // namespace

QIcon iconOf(Icon icon)
{
    return QIcon(new StrokeEngine(icon));
}

} // namespace countersign::ui
