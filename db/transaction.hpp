#pragma once
#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <boost/pfr/core.hpp>
#include <map>
#include <optional>

#include "db/records.hpp"
#include "util/text.hpp"

// How this folder talks to SQLite. Values are always bound, and never part of a statement's text.
namespace upgate::db {

class Connection {
 public:
  explicit Connection(const fs::path& file);

  SQLite::Database sqlite;
  std::map<std::string, SQLite::Statement> prepared;
};

struct Blob {
  std::string_view bytes;
};

// Reads a value from the row's `column`, and advances `column`. A struct takes a column for each
// member, in the members' order. NULL reads as 0, as no text, or as an empty optional.
template <class Value>
Value read_value(SQLite::Statement& row, int& column) {
  [[maybe_unused]] const auto next = [&] { return row.getColumn(column++); };
  if constexpr (std::is_same_v<Value, std::string>) {
    return next().getString();
  } else if constexpr (std::is_same_v<Value, Strings>) {
    return util::words(next().getString());
  } else if constexpr (std::is_same_v<Value, std::vector<Job>>) {
    return {};  // a comparison's jobs are rows of another query
  } else if constexpr (std::is_same_v<Value, Time>) {
    return Time(Time::duration(next().getInt64()));
  } else if constexpr (std::is_same_v<Value, double>) {
    return next().getDouble();
  } else if constexpr (std::is_same_v<Value, std::optional<double>>) {
    const auto cell = next();
    return cell.isNull() ? std::nullopt : std::optional(cell.getDouble());
  } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
    return static_cast<Value>(next().getInt64());
  } else {
    Value value;
    boost::pfr::for_each_field(
        value, [&]<class Field>(Field& field) { field = read_value<Field>(row, column); });
    return value;
  }
}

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

  // Each row as a Result; see read_value.
  template <class Result, class... Values>
  std::vector<Result> all(const std::string& sql, const Values&... values) {
    std::vector<Result> found;
    for (const auto statement = bound(sql, values...); statement->executeStep();) {
      int column = 0;
      found.push_back(read_value<Result>(*statement, column));
    }
    return found;
  }

  template <class Result, class... Values>
  std::optional<Result> first(const std::string& sql, const Values&... values) {
    auto found = all<Result>(sql, values...);
    return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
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
