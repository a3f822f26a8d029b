#pragma once

#include "api/Tasks.h"
#include "connection/Link.h"
#include "widgets/Banner.h"
#include "widgets/Target.h"

namespace countersign::ui {

/// An address that a policy kept someone from, and that its administrators can be asked to allow.
struct RefusedAddress {
    QString url;
    StepId step; ///< The one that was refused, if a task got as far as trying.
    UnderPolicy policy; ///< Needed only with no step.

    /// Nothing, unless the step is a refused request whose address this person may see.
    static std::optional<RefusedAddress> of(const StepView& step);
    /// The first that a task was refused. It waits on the executor.
    static std::optional<RefusedAddress> firstIn(Client& client, const TaskId& task);

    /// Without its query, which administrators are not sent.
    QString shown() const;
};

/// Asks why it is needed, and files the request.
void askForAddress(Link& link, QWidget* parent, const RefusedAddress& address,
                   const std::function<void(const AskView&)>& filed);

/// Says that an address was refused, and offers to ask for it. With none, it is hidden.
class RefusalOffer : public Banner {
    Q_OBJECT

public:
    explicit RefusalOffer(Link& link);

    void offer(const std::optional<RefusedAddress>& address);
    void clear() { offer({}); }

signals:
    /// For a screen to pass on. The strip itself also says that it has been asked for.
    void notice(const QString& text, countersign::ui::Tone tone,
                const std::optional<countersign::ui::Target>& result);

private:
    void showState();

    std::optional<RefusedAddress> m_address;
    QSet<QString> m_askedFor;
};

} // namespace countersign::ui
