#include "policy/Recipients.h"

namespace countersign {

Result<QStringList> outsidersAmong(QStringList everyone, const MailTerms& terms)
{
    everyone.removeDuplicates();
    if (everyone.isEmpty() || everyone.size() > MailRoute::kMaxRecipients)
        return fail(
            ErrorCode::Usage,
            QString("A mail has from 1 to %1 recipients, in to, cc and bcc.").arg(MailRoute::kMaxRecipients));
    everyone.removeIf([&](const QString& address) { return terms.allows(address); });
    return everyone;
}

} // namespace countersign
