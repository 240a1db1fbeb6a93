#pragma once
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

#include "core/protocol/worker.hpp"
// Generated from the install's own headers, which it includes. It gives MKL-DNN's names their
// oneDNN spelling, and defines UPGATE_HAS_<name> for each function, UPGATE_FUNCTIONS and
// UPGATE_ENUMERATORS.
#include "install_names.hpp"

// The parts of oneDNN's API that all eras share: errors, handles, and enumerators by name.
namespace upgate::kernels {

using core::protocol::Refusal;

// The library does not run this case.
struct Unsupported : std::runtime_error {
  Unsupported(Refusal kind, const std::string& reason) : std::runtime_error(reason), kind(kind) {}
  Refusal kind;
};

// This version's API cannot express the case.
struct Missing : Unsupported {
  explicit Missing(const std::string& reason) : Unsupported(Refusal::missing, reason) {}
};

// This build lacks an API that is optional.
struct NotBuilt : Unsupported {
  NotBuilt(const std::string& api, const std::string& option)
      : Unsupported(Refusal::not_built, "this build has no " + api + " (" + option + ")") {}
};

// Stands in for a function that the install lacks.
struct Absent {
  const char* name;

  [[noreturn]] void refuse() const { throw Missing(std::string("this version has no ") + name); }
  dnnl_status_t operator()(const auto&... /*arguments*/) const { refuse(); }
};

template <class Function>
constexpr bool exists(const Function& /*function*/) {
  return !std::is_same_v<Function, Absent>;
}

// Throws Unsupported, naming the action, unless the status is success.
void check(dnnl_status_t status, const char* action);

// Calls a oneDNN function that returns an object through its first argument, and owns the result.
template <class Object, class Create, class... Arguments>
std::shared_ptr<Object> make(const char* action, dnnl_status_t (*destroy)(Object*), Create create,
                             const Arguments&... arguments) {
  Object* object = nullptr;
  check(create(&object, arguments...), action);
  return {object, destroy};
}

// A memory descriptor: opaque in 3.x, and a plain struct before.
using LayoutData = const std::remove_pointer_t<dnnl_memory_desc_t>;
using Layout = std::shared_ptr<LayoutData>;
using Description = std::shared_ptr<dnnl_primitive_desc>;
using Attributes = std::shared_ptr<dnnl_primitive_attr>;

dnnl_engine_t engine();

// The DNNL_ARG_ macros count as enumerators too, of the type "argument".
struct Enumerator {
  const char *type, *name;  // such as "alg_kind_t" and "eltwise_relu"
  std::int64_t value;
};

std::span<const Enumerator> enumerators();
std::optional<int> find_enumerator(const std::string& type, const std::string& name);
std::string enumerator_name(const std::string& type, int value);
// Throws Missing if this install has no such name. `what` is the noun for the message.
int enumerator(const std::string& type, const std::string& name, const char* what);
dnnl_alg_kind_t algorithm_named(const std::string& name);
dnnl_data_type_t type_named(const std::string& name);

}  // namespace upgate::kernels

// Declares a fallback that throws Missing. `::dnnl_NAME` then finds the install's own function if
// there is one, and otherwise the fallback.
#define UPGATE_MAY_LACK(name)                          \
  namespace upgate::absent {                           \
  inline constexpr kernels::Absent dnnl_##name{#name}; \
  }
namespace upgate::absent {}
using namespace upgate::absent;
