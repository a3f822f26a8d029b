#pragma once

#include "policy/MailTerms.h"

namespace countersign {

/// Those of a mail's recipients whom the terms do not allow. It fails if there are none at all, or too many.
Result<QStringList> outsidersAmong(QStringList everyone, const MailTerms& terms);

} // namespace countersign
