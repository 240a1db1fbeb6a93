#pragma once
#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <functional>
#include <map>
#include <optional>

#include "db/database.hpp"

// How this folder talks to SQLite. Values are always bound, and never part of a statement's text.
namespace upgate::db {

class Connection {
 public:
  explicit Connection(const std::filesystem::path& file);

  SQLite::Database sqlite;
  std::map<std::string, SQLite::Statement> prepared;
};

struct Blob {
  std::string_view bytes;
};

// One row of a result. NULL reads as 0 or as no text.
class Row {
 public:
  explicit Row(SQLite::Statement& statement) : statement_(statement) {}

  // Each call reads the next column.
  [[nodiscard]] std::string text() { return next().getString(); }
  [[nodiscard]] std::int64_t number() { return next().getInt64(); }
  [[nodiscard]] double real() { return next().getDouble(); }
  [[nodiscard]] std::optional<double> real_or_none() {
    const auto column = next();
    return column.isNull() ? std::nullopt : std::optional(column.getDouble());
  }
  [[nodiscard]] bool flag() { return number() != 0; }
  [[nodiscard]] Time time() { return Time(Time::duration(number())); }

 private:
  SQLite::Column next() { return statement_.getColumn(column_++); }

  SQLite::Statement& statement_;
  int column_ = 0;
};

// Rolls back unless it is committed.
class Transaction {
 public:
  enum Kind { reading, writing };

  Transaction(Database& database, Kind kind);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit() { run("COMMIT"); }
  [[nodiscard]] SQLite::Database& sqlite() { return connection_->sqlite; }

  // Returns how many rows it changed.
  template <class... Values>
  int run(const std::string& sql, const Values&... values) {
    return bound(sql, values...)->exec();
  }

  template <class Read, class... Values>
  auto all(const Read& read, const std::string& sql, const Values&... values) {
    std::vector<std::invoke_result_t<Read, Row&>> found;
    for (const auto statement = bound(sql, values...); statement->executeStep();) {
      Row row(*statement);
      found.push_back(std::invoke(read, row));
    }
    return found;
  }

  template <class Read, class... Values>
  auto first(const Read& read, const std::string& sql, const Values&... values) {
    auto found = all(read, sql, values...);
    using Value = decltype(found)::value_type;
    return found.empty() ? std::nullopt : std::optional<Value>(std::move(found.front()));
  }

 private:
  // A statement that is not reset would keep its snapshot and its bound values.
  struct Reset {
    void operator()(SQLite::Statement* statement) const;
  };

  template <class... Values>
  std::unique_ptr<SQLite::Statement, Reset> bound(const std::string& sql, const Values&... values) {
    auto& statement = connection_->prepared.try_emplace(sql, sqlite(), sql).first->second;
    [[maybe_unused]] int index = 0;
    (bind(statement, ++index, values), ...);
    return std::unique_ptr<SQLite::Statement, Reset>(&statement);
  }

  template <class Value>
  static void bind(SQLite::Statement& statement, int index, const Value& value) {
    if constexpr (std::is_same_v<Value, Time>) {
      statement.bind(index, std::int64_t{value.time_since_epoch().count()});
    } else if constexpr (std::is_same_v<Value, Blob>) {
      statement.bindNoCopy(index, value.bytes.data(), static_cast<int>(value.bytes.size()));
    } else if constexpr (requires { value.has_value(); }) {
      if (value) bind(statement, index, *value);  // else it stays NULL
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      statement.bind(index, static_cast<std::int64_t>(value));
    } else {
      statement.bind(index, value);
    }
  }

  Database& database_;
  std::unique_lock<std::mutex> writing_;
  std::unique_ptr<Connection> connection_;
};

// A transaction for one query.
[[nodiscard]] inline Transaction read(Database& database) {
  return {database, Transaction::reading};
}

// A transaction of one statement. Returns how many rows it changed.
template <class... Values>
int write(Database& database, const std::string& sql, const Values&... values) {
  Transaction transaction(database, Transaction::writing);
  const int changed = transaction.run(sql, values...);
  transaction.commit();
  return changed;
}

}  // namespace upgate::db
