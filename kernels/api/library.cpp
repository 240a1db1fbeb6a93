#include "kernels/api/library.hpp"

#include "cases/problem.hpp"

namespace upgate::kernels {

void check(dnnl_status_t status, const char* action) {
  if (status == dnnl_success) return;
  const auto kind = status == dnnl_unimplemented       ? Refusal::unimplemented
                    : status == dnnl_invalid_arguments ? Refusal::invalid
                                                       : Refusal::error;
  throw Unsupported(kind, std::string(action) + " returned " + enumerator_name("status_t", status));
}

// The engine is never destroyed, since versions differ in which objects may outlive it.
dnnl_engine_t engine() {
  static dnnl_engine_t engine = nullptr;
  if (engine == nullptr) check(dnnl_engine_create(&engine, dnnl_cpu, 0), "creating the engine");
  return engine;
}

std::span<const Enumerator> enumerators() {
  static const std::initializer_list<Enumerator> all{UPGATE_ENUMERATORS};
  return all;
}

std::optional<int> find_enumerator(const std::string& type, const std::string& name) {
  for (const auto& known : enumerators()) {
    if (name[0] == known.name[0] && name == known.name && type == known.type)
      return static_cast<int>(known.value);
  }
  return std::nullopt;
}

std::string enumerator_name(const std::string& type, int value) {
  for (const auto& known : enumerators()) {
    if (known.value == value && type == known.type) return known.name;
  }
  return std::to_string(value);
}

int enumerator(const std::string& type, const std::string& name, const char* what) {
  if (const auto value = find_enumerator(type, name)) return *value;
  throw Missing(std::string("this version has no ") + what + " named " + name);
}

dnnl_alg_kind_t algorithm_named(const std::string& name) {
  // The two differ only where a whole row is -inf, and such a row is not checked.
  if (name == cases::softmax_inf_as_zero) return algorithm_named("softmax_accurate");
  // The tanh GELU was named eltwise_gelu while it was the only GELU.
  const bool is_renamed = name == "eltwise_gelu_tanh" && !find_enumerator("alg_kind_t", name);
  return static_cast<dnnl_alg_kind_t>(
      enumerator("alg_kind_t", is_renamed ? "eltwise_gelu" : name, "algorithm"));
}

dnnl_data_type_t type_named(const std::string& name) {
  return static_cast<dnnl_data_type_t>(enumerator("data_type_t", name, "type"));
}

}  // namespace upgate::kernels
