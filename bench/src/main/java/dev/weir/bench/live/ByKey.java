package dev.weir.bench.live;

import static dev.weir.bench.live.Database.require;

import dev.weir.RowLookup;
import dev.weir.Weir;
import java.lang.management.ManagementFactory;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;

/** Prepared lookups and changes of one row, by random keys. Every value of each answer is read. */
final class ByKey {
  private static final String COLUMNS = "id, owner, name, balance";
  private static final double WARM_UP_SECONDS = 0.7;
  private static final int DELETED_AT_ONCE = 250;

  private final Database database;
  private final int rows;
  private final SplittableRandom random = new SplittableRandom(1);

  private ByKey(Database database, int rows) {
    this.database = database;
    this.rows = rows;
  }

  /** Returns the query of some accounts, two to an owner. */
  static String accounts(String numbers, int rows) {
    return "SELECT n AS id, n * 7919 %% %d AS owner, concat('account number ', n) AS name, n %% 1000 AS balance FROM %s"
        .formatted(rows / 2, numbers);
  }

  static void run(int rows, List<String> subjects) throws SQLException {
    Map<String, Map<String, Double>> times = new LinkedHashMap<>();
    for (String subject : subjects) {
      try (Database database = Database.open(subject)) {
        database.execute(
            "CREATE TABLE accounts (id BIGINT PRIMARY KEY, owner BIGINT, name VARCHAR, balance BIGINT)");
        database.execute("INSERT INTO accounts " + accounts(database.numbers(rows), rows));
        database.execute("CREATE INDEX by_owner ON accounts (owner)");
        times.put(subject, new ByKey(database, rows).jobs());
      }
    }
    Database.print(rows + " rows", times);
    if (subjects.contains("weir")) {
      throughJava(rows);
    }
  }

  private Map<String, Double> jobs() throws SQLException {
    Map<String, Double> times = new LinkedHashMap<>();
    times.put("lookup by key", query("id = ?", 1, rows, 1));
    times.put("lookup by index", query("owner = ?", 1, rows / 2, 2));
    times.put("IN of five keys", query("id IN (?, ?, ?, ?, ?)", 5, rows, 5));
    times.put("page of 20", query("id > ? ORDER BY id LIMIT 20", 1, rows - 20, 20));
    times.put("update", change("UPDATE accounts SET balance = balance + 1 WHERE id = ?"));
    times.put(
        "merge",
        change(
            """
            MERGE INTO accounts t USING (SELECT CAST(? AS BIGINT) AS id) s ON t.id = s.id
            WHEN MATCHED THEN UPDATE SET balance = t.balance + 1
            WHEN NOT MATCHED THEN INSERT (id, owner, name, balance) VALUES (s.id, 0, 'new', 0)\
            """));
    times.put("delete", delete());
    return times;
  }

  /**
   * Takes how many parameters there are, what their values are below, and how many rows they find.
   */
  private double query(String condition, int parameters, int bound, int expected)
      throws SQLException {
    try (PreparedStatement query =
        database.prepare("SELECT " + COLUMNS + " FROM accounts WHERE " + condition)) {
      int share = bound / parameters;
      return Database.micros(
          WARM_UP_SECONDS,
          _ -> {
            for (int at = 0; at < parameters; at++) {
              query.setLong(at + 1, (long) at * share + random.nextInt(share));
            }
            int count = 0;
            try (ResultSet found = query.executeQuery()) {
              for (; found.next(); count++) {
                require(
                    found.getLong(4) == found.getLong(1) % 1000
                        && found.getLong(2) >= 0
                        && !found.getString(3).isEmpty());
              }
            }
            require(count == expected);
          });
    }
  }

  private double change(String sql) throws SQLException {
    try (PreparedStatement change = database.prepare(sql)) {
      return Database.micros(
          WARM_UP_SECONDS,
          _ -> {
            change.setLong(1, random.nextInt(rows));
            require(change.executeUpdate() == 1);
          });
    }
  }

  /** The rows are put back between rounds, outside the time. */
  private double delete() throws SQLException {
    List<Double> rounds = new ArrayList<>();
    try (PreparedStatement delete = database.prepare("DELETE FROM accounts WHERE id = ?");
        PreparedStatement insert =
            database.prepare("INSERT INTO accounts VALUES (?, ?, 'back', 0)")) {
      for (long end = System.nanoTime() + 1_500_000_000;
          System.nanoTime() < end || rounds.size() < 4; ) {
        int[] keys = random.ints(0, rows).distinct().limit(DELETED_AT_ONCE).toArray();
        long start = System.nanoTime();
        for (int key : keys) {
          delete.setLong(1, key);
          require(delete.executeUpdate() == 1);
        }
        rounds.add((double) (System.nanoTime() - start) / 1e3 / keys.length);
        for (int key : keys) {
          insert.setLong(1, key);
          insert.setLong(2, key / 2);
          insert.executeUpdate();
        }
      }
    }
    return Database.median(
        rounds.stream().skip(rounds.size() / 2).mapToDouble(Double::doubleValue).toArray());
  }

  private static void throughJava(int rows) throws SQLException {
    try (Weir weir = Weir.open()) {
      weir.sql(
          "CREATE TABLE accounts (PRIMARY KEY (id)) AS "
              + accounts("range(" + rows + ") r(n)", rows));
      RowLookup lookup = weir.memoryTable("accounts").lookup();
      SplittableRandom random = new SplittableRandom(1);
      Database.Job find =
          _ -> {
            long key = random.nextInt(rows);
            require(lookup.find(key).getLong(0, 3) == key % 1000);
          };
      double micros = Database.micros(WARM_UP_SECONDS, find);
      com.sun.management.ThreadMXBean threads =
          (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
      long before = threads.getCurrentThreadAllocatedBytes();
      int calls = 200_000;
      for (int call = 0; call < calls; call++) {
        find.run(call);
      }
      System.out.printf(
          Locale.ROOT,
          "A lookup through the Java API: %.2f µs, and %.2f bytes of garbage.%n",
          micros,
          (double) (threads.getCurrentThreadAllocatedBytes() - before) / calls);
    }
  }
}
