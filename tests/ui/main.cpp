#include "support/Suite.h"
#include "theme/Theme.h"

#include <QApplication>

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    countersign::ui::applyScheme(countersign::ui::Scheme::Light);
    return countersign::test::runSuite(QCoreApplication::arguments());
}
