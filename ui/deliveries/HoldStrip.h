#pragma once

#include "api/ArtifactView.h"
#include "connection/Link.h"
#include "widgets/Banner.h"
#include "widgets/Target.h"

namespace countersign::ui {

/// Counts down the hold of the next delivery that this person has approved, and offers to undo it.
class HoldStrip : public Banner {
    Q_OBJECT

public:
    explicit HoldStrip(Link& link);

signals:
    void notice(const QString& text, countersign::ui::Tone tone,
                const std::optional<countersign::ui::Target>& result = {});

private:
    void refresh();
    void tick();
    void undo();

    Link& m_link;
    std::optional<DeliveryView> m_held;
    QTimer m_clock;
    qint64 m_requests = 0;
};

} // namespace countersign::ui
