package dev.weir.cli;

import dev.weir.profile.compare.Comparison;
import dev.weir.profile.compare.Runs;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code weir compare}. */
@Command(
    name = "compare",
    description =
        "Shows how plans, shuffle, spill and task time changed, and exits with 1 if a query got worse.",
    sortOptions = false,
    footerHeading = "%nExample:%n",
    footer = "  weir compare main.jsonl branch.jsonl --threshold 10")
final class CompareCommand implements Callable<Integer> {
  /** Shuffle and spill vary by about a page from run to run. */
  private static final long LEAST_BYTES = 1 << 20;

  private final Streams streams;

  @Spec CommandSpec spec;

  @Parameters(index = "0", paramLabel = "BEFORE", description = "An event log.")
  Path before = Path.of("");

  @Parameters(index = "1", paramLabel = "AFTER", description = "A later log of the same queries.")
  Path after = Path.of("");

  @Option(
      names = "--threshold",
      paramLabel = "PERCENT",
      description = "How much task time, shuffle or spill may grow. Default: ${DEFAULT-VALUE}.")
  String threshold = "25";

  @Option(
      names = "--noise",
      paramLabel = "MS",
      description = "Growth in task time that never counts. Default: ${DEFAULT-VALUE}.")
  int noise = 100;

  @Option(names = "--fail-on-plan-change", description = "Counts any change of plan as worse.")
  boolean plans;

  CompareCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() {
    if (!threshold.matches("\\d{1,9}(\\.\\d+)?%?") || noise < 0) {
      throw new ParameterException(
          spec.commandLine(),
          "--threshold takes a percentage, and --noise milliseconds, of 0 or more.");
    }
    Comparison.Thresholds thresholds =
        new Comparison.Thresholds(
            Double.parseDouble(threshold.replace("%", "")),
            TimeUnit.MILLISECONDS.toNanos(noise),
            LEAST_BYTES,
            plans);
    Comparison comparison = new Comparison(read(before), read(after), thresholds);
    Streams.print(streams.out(), comparison.toString());
    return comparison.passed() ? 0 : 1;
  }

  private Runs read(Path log) {
    Runs runs = new Runs();
    ProfileFile.read(log, runs::add, streams);
    return runs;
  }
}
