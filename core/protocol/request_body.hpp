#pragma once
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "core/json/fields.hpp"
#include "util/error.hpp"
#include "util/text.hpp"
#include "util/time.hpp"

namespace upgate::core {

// One field of a message cannot be used.
struct FieldError : util::InputError {
  FieldError(std::string name, const std::string& cause)
      : util::InputError("'" + name + "': " + cause), field(std::move(name)) {}
  std::string field;
};

// Reads a flat JSON object that came over the API, within limits. A field that is null counts as
// left out. The constructor throws InputError, and everything else FieldError.
class RequestBody {
 public:
  static constexpr std::size_t longest_text = 4096;
  using Range = std::pair<double, double>;

  // An empty text is an empty object.
  RequestBody(std::string_view text, const Strings& known);

  [[nodiscard]] std::string text(const std::string& name) const;
  [[nodiscard]] Strings texts(const std::string& name, std::size_t most) const;
  // These texts must be there, and not empty.
  void require(const Strings& names) const;

  // The calls that a struct's json_fields makes; see core/json/fields.hpp.
  void operator()(const std::string& name, std::string& value) const { value = text(name); }
  void operator()(const std::string& name, Strings& values, std::size_t most) const {
    values = texts(name, most);
  }
  void operator()(const std::string& name, bool& flag) const;
  void operator()(const std::string& name, int& whole, Range range) const;
  void operator()(const std::string& name, std::optional<util::Seconds>& span, Range range) const;
  template <NamedEnum Enum>
  void operator()(const std::string& name, Enum& value) const {
    if (text(name).empty()) return;
    const auto found = from_name<Enum>(text(name));
    if (!found)
      throw FieldError(
          name, "expected one of " + util::join(names_of(value), ", ", std::identity()) + ".");
    value = *found;
  }
  void if_set(const std::string& name, auto& value, const auto&... limit) const {
    (*this)(name, value, limit...);
  }

 private:
  [[nodiscard]] const nlohmann::json* find(const std::string& name) const;
  [[nodiscard]] std::optional<double> number(const std::string& name, Range range) const;

  std::shared_ptr<const nlohmann::json> object_;
};

}  // namespace upgate::core
