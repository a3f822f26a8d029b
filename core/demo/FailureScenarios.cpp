#include "demo/FailureScenarios.h"

#include "operations/Review.h"
#include "platform/File.h"

namespace countersign {

namespace {

Result<TaskView> runNote(const Demo& demo, const QString& title, const QByteArray& code,
                         const Narrowing& narrowing = {})
{
    TRY(writePrivateFile(demo.file("note.py"), code));
    return demo.runToItsEnd({.policy = Demo::kOrdersPolicy,
                             .scriptPath = demo.file("note.py"),
                             .narrowing = narrowing,
                             .title = title});
}

Result<DeliveryView> approveNote(const Demo& demo, const QString& title, const QString& name,
                                 const QString& effect, Duration validity)
{
    const TaskView task = TRY(
        runNote(demo, title,
                QString(R"(open("outputs/%1", "w").write("sku,quantity\n00410,12\n"))").arg(name).toUtf8()));
    Client analyst = TRY(demo.logIn(Demo::kAnalyst));
    const Review review = TRY(reviewMadeBy(analyst, task));
    const Offer offer = TRY(review.offer(effect));
    const DeliveryView delivery
        = TRY(relayApproval(analyst, TRY(review.approval(analyst, offer, validity, "Demo"))));
    return awaitDelivery(analyst, delivery.id);
}

} // namespace

Result<TaskView> letTaskLapse(const Demo& demo)
{
    return runNote(demo, "Order for cutting discs", "import time\ntime.sleep(60)\n", {.expires = 1s});
}

Result<DeliveryView> letApprovalLapse(const Demo& demo)
{
    return approveNote(demo, "Yearly order of bolts", "large-order.csv", "board", 3s);
}

Result<DeliveryView> sendToSilentReceiver(const Demo& demo)
{
    return approveNote(demo, "Order for 12 bearings", "order.csv", "portal", 5min);
}

} // namespace countersign
