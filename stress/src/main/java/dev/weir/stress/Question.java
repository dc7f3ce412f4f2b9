package dev.weir.stress;

import dev.weir.Row;
import dev.weir.Weir;
import java.util.stream.Collectors;

/** A query whose answer arithmetic gives. */
record Question(String sql, String answer) {
  static final int KINDS = 10;

  /** Returns a question of some kind about an even number of rows, from 10 up. */
  static Question of(int kind, long n) {
    long sum = n * (n - 1) / 2;
    String wide =
        "(SELECT id, concat('a string that is not inline ', id) AS s FROM range(" + n + "))";
    return switch (kind) {
      case 0 ->
          new Question(
              "SELECT count(*), max(c), sum(t) FROM (SELECT count(*) AS c, sum(id) AS t FROM range(%d) GROUP BY xxhash64(id %% %d)) g"
                  .formatted(n, n / 2),
              "[%d,2,%d]".formatted(n / 2, sum));
      case 1 ->
          new Question(
              "SELECT count(*), sum(a.id), sum(b.id) FROM %1$s a JOIN %1$s b ON a.s = b.s"
                  .formatted(wide),
              "[%d,%d,%2$d]".formatted(n, sum));
      case 2 ->
          new Question(
              "SELECT id, length(s) > 0 FROM %s t ORDER BY -id, s OFFSET %d".formatted(wide, n - 2),
              "[1,true][0,true]");
      case 3 ->
          new Question(
              "SELECT /*+ BROADCAST(b) */ count(*), count(b.id), sum(a.id) FROM range(%1$d) a FULL JOIN range(%1$d) b ON (a.id %% 2) * a.id = b.id"
                  .formatted(n),
              "[%d,%1$d,%d]".formatted(n + n / 2 - 1, sum));
      case 4 ->
          new Question(
              "SELECT count(DISTINCT s), count(DISTINCT id %% 10), max(id) FROM %s t"
                  .formatted(wide),
              "[%d,10,%d]".formatted(n, n - 1));
      case 5 ->
          new Question(
              "SELECT count(s), sum(id) FROM (SELECT /*+ REPARTITION(7, s) */ * FROM %s t) p"
                  .formatted(wide),
              "[%d,%d]".formatted(n, sum));
      case 7 ->
          new Question(
              "SELECT count(*), count(a.id), count(b.id) FROM %1$s a FULL JOIN %1$s b ON a.id BETWEEN b.id + 1 AND b.id + 2 AND a.s <> b.s"
                  .formatted(wide),
              "[%d,%d,%2$d]".formatted(2 * n - 1, 2 * n - 2));
      case 8 ->
          new Question(
              "SELECT count(*), count(b.id) FROM %1$s a LEFT JOIN %1$s b ON a.id = b.id DIV 2 OR a.s = b.s"
                  .formatted(wide),
              "[%d,%1$d]".formatted(2 * n - 1));
      case 9 ->
          new Question(
              "SELECT count(*), sum(a.id - t) FROM range(%1$d) a ASOF JOIN (SELECT id * 2 AS t FROM range(%1$d)) b ON a.id >= t"
                  .formatted(n),
              "[%d,%d]".formatted(n, n / 2));
      default ->
          new Question(
              "SELECT count(*) FROM (SELECT id %% 2 AS k FROM range(%1$d)) a LEFT SEMI JOIN (SELECT id %% 2 * 2 AS k FROM range(%1$d)) b USING (k)"
                  .formatted(n),
              "[%d]".formatted(n / 2));
    };
  }

  /** Runs the query, and throws an {@link AssertionError} if it gives other rows. */
  void ask(Weir weir) {
    String rows =
        weir.sql(sql).collectAsList().stream().map(Row::toString).collect(Collectors.joining());
    if (!rows.equals(answer)) {
      throw new AssertionError(sql + " gave " + rows + ", not " + answer);
    }
  }
}
