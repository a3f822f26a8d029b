#pragma once

namespace countersign {

/// Among an inspection's notes. Such a file can be kept, but is not sent as a request's JSON.
constexpr const char* kJsonIsLoose
    = "Not every program can read this as JSON, which is one value in UTF-8, with "
      "no comment, NaN or comma after a last item.";

} // namespace countersign
