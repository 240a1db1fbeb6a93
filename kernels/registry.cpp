#include "kernels/registry.hpp"

namespace upgate::kernels {
#ifndef UPGATE_BINDING

const Primitive& primitive_of(const cases::Problem& problem) {
#define UPGATE_RECORD(name) {#name, &primitives::name::record},
  static const std::map<std::string, const Primitive*> records{
      UPGATE_PRIMITIVES(UPGATE_RECORD) UPGATE_DIRECT_CALLS(UPGATE_RECORD)};
  return *records.at(problem.kind);
}

#else

era::Opener era::opener_of(const std::string& kind) {
#define UPGATE_OPENER(name) {#name, primitives::name::open},
  static const std::map<std::string, Opener> openers{UPGATE_DIRECT_CALLS(UPGATE_OPENER)};
  return openers.contains(kind) ? openers.at(kind) : nullptr;
}

#endif
#if UPGATE_ERA == 3

const era::Describers& era::describers() {
#define UPGATE_DESCRIBER(name) {#name, primitives::name::describe},
  static const Describers all{UPGATE_PRIMITIVES(UPGATE_DESCRIBER)};
  return all;
}

#endif
}  // namespace upgate::kernels
