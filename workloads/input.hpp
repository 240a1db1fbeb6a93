#pragma once
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace upgate::workloads {

// A user's file, or "-" for the standard input, read once from start to end. It may be gzipped;
// other archives are refused. Everything here throws InputError, naming the file.
class Input {
 public:
  static constexpr std::size_t longest_line = 1 << 20;

  explicit Input(const std::string& file);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  // The file's first bytes. Valid only until anything is read.
  [[nodiscard]] std::string_view start() const { return rest_; }
  // The next bytes as they are; empty at the end. A view lasts until the next call.
  [[nodiscard]] std::string_view bytes();
  // The next line in UTF-8, without its "\n". A line over `longest_line` comes in parts.
  [[nodiscard]] std::optional<std::string_view> line();
  // Whether the last line was such a part, which the next line continues.
  [[nodiscard]] bool is_mid_line() const { return is_mid_line_; }
  // All the lines; empty if they are over `most` bytes.
  [[nodiscard]] std::optional<std::string> text(std::size_t most);
  // Whether the compressed data ended too soon.
  [[nodiscard]] bool is_cut_short() const;

 private:
  struct Stream;
  std::unique_ptr<Stream> stream_;
  std::string_view rest_;
  std::string joined_;
  bool is_text_ = false, is_mid_line_ = false;
};

}  // namespace upgate::workloads
