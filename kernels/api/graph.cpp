#include "kernels/api/graph.hpp"

#include "kernels/api/threading.hpp"

namespace upgate::kernels {
#if !defined(UPGATE_HAS_dnnl_graph_graph_finalize) || !defined(ONEDNN_BUILD_GRAPH)

era::DirectCall compile_graph(const std::vector<cases::GraphOperation>& /*operations*/,
                              const GraphTensors& /*operands*/, const cases::Tensor& /*between*/) {
  throw NotBuilt("graph API", "ONEDNN_BUILD_GRAPH");
}

#else
namespace {

using LogicalTensor = dnnl_graph_logical_tensor_t;
using Ports = std::vector<LogicalTensor>;
constexpr auto building = "building the graph";

// A tensor's id is its place among the names.
struct Graph {
  std::vector<std::string> names;
  Ports tensors;
  std::shared_ptr<dnnl_graph_graph> handle =
      make(building, dnnl_graph_graph_destroy, dnnl_graph_graph_create, dnnl_cpu);

  void declare(const std::string& name, const cases::Tensor& tensor) {
    check(dnnl_graph_logical_tensor_init_with_strides(
              &tensors.emplace_back(), names.size(), type_named(tensor.type),
              static_cast<int>(tensor.dims.size()), Sizes(tensor.dims), Sizes(tensor.strides),
              dnnl_graph_tensor_property_variable),
          building);
    names.push_back(name);
  }

  [[nodiscard]] const LogicalTensor* find(const std::string& name) const {
    return &tensors.at(std::ranges::find(names, name) - names.begin());
  }

  void add(const cases::GraphOperation& operation, std::size_t id) const {
    const auto kind = enumerator("graph_op_kind_t", "graph_op_" + operation.kind, "operation");
    const auto made = make(building, dnnl_graph_op_destroy, dnnl_graph_op_create, id,
                           static_cast<dnnl_graph_op_kind_t>(kind), operation.kind.c_str());
    for (const auto& name : operation.inputs)
      check(dnnl_graph_op_add_input(made.get(), find(name)), building);
    check(dnnl_graph_op_add_output(made.get(), find(operation.output)), building);
    if (operation.axis != 0)
      check(dnnl_graph_op_set_attr_s64(made.get(), dnnl_graph_op_attr_axis, &operation.axis, 1),
            building);
    check(dnnl_graph_add_op(handle.get(), made.get()), building);
  }
};

struct Compiled {
  std::shared_ptr<dnnl_graph_compiled_partition> handle;
  Ports inputs, outputs;
};

Ports ports_of(dnnl_graph_partition_t partition, auto count_of, auto list) {
  std::size_t count = 0;
  check(count_of(partition, &count), building);
  Ports ports(count);
  check(list(partition, count, ports.data()), building);
  return ports;
}

Compiled compile(dnnl_graph_partition_t partition) {
  constexpr auto action = "compiling the graph";
  std::uint8_t is_supported = 0;
  check(dnnl_graph_partition_is_supported(partition, &is_supported), action);
  if (is_supported == 0) check(dnnl_unimplemented, action);
  Compiled compiled{make(action, dnnl_graph_compiled_partition_destroy,
                         dnnl_graph_compiled_partition_create, partition),
                    ports_of(partition, dnnl_graph_partition_get_input_ports_num,
                             dnnl_graph_partition_get_input_ports),
                    ports_of(partition, dnnl_graph_partition_get_output_ports_num,
                             dnnl_graph_partition_get_output_ports)};
  std::vector<const LogicalTensor*> all;
  for (const auto* ports : {&compiled.inputs, &compiled.outputs}) {
    for (const auto& port : *ports) all.push_back(&port);
  }
  const auto inputs = compiled.inputs.size();
  check(dnnl_graph_partition_compile(partition, compiled.handle.get(), inputs, all.data(),
                                     all.size() - inputs, &all[inputs], engine()),
        action);
  return compiled;
}

std::vector<Compiled> compile_all(const Graph& graph) {
  auto* handle = graph.handle.get();
  check(dnnl_graph_graph_finalize(handle), building);
  check(dnnl_graph_graph_filter(handle, dnnl_graph_partition_policy_fusion), building);
  std::size_t count = 0;
  check(dnnl_graph_graph_get_partition_num(handle, &count), building);
  std::vector<dnnl_graph_partition_t> partitions(count);
  check(dnnl_graph_graph_get_partitions(handle, count, partitions.data()), building);
  std::vector<std::shared_ptr<dnnl_graph_partition> > owned;
  owned.reserve(count);
  for (auto* partition : partitions) owned.emplace_back(partition, dnnl_graph_partition_destroy);
  std::vector<Compiled> compiled(count);
  std::ranges::transform(partitions, compiled.begin(), compile);
  return compiled;
}

// The partitions with their memory. A tensor between two of them gets a buffer here.
class BoundGraph {
 public:
  BoundGraph(std::vector<Compiled> partitions, const std::vector<std::string>& names,
             const std::vector<era::Binding>& bindings)
      : partitions_(std::move(partitions)) {
    for (const auto& partition : partitions_) {
      auto& own = arguments_.emplace_back();
      for (const auto* ports : {&partition.inputs, &partition.outputs}) {
        for (const auto& port : *ports)
          own.push_back(tensor_of(port, era::data_of(bindings, names.at(port.id))));
      }
    }
  }

  void run() {
    constexpr auto action = "executing the graph";
    for (auto own = arguments_.begin(); const auto& [handle, inputs, outputs] : partitions_) {
      check(
          dnnl_graph_compiled_partition_execute(handle.get(), stream(), inputs.size(), own->data(),
                                                outputs.size(), own->data() + inputs.size()),
          action);
      ++own;
    }
    check(dnnl_stream_wait(stream()), action);
  }

 private:
  const_dnnl_graph_tensor_t tensor_of(const LogicalTensor& port, void* data) {
    if (data == nullptr) {
      std::size_t bytes = 0;
      check(dnnl_graph_logical_tensor_get_mem_size(&port, &bytes), building);
      data = between_.try_emplace(port.id, bytes).first->second.data();
    }
    return tensors_
        .emplace_back(make(building, dnnl_graph_tensor_destroy, dnnl_graph_tensor_create, &port,
                           engine(), data))
        .get();
  }

  std::vector<Compiled> partitions_;
  std::map<std::size_t, std::vector<std::byte> > between_;
  std::vector<std::shared_ptr<dnnl_graph_tensor> > tensors_;
  std::vector<std::vector<const_dnnl_graph_tensor_t> > arguments_;
};

}  // namespace

era::DirectCall compile_graph(const std::vector<cases::GraphOperation>& operations,
                              const GraphTensors& operands, const cases::Tensor& between) {
  Graph graph;
  for (const auto& [name, tensor] : operands) graph.declare(name, tensor);
  for (std::size_t id = 0; const auto& operation : operations) {
    auto result = between;
    if (!operation.type.empty()) result.type = operation.type;
    if (!operands.contains(operation.output)) graph.declare(operation.output, result);
    graph.add(operation, id++);
  }
  const auto partitions = compile_all(graph);
  return {partitions.size() == 1 ? "graph:fused"
                                 : "graph:" + std::to_string(partitions.size()) + "_partitions",
          [partitions, names = graph.names](const auto& bindings) -> era::Run {
            return std::bind_front(&BoundGraph::run,
                                   std::make_shared<BoundGraph>(partitions, names, bindings));
          }};
}

#endif
}  // namespace upgate::kernels
