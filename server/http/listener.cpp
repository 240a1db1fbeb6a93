#include "server/http/listener.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <set>
#include <thread>

#include "util/error.hpp"
#include "util/text.hpp"

namespace upgate::server {
namespace {
namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::awaitable;
using asio::ip::tcp;
using boost::system::error_code;
using Steady = std::chrono::steady_clock;
using Parser = http::request_parser<http::string_body>;

constexpr auto awaited = asio::as_tuple(asio::use_awaitable);

constexpr std::size_t largest_header = 16U << 10U;
constexpr std::size_t most_connections = 900;  // below the usual limit of 1024 files
// Bodies over `small_body`, in and out, share `room_for_bodies`. One alone may be larger.
constexpr std::size_t small_body = 64U << 10U, room_for_bodies = 96U << 20U;
constexpr std::size_t least_bytes_a_second = 64U << 10U;
constexpr auto header_time = 5s, body_time = 5s, idle_time = 75s, closing_time = 10s;
constexpr auto poll_interval = 200ms;

std::chrono::seconds time_for(std::size_t bytes) {
  return body_time + std::chrono::seconds(bytes / least_bytes_a_second);
}

Request request_of(const http::request_header<>& header) {
  const std::string target(header.target());
  const auto mark = target.find('?');
  Request request{std::string(header.method_string()), target.substr(0, mark)};
  for (const auto& field : header)
    request.headers[util::lower(std::string(field.name_string()))] = std::string(field.value());
  if (mark != std::string::npos) request.query = parameters_in(target.substr(mark + 1));
  return request;
}

class Session;

// Only the network thread uses these members, apart from the pools.
struct Shared {
  Handlers handlers;
  std::set<Session*> sessions;
  std::size_t bytes_held = 0;
  bool is_closing = false;
  asio::io_context io{1};
  asio::thread_pool pool{4}, pages{2}, results{1}, imports{1};
};

class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(Shared& shared, tcp::socket socket)
      : shared_(shared), socket_(std::move(socket)), timer_(shared.io) {
    shared_.sessions.insert(this);
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    shared_.bytes_held -= held_;
    shared_.sessions.erase(this);
  }

  static awaitable<void> serve(std::shared_ptr<Session> self) {
    for (bool goes_on = true; goes_on && !self->shared_.is_closing;)
      goes_on = co_await self->exchange();
  }

  // Since when the server has waited for the client; the maximum while the client waits for the
  // server.
  [[nodiscard]] Steady::time_point waiting_since() const { return waiting_since_; }
  [[nodiscard]] bool is_idle() const { return is_idle_; }

  void drop() {
    waiting_since_ = Steady::time_point::max();
    error_code ignored;
    std::ignore = socket_.close(ignored);
  }

 private:
  // After `time`, closes the socket; or, if `is_reading`, only stops reading, so that a 408 can be
  // sent.
  void limit(Steady::duration time, bool is_reading) {
    is_late_ = false;
    waiting_since_ = Steady::now();
    timer_.expires_after(time);
    timer_.async_wait([weak = weak_from_this(), is_reading](error_code error) {
      const auto self = weak.lock();
      if (error || !self || self->timer_.expiry() > Steady::now()) return;
      self->is_late_ = true;
      if (!is_reading) return self->drop();
      std::ignore = self->socket_.shutdown(tcp::socket::shutdown_receive, error);
    });
  }

  void lift_limit() {
    waiting_since_ = Steady::time_point::max();
    timer_.expires_at(waiting_since_);
  }

  bool has_left() {
    pollfd peer{.fd = socket_.native_handle(), .events = POLLRDHUP};
    return poll(&peer, 1, 0) > 0;
  }

  bool hold(std::size_t bytes) {
    shared_.bytes_held -= std::exchange(held_, 0);
    if (bytes <= small_body) return true;
    if (shared_.bytes_held > 0 && shared_.bytes_held + bytes > room_for_bodies) return false;
    shared_.bytes_held += held_ = bytes;
    return true;
  }

  [[nodiscard]] HttpError refusal_for(error_code error, std::size_t largest_body) const {
    if (is_late_) {
      return {408,
              "the request came too slowly. Its header has {} s, and its body {} s "
              "and 1 s for each {} KiB.",
              header_time.count(), body_time.count(), least_bytes_a_second >> 10U};
    }
    if (error == http::error::header_limit || error == http::error::buffer_overflow)
      return {431, "a header has at most {} bytes.", largest_header};
    if (error == http::error::body_limit)
      return {413, "this route takes a body of at most {} bytes.", largest_body};
    return {400, "it is not HTTP/1.1: {}.", error.message()};
  }

  static HttpError no_room() {
    return {429, "{} MiB of large bodies are under way. Try again.", room_for_bodies >> 20U};
  }

  // Returns the refusal, if there is one.
  awaitable<std::optional<HttpError>> read_body(Parser& parser, const Request& request,
                                                std::size_t largest) {
    if (parser.is_done()) co_return std::nullopt;
    const std::size_t size = parser.content_length().value_or(largest);
    if (size > largest) co_return refusal_for(http::error::body_limit, largest);
    if (!hold(size)) co_return no_room();
    parser.body_limit(largest);
    limit(time_for(size), true);
    if (util::lower(request.header("expect")) == "100-continue") {
      static constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
      co_await asio::async_write(socket_, asio::buffer(go_on), awaited);
    }
    buffer_.reserve(small_body);
    const auto [error, count] = co_await http::async_read(socket_, buffer_, parser, awaited);
    if (error) co_return refusal_for(error, largest);
    co_return std::nullopt;
  }

  static awaitable<Response> compute(const Dispatch& dispatch, const Request& request) {
    co_return dispatch.answer(request);
  }

  awaitable<Response> answer(const Dispatch& dispatch, Request& request) {
    for (const auto start = Steady::now();;) {
      Response response;
      if (dispatch.lane == Lane::at_once) {
        response = dispatch.answer(request);
      } else {
        auto& pool = dispatch.lane == Lane::pool      ? shared_.pool
                     : dispatch.lane == Lane::pages   ? shared_.pages
                     : dispatch.lane == Lane::results ? shared_.results
                                                      : shared_.imports;
        response = co_await asio::co_spawn(pool, compute(dispatch, request), asio::use_awaitable);
      }
      if (request.is_last_poll || response.max_wait == 0s) co_return response;
      asio::steady_timer pause(shared_.io, poll_interval);
      co_await pause.async_wait(awaited);
      request.is_last_poll =
          shared_.is_closing || Steady::now() >= start + response.max_wait || has_left();
    }
  }

  awaitable<bool> send(Response response, bool is_head, bool goes_on) {
    if (!hold(response.body.size())) response = problem_response(no_room());
    http::response<http::string_body> message;
    message.result(response.status);
    if (!response.body.empty()) message.set(http::field::content_type, response.type);
    message.set(http::field::cache_control, "no-store");
    message.set("X-Content-Type-Options", "nosniff");
    for (const auto& [name, value] : response.headers) message.set(name, value);
    if (response.status != 204) message.content_length(response.body.size());
    message.keep_alive(goes_on);
    limit(time_for(response.body.size()), false);
    if (!is_head) message.body() = std::move(response.body);
    const auto [error, count] = co_await http::async_write(socket_, message, awaited);
    hold(0);
    co_return !error;
  }

  // Closing with unread bytes would reset the connection, and the client might lose the answer.
  awaitable<void> linger() {
    error_code error;
    std::ignore = socket_.shutdown(tcp::socket::shutdown_send, error);
    limit(2s, false);
    buffer_.clear();
    while (!error)
      error = std::get<0>(co_await socket_.async_read_some(buffer_.prepare(small_body), awaited));
  }

  awaitable<bool> first_byte() {
    if (buffer_.size() > 0) co_return true;
    is_idle_ = true;
    limit(idle_time, false);
    const auto [error, count] = co_await socket_.async_read_some(buffer_.prepare(1024), awaited);
    buffer_.commit(count);
    is_idle_ = false;
    co_return !error;
  }

  // Handles one request. Returns whether the connection stays open for another.
  awaitable<bool> exchange() {
    if (const bool came = co_await first_byte(); !came) co_return false;
    const auto start = Steady::now();
    Parser parser;
    parser.header_limit(largest_header);
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());
    limit(header_time, true);
    const auto [error, count] = co_await http::async_read_header(socket_, buffer_, parser, awaited);

    Request request;
    Dispatch dispatch;
    std::optional<Response> response;
    if (error) {
      response = problem_response(refusal_for(error, 0));
    } else {
      request = request_of(parser.get());
      dispatch = shared_.handlers.dispatch(request);
      std::optional<HttpError> refusal;
      if (!dispatch.is_refusal)
        refusal = co_await read_body(parser, request, dispatch.largest_body);
      if (refusal)
        response =
            dispatch.refuse ? dispatch.refuse(request, *refusal) : problem_response(*refusal);
    }
    lift_limit();
    if (!response) {
      request.body = std::move(parser.get().body());
      response = co_await answer(dispatch, request);
    }
    shared_.handlers.observe(request, dispatch.route, response->status, Steady::now() - start);
    const bool is_whole = parser.is_done();
    const bool goes_on =
        is_whole && parser.get().version() >= 11 && parser.keep_alive() && !shared_.is_closing;
    const bool sent = co_await send(std::move(*response), request.method == "HEAD", goes_on);
    if (sent && !is_whole) co_await linger();
    co_return goes_on&& sent;
  }

  Shared& shared_;
  tcp::socket socket_;
  asio::steady_timer timer_;
  boost::beast::flat_buffer buffer_{2 * small_body};
  Steady::time_point waiting_since_ = Steady::now();
  std::size_t held_ = 0;
  bool is_late_ = false, is_idle_ = false;
};

tcp::endpoint endpoint_of(asio::io_context& io, const std::string& listen) {
  const auto colon = listen.rfind(':');
  auto host = listen.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const auto port = util::parse_number<std::uint16_t>(listen.substr(colon + 1));
  if (colon == std::string::npos || host.empty() || !port)
    throw util::InputError("cannot listen on '{}'. Write HOST:PORT, such as 127.0.0.1:8750.",
                           listen);
  if (host == "localhost") host = "127.0.0.1";
  return {tcp::resolver(io).resolve(host, "").begin()->endpoint().address(), *port};
}

std::string url_of(const asio::ip::address& address, int port) {
  return address.is_v6() ? fmt::format("http://[{}]:{}", address.to_string(), port)
                         : fmt::format("http://{}:{}", address.to_string(), port);
}

}  // namespace

class HttpServer::Listener {
 public:
  explicit Listener(const std::string& listen)
      : acceptor_(shared_.io, endpoint_of(shared_.io, listen)), bound_(acceptor_.local_endpoint()) {
    fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
  }

  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() {
    if (!thread_.joinable()) return;
    asio::co_spawn(shared_.io, close(), asio::detached);
    thread_.join();
    for (auto* pool : {&shared_.pool, &shared_.pages, &shared_.results, &shared_.imports}) {
      pool->stop();
      pool->join();
    }
  }

  [[nodiscard]] const tcp::endpoint& bound() const { return bound_; }

  void start(Handlers handlers) {
    shared_.handlers = std::move(handlers);
    asio::co_spawn(shared_.io, accept_all(), asio::detached);
    thread_ = std::thread([this] { shared_.io.run(); });
  }

 private:
  // Drops the slowest client if necessary, so that silent clients cannot use up the connections.
  bool make_room() {
    if (shared_.sessions.size() < most_connections) return true;
    auto* slowest = *std::ranges::min_element(shared_.sessions, {}, &Session::waiting_since);
    if (slowest->waiting_since() == Steady::time_point::max()) return false;
    slowest->drop();
    return true;
  }

  awaitable<void> accept_all() {
    while (!shared_.is_closing) {
      auto [error, socket] = co_await acceptor_.async_accept(awaited);
      if (error) {
        asio::steady_timer pause(shared_.io, 50ms);
        co_await pause.async_wait(awaited);
      } else if (make_room()) {
        fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
        std::ignore = socket.set_option(tcp::no_delay(true), error);
        asio::co_spawn(shared_.io,
                       Session::serve(std::make_shared<Session>(shared_, std::move(socket))),
                       asio::detached);
      }
    }
  }

  awaitable<void> close() {
    shared_.is_closing = true;
    acceptor_.close();
    for (const auto end = Steady::now() + closing_time;
         !shared_.sessions.empty() && Steady::now() < end;) {
      for (auto* session : shared_.sessions) {
        if (session->is_idle()) session->drop();
      }
      asio::steady_timer pause(shared_.io, 10ms);
      co_await pause.async_wait(awaited);
    }
    shared_.io.stop();
  }

  Shared shared_;
  tcp::acceptor acceptor_;
  tcp::endpoint bound_;
  std::thread thread_;
};

HttpServer::HttpServer(const std::string& listen) {
  try {
    listener_ = std::make_unique<Listener>(listen);
  } catch (const boost::system::system_error& error) {
    throw util::InputError("cannot listen on {}: {}. Give --listen another HOST:PORT.", listen,
                           error.code().message());
  }
}

HttpServer::~HttpServer() = default;

std::string HttpServer::url() const {
  return url_of(listener_->bound().address(), listener_->bound().port());
}

std::string HttpServer::local_url() const {
  const auto& bound = listener_->bound();
  if (!bound.address().is_unspecified()) return url();
  return url_of(asio::ip::make_address(bound.address().is_v6() ? "::1" : "127.0.0.1"),
                bound.port());
}

bool HttpServer::is_on_loopback() const { return listener_->bound().address().is_loopback(); }

void HttpServer::start(Handlers handlers) { listener_->start(std::move(handlers)); }

}  // namespace upgate::server
