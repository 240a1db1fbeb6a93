#include "util/digest.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include <array>
#include <boost/algorithm/hex.hpp>
#include <fstream>
#include <memory>
#include <sstream>
#include <system_error>

namespace upgate::util {
namespace {

std::string sha256_of(std::istream& stream) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  bool ok = EVP_DigestInit(context.get(), EVP_sha256()) == 1;
  std::array<char, 65536> chunk;
  while (ok && stream.read(chunk.data(), chunk.size()).gcount() > 0) {
    ok = EVP_DigestUpdate(context.get(), chunk.data(), stream.gcount()) == 1;
  }
  std::array<unsigned char, 32> digest{};
  if (!ok || EVP_DigestFinal(context.get(), digest.data(), nullptr) != 1) {
    throw std::runtime_error("OpenSSL cannot compute SHA-256");
  }
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace

std::string sha256(std::string_view bytes) {
  std::istringstream stream{std::string(bytes)};
  return sha256_of(stream);
}

std::string sha256_of_file(const fs::path& file) {
  std::ifstream stream(file);
  auto digest = sha256_of(stream);
  if (!stream.eof()) {
    throw std::system_error(errno, std::generic_category(), "cannot read " + file.string());
  }
  return digest;
}

std::string base64(const std::string& bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()),
                              static_cast<int>(bytes.size())));
  return text;
}

std::string sha256_base64(std::string_view bytes) {
  return base64(boost::algorithm::unhex(sha256(bytes)));
}

std::string short_digest(std::string_view bytes) { return sha256(bytes).substr(0, 12); }

std::string random_secret() {
  std::array<unsigned char, 24> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1)
    throw std::runtime_error("OpenSSL has no random bytes");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace upgate::util
