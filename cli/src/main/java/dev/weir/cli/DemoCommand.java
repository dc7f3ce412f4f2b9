package dev.weir.cli;

import static dev.weir.functions.broadcast;
import static dev.weir.functions.col;
import static dev.weir.functions.count;
import static dev.weir.functions.desc;
import static dev.weir.functions.lit;
import static dev.weir.functions.pmod;
import static dev.weir.functions.sum;
import static dev.weir.functions.when;
import static dev.weir.functions.xxhash64;

import dev.weir.Column;
import dev.weir.DataFrame;
import dev.weir.Display;
import dev.weir.QueryReport;
import dev.weir.Row;
import dev.weir.RowIterator;
import dev.weir.Weir;
import dev.weir.profile.diagnosis.Diagnosis;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code weir demo}. */
@Command(
    name = "demo",
    description = "Joins, aggregates and sorts generated orders in less memory than they need.")
final class DemoCommand implements Runnable {
  private static final long ORDERS = 5_000_000;
  private static final long CUSTOMERS = 1_000_000;
  private static final int MEMORY_MIB = 32;
  private static final int SHOWN_ROWS = 10;

  private final Streams streams;

  @Option(
      names = "--profile",
      paramLabel = "PAGE",
      description = "Where to write the report. Default: ${DEFAULT-VALUE}.")
  Path page = Path.of("weir-demo.html");

  DemoCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public void run() {
    print(
        """
        Joining %,d orders, a fifth of them from customer 0, to %,d customers and their
        regions, and ranking every customer by revenue, in %d MiB of memory.

        """,
        ORDERS, CUSTOMERS, MEMORY_MIB);
    Weir.Builder builder =
        Weir.builder()
            .memory(MEMORY_MIB + "m")
            .config("query.name", "Customers ranked by revenue")
            .config("profile.values", true);
    Interruptible.run(builder, weir -> show(ranking(weir)));
  }

  private static DataFrame ranking(Weir weir) {
    Column id = col("id");
    DataFrame orders =
        weir.range(ORDERS)
            .select(
                when(id.mod(5).equalTo(0), 0).otherwise(random(1, CUSTOMERS)).as("customer"),
                random(2, 200).plus(1).as("amount"));
    DataFrame customers =
        weir.range(CUSTOMERS).select(id.as("customer"), random(3, 4).as("region_id"));
    DataFrame regions =
        weir.sql(
            "VALUES (0L AS region_id, 'north' AS region), (1L, 'east'), (2L, 'south'), (3L, 'west')");
    return orders
        .join(customers, "customer")
        .join(broadcast(regions), "region_id")
        .groupBy("customer", "region")
        .agg(count("*").as("orders"), sum("amount").as("revenue"))
        .orderBy(desc("revenue"), col("customer"));
  }

  /** A number below a bound that depends only on the row's id and on a seed. */
  private static Column random(int seed, long bound) {
    return pmod(xxhash64(col("id"), lit(seed)), lit(bound));
  }

  private void show(DataFrame ranking) {
    // With a limit the engine would keep the top rows only, and not sort them all.
    try (RowIterator rows = ranking.toLocalIterator()) {
      List<Row> top = new ArrayList<>();
      while (top.size() < SHOWN_ROWS && rows.hasNext()) {
        top.add(rows.next());
      }
      QueryReport report = rows.report();
      print(
          """
          %s
          %s

          time         %,d ms
          shuffled     %.1f MiB
          spilled      %.1f MiB, written as %.1f MiB
          peak memory  %.1f MiB
          """,
          Display.table(ranking.schema(), top, 0),
          report.plan().stripTrailing(),
          report.elapsed().toMillis(),
          mebibytes(report.bytesShuffled()),
          mebibytes(report.bytesSpilled()),
          mebibytes(report.bytesWritten()),
          mebibytes(report.peakMemoryBytes()));
      ProfileFile.save(page, report.toHtml());
      print(
          "\n%s\nOpen %s to see the plan, the tasks and the partitions.\n",
          Diagnosis.text(report.findings()), Display.inert(page.toString()));
    }
  }

  private static double mebibytes(long bytes) {
    return bytes / (double) (1 << 20);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be one more dependency.
  private void print(String template, Object... values) {
    Streams.print(streams.out(), String.format(Locale.ROOT, template, values));
  }
}
