package dev.weir.bench;

import dev.weir.bench.peers.LoadedPeers;
import dev.weir.bench.peers.Peer;
import dev.weir.bench.peers.Tables;
import dev.weir.bench.reports.Answers;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Ordinary queries on which a plain plan is many times too slow, from memory and beside DuckDB. */
@State(Scope.Benchmark)
public class ShapesBenchmark {
  /** A table, with DuckDB's SQL for the columns of row {@code i}. */
  private enum Data {
    LINKS(
        20_000,
        "i AS id, "
            + draw("k", 20_000)
            + " AS k, "
            + draw("g", 20)
            + " AS g, "
            + draw("v", 1000)
            + " AS v"),
    PAIRS(
        1_000_000,
        draw("a", 1000)
            + " AS a, "
            + draw("b", 1000)
            + " AS b, "
            + draw("c", 1_000_000)
            + " AS c, 'name-' || "
            + draw("s", 100_000)
            + " AS s"),
    WIDE(
        100_000,
        draw("k", 100)
            + " AS k, "
            + list(80, ", ", at -> draw("c" + at, 10 << (at % 14)) + " AS c" + at)),
    TIMES(
        2_000_000,
        "to_timestamp(1600000000 + "
            + draw("t", 100_000_000)
            + ") AS at_time, ['Europe/Oslo', 'America/New_York', 'Asia/Tokyo'][1 + "
            + draw("z", 3)
            + "] AS tz"),
    NUMBERS(
        10_000_000,
        draw("k", 2) + " AS k, " + draw("x", 1_000_000) + " AS x, hash(i, 'd') / 2 ** 64 AS d"),
    ITEMS(
        20_000,
        "i::INT AS item, 'the product that is called number ' || i AS product, 'a brand with a long name ' || i % 700 AS brand, 'a class of products ' || i % 100 AS class, 'a whole category ' || i % 10 AS category"),
    SALES(
        3_000_000,
        draw("item", 20_000)
            + " AS item, 2000 + "
            + draw("year", 6)
            + " AS sold, "
            + draw("quantity", 100)
            + " AS quantity, ("
            + draw("price", 20_000)
            + " / 100)::DECIMAL(7, 2) AS price");

    private final int rows;
    private final String columns;

    Data(int rows, String columns) {
      this.rows = rows;
      this.columns = columns;
    }

    private void load(Peer peer) {
      String table = name().toLowerCase(Locale.ROOT);
      peer.table(
          table,
          Tables.written("shapes-" + table, "SELECT " + columns + " FROM range(" + rows + ") t(i)"),
          true);
    }
  }

  /** A query whose answer is small. */
  public enum Job {
    NESTED_EXISTS(
        "SELECT count(*) FROM links a WHERE EXISTS (SELECT 1 FROM links b WHERE b.k = a.id AND EXISTS (SELECT 1 FROM links c WHERE c.k = b.id AND c.g = a.g))"),
    NESTED_SCALAR(
        "SELECT count(*) FROM links a WHERE a.v < (SELECT max(b.v) FROM links b WHERE b.k = a.id AND b.v > (SELECT min(c.v) FROM links c WHERE c.k = b.id AND c.g = a.g))"),
    TUPLE_IN(
        "SELECT count(*) FROM pairs WHERE (a, b) IN ("
            + list(1000, ", ", at -> "(%d, %d)".formatted(at, at * 37 % 1000))
            + ")"),
    LONG_IN(
        "SELECT count(*) FROM pairs WHERE c IN (" + list(10_000, ", ", at -> "" + at * 97) + ")"),
    LONG_OR(
        "SELECT count(*) FROM pairs WHERE "
            + list(500, " OR ", at -> "s = 'name-" + at * 97 + "'")),
    DISTINCTS("SELECT " + list(80, ", ", at -> "count(DISTINCT c" + at + ")") + " FROM wide"),
    GROUPED_DISTINCTS(
        "SELECT k, count(*), sum(c1), "
            + list(
                80,
                ", ",
                at ->
                    "count(DISTINCT c" + at + ")" + (at % 4 == 0 ? " FILTER (WHERE c3 < 40)" : ""))
            + " FROM wide GROUP BY k ORDER BY k"),
    DISTINCT_AND_PLAIN("SELECT avg(price), count(price), count(DISTINCT price) FROM sales"),
    ZONES(
        "SELECT sum(hour(from_utc_timestamp(at_time, tz))) FROM times",
        "SELECT sum(hour(timezone(tz, at_time))) FROM times"),
    MEDIAN("SELECT k, median(d) FROM numbers GROUP BY k ORDER BY k"),
    COMPUTED_MEDIAN("SELECT x % 2, median(d * x) FROM numbers GROUP BY 1 ORDER BY 1"),
    SUMS("SELECT " + list(90, ", ", at -> "sum(x + " + at + ")") + " FROM numbers"),
    ROLLUP(
        "SELECT product, brand, class, category, avg(quantity) AS q FROM sales JOIN items USING (item) GROUP BY ROLLUP (product, brand, class, category) ORDER BY q, 1 NULLS FIRST, 2 NULLS FIRST, 3 NULLS FIRST, 4 NULLS FIRST LIMIT 100"),
    FILTERED_WITH(
        "WITH totals AS (SELECT item, sold, sum(price) AS total FROM sales GROUP BY item, sold) SELECT count(*) FROM totals a JOIN totals b USING (item) WHERE a.sold = 2001 AND b.sold = 2002 AND b.total > a.total"),
    DEPENDENT_KEYS(
        "SELECT item, product, brand, class, category, sum(price) AS total FROM sales JOIN items USING (item) GROUP BY item, product, brand, class, category ORDER BY total DESC, item LIMIT 100"),
    SCALAR_SUBQUERIES(
        "SELECT "
            + list(
                15,
                ", ",
                at ->
                    "(SELECT %s FROM sales WHERE quantity BETWEEN %d AND %d)"
                        .formatted(
                            List.of("count(*)", "avg(price)", "max(item)").get(at % 3),
                            at / 3 * 20,
                            at / 3 * 20 + 19)));

    private final String sql;
    private final String duckSql;

    Job(String sql) {
      this(sql, sql);
    }

    Job(String sql, String duckSql) {
      this.sql = sql;
      this.duckSql = duckSql;
    }
  }

  @Param public Job job;

  @Param({"weir", "duckdb"})
  public String subject;

  private Peer peer;

  private static String draw(String name, int bound) {
    return Tables.draw(name, bound);
  }

  private static String list(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
  }

  @Setup
  public void load() {
    peer =
        LoadedPeers.get(
            subject,
            0,
            "shapes",
            opened -> Stream.of(Data.values()).forEach(data -> data.load(opened)));
  }

  @Benchmark
  public String query() {
    return Answers.check(job.name(), peer.answer(subject.equals("duckdb") ? job.duckSql : job.sql));
  }
}
