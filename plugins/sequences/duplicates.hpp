#pragma once

#include "magloom/string_table.hpp"

namespace magloom::sequences {

/// Gives later rows of one name the endings "_2", "_3"..., passing over any name that is in use.
StringTable make_distinct(const StringTable& names, const NameIndex& index);

}  // namespace magloom::sequences
