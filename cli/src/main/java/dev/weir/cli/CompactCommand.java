package dev.weir.cli;

import dev.weir.Weir;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weir compact}. */
@Command(name = "compact", description = "Merges the small files of a folder, all or nothing.")
final class CompactCommand implements Runnable {
  private final Streams streams;

  @Option(
      names = "--option",
      paramLabel = "KEY=VALUE",
      description = "Sets an option, such as targetFileSize=256m.")
  Map<String, String> options = new LinkedHashMap<>();

  @Parameters(paramLabel = "PATH", description = "A folder of Parquet, CSV or JSON Lines files.")
  String path = "";

  CompactCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public void run() {
    Interruptible.run(
        Weir.builder(),
        weir -> {
          long merged;
          try (ProgressLine _ = new ProgressLine(weir, streams)) {
            merged = weir.compact(path, options);
          }
          Streams.print(streams.out(), "Merged " + merged + " small files.\n");
        });
  }
}
