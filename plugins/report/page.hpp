#pragma once

#include "contents.hpp"

namespace magloom::report {

/// The whole of report.html: the fixed page, with the run's figures in it as JSON.
std::string render_page(const Run& run, std::string_view version);

}  // namespace magloom::report
