// Succeeds if a digest can still be had once exit() has run its handlers, as a thread that outlives main()
// may need. No suite can ask that of its own process.

#include "base/Digest.h"

#include <cstdlib>

namespace {

bool hashesRightly()
{
    return countersign::Digest::of("abc").hex().startsWith("ba7816bf8f01cfea");
}

[[gnu::destructor]] void hashAgain()
{
    if (!hashesRightly())
        std::_Exit(EXIT_FAILURE);
}

} // namespace

int main()
{
    return hashesRightly() ? EXIT_SUCCESS : EXIT_FAILURE;
}
