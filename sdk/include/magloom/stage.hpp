#pragma once

#include <vector>

#include "magloom/context.hpp"
#include "magloom/error.hpp"
#include "magloom/param.hpp"
#include "magloom/ports.hpp"

namespace magloom {

/// Everything that a stage declared, in the order of its members.
struct StageSignature {
    std::vector<Port*> inputs;
    std::vector<Port*> outputs;
    std::vector<Parameter*> params;
    std::vector<ResultFile*> files;
};

/// One step's worth of work. Declare ports and parameters as members, and implement run().
/// Validation, help, reference docs, the schema and checkpoint keys all derive from those members.
///
/// The host also constructs stages just to inspect them, so a constructor must do nothing else. An object runs at most
/// once, but under `per` several objects of one class run at the same time: keep no mutable static state.
class Stage {
public:
    Stage() = default;
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    virtual ~Stage() = default;

    /// The outputs must depend on the inputs, the parameters and the seed alone, never on the number of threads.
    /// Throw InputError for bad data and UsageError for settings that conflict.
    virtual void run(Context& context) = 0;

    StageSignature signature;
};

}  // namespace magloom
