#include "support/Suite.h"

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    return countersign::test::runSuite(QCoreApplication::arguments());
}
