#include "policy/MailTerms.h"

#include "base/Tr.h"

#include <QRegularExpression>
#include <QUrlQuery>

#include <fnmatch.h>

namespace countersign {

bool isPlainMailAddress(const QString& address)
{
    constexpr qsizetype kLongestAddress = 254;
    // Old servers pass `them%elsewhere@ours` and `elsewhere!them@ours` on.
    static const QRegularExpression form(R"(\A[\w#$&'*+/=?^{}~.-]+@[a-zA-Z0-9-]+(\.[a-zA-Z0-9-]+)*\z)");
    return address.size() <= kLongestAddress && address.contains(form);
}

bool isLoopbackHost(const QString& host)
{
    static const QRegularExpression form(R"(\A(localhost|127(\.\d{1,3}){3}|\[?::1\]?)\z)");
    return host.contains(form);
}

MailRoute MailRoute::of(const QString& destination)
{
    QUrl url(destination);
    QUrlQuery query(url);
    const auto take = [&](const QString& key) {
        const QString listed = query.queryItemValue(key, QUrl::FullyDecoded);
        query.removeAllQueryItems(key);
        return listed.split(',', Qt::SkipEmptyParts);
    };
    MailRoute route{{}, take("from").value(0), take("to"), take("bcc")};
    url.setQuery(query);
    route.server = url;
    return route;
}

QString MailRoute::destination() const
{
    const auto item = [](const QString& key, const QStringList& addresses) {
        return addresses.isEmpty() ? QString()
                                   : key + '=' + QUrl::toPercentEncoding(addresses.join(','), "@,");
    };
    QStringList items{server.query(QUrl::FullyEncoded), item("from", {sender}), item("to", recipients),
                      item("bcc", blindCopies)};
    items.removeAll(QString());
    return server.toString(QUrl::FullyEncoded | QUrl::RemovePath | QUrl::RemoveQuery) + "/?"
           + items.join('&');
}

MailTerms MailTerms::read(const Section& section)
{
    section.require("sender");
    section.require("recipients");
    MailTerms terms{section.text("sender"), section.texts("recipients")};
    if (!terms.sender.isEmpty() && !isPlainMailAddress(terms.sender))
        section.complain("sender", Tr::tr("must be an address with no name, such as reports@acme.example."));
    if (section.has("recipients") && terms.recipients.isEmpty())
        section.complain("recipients", Tr::tr("is empty. List at least one."));
    for (const QString& glob : std::as_const(terms.recipients)) {
        if (glob != "*" && !isPlainMailAddress(QString(glob).replace('*', 'x')))
            section.complain("recipients", Tr::tr("has \"%1\", which is not like buying@acme.example or "
                                                  "*@acme.example.")
                                               .arg(glob));
    }
    return terms;
}

bool MailTerms::allows(const QString& recipient) const
{
    return isPlainMailAddress(recipient) && std::ranges::any_of(recipients, [&](const QString& glob) {
               const QByteArray starsOnly = glob.toLower().toLatin1().replace('?', "\\?");
               return ::fnmatch(starsOnly.constData(), recipient.toLower().toLatin1().constData(), 0) == 0;
           });
}

} // namespace countersign
