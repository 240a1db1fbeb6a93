#include <map>

#include "tests/support/common.hpp"
#include "util/error.hpp"
#include "workloads/builtin/catalog.hpp"
#include "workloads/builtin/llm.hpp"

namespace upgate::test {
namespace {

const std::vector<std::string> types{"f32", "bf16", "int8"};

std::map<std::string, int> calls_by_kind(const core::Workload& workload) {
  std::map<std::string, int> calls;
  for (const auto& layer : workload.layers) ++calls[workload.cases[layer.case_index].problem.kind];
  return calls;
}

// torchvision's resnet50, which is v1.5, lists 4.089 billion operations and counts a multiply-add
// as one. v1 has 3.86.
TEST(Models, ResNet50HasThePublishedMultiplyAdds) {
  for (const auto& type : types) {
    const auto workload = workloads::load("resnet50:" + type);
    EXPECT_NEAR(multiply_adds(workload), 4.089e9, 0.0005e9) << type;
    EXPECT_EQ(calls_by_kind(workload)["conv"], 53);
  }
}

// The TinyBERT paper (Jiao et al. 2020) gives BERT base 22.5 billion FLOPs. Two make a
// multiply-add, and under 1 % are not in a matmul.
TEST(Models, BertHasThePublishedMultiplyAdds) {
  constexpr double tokens = 128;
  constexpr double hidden = 768;
  constexpr double layer = 12 * tokens * hidden * hidden + 2 * tokens * tokens * hidden;
  for (const auto& type : types) {
    const auto workload = workloads::load("bert:" + type);
    EXPECT_NEAR(2 * multiply_adds(workload), 22.5e9, 0.01 * 22.5e9) << type;
    EXPECT_EQ(multiply_adds(workload), 12 * layer + hidden * hidden);
    EXPECT_EQ(calls_by_kind(workload)["softmax"], 12);
    EXPECT_EQ(calls_by_kind(workload)["lnorm"], 25);
  }
}

// Llama 3.1 8B has 8.03 billion parameters, of which its two embeddings hold 2 × 128,256 × 4096.
TEST(Models, TheLanguageModelHasThePublishedWeightsInEachLayer) {
  for (const std::string type : {"f32", "bf16", "int8", "int4"}) {
    const auto workload = workloads::load("llm:" + type);
    std::map<std::string, double> weights;
    for (const auto& layer : workload.layers) {
      const auto& tensor = workload.cases[layer.case_index].problem.weights;
      if (tensor.dims.size() == 2)
        weights[layer.name.substr(0, layer.name.find('.'))] +=
            static_cast<double>(cases::product(tensor.dims));
    }
    const double layers = calls_by_kind(workload)["softmax"] / 2.0;
    EXPECT_NEAR(weights["token"] / layers * 32, 8.03e9 - 2 * 128'256 * 4096.0, 0.005e9) << type;
    EXPECT_EQ(weights["prompt"], weights["token"]);
  }
}

TEST(Models, TheLanguageModelRunsJustEnoughLayersToOutgrowTheCacheAndSaysSo) {
  const auto expanded = [](const char* type, std::int64_t cache) {
    core::Workload workload;
    workloads::expand_llm("repeat {layers}\n{phase} | x -> x | --eltwise {rows}\nend",
                          {{"type", type}, {"batch", "2"}}, cache, workload);
    return workload;
  };
  EXPECT_EQ(expanded("f32", 320'000'000).layers.size(), 2U);
  const auto int4 = expanded("int4", 320'000'000);
  EXPECT_EQ(int4.layers.size(), 6U);
  EXPECT_EQ(int4.cases.front().id, "--eltwise 64");
  EXPECT_THAT(int4.facts.notes, ElementsAre(HasSubstr("3 of its 32 layers, whose 327 MB")));
  EXPECT_EQ(expanded("int4", 1LL << 40).layers.size(), 64U);
}

TEST(Models, WorkGrowsWithTheBatch) {
  for (const std::string name : {"resnet50", "bert"}) {
    EXPECT_EQ(multiply_adds(workloads::load(name + ":int8:8")),
              8 * multiply_adds(workloads::load(name)));
  }
}

void expect_layers_to_fit(const core::Workload& workload) {
  const auto shape = [](const cases::Tensor& tensor) {
    return std::pair(cases::product(tensor.dims), tensor.type);
  };
  const std::set<std::string> given{"image", "word", "position", "segment", "mask", "first_token"};
  std::map<std::string, std::pair<std::int64_t, std::string>> written;
  for (const auto& layer : workload.layers) {
    SCOPED_TRACE(workload.id + " " + layer.name);
    const auto& problem = workload.cases[layer.case_index].problem;
    auto read = problem.sources;
    if (problem.weights.present() && problem.weights.tag != "any") read.push_back(problem.weights);
    auto names = layer.inputs;
    if (!problem.post_ops.empty() && problem.post_ops[0].algorithm == "sum") {
      read.push_back(problem.destination);
      names.push_back(layer.output);
    }
    ASSERT_EQ(names.size(), read.size());
    for (std::size_t i = 0; i < read.size(); ++i) {
      EXPECT_TRUE(given.contains(names[i]) || written[names[i]] == shape(read[i])) << names[i];
    }
    written[layer.output] = shape(problem.destination);
  }
}

TEST(Models, EachLayerReadsWhatAnEarlierOneWrote) {
  for (const auto& type : types) {
    expect_layers_to_fit(workloads::load("resnet50:" + type + ":2"));
    expect_layers_to_fit(workloads::load("bert:" + type + ":2"));
  }
}

TEST(Models, ANameKeepsItsFormAndTheIdHasTheDefaults) {
  const auto workload = workloads::load("ResNet50");
  EXPECT_EQ(workload.name, "resnet50");
  EXPECT_EQ(workload.id, "resnet50:f32:1");
}

TEST(Models, AMistakeListsTheChoices) {
  for (const auto* typed : {"", "vgg", "bert:f64", "bert:int4", "bert:8", "bert:f32:0",
                            "bert:f32:5000", "bert:f32:1:1"}) {
    EXPECT_THAT(error_of<util::InputError>([&] { return workloads::load(typed); }),
                AllOf(HasSubstr("bert, llm, resnet50"), HasSubstr("bf16")))
        << typed;
  }
}

}  // namespace
}  // namespace upgate::test
