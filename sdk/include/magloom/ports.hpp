#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "magloom/artifact.hpp"

namespace magloom {

class Stage;

/// How many artifacts a port carries.
enum class Arity { one, optional, list };

/// The host's view of a port. Stages use the typed classes below.
struct Port {
    enum class Direction { input, output };
    Port(Stage* stage, Direction direction, std::string name, std::string help, ArtifactType type, Arity arity);
    Port(const Port&) = delete;
    Port& operator=(const Port&) = delete;

    std::string name;
    std::string help;
    ArtifactType type;
    Arity arity;
    std::vector<Artifact> values;
    bool has_reader = true;
};

/// An artifact that the stage needs. The step is skipped when it is absent.
template <ArtifactValue T, Arity arity = Arity::one>
class Input {
public:
    Input(Stage* stage, std::string name, std::string help)
        : port_(stage, Port::Direction::input, std::move(name), std::move(help), artifact_type<T>(), arity) {}

    /// Null when an optional input is absent.
    const T* get() const { return port_.values.empty() ? nullptr : static_cast<const T*>(port_.values[0].get()); }
    const T& operator*() const { return *get(); }
    const T* operator->() const { return get(); }
    explicit operator bool() const { return get() != nullptr; }

    /// For handing the artifact on to an output without a copy.
    std::shared_ptr<const T> share() const {
        return port_.values.empty() ? nullptr : std::static_pointer_cast<const T>(port_.values[0]);
    }

private:
    Port port_;
};

/// An artifact that the stage can do without.
template <ArtifactValue T>
using OptionalInput = Input<T, Arity::optional>;

/// Any number of artifacts of one type. Absent ones are dropped, so the list may be empty.
template <ArtifactValue T>
class InputList {
public:
    InputList(Stage* stage, std::string name, std::string help)
        : port_(stage, Port::Direction::input, std::move(name), std::move(help), artifact_type<T>(), Arity::list) {}

    std::vector<const T*> get() const {
        std::vector<const T*> values;
        for (const auto& value : port_.values) values.push_back(static_cast<const T*>(value.get()));
        return values;
    }

private:
    Port port_;
};

/// An artifact that the stage must set before run() returns, unless nothing wants it.
template <ArtifactValue T, Arity arity = Arity::one>
class Output {
public:
    Output(Stage* stage, std::string name, std::string help)
        : port_(stage, Port::Direction::output, std::move(name), std::move(help), artifact_type<T>(), arity) {}

    void set(T value) { set(std::make_shared<const T>(std::move(value))); }
    void set(std::shared_ptr<const T> value) {
        port_.values.clear();
        if (value) port_.values.push_back(std::move(value));
    }

    /// False when no step reads this output, so that its work may be saved.
    bool wanted() const { return port_.has_reader; }

private:
    Port port_;
};

/// An artifact that the stage may leave unset. It is then absent, like an omitted pipeline input.
template <ArtifactValue T>
using OptionalOutput = Output<T, Arity::optional>;

/// A file that the stage writes into the run's output folder. The host moves it there once the whole run succeeds.
/// A `*` in the name stands for a part chosen at run time, as in "bins/*".
struct ResultFile {
    ResultFile(Stage* stage, std::string name, std::string help);
    ResultFile(const ResultFile&) = delete;
    ResultFile& operator=(const ResultFile&) = delete;

    /// Where to write the file, with `wildcard` in place of the `*`. Its folder exists. `wildcard` may hold no slash.
    std::string path(std::string_view wildcard = {}) const;

    std::string name;
    std::string help;
    std::string staging_directory;  ///< Set by the host.
};

}  // namespace magloom
