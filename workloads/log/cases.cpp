#include "workloads/log/cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cases/shapes.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "workloads/log/attributes.hpp"
#include "workloads/log/differences.hpp"
#include "workloads/log/sizes.hpp"

namespace upgate::workloads {
namespace log {
namespace {

// Writes a record's case, one option at a time.
class Writer {
 public:
  explicit Writer(Record record) : record_(std::move(record)) {
    for (const auto& item : cut_before(
             record_.auxiliary, "alpha: beta: axis: group direction: activation: flags: eps:")) {
      const auto colon = std::min(item.find(':'), item.size() - 1);
      auxiliary_[item.substr(0, colon)] = item.substr(colon + 1);
    }
    unread_ = auxiliary_;
  }

  cases::Case write() {
    using Method = std::string (Writer::*)();
    static const std::map<std::string, std::pair<const char*, Method>> drivers{
        {"batch_normalization", {"bnorm", &Writer::normalization}},
        {"binary", {"binary", &Writer::binary}},
        {"concat", {"concat", &Writer::concat}},
        {"convolution", {"conv", &Writer::convolution}},
        {"deconvolution", {"deconv", &Writer::convolution}},
        {"eltwise", {"eltwise", &Writer::eltwise}},
        {"gemm_api", {"matmul", &Writer::gemm}},
        {"group_normalization", {"gnorm", &Writer::normalization}},
        {"inner_product", {"ip", &Writer::inner_product}},
        {"layer_normalization", {"lnorm", &Writer::normalization}},
        {"logsoftmax", {"softmax", &Writer::softmax}},
        {"lrn", {"lrn", &Writer::local_response}},
        {"matmul", {"matmul", &Writer::matmul}},
        {"pooling", {"pool", &Writer::pooling}},
        {"prelu", {"prelu", &Writer::prelu}},
        {"reduction", {"reduction", &Writer::reduction}},
        {"reorder", {"reorder", &Writer::reorder}},
        {"resampling", {"resampling", &Writer::resampling}},
        {"rnn", {"rnn", &Writer::recurrent}},
        {"shuffle", {"shuffle", &Writer::shuffle}},
        {"softmax", {"softmax", &Writer::softmax}},
        {"sum", {"sum", &Writer::sum}}};
    const auto found = drivers.find(util::replace_all(record_.primitive, "_v2", ""));
    if (found == drivers.end())
      throw Unreplayable("upgate does not run the primitive " + record_.primitive);
    driver_ = found->second.first;
    if (!record_.has_attributes)
      notes.emplace_back("logs from before 1.1 name no post-ops or scales");
    if (record_.is_first_era)
      notes.emplace_back("0.x logs name few data types, so most are inferred");
    if (util::contains(record_.problem, "*"))
      throw Unreplayable("its sizes are given at run time, and not logged");
    const auto descriptor = (this->*found->second.second)();
    note_unread();
    AttributeDetails details;
    const auto attributes = attribute_options(record_, driver_, details, notes);
    auto written =
        cases::parse_case(fmt::format("--{}{} {} {}", driver_, options_, attributes, descriptor));
    note_differences(record_, details, written.problem, notes);
    return written;
  }

  Notes notes;

 private:
  void note_unread() {
    if (!has_direction_ && record_.propagation != "undef")
      notes.push_back(fmt::format("the propagation kind of --{} is left out", driver_));
    for (const auto& [key, value] : unread_) {
      if (key.starts_with("runtime")) {
        notes.emplace_back("sizes that were given at run time are fixed");
      } else if (key != "num" && !value.empty() && value != "undef") {
        if (!util::is_word(key, "_-")) refuse_as_damaged();
        notes.push_back(fmt::format("the field '{}' of --{} is left out", key, driver_));
      }
    }
  }

  void add(std::string_view option, const std::string& value) {
    if (!util::is_word(value, "_:.+-")) refuse_as_damaged();
    options_ += fmt::format(" --{}={}", option, value);
  }

  [[nodiscard]] const Memory& memory(const std::string& name) const { return record_.memory(name); }

  static std::string tag(const Memory& memory) {
    if (memory.tag.empty()) throw Unreplayable("the log does not spell out its layout");
    return memory.tag;
  }

  // For options whose default is the plain order.
  static std::string short_tag(const Memory& memory) {
    return std::string_view("abcdefghijkl").starts_with(tag(memory)) ? "abx" : memory.tag;
  }

  static std::string tag_or_any(const Memory& memory) {
    return memory.is_any ? "any" : tag(memory);
  }

  // The next version may choose another, and has only a reference kernel for this one.
  std::string weights_tag() {
    const auto& weights = memory("wei");
    if (weights.is_any) return "any";
    if (!weights.tag.empty() && !weights.has_extra && (weights.marks_any || !weights.is_blocked()))
      return weights.tag;
    notes.emplace_back("weights that the library had packed are packed anew by each version");
    return "any";
  }

  std::string of_sources(std::string (*get)(const Memory&)) const {
    std::vector<std::string> values;
    for (const auto& each : record_.memories) {
      if (each.name == "src") values.push_back(get(each));
    }
    return util::join(values, ":");
  }

  static std::string type(const Memory& memory) { return memory.type; }

  std::string auxiliary(const std::string& key, const std::string& usual = "") {
    unread_.erase(key);
    return auxiliary_.contains(key) ? auxiliary_.at(key) : usual;
  }

  void add_direction(const char* option = "dir") {
    static const std::map<std::string, std::string> directions{{"forward_training", "FWD_D"},
                                                               {"forward_inference", "FWD_I"},
                                                               {"backward_data", "BWD_D"},
                                                               {"backward_weights", "BWD_W"},
                                                               {"backward", "BWD_DW"}};
    if (!directions.contains(record_.propagation)) refuse_as_damaged();
    has_direction_ = true;
    add(option, directions.at(record_.propagation));
  }

  void add_strides(const std::vector<std::string>& names) {
    std::vector<std::string> parts;
    parts.reserve(names.size());
    for (const auto& name : names) parts.push_back(memory(name).is_any ? "" : memory(name).strides);
    if (!util::join(parts, "").empty()) add("strides", util::join(parts, ":"));
  }

  void add_weighted() {
    const auto& source = memory("src");
    const auto& destination = memory("dst");
    // A fused depthwise layer writes the destination, and its post-op names that type.
    const auto& result = record_.find("src_fused") != nullptr ? memory("src_fused") : destination;
    add("dt", fmt::format("{}:{}:{}", source.type, memory("wei").type, result.type));
    const auto unless_strided = [](const Memory& each, const std::string& layout) {
      return each.strides.empty() ? layout : "any";
    };
    add("stag", unless_strided(source, tag_or_any(source)));
    add("wtag", unless_strided(memory("wei"), weights_tag()));
    add("dtag", unless_strided(destination, tag_or_any(destination)));
  }

  void add_layer() {
    const auto* bias = record_.find("bia");
    const bool trains = record_.propagation == "forward_training";
    const bool implied = bias != nullptr && (trains || record_.propagation == "backward_weights");
    add_direction();
    if (implied) add("dir", trains ? "FWD_B" : "BWD_WB");
    if (bias != nullptr && !(implied && bias->type == "f32")) add("bia-dt", bias->type);
    add_weighted();
  }

  std::string convolution() {
    // Early logs print g1 also for weights without groups.
    if (record_.is_first_era && record_.rank("wei") == record_.rank("src"))
      record_.problem = util::replace_all(record_.problem, "_g1ic", "_ic");
    if (util::contains(record_.implementation, "1x1") &&
        util::contains(record_.implementation, "dw") && !util::contains(record_.attributes, "dw"))
      throw Unreplayable("the log does not describe its fused depthwise layer");
    add_layer();
    add("alg", auxiliary("alg"));
    if (driver_ == "conv") add_strides({"src", "wei", "dst"});
    return descriptor_of(record_);
  }

  std::string inner_product() {
    add_layer();
    // Early logs fold the spatial dimensions into ic.
    const bool is_folded = record_.rank("src") > 2 && !util::contains(record_.problem, "iw");
    if (!is_folded) return descriptor_of(record_);
    notes.emplace_back("an inner product's spatial dimensions are folded into its channels");
    for (const auto* option : {"stag", "wtag"}) add(option, "any");
    return record_.problem;
  }

  // Before 2.1, a log has the product of a matmul's batch dimensions.
  void fold_batches() {
    notes.emplace_back("a matmul's batch dimensions are folded into one, as the log has them");
    for (auto& each : record_.memories) {
      const auto last = static_cast<char>('a' + each.tag.size() - 1);
      each.tag = each.name == "bia" || each.tag.ends_with(last) ? "abc" : "acb";
      each.mask.clear();
    }
  }

  std::string matmul() {
    const bool has_shapes = !util::contains(record_.problem, "m");
    if (!has_shapes && record_.rank("src") > 3) fold_batches();
    add_weighted();
    add_strides({"src", "wei", "dst"});
    if (const auto* bias = record_.find("bia")) {
      add("bia_dt", bias->type);
      add("bia_mask",
          bias->mask.empty()
              ? std::to_string(1U << (std::clamp<std::size_t>(record_.rank("dst"), 1, 12) - 1))
              : bias->mask);
    }
    if (has_shapes) return record_.problem;
    auto sizes = sizes_of(record_.problem);
    const auto batch = sizes.contains("b") ? sizes["b"] + "x" : "";
    return fmt::format("{0}{1}x{2}:{0}{2}x{3}", batch, sizes["m"], sizes["k"], sizes["n"]);
  }

  // Its leading dimensions stand among the attributes.
  std::string gemm() {
    notes.emplace_back("calls of the GEMM functions run as matmul primitives");
    std::string attributes;
    for (const auto& item : cut_before(record_.attributes, "ldb: attr-")) {
      if (!item.starts_with("ld") || item.size() < 4) {
        attributes += item;
        continue;
      }
      if (record_.memories.size() < 2) refuse_as_damaged();
      auto& strided = record_.memories[item[2] == 'a' ? 0 : 1];
      strided.strides = strided.tag == "ab" ? item.substr(4) + "x1" : "1x" + item.substr(4);
    }
    record_.attributes = attributes;
    return matmul();
  }

  std::string recurrent() {
    auto sizes = sizes_of(record_.problem);
    if (!sizes.contains("sic")) throw Unreplayable(lacks_sizes);
    // Until 2.1 only two of the three sizes have today's names, and dlc counts both directions.
    if (!sizes.contains("dhc")) sizes["dhc"] = sizes["dic"];
    const auto algorithm = auxiliary("alg");
    const auto both = algorithm + auxiliary("direction");
    if (!sizes.contains("dic"))
      sizes["dic"] = std::to_string(util::parse_number<int>(sizes["dlc"]).value_or(0) /
                                    (both.ends_with("concat") ? 2 : 1));
    const auto cell = algorithm.substr(0, std::min(algorithm.find("_uni"), algorithm.find("_bi")));
    add_direction("prop");
    add("alg", cell == "gru_linear_before_reset" ? "LBR_GRU" : cell);
    add("direction", both.substr(both.rfind('_') + 1));
    add("activation", cell == "vanilla_rnn"
                          ? util::replace_all(auxiliary("activation", "tanh"), "eltwise_", "")
                          : "UNDEF");
    if (record_.find("wei_peephole") != nullptr) add("with-peephole", "true");
    if (record_.find("wei_proj") != nullptr || sizes["dic"] != sizes["dhc"])
      add("with-projection", "true");
    if (!record_.is_first_era) {
      add("cfg", configuration());
      const auto order = [&](const char* name) {
        const cases::Dims dims{util::parse_number<int>(sizes["t"]).value_or(0),
                               util::parse_number<int>(sizes["mb"]).value_or(0), 0};
        return memory(name).tag == "bac" && !same_layout("abc", "bac", dims) ? "bac" : "abc";
      };
      add("tag", fmt::format("{}:any:{}", order("src_layer"), order("dst_layer")));
    }
    sizes.erase("dlc");
    return problem_of(sizes);
  }

  [[nodiscard]] std::string configuration() const {
    const auto& source = memory("src_layer").type;
    const auto& state = record_.find("src_iter") != nullptr ? memory("src_iter").type : source;
    if (source == "u8") return state + source + state + memory("dst_layer").type;
    return source + (source != "f32" && memory("bias").type == "f32" ? "f32" : "");
  }

  void add_data(const char* types, const std::string& value) {
    add_direction();
    add(types, value);
    add("tag", short_tag(memory("src")));
  }

  [[nodiscard]] std::string both_types() const {
    return memory("src").type + ":" + memory("dst").type;
  }

  void add_sides(const std::string& source_tag, const std::string& destination_tag) {
    add("sdt", memory("src").type);
    add("ddt", memory("dst").type);
    add("stag", source_tag);
    add("dtag", destination_tag);
  }

  // benchdnn has no option for it, so the line names it only where it must.
  void add_destination_layout(const std::string& descriptor) {
    const auto* destination = record_.find("dst");
    if (destination == nullptr || destination->is_any) return;
    auto sizes = sizes_of(descriptor);
    cases::Dims dims;
    for (const auto* key : {"mb", "ic", "od", "oh", "ow"}) {
      if (sizes.contains(key)) dims.push_back(util::parse_number<int>(sizes[key]).value_or(0));
    }
    if (!same_layout(memory("src").tag, tag(*destination), dims)) add("dtag", destination->tag);
  }

  std::string pooling() {
    add_data("dt", both_types());
    auto descriptor = descriptor_of(record_);
    add_destination_layout(descriptor);
    add("alg", auxiliary("alg"));
    return descriptor;
  }

  std::string resampling() {
    add_data("sdt", memory("src").type);
    add("ddt", memory("dst").type);
    add("alg", auxiliary("alg"));
    auto text = resampling_descriptor(record_);
    add_destination_layout(text);
    return text;
  }

  std::string softmax() {
    add_direction();
    const auto& destination = memory("dst");
    add_sides(short_tag(memory("src")),
              destination.tag == memory("src").tag ? "any" : tag(destination));
    const auto algorithm = auxiliary("alg", "SOFTMAX");
    add("alg", record_.primitive == "logsoftmax" ? "LOGSOFTMAX" : algorithm);
    if (auxiliary("axis").empty())
      notes.emplace_back("0.x logs do not name a softmax's axis, so it is 1");
    add("axis", auxiliary("axis", "1"));
    return dims_of(record_);
  }

  std::string local_response() {
    add_data("dt", memory("src").type);
    add("alg", auxiliary("alg"));
    return descriptor_of(record_);
  }

  std::string normalization() {
    add_data("dt", both_types());
    if (memory("dst").tag != memory("src").tag)
      add("tag", short_tag(memory("src")) + ":" + tag(memory("dst")));
    auto flags = util::replace_all(auxiliary("flags"), "S", "CH");
    if (const auto bits = util::parse_number<unsigned>(flags)) {
      if (*bits > 7) refuse_as_damaged();
      flags = fmt::format("{}{}{}", (*bits & 1U) != 0 ? "G" : "", (*bits & 2U) != 0 ? "CH" : "",
                          (*bits & 4U) != 0 ? "R" : "");
    }
    if (!flags.empty()) add("flags", flags);
    return driver_ == "lnorm" ? dims_of(record_) : descriptor_of(record_);
  }

  std::string eltwise() {
    add_data("dt", memory("src").type);
    // 1.0 has the parameters behind the algorithm.
    auto parts = util::split(auxiliary("alg"), ':');
    if (parts.size() != 3) parts = {parts[0], auxiliary("alpha", "0"), auxiliary("beta", "0")};
    const auto [name, alpha, beta] = curve_of({parts[0], parts[1], parts[2]});
    add("alg", name);
    add("alpha", alpha);
    add("beta", beta);
    return dims_of(record_);
  }

  std::string shuffle() {
    add_data("dt", memory("src").type);
    add("axis", auxiliary("axis"));
    add("group", auxiliary("group", auxiliary("group_size")));
    return dims_of(record_);
  }

  std::string reduction() {
    add_sides(short_tag(memory("src")), tag_or_any(memory("dst")));
    const auto parts = cut_before(auxiliary("alg"), "p:");
    if (parts.size() != 2) refuse_as_damaged();
    add("alg", parts[0]);
    if (const auto epsilon = auxiliary("eps"); util::contains(parts[0], "norm")) {
      add("p", parts[1].substr(2));
      add("eps", epsilon);
    }
    return record_.problem;
  }

  std::string binary() {
    const auto tags = util::split(of_sources(short_tag), ':');
    add_sides(tags.size() == 2 && tags[0] == tags[1] ? tags[0] + ":any" : of_sources(short_tag),
              tag_or_any(memory("dst")));
    add("sdt", of_sources(type));
    add("alg", auxiliary("alg"));
    if (tags.size() > 2) throw Unreplayable("upgate does not run binary_select");
    return shapes_of(record_)[0];
  }

  std::string prelu() {
    // Before 2.3, the shape of the slopes is missing.
    if (!util::contains(record_.problem, ":")) throw Unreplayable(lacks_sizes);
    add_direction();
    add("sdt", memory("src").type + ":" + memory("wei").type);
    add("stag", short_tag(memory("src")) + ":" + tag_or_any(memory("wei")));
    return record_.problem;
  }

  // 0.x names one source for all.
  [[nodiscard]] std::size_t source_count() {
    return std::min<std::size_t>(util::parse_number<std::size_t>(auxiliary("num")).value_or(1),
                                 1024);
  }

  std::string sum() {
    add_sides(of_sources(short_tag), memory("dst").is_any ? "undef" : tag(memory("dst")));
    add("sdt", record_.is_first_era ? util::join({source_count(), memory("src").type}, ":")
                                    : of_sources(type));
    return dims_of(record_);
  }

  std::string concat() {
    add_sides(of_sources(short_tag), memory("dst").is_any ? "undef" : tag(memory("dst")));
    add("axis", auxiliary("axis", "1"));
    if (auxiliary("num").empty()) return shapes_of(record_)[0];
    notes.emplace_back(
        "early logs name only a concat's result, so its parts are equal in channels");
    auto whole = cases::parse_dims_list(record_.problem).front();
    if (whole.size() < 2) refuse_as_damaged();
    std::vector parts(source_count(), whole);
    for (auto left = std::ssize(parts); auto& each : parts) {
      each[1] = whole[1] / left--;
      whole[1] -= each[1];
    }
    return cases::dims_text(parts);
  }

  std::string reorder() {
    const auto layout = [&](const char* name) {
      return memory(name).strides.empty() ? tag(memory(name)) : "abx";
    };
    add_sides(layout("src"), layout("dst"));
    add_strides({"src", "dst"});
    if (memory("src").has_extra || memory("dst").has_extra)
      notes.emplace_back("reorders of int8 weights run without computing their compensation");
    return dims_of(record_);
  }

  Record record_;
  std::map<std::string, std::string> auxiliary_, unread_;
  std::string driver_, options_;
  bool has_direction_ = false;
};

}  // namespace
}  // namespace log

Tally::Count& replay_columns(std::string_view columns, Tally& tally) {
  try {
    const auto record = log::parse_record(columns);
    log::Writer writer(record);
    const auto written = writer.write();
    for (const auto& note : writer.notes) tally.note(note);
    return tally.replay(written, {}, record.implementation);
  } catch (const Unreplayable& refusal) {
    return tally.skip(refusal.what());
  } catch (const util::CaseError& error) {
    return tally.skip(error);
  } catch (const util::InputError&) {
    return tally.skip("the line is damaged");
  }
}

}  // namespace upgate::workloads
