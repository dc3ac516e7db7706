#pragma once

#include <string>

#include "pipeline/plan.hpp"
#include "plugins/catalog.hpp"

/// What users read about stages and pipelines. All of it derives from their declarations.
namespace magloom::host {

/// The pipelines and stages, a line each. A plugin that cannot be loaded is listed with the reason.
std::string list_everything(Catalog& catalog);

std::string describe_stage(const StageType& stage);
std::string describe_pipeline(const Plan& plan);
/// The wiring, in Graphviz's language.
std::string draw_pipeline(const Plan& plan);
/// Every pipeline's flags and every stage, in Markdown.
std::string reference_manual(Catalog& catalog);

/// Such as "integer, 1 to 15, default 15".
std::string describe_values(const Parameter& parameter, const std::optional<ParamValue>& value);

}  // namespace magloom::host
