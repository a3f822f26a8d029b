#include "http/Proxy.h"

#include "base/Limits.h"
#include "base/Text.h"
#include "platform/File.h"
#include "policy/Section.h"

#include <QFileInfo>
#include <QHostAddress>
#include <QRegularExpression>

namespace countersign {

namespace {

/// Not by Qt alone, which takes "10.1" for a subnet.
std::optional<std::pair<QHostAddress, int>> subnetOf(const QString& entry)
{
    static const QRegularExpression form(R"(\A(\d+(\.\d+){3}|[\da-f]*:[\da-f:.]+)(/\d+)?\z)");
    const auto subnet = QHostAddress::parseSubnet(entry);
    return form.match(entry).hasMatch() && subnet.second >= 0 ? std::optional(subnet) : std::nullopt;
}

/// In the form that hosts have in a Url, or empty if it is not one.
QString directEntry(const QString& written)
{
    static const QRegularExpression name(R"(\A(\*\.)?([^\s*/:?#@,;\\]+)\z)");
    if (subnetOf(written.toLower()))
        return written.toLower();
    const auto parts = name.match(written);
    const auto url = Url::parse("http://" + parts.captured(2));
    return parts.hasMatch() && url && url->address().isEmpty() ? parts.captured(1) + url->host() : QString();
}

std::optional<Url> proxyAddressIn(const Section& root)
{
    static const QRegularExpression withPort(R"(\Ahttps?://[^/?#]+:\d+/?\z)");
    root.require("address");
    const auto url = Url::parse(root.text("address"));
    if (url && withPort.match(root.text("address")).hasMatch())
        return *url;
    if (root.text("address").contains('@'))
        root.complain("address", "must not hold a login. Set user and password instead.");
    else if (root.has("address"))
        root.complain("address",
                      "must be a scheme, a host and a port, such as \"http://proxy.example:3128\".");
    return std::nullopt;
}

bool isOnThisMachine(const QString& host)
{
    return host == "localhost" || host.endsWith(".localhost") || QHostAddress(host).isLoopback();
}

QString bareHostOf(const Url& url)
{
    return url.address().isEmpty() ? url.host() : url.address();
}

bool isCoveredBy(const QString& host, const QString& entry)
{
    if (const auto subnet = subnetOf(entry))
        return QHostAddress(host).isInSubnet(*subnet);
    return entry.startsWith("*.") ? host.endsWith(entry.mid(1)) : host == entry;
}

} // namespace

Result<Proxy> Proxy::parse(const QString& toml)
{
    const Section root = Section::parse(toml);
    // The parser's own words could quote the password, and a task may be shown these.
    if (const auto faults = root.problems(); !faults.empty())
        return fail(ErrorCode::InputInvalid, QString("line %1: This is not TOML. Text must be in quotes, and "
                                                     "in 'single' ones if it has a backslash.")
                                                 .arg(faults.front().line));
    root.allowOnly({"address", "user", "password", "direct", "resolves_names"});
    Proxy proxy{
        proxyAddressIn(root), root.text("user"), root.text("password"), {}, root.flag("resolves_names")};
    if (root.has("password"))
        root.require("user");
    if (proxy.user.contains(':'))
        root.complain("user", "cannot have a colon in it.");
    for (const QString& entry : root.texts("direct")) {
        proxy.direct.append(directEntry(entry));
        if (proxy.direct.last().isEmpty())
            root.complain("direct",
                          QString("has \"%1\", which is not like erp.example, *.corp.example, 10.0.0.5 "
                                  "or 10.0.0.0/8.")
                              .arg(visible(entry)));
    }
    TRY(refuseIfAny(root.problems()));
    return proxy;
}

Result<Proxy> Proxy::of(const Home& home)
{
    const QFileInfo file(home.file(kProxyFile));
    if (!file.exists() && !file.isSymLink())
        return Proxy();
    auto proxy = readSmallFile(file.filePath(), kMiB).map(decodeSavedText).and_then(&Proxy::parse);
    if (!proxy)
        return fail(ErrorCode::NetworkFailed,
                    QString("The executor's %1 cannot be used: %2").arg(kProxyFile, proxy.error().message));
    return proxy;
}

bool Proxy::carries(const Url& url, const QStringList& found) const
{
    const auto isDirect = [this](const QString& host) {
        // To a proxy on another machine, these would be other places than were meant.
        if (QHostAddress(host).isLinkLocal()
            || (isOnThisMachine(host) && !isOnThisMachine(bareHostOf(*address))))
            return true;
        return std::ranges::any_of(direct, [&](const QString& entry) { return isCoveredBy(host, entry); });
    };
    return address && !isDirect(bareHostOf(url)) && std::ranges::none_of(found, isDirect);
}

} // namespace countersign
