#pragma once
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "util/error.hpp"

namespace upgate::core {

// One field of a message cannot be used.
struct FieldError : util::InputError {
  FieldError(std::string name, const std::string& cause)
      : util::InputError("'" + name + "': " + cause), field(std::move(name)) {}
  std::string field;
};

// Reads a flat JSON object that came over the API. A field that is null counts as left out.
// Everything throws FieldError; the constructor, InputError.
class Fields {
 public:
  static constexpr std::size_t longest_text = 4096;

  // An empty text is an empty object.
  Fields(std::string_view text, const std::vector<std::string>& known);

  [[nodiscard]] std::string text(const std::string& name) const;
  [[nodiscard]] std::string required_text(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> texts(const std::string& name, std::size_t most) const;
  [[nodiscard]] std::optional<double> number(const std::string& name, double low,
                                             double high) const;
  [[nodiscard]] std::optional<bool> flag(const std::string& name) const;

 private:
  [[nodiscard]] const nlohmann::json* find(const std::string& name) const;
  std::shared_ptr<const nlohmann::json> object_;
};

}  // namespace upgate::core
