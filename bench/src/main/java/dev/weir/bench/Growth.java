package dev.weir.bench;

import dev.weir.Weir;
import dev.weir.bench.peers.Peer;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How the time of each shape in {@code growth.sql} grows with ten times the rows, and with ten
 * times its size: its columns, terms or joins. Work that is quadratic in either shows as a factor
 * near 100.
 */
final class Growth {
  private static final int FACTOR = 10;
  private static final double MOST_GROWTH = 15;
  private static final String TIMEOUT = "5s";
  private static final int LEAST_RUNS = 3;
  private static final Pattern ENTRY =
      Pattern.compile("(?m)^-- (\\S+): (?:(\\d+) )?(.*)\\n([^;]+);");
  private static final Pattern REPEATED = Pattern.compile("\\{([^|}]*)\\|([^}]*)}");

  /**
   * A query, or with the unit {@code table} one that fills a table.
   *
   * @param size how many of its unit it has at first, or 0 if only its rows can grow
   */
  private record Shape(String name, int size, String unit, String template) {
    String sql(int count) {
      return REPEATED
          .matcher(template)
          .replaceAll(part ->
              Matcher.quoteReplacement(
                  IntStream.rangeClosed(1, count)
                      .mapToObj(
                          at -> part.group(2).replace("#", "" + at).replace("@", "" + (at - 1)))
                      .collect(Collectors.joining(part.group(1)))))
          .replace("$", "" + count);
    }
  }

  /** The least time of some runs, and how many values the result has. */
  private record Measured(double millis, double values) {}

  private final long budgetNanos;
  private final List<String> flagged = new ArrayList<>();

  private Growth(long budgetNanos) {
    this.budgetNanos = budgetNanos;
  }

  /**
   * Takes {@code shape}, a regular expression; {@code rows}; {@code scale}, which multiplies the
   * sizes; and {@code millis}, for which each case is run again.
   */
  static void run(Map<String, String> parameters) throws IOException {
    int rows = Integer.parseInt(parameters.getOrDefault("rows", "40000"));
    int scale = Integer.parseInt(parameters.getOrDefault("scale", "1"));
    List<Shape> entries = read();
    List<Shape> tables = entries.stream().filter(entry -> entry.unit().equals("table")).toList();
    List<Shape> shapes =
        entries.stream()
            .filter(entry -> !tables.contains(entry))
            .filter(shape -> shape.name().matches(parameters.getOrDefault("shape", ".*")))
            .map(shape ->
                new Shape(shape.name(), scale * shape.size(), shape.unit(), shape.template()))
            .toList();
    Growth growth =
        new Growth(Long.parseLong(parameters.getOrDefault("millis", "150")) * 1_000_000);
    try (Weir small = open(tables, rows);
        Weir large = open(tables, FACTOR * rows)) {
      System.out.printf("%-26s %8s %10s %10s%n", "shape", "ms", "10x rows", "10x size");
      shapes.forEach(shape -> growth.print(shape, small, large));
    }
    System.out.printf(
        "%d shapes on %,d rows; %d grew more than %.0f times and more than their output: %s%n",
        shapes.size(), rows, growth.flagged.size(), MOST_GROWTH, growth.flagged);
    System.exit(growth.flagged.isEmpty() ? 0 : 1);
  }

  private static List<Shape> read() throws IOException {
    try (InputStream in = Growth.class.getResourceAsStream("/growth.sql")) {
      return ENTRY
          .matcher(new String(in.readAllBytes(), StandardCharsets.UTF_8))
          .results()
          .map(entry ->
              new Shape(
                  entry.group(1),
                  entry.group(2) == null ? 0 : Integer.parseInt(entry.group(2)),
                  entry.group(3),
                  entry.group(4)))
          .toList();
    }
  }

  private static Weir open(List<Shape> tables, int rows) {
    Weir weir = Weir.builder().threads(Peer.THREADS).config("adaptive.prepare", "false").open();
    tables.forEach(table -> weir.sql("CACHE TABLE " + table.name() + " AS " + table.sql(rows)));
    weir.conf().set("query.timeout", TIMEOUT);
    return weir;
  }

  /** The large cases go first, so that a cold JIT cannot slow the small one and hide growth. */
  private void print(Shape shape, Weir small, Weir large) {
    Measured longer = measure(large, shape.sql(shape.size()));
    Measured wider = shape.size() == 0 ? null : measure(small, shape.sql(FACTOR * shape.size()));
    Measured base = measure(small, shape.sql(shape.size()));
    System.out.printf(
        "%-26s %8.1f %10s",
        shape.name(), base.millis(), factor(shape.name() + " by rows", base, longer));
    if (wider != null) {
      System.out.printf(
          " %10s  from %d %s",
          factor(shape.name() + " by " + shape.unit(), base, wider), shape.size(), shape.unit());
    }
    System.out.println();
  }

  private String factor(String name, Measured base, Measured grown) {
    double factor = grown.millis() / base.millis();
    boolean fine = factor <= Math.max(MOST_GROWTH, grown.values() / base.values());
    if (!fine) {
      flagged.add(name);
    }
    return (Double.isNaN(factor) ? "failed" : "%.1fx".formatted(factor)) + (fine ? "  " : " !");
  }

  /** Times parsing, planning and running. A hash of each row stands for reading it. */
  private Measured measure(Weir weir, String query) {
    try {
      int columns = weir.sql(query).columns().length;
      long least = Long.MAX_VALUE;
      long rows = 0;
      long start = System.nanoTime();
      for (int run = 0; run < LEAST_RUNS || System.nanoTime() - start < budgetNanos; run++) {
        long before = System.nanoTime();
        rows =
            weir.sql("SELECT count(*), bit_xor(xxhash64(*)) FROM (" + query + ")")
                .collectAsList()
                .getFirst()
                .getLong(0);
        least = Math.min(least, System.nanoTime() - before);
      }
      return new Measured(least / 1e6, (double) Math.max(rows, 1) * columns);
    } catch (WeirException e) {
      System.out.println(e.getMessage());
      return new Measured(Double.NaN, 1);
    }
  }
}
