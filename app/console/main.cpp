#include "common/Theme.h"
#include "window/MainWindow.h"

#include <QApplication>
#include <QCommandLineParser>

int main(int argc, char** argv)
{
    using namespace countersign;
    const QApplication application(argc, argv);
    QApplication::setApplicationName("countersign-console");
    QApplication::setApplicationVersion(COUNTERSIGN_VERSION);

    QCommandLineParser parser;
    parser.setApplicationDescription("Review what agents have made, and sign for what may leave.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption({"as", "Act as a person whose key is on this machine.", "NAME"});
    parser.process(application);

    const ui::DesktopScheme scheme;
    ui::MainWindow window(Home::fromEnvironment(), parser.value("as"));
    window.show();
    return QApplication::exec();
}
