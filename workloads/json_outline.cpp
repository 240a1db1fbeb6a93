#include "workloads/json_outline.hpp"

#include <nlohmann/json.hpp>

namespace upgate::workloads {
namespace {

class Outliner final : public nlohmann::json::json_sax_t {
 public:
  Outliner(JsonOutline& outline, int deepest) : outline_(outline), deepest_(deepest) {}

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return nest(1); }
  bool start_array(std::size_t /*size*/) override { return nest(1); }
  bool end_object() override { return nest(-1); }
  bool end_array() override { return nest(-1); }

  bool key(string_t& name) override {
    if (depth_ == 1) outline_.keys.insert(name);
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    outline_.end = position;
    return false;
  }

 private:
  bool nest(int step) {
    depth_ += step;
    outline_.is_too_deep = depth_ > deepest_;
    return !outline_.is_too_deep;
  }

  JsonOutline& outline_;
  int deepest_, depth_ = 0;
};

}  // namespace

JsonOutline outline_of(std::string_view text, int deepest) {
  JsonOutline outline{.end = text.size()};
  Outliner outliner(outline, deepest);
  nlohmann::json::sax_parse(text, &outliner, nlohmann::json::input_format_t::json, true, true);
  return outline;
}

}  // namespace upgate::workloads
