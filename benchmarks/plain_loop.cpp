// `plain_loop NAME` times one problem as a user of oneDNN 3's C++ API would, and prints the
// nanoseconds of one call. It shares no code with the worker; agreement.cpp compares the two.
#include <chrono>
#include <cstdio>
#include <dnnl.hpp>
#include <string>
#include <unordered_map>
#include <vector>

namespace {
using dnnl::memory;
using Tag = memory::format_tag;
using Type = memory::data_type;
using Clock = std::chrono::steady_clock;
constexpr auto inference = dnnl::prop_kind::forward_inference;

dnnl::primitive_desc convolution(const dnnl::engine& engine, Type source, Type weights) {
  dnnl::post_ops relu;
  relu.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
  dnnl::primitive_attr attributes;
  attributes.set_post_ops(relu);
  const memory::desc image({1, 128, 28, 28}, source, Tag::nhwc);
  return dnnl::convolution_forward::primitive_desc(
      engine, inference, dnnl::algorithm::convolution_direct, image,
      {{128, 128, 3, 3}, weights, Tag::any}, {{128}, Type::f32, Tag::x}, image, {1, 1}, {1, 1},
      {1, 1}, attributes);
}

dnnl::primitive_desc describe(const dnnl::engine& engine, const std::string& name) {
  if (name == "conv") return convolution(engine, Type::f32, Type::f32);
  if (name == "conv-int8") return convolution(engine, Type::u8, Type::s8);
  if (name == "matmul") {
    const memory::desc rows({128, 768}, Type::f32, Tag::ab);
    return dnnl::matmul::primitive_desc(engine, rows, {{768, 768}, Type::f32, Tag::any}, rows);
  }
  const memory::desc scores({1, 12, 128, 128}, Type::f32, Tag::abcd);
  return dnnl::softmax_forward::primitive_desc(engine, inference, dnnl::algorithm::softmax_accurate,
                                               scores, scores, 3);
}

memory filled(const dnnl::engine& engine, dnnl::stream& stream, const memory::desc& layout) {
  const std::vector plain_tags{Tag::a, Tag::ab, Tag::abc, Tag::abcd};
  memory plain({layout.get_dims(), Type::f32, plain_tags.at(layout.get_ndims() - 1)}, engine);
  auto* values = static_cast<float*>(plain.get_data_handle());
  for (std::size_t i = 0; i < plain.get_desc().get_size() / sizeof(float); ++i)
    values[i] = static_cast<float>(i % 11) - 5;
  memory result(layout, engine);
  dnnl::reorder(plain, result).execute(stream, plain, result);
  return result;
}

double time_one_call(const std::string& name) {
  const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  dnnl::stream stream(engine);
  const auto description = describe(engine, name);
  const dnnl::primitive primitive(description);
  std::unordered_map<int, memory> arguments;
  for (const int argument : {DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_BIAS, DNNL_ARG_DST}) {
    const auto layout = description.query_md(dnnl::query::exec_arg_md, argument);
    if (!layout.is_zero()) arguments[argument] = filled(engine, stream, layout);
  }

  const auto loop = [&](int calls) {
    const auto start = Clock::now();
    for (int call = 0; call < calls; ++call) {
      primitive.execute(stream, arguments);
      stream.wait();
    }
    return std::chrono::duration<double, std::nano>(Clock::now() - start).count() / calls;
  };
  loop(20);
  return loop(100);
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return 2;
  std::printf("%.0f\n", time_one_call(arguments[1]));
}
