#pragma once

#include "inspect/office/Package.h"
#include "inspect/text/Xml.h"

namespace countersign {

// What is said of the same thing in any office format.
constexpr const char* kHasComments = "It has comments, which are easily missed.";
constexpr const char* kHasProperties = "The file's properties travel with it.";
constexpr const char* kHasAttachment = "Another file is embedded in this one.";
constexpr const char* kDrawsOnOthers
    = "It draws on another file or a database, and may keep a copy of what it read.";
constexpr const char* kLinksOutside = "A link leads outside the file.";
constexpr const char* kMayFetch = "Opening the file may fetch this.";
constexpr const char* kOnlyInPrint = "This shows only in print.";
constexpr const char* kShownByNothing = "This text is in the file, but nothing shows it.";

constexpr const char* kPartNotUnderstood
    = "This part is of a kind that is not understood, or nothing in the file refers to it.";

/// Whether a header or footer has only page numbers, dates and the like.
bool isPageFurniture(const QString& text);

/// Searches a part's attributes for leaks, and reports its alt text and XML comments.
class SearchingVisitor : public XmlVisitor {
public:
    SearchingVisitor(ReaderContext& context, const QString& part);

    void start(std::string_view element, const XmlAttributes& attributes) override;
    void aside(std::string_view text) override;

protected:
    ReaderContext& m_context;
    const Finding m_place;
};

/// A part that cannot be shown, and is let pass if it is no larger than such parts are. It is mentioned with
/// `message`, if there is one.
Result<> checkOpaquePart(const Zip& zip, const QString& part, qint64 maxBytes, const QString& message,
                         ReaderContext& context);

/// Holds the file back, once, and checks the part as a file of its own.
Result<> checkUnknownPart(const Zip& zip, const QString& part, ReaderContext& context);

/// The container, the links out of it, and every part that its format's reader has not `alreadyRead`. A part
/// of a kind that is not known is reported, never passed over. Those that were read are still scanned, unless
/// they are `alreadyScanned`.
Result<> checkParts(const Package& package, const QStringList& alreadyRead, ReaderContext& context,
                    const QStringList& alreadyScanned = {});

} // namespace countersign
