#pragma once

#include "inspect/text/Xml.h"

namespace countersign::test {

/// All that a visitor is told of a document, and how the reading ends, as text to be compared.
class XmlEvents final : public XmlVisitor {
public:
    struct Reading {
        bool hasNamespaces = true;
        qsizetype chunkBytes = 1;
        qint64 haltsAfter = -1; ///< So many tags.
    };

    static std::string of(const QByteArray& xml, Reading reading, bool isRepetitive)
    {
        XmlEvents events(reading, isRepetitive);
        const auto read = readXml(
            [&](const ChunkSink& sink) -> Result<> {
                for (qsizetype at = 0; at < xml.size(); at += reading.chunkBytes)
                    TRY(sink(xml.mid(at, reading.chunkBytes)));
                return {};
            },
            events);
        // How much text comes before a fault depends on where expat's input was cut.
        return events.m_log + (read ? events.m_text : "fault: " + read.error().message.toStdString());
    }

    void start(std::string_view element, const XmlAttributes& attributes) override
    {
        noteTag("start", element);
        for (const auto& [name, value, space] : attributes.all())
            note(std::string(name) + std::to_string(static_cast<int>(space)), value);
    }

    void end(std::string_view element, std::string_view text) override
    {
        noteTag("end", element);
        note("of", text);
    }

    void characters(std::string_view text) override { m_text += text; }
    void aside(std::string_view text) override { note("aside", text); }
    bool needsNamespaces() const override { return m_reading.hasNamespaces; }
    bool isRepetitive() const override { return m_isRepetitive; }

private:
    XmlEvents(Reading reading, bool isRepetitive)
        : m_reading(reading)
        , m_isRepetitive(isRepetitive)
    {
    }

    void note(std::string_view what, std::string_view text)
    {
        m_log.append(std::exchange(m_text, {}))
            .append("\1")
            .append(what)
            .append("\2")
            .append(text)
            .append("\n");
    }

    void noteTag(std::string_view kind, std::string_view element)
    {
        note(kind, element);
        note(std::to_string(extent().first), std::to_string(extent().second));
        if (m_reading.haltsAfter-- == 0)
            halt = Error{ErrorCode::Cancelled, {}};
    }

    Reading m_reading;
    bool m_isRepetitive;
    std::string m_log;
    std::string m_text;
};

} // namespace countersign::test
