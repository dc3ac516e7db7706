#pragma once

#include <string>

#include "plugins/catalog.hpp"

namespace magloom::host {

/// A JSON Schema of pipeline files that knows the ports and parameters of every stage in the catalog.
/// Editors use it to complete and check a file as it is typed.
std::string pipeline_schema(Catalog& catalog);

}  // namespace magloom::host
