#pragma once

#include "inspect/Legibility.h"
#include "inspect/text/Xml.h"

#include <QHash>

namespace countersign {

/// As much of the formatting of Word's text as decides whether it can be seen. What is not set is inherited.
struct RunFormat {
    std::optional<bool> vanishes;
    std::optional<bool> isTiny;
    std::optional<QRgb> colour;
    std::optional<QRgb> shading;
    std::optional<QRgb> highlight;

    /// Takes in an element of a run's, paragraph's or cell's properties.
    void read(std::string_view element, const XmlAttributes& attributes);
    RunFormat over(const RunFormat& base) const;
    /// `page` is what lies behind it all, where that is known.
    bool isUnseen(std::optional<QRgb> page) const;
};

class WordStyles {
public:
    static Result<WordStyles> read(const Zip& zip, const QString& part);

    /// With all that it inherits from other styles.
    RunFormat format(const QString& style) const;
    /// What a paragraph that names no style has.
    RunFormat defaults() const { return format(m_defaultParagraphStyle).over(m_styles.value({}).format); }

private:
    struct Style {
        QString basedOn;
        RunFormat format;
    };
    class Visitor;

    QHash<QString, Style> m_styles; ///< The document's defaults have no name.
    QString m_defaultParagraphStyle;
};

} // namespace countersign
