// libFuzzer's entry points for the readers of users' files; see benchmarks/fuzz. A reader may
// refuse its input with an InputError. Any other failure is a bug.
#include <onnx/defs/schema.h>
#include <onnx/onnx_pb.h>
#include <sys/mman.h>

#include <random>

#include "core/report/json.hpp"
#include "dashboards/terminal/report.hpp"
#include "system/descriptor.hpp"
#include "system/environment.hpp"
#include "system/files.hpp"
#include "tests/support/odd_models.hpp"
#include "util/error.hpp"
#include "workloads/file.hpp"
#include "workloads/saved.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace upgate::benchmarks {
namespace {

void read_bytes(std::string_view bytes) {
  if (system::variable("UPGATE_READER") == "config") return (void)core::parse_config(bytes, "file");
  static const system::Descriptor memory(memfd_create("input", 0), "make a file");
  static const auto file = "/proc/self/fd/" + std::to_string(memory.number());
  system::write_file(file, bytes);
  const auto workload = workloads::read_file(file, {{"batch", 2}, {"sequence", 8}});
  (void)dashboards::terminal_text(workload);
  (void)core::to_json(workload);
  try {
    if (workloads::read_saved(workloads::saved_text(workload), "saved").cases.size() !=
        workload.cases.size())
      std::abort();
  } catch (const util::InputError&) {
    std::abort();  // whatever was read can be saved, and read again
  }
}

// Changed bytes seldom leave a valid model, so this changes the graph itself.
void mutate(onnx::GraphProto& graph, std::minstd_rand& random) {
  static const auto schemas = onnx::OpSchemaRegistry::get_all_schemas();
  const auto any_of = [&](auto& list) -> auto& { return *(list.begin() + random() % list.size()); };
  constexpr std::array<std::int64_t, 10> edges{0,  1, -1,        2,         3,
                                               -4, 7, INT32_MAX, INT64_MAX, INT64_MIN};
  auto& node = any_of(*graph.mutable_node());
  const auto choice = random() % 8;
  if (choice == 0) node.set_op_type(any_of(schemas).Name());
  if (choice == 1 && node.input_size() > 0) node.mutable_input()->RemoveLast();
  if (const auto& other = any_of(graph.node()); choice == 2 && other.output_size() > 0)
    node.add_input(other.output(0));
  if (choice == 3 && node.input_size() > 1)
    node.mutable_input()->SwapElements(0, node.input_size() - 1);
  if (const auto& other = any_of(graph.node()); choice == 4 && other.attribute_size() > 0)
    *node.add_attribute() = any_of(other.attribute());
  if (choice == 5 && node.attribute_size() > 0) {
    auto& attribute = any_of(*node.mutable_attribute());
    if (attribute.has_i()) attribute.set_i(any_of(edges));
    if (attribute.ints_size() > 0) any_of(*attribute.mutable_ints()) = any_of(edges);
    if (attribute.ints_size() > 0 && random() % 4 == 0) attribute.mutable_ints()->RemoveLast();
  }
  if (choice == 6 && graph.initializer_size() > 0) {
    auto& dims = *any_of(*graph.mutable_initializer()).mutable_dims();
    dims.Resize(static_cast<int>(random() % 6), any_of(edges));
  }
  if (choice == 7) graph = test::OddModels(random()).of(any_of(schemas)).graph();
}

}  // namespace
}  // namespace upgate::benchmarks

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    upgate::benchmarks::read_bytes({reinterpret_cast<const char*>(data), size});
  } catch (const upgate::util::InputError&) {
    return 0;
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  std::minstd_rand random(seed);
  onnx::ModelProto model;
  if (upgate::system::variable("UPGATE_READER") != "onnx" || random() % 3 == 0 ||
      !model.ParseFromArray(data, static_cast<int>(size)) || model.graph().node_size() == 0)
    return LLVMFuzzerMutate(data, size, most);
  upgate::benchmarks::mutate(*model.mutable_graph(), random);
  return model.SerializeToArray(data, static_cast<int>(most)) ? model.ByteSizeLong() : size;
}
