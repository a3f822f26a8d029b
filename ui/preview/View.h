#pragma once

#include "preview/Subject.h"

#include <QWidget>

namespace countersign::ui {

/// One way of looking at a file.
class View : public QWidget {
public:
    virtual void display(const Subject& subject) = 0;
    virtual void goTo(const Finding& /*finding*/) {}
    /// What the reviewer has not been shown here, if anything.
    virtual QString caveat() const { return {}; }
    /// Whether some of the file's content has arrived.
    virtual bool hasContent() const { return false; }
};

} // namespace countersign::ui
