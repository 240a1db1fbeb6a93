#include "util/url.hpp"

#include <curl/curl.h>

#include <memory>

namespace upgate::util {

using CurlText = std::unique_ptr<char, decltype(&curl_free)>;

std::string percent_encoded(const std::string& text) {
  return CurlText(curl_easy_escape(nullptr, text.c_str(), static_cast<int>(text.size())), curl_free)
      .get();
}

std::string percent_decoded(const std::string& text) {
  int size = 0;
  const CurlText decoded(
      curl_easy_unescape(nullptr, text.c_str(), static_cast<int>(text.size()), &size), curl_free);
  return {decoded.get(), static_cast<std::size_t>(size)};
}

}  // namespace upgate::util
