#include "support/PriceReport.h"

namespace countersign::test {

PolicyParts pricePolicy()
{
    return {.more = R"([inputs.inventory]
[inputs.supplier]
[artifacts.new-prices]
file = "new-prices.csv"
[artifacts.new-prices.changes]
report = "report"
table = "prices"
key = { sku = "product" }
columns = { price = { old = "ours_EUR", new = "theirs_EUR" } })",
            .columns = R"({ name = "product", from = "inventory.sku" }, { name = "description" },
{ name = "ours_EUR", type = "number", from = "inventory.agreed_price" }, { name = "theirs_EUR", type = "number" },
{ name = "packs_a_year" }, { name = "status" }]
key = ["product"]
compare = { ours = "ours_EUR", theirs = "theirs_EUR" }
tolerate = ["proof.status")"};
}

TaskRequest writePriceTask(const Sandpit& site, int count)
{
    struct Product {
        QString description;
        QString ours;
        QString listed;
        QString reported;
        QString packs;
    };
    const std::vector<Product> first{{"Ball bearing 6204", "14.57", "15.30", "15.30", "1200"},
                                     {"Flange bolt M10", "20.29", "on request", "", "300"},
                                     {"Hex bolt M8 x 40", "10.80", "12.10", "12.10", "1800"},
                                     {"Shaft seal 25 x 47", "1.78", "1.93", "1.93", "1720"},
                                     {"Spring washer 8", "19.50", "", "19.90", "240"},
                                     {"Cable tie 200 mm", "2.10", "2.10", "2.10", "90"},
                                     {"Cutting disc 180 mm", "3.27", "3.76", "3.76", "2400"},
                                     {"Nitrile gloves M", "8.90", "8.01", "8.01", "600"}};
    QString inventory = "sku,description,agreed_price,packs_a_year\n";
    QString supplier = "item,net_price\n";
    QString report = "product,description,ours_EUR,theirs_EUR,packs_a_year,status\\n";
    for (int at = 0; at < count; ++at) {
        const QString price = QString::number(1 + at * 0.37, 'f', 2);
        const Product each
            = at < std::ssize(first) ? first[at] : Product{"Wood screw", price, price, price, "50"};
        const QString key = QString("P-%1").arg(101 + at);
        const QString status = each.reported.isEmpty()      ? "unresolved"
                               : each.reported == each.ours ? "match"
                                                            : "differs";
        inventory += QStringList{key, each.description, each.ours, each.packs}.join(',') + '\n';
        if (!each.listed.isEmpty())
            supplier += key + ',' + each.listed + '\n';
        report += QStringList{key, each.description, each.ours, each.reported, each.packs, status}.join(',')
                  + "\\n";
    }
    const QString script = QString("open('outputs/report.csv', 'w').write('%1')").arg(report);
    return {.policy = "plain",
            .scriptPath = site.write("task.py", script.toUtf8()),
            .inputPaths = {{"inventory", site.write("inventory.csv", inventory.toUtf8())},
                           {"supplier", site.write("supplier.csv", supplier.toUtf8())}}};
}

QString runPriceReport(const Sandpit& site, Client& requester, int count)
{
    const TaskRequest request = writePriceTask(site, count);
    const QJsonObject task = encodeObject(must(awaitTask(requester, must(startTask(requester, request)))));
    return task["artifacts"][0]["id"].toString();
}

} // namespace countersign::test
