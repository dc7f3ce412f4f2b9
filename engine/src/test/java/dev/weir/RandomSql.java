package dev.weir;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Writes random queries that Spark and DuckDB read alike and that have one right answer. Every
 * table and query has the integer columns a, b and c.
 */
final class RandomSql {
  private final Random random;
  private int aliases;

  RandomSql(Random random) {
    this.random = random;
  }

  /** The tables in reach: the query's own, and those of the queries around it. */
  private record Reach(List<String> own, List<String> outer, int depth) {
    Reach inner(String... tables) {
      return new Reach(
          List.of(tables), Stream.concat(own.stream(), outer.stream()).toList(), depth - 1);
    }

    Reach with(String... tables) {
      return new Reach(List.of(tables), outer, depth);
    }

    Reach flat() {
      return new Reach(own, outer, 0);
    }

    Reach alone() {
      return new Reach(own, List.of(), 0);
    }
  }

  String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String column(Reach reach) {
    List<String> tables =
        !reach.outer().isEmpty() && random.nextInt(4) == 0 ? reach.outer() : reach.own();
    return tables.get(random.nextInt(tables.size())) + "." + pick("a", "b", "c");
  }

  private String value(Reach reach) {
    return switch (random.nextInt(14)) {
      case 0 -> "coalesce(" + column(reach) + ", 2)";
      case 1 -> "(" + column(reach) + " + " + value(reach) + ")";
      case 2 -> "case when " + condition(reach) + " then " + column(reach) + " end";
      case 3 -> pick("1", "2", "3");
      case 4 -> reach.depth() > 0 ? scalar(reach) : column(reach);
      default -> column(reach);
    };
  }

  private String condition(Reach reach) {
    return switch (random.nextInt(14)) {
      case 0, 1 -> "(" + condition(reach) + pick(" and ", " or ") + condition(reach) + ")";
      case 2 ->
          "(" + value(reach) + pick(" is null)", " is not null)", " in (1, 3))", " not in (0, 1))");
      case 3 -> "(not " + condition(reach) + ")";
      case 4, 5, 6 ->
          reach.depth() > 0 ? test(reach) : "(" + column(reach) + " = " + column(reach) + ")";
      default ->
          "("
              + value(reach)
              + pick(" = ", " <= ", " <> ", " >= ", " is not distinct from ")
              + value(reach)
              + ")";
    };
  }

  /** Returns a FROM and a WHERE that tie a subquery to the query around it, or may not. */
  private String correlated(Reach reach, String table) {
    Reach inner = reach.inner(table);
    String tie = table + ".a" + pick(" = ", " = ", " < ") + column(reach);
    return " from ("
        + query(inner.with())
        + ") "
        + table
        + pick(
            " where " + tie,
            " where " + condition(inner),
            " where " + tie + " and " + condition(inner),
            "");
  }

  private String scalar(Reach reach) {
    String table = alias();
    String from = correlated(reach, table);
    return switch (random.nextInt(4)) {
      case 0 -> "(select %s.b%s order by 1 %s limit 1)".formatted(table, from, pick("asc", "desc"));
      case 1 -> "(select %s%s having count(*) < 3)".formatted(aggregate(table), from);
      default ->
          "(select " + aggregate(table) + pick("", " + 1", " + " + column(reach)) + from + ")";
    };
  }

  private String test(Reach reach) {
    String table = alias();
    String from = correlated(reach, table);
    return random.nextBoolean()
        ? "(" + pick("", "not ") + "exists (select 1" + from + "))"
        : "("
            + column(reach)
            + pick(" in", " not in")
            + " (select "
            + pick(table + ".b", aggregate(table))
            + from
            + "))";
  }

  private String aggregate(String table) {
    Reach reach = new Reach(List.of(table), List.of(), 0);
    String value = column(reach);
    String call =
        switch (random.nextInt(8)) {
          case 0 -> "count(*)";
          case 1 -> "median(" + value + ") * 2";
          default ->
              pick("count(", "count(distinct ", "sum(", "sum(distinct ", "max(", "bit_or(")
                  + value
                  + ")"
                  + pick("", "", "", " filter (where " + condition(reach) + ")");
        };
    return "cast(" + call + " as int)";
  }

  private String window(String table) {
    Reach reach = new Reach(List.of(table), List.of(), 0);
    String partition = pick("", "partition by " + column(reach));
    String ordered = partition + " order by " + column(reach) + pick("", " desc", " nulls last");
    String total = ordered + ", %1$s.a, %1$s.b, %1$s.c".formatted(table);
    String aggregate = pick("sum(", "count(", "min(") + column(reach) + ")";
    String call =
        switch (random.nextInt(6)) {
          case 0 -> pick("rank()", "dense_rank()") + " over (" + ordered;
          case 1 ->
              pick(
                      "row_number()",
                      "ntile(3)",
                      "lag(" + column(reach) + ")",
                      "lead(" + column(reach) + ", 2, 7)")
                  + " over ("
                  + total;
          case 2 ->
              pick(
                      aggregate,
                      "last_value(" + column(reach) + ")",
                      "nth_value(" + column(reach) + ", 2)")
                  + " over ("
                  + total
                  + " rows"
                  + frame();
          case 3 -> aggregate + " over (" + ordered + " range" + frame();
          default -> aggregate + " over (" + pick(partition, ordered);
        };
    return "cast(" + call + ") as int)";
  }

  private String frame() {
    return " between "
        + pick("unbounded preceding", "2 preceding", "current row")
        + " and "
        + pick("current row", "1 following", "unbounded following");
  }

  private String items(Reach reach) {
    return "select %s a, %s b, %s c".formatted(value(reach), value(reach), value(reach));
  }

  private String alias() {
    return "r" + aliases++;
  }

  String query(int depth) {
    aliases = 0;
    return query(new Reach(List.of(), List.of(), depth));
  }

  private String query(Reach around) {
    if (around.depth() <= 0) {
      return "select * from " + pick("t0", "t1", "t2");
    }
    Reach below = new Reach(List.of(), around.outer(), around.depth() - 1);
    String left = alias();
    String right = alias();
    Reach one = around.with(left);
    Reach both = around.with(left, right);
    String from = " from (" + query(below) + ") " + left;
    return switch (random.nextInt(14)) {
      case 0, 1 -> items(one) + from + " where " + condition(one);
      case 2 ->
          "select %1$s.b a, %2$s b, %3$s c%4$s group by %1$s.b"
              .formatted(left, aggregate(left), aggregate(left), from);
      case 3 ->
          "select cast(count(*) as int) a, %s b, %s c%s where %s"
              .formatted(aggregate(left), aggregate(left), from, condition(one));
      case 4 ->
          "("
              + items(one)
              + from
              + pick(
                  ") union all (",
                  ") union (",
                  ") intersect (",
                  ") except (",
                  ") intersect all (",
                  ") except all (")
              + query(below)
              + ")";
      case 5 -> "select *" + from + " order by c desc, a, b limit 9" + pick("", " offset 2");
      case 6 ->
          items(one)
              + from
              + pick(" semi", " anti")
              + on(below, both.alone(), left, right)
              + " where "
              + condition(one);
      case 7 ->
          "select * from (select %s.a, %s.b, %s c%s) %s%s"
              .formatted(
                  left, left, window(left), from, right, pick("", " where c <= 2", " where a = 1"));
      case 8 ->
          "select %1$s.a a, %1$s.b b, %2$s c%3$s where %1$s.a <> 9 group by grouping sets ((%1$s.a, %1$s.b), (%1$s.b))"
              .formatted(left, aggregate(left), from);
      case 9 ->
          items(both.flat())
              + from
              + pick(" join", " left join")
              + " lateral ("
              + query(new Reach(List.of(), one.inner().outer(), around.depth() - 1))
              + ") "
              + right
              + " on true";
      case 10 -> {
        String third = alias();
        Reach three = around.with(left, right, third).flat();
        yield items(three)
            + from
            + ", t1 "
            + right
            + ", t2 "
            + third
            + " where "
            + column(one.alone())
            + " = "
            + right
            + ".a and "
            + column(both.alone())
            + " = "
            + third
            + ".b and "
            + condition(three);
      }
      default ->
          items(both)
              + from
              + pick(" inner", " left", " right", around.outer().isEmpty() ? " full" : " left")
              + on(below, both.alone(), left, right)
              + " where "
              + condition(both);
    };
  }

  private String on(Reach below, Reach both, String left, String right) {
    return " join ("
        + query(below)
        + ") "
        + right
        + " on "
        + left
        + ".a = "
        + right
        + ".b"
        + pick("", " and " + condition(both));
  }
}
