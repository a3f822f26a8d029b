#pragma once

#include "inspect/text/SchemaValues.h"

#include <QUrl>

namespace countersign::json_schema {

/// Finds what a schema's references lead to. Nothing outside its own document is ever fetched.
class Index {
public:
    /// `root` must outlive this.
    explicit Index(const Json& root);

    /// The address of the innermost part with an `$id` that this part lies in.
    const QUrl& baseOf(const Json& schema) const { return m_bases.at(&schema); }
    const Json& target(const Json& from, const std::string& reference);
    /// For `$dynamicRef` and `$recursiveRef`. `scope` is each schema on the way to it, from the root.
    const Json& dynamicTarget(const Json& from, const std::string& reference,
                              const std::vector<const Json*>& scope);

private:
    using Name = std::pair<QUrl, QString>; ///< A base, and an anchor in it or none.

    void add(const Json& schema, QUrl base);

    std::map<const Json*, QUrl> m_bases;
    std::map<Name, const Json*> m_named;
    std::map<Name, const Json*> m_dynamic;
    std::map<const std::string*, const Json*> m_targets;
};

} // namespace countersign::json_schema
