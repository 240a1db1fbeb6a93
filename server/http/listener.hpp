#pragma once
#include <functional>
#include <memory>

#include "server/http/message.hpp"
#include "util/time.hpp"

// The HTTP server: connections, limits and threads.
namespace upgate::server {

// Which threads compute a response. One thread does all network I/O, and must never wait.
enum class Lane {
  at_once,  // on the network thread
  pool,
  pages,  // separate, so that readers without a token cannot hold up the runners
  // These two lanes each handle one request at a time, since their requests need much memory.
  results,
  imports
};

// What to do with a request, decided from its header, so that a refused body is never read.
struct Dispatch {
  std::string route;  // the route's name in metrics
  std::size_t largest_body = 0;
  Lane lane = Lane::at_once;
  std::function<Response(const Request&)> answer;  // it must not throw
  bool is_refusal = false;
  // Words the refusal of a body. If unset, it is the API's JSON.
  std::function<Response(const Request&, const HttpError&)> refuse;
};

struct Handlers {
  std::function<Dispatch(const Request&)> dispatch;  // runs at once, and must not throw
  std::function<void(const Request&, const std::string& route, int status, util::Seconds)> observe;
};

// HTTP/1.1. A client that is slow, silent or too large gets a 4xx, and holds up no other.
class HttpServer {
 public:
  // Binds HOST:PORT; port 0 is any. Throws InputError.
  explicit HttpServer(const std::string& listen);
  // Waits up to 10 s for the requests that are under way.
  ~HttpServer();

  [[nodiscard]] std::string url() const;
  // For a client on this machine.
  [[nodiscard]] std::string local_url() const;
  [[nodiscard]] bool is_on_loopback() const;

  // Serves on threads of its own. Call it once.
  void start(Handlers handlers);

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace upgate::server
