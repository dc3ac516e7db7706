#pragma once

#include <string>

#include "pipeline/plan.hpp"
#include "pipeline/problems.hpp"
#include "plugins/catalog.hpp"

namespace magloom::host {

/// Resolves and checks a pipeline, given by name or path. The plan may be run only if no problem was noted.
Plan make_plan(const std::string& pipeline, Catalog& catalog, Problems& problems);

/// Notes each required parameter that still has no value. Call it once the command line is applied.
void check_required_params(const Plan& plan, Problems& problems);

}  // namespace magloom::host
