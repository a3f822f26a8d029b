#pragma once

#include "inspect/office/Mentions.h"
#include "inspect/workbook/OdsStyles.h"

#include <set>

namespace countersign {

/// What an element runs, embeds or links to, if anything. The finding has no place.
std::optional<Finding> findingOfOdfElement(std::string_view element, const XmlAttributes& attributes);

/// Reads an OpenDocument part for everything but its sheets' cells, and finds where those are.
class OdfPartVisitor : public XmlVisitor {
public:
    struct TableExtent {
        QString name;
        std::string style;
        qint64 begin = 0;
        qint64 end = 0;
    };

    OdfPartVisitor(QString part, OdsStyles& styles);

    void start(std::string_view element, const XmlAttributes& attributes) override;
    void characters(std::string_view text) override;
    void end(std::string_view element, std::string_view text) override;
    void aside(std::string_view text) override;
    bool isRepetitive() const override { return true; }

    /// Whether this is in an attribute, other than a cell's value.
    bool mentions(const QString& text) const;

    /// Passes on what it found. `textCode` is the finding, if any, that other text in this part is.
    void report(ReaderContext& context, const QString& textCode, const QString& textMessage) const;

    std::vector<TableExtent> tables;
    bool hasDrawings = false;
    qint64 rootTagEnd = 0;
    qint64 rootEndTagBegin = 0;

private:
    /// What some text is part of.
    enum class Role : std::uint8_t { Other, Comment, Change, Drawing, Furniture, Help, Format };
    struct Passage {
        Role role = Role::Other;
        qint64 table = -1;
        QString text;
    };

    void keepSetting(std::string_view value);
    void noteElement(std::string_view element, const XmlAttributes& attributes);
    void note(const QString& code, const QString& message, std::string_view excerpt = {});
    void endPassage();
    Finding placeIn(qint64 table) const;
    bool isInCells() const { return m_tableDepth > 0 && m_roleDepth == 0; }

    QString m_part;
    OdsStyles& m_styles;
    Findings m_findings;
    DefinedNames m_names;
    std::vector<std::string> m_lists;
    std::vector<std::pair<qint64, std::string>> m_altTexts; ///< With their sheets.
    std::vector<Passage> m_passages;
    std::set<std::string, std::less<>> m_settings;
    std::array<std::string_view, 64>
        m_recentSettings; ///< Some of those, by a hash. Every cell has the same few.
    std::string m_text;
    Role m_role = Role::Other;
    int m_depth = 0;
    int m_roleDepth = 0;
    int m_tableDepth = 0;
    bool m_isInSpreadsheet = false;
};

} // namespace countersign
