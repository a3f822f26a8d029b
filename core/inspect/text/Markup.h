#pragma once

#include "inspect/ReaderContext.h"

namespace countersign {

/// What HTML and SVG have in common: scripts, and addresses that are followed, fetched or hold a file.
class MarkupCheck {
public:
    using Attributes = std::vector<std::pair<std::string_view, std::string_view>>;

    explicit MarkupCheck(ReaderContext& context)
        : m_context(context)
    {
    }

    /// Names are in lower case, without namespaces.
    Result<> checkElement(std::string_view tag, const Attributes& attributes,
                          const LeakCheck::Locate& locate);
    Result<> checkCss(const QString& css, const LeakCheck::Locate& locate);

private:
    enum class Use : std::uint8_t { Followed, Fetched };
    Result<> checkAddress(const QString& address, Use use, const LeakCheck::Locate& locate);

    ReaderContext& m_context;
    qint64 m_embedded = 0;
};

/// Whether there is anything in it to read.
bool hasWords(std::string_view text);

} // namespace countersign
