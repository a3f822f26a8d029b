#include "inspect/InspectorService.h"
#include "platform/Heap.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

int main()
{
    using namespace countersign;
    if (struct stat input = {};
        ::fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode) || ::getpid() != 1) {
        std::fputs("This program runs only in a cell. To check a file, use: countersign inspect FILE\n",
                   stderr);
        return static_cast<int>(ExitStatus::BadUsage);
    }
    keepFreedChunks();
    FrameStream stream{File(STDIN_FILENO)};
    return static_cast<int>(serveInspections(stream) ? ExitStatus::Done : ExitStatus::Failed);
}
