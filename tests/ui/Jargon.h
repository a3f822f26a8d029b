#pragma once

#include <QStringList>

class QWidget;

namespace countersign::test {

/// Wherever the protocol's own words can be seen in or under a widget: in a label, a button, a tab, a
/// heading or a list. A widget whose property "isVerbatim" is set shows content, code or ids, and is passed
/// over with its children.
QStringList jargonIn(const QWidget* widget);

} // namespace countersign::test
