package dev.weir.stress;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A seeded join, aggregation or sort of the tables {@code a} and {@code b}.
 *
 * @param duckSql the same in DuckDB's words
 * @param ordered whether the order of the rows is part of the answer
 * @param approximate how many of the last columns are averages, which the two round differently
 */
record RandomQuery(String sql, String duckSql, boolean ordered, int approximate) {
  private static final List<String> COLUMNS = RandomTable.columns(true);
  private static final List<String> CARRIED = RandomTable.columns(false);
  private static final List<String> NUMBERS =
      List.of("ti", "sm", "i", "CAST(l AS DECIMAL(20,0))", "f", "d", "de", "wd");

  RandomQuery(String sql, boolean ordered, int approximate) {
    this(sql, forDuck(sql), ordered, approximate);
  }

  static String forDuck(String sql) {
    return sql.replaceAll(" SORT BY \\w+", "").replace("explode(", "unnest(");
  }

  /**
   * Returns a query; with {@code large}, every join has the key {@code id}, to keep its result
   * small.
   */
  static RandomQuery next(Random random, boolean large) {
    return switch (random.nextInt(3)) {
      case 0 -> new RandomQuery(join(random, large), false, 0);
      case 1 -> aggregate(random, large);
      default -> sort(random, large);
    };
  }

  static <T> T any(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> some(int least, int most, Random random) {
    return some(COLUMNS, least, most, random);
  }

  private static List<String> some(List<String> choices, int least, int most, Random random) {
    List<String> columns = new ArrayList<>(choices);
    Collections.shuffle(columns, random);
    return new ArrayList<>(columns.subList(0, random.nextInt(least, most + 1)));
  }

  static String table(String name, Random random) {
    return switch (random.nextInt(13)) {
      case 8 ->
          "(SELECT id, %s FROM (SELECT *, explode(ar) AS e FROM %s) t)"
              .formatted(String.join(", ", CARRIED).replace(" d,", " e AS d,"), name);
      case 6 ->
          "(SELECT /*+ %s(%d, %s) */ * FROM %s)"
              .formatted(
                  any(List.of("REPARTITION_BY_RANGE", "REBALANCE"), random),
                  any(List.of(1, 4, 300), random),
                  any(COLUMNS, random),
                  name);
      case 7 ->
          "(SELECT /*+ COALESCE(%d), REPARTITION(7) */ * FROM %s SORT BY %s)"
              .formatted(random.nextInt(1, 4), name, any(COLUMNS, random));
      case 0 ->
          "(SELECT * FROM %s WHERE id %% 3 = 1 OR %s IS NULL)"
              .formatted(name, any(COLUMNS, random));
      case 1 ->
          "(SELECT /*+ REPARTITION(%d, %s) */ * FROM %s)"
              .formatted(any(List.of(1, 5, 700), random), any(COLUMNS, random), name);
      case 2 ->
          "(SELECT * FROM %s WHERE id %% 2 = 0 UNION ALL SELECT * FROM %1$s WHERE id %% 2 = 1)"
              .formatted(name);
      case 3 -> "(SELECT * FROM %s WHERE id < %d)".formatted(name, random.nextInt(3));
      case 5 -> "(SELECT * FROM %s WHERE %s AND %s)".formatted(name, bound(random), bound(random));
      case 4 -> "(SELECT * FROM %s WHERE id %% 7 = 0)".formatted(name);
      default -> name;
    };
  }

  /** Returns a table that now and then is already partitioned or sorted by some of these keys. */
  private static String table(String name, List<String> keys, Random random) {
    String table = table(name, random);
    if (keys.isEmpty() || random.nextBoolean()) {
      return table;
    }
    return random.nextInt(4) == 0
        ? "(SELECT * FROM %s t ORDER BY %s LIMIT 1000000)"
            .formatted(
                table,
                keys.stream()
                    .map(key -> key + " DESC NULLS FIRST")
                    .collect(Collectors.joining(", ")))
        : "(SELECT /*+ REPARTITION(%s%s) */ * FROM %s t)"
            .formatted(any(List.of("", "3, ", "4, ", "8, "), random), keys.getFirst(), table);
  }

  private static String bound(Random random) {
    String operator = any(List.of("<", "<=", ">", ">=", "="), random);
    return any(
        List.of(
            "id " + operator + " " + random.nextInt(-10, 400),
            "id " + operator + " " + random.nextInt(150_000),
            "de " + operator + " " + random.nextInt(-150, 150) + ".37",
            "da " + operator + " DATE '19" + random.nextInt(68, 74) + "-07-22'"),
        random);
  }

  private static String join(Random random, boolean large) {
    String type = any(List.of("INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"), random);
    List<String> conditions = new ArrayList<>();
    List<String> keys = some(large || random.nextInt(8) == 0 ? 0 : 1, 3, random);
    for (String key : keys) {
      conditions.add(
          "x.%s %s y.%1$s".formatted(key, random.nextInt(5) == 0 ? "IS NOT DISTINCT FROM" : "="));
    }
    if (large) {
      conditions.add("x.id = y.id");
      keys.addFirst("id");
    }
    if (conditions.isEmpty() || random.nextInt(3) == 0) {
      conditions.add(
          "x.%s %s y.%1$s".formatted(any(COLUMNS, random), any(List.of("<", ">=", "<>"), random)));
    }
    List<String> output = new ArrayList<>(List.of("x.id"));
    some(CARRIED, 0, 3, random).forEach(column -> output.add("x." + column));
    if (!type.equals("SEMI") && !type.equals("ANTI")) {
      output.add("y.id");
      some(CARRIED, 0, 3, random).forEach(column -> output.add("y." + column));
    }
    String groupBy = "";
    if (!keys.isEmpty() && random.nextInt(3) == 0) {
      String side = output.contains("y.id") && random.nextBoolean() ? "y." : "x.";
      List<String> groups = keys.stream().map(key -> side + key).toList();
      groupBy = " GROUP BY " + String.join(", ", groups);
      output.clear();
      output.addAll(groups);
      output.addAll(
          List.of("count(*)", "sum(x.id)", "count(x.i)", "min(x." + any(COLUMNS, random) + ")"));
    }
    String hint =
        any(
            List.of("", "", "", "BROADCAST(x)", "BROADCAST(y)", "MERGE(x)", "SHUFFLE_HASH(y)"),
            random);
    return "SELECT %s %s FROM %s x %s JOIN %s y ON %s%s"
        .formatted(
            hint.isEmpty() ? "" : "/*+ " + hint + " */",
            String.join(", ", output),
            table("a", keys, random),
            type,
            table("b", keys, random),
            String.join(" AND ", conditions),
            groupBy);
  }

  private static RandomQuery aggregate(Random random, boolean large) {
    List<String> keys = some(CARRIED, 0, 3, random);
    keys.remove("ma");
    if (large && random.nextBoolean()) {
      keys.add("id");
    }
    List<String> output = new ArrayList<>(keys);
    for (int calls = random.nextInt(keys.isEmpty() ? 1 : 0, 5); calls > 0; calls--) {
      String distinct = random.nextInt(4) == 0 ? "DISTINCT " : "";
      output.add(
          switch (random.nextInt(large && !keys.contains("id") ? 5 : 6)) {
            case 5 ->
                "sort_array(collect_list(" + any(List.of("i", "s", "ar", "st"), random) + "))";
            case 0 -> "count(*)";
            case 1 -> "count(" + distinct + any(COLUMNS, random) + ")";
            case 2 -> "sum(" + distinct + any(NUMBERS, random) + ")";
            case 3 -> "min(" + any(COLUMNS, random) + ")";
            default -> "max(" + any(COLUMNS, random) + ")";
          });
    }
    int averages = random.nextInt(3);
    IntStream.range(0, averages).forEach(_ -> output.add("avg(" + any(NUMBERS, random) + ")"));
    String groupBy = keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys);
    return new RandomQuery(
        "SELECT "
            + String.join(", ", output)
            + " FROM "
            + table("a", keys, random)
            + " x"
            + groupBy,
        false,
        averages);
  }

  private static RandomQuery sort(Random random, boolean large) {
    List<String> keys = some(1, 4, random);
    List<String> output = new ArrayList<>(keys);
    if (random.nextBoolean()) {
      keys.add("id");
      output.add("id");
      // An exploded row's copies share its id, and differ in d alone.
      output.addAll(
          some(CARRIED, 0, 3, random).stream()
              .filter(column -> !keys.contains(column) && !column.equals("d"))
              .toList());
    }
    String order =
        keys.stream()
            .map(key ->
                key
                    + any(List.of(" ASC", " DESC"), random)
                    + any(List.of(" NULLS FIRST", " NULLS LAST"), random))
            .collect(Collectors.joining(", "));
    String limit = " LIMIT " + random.nextInt(large ? 5000 : 40);
    String range = any(List.of("", "", limit, limit + " OFFSET " + random.nextInt(50)), random);
    return new RandomQuery(
        "SELECT "
            + String.join(", ", output)
            + " FROM "
            + table("a", random)
            + " x ORDER BY "
            + order
            + range,
        true,
        0);
  }
}
