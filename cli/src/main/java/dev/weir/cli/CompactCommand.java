package dev.weir.cli;

import dev.weir.Weir;
import dev.weir.errors.WeirException;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code weir compact}. */
@Command(name = "compact", description = "Merges the small files of a folder, all or nothing.")
final class CompactCommand implements Runnable {
  private final Streams streams;

  @Option(
      names = "--option",
      paramLabel = "KEY=VALUE",
      description = "Sets an option, such as targetFileSize=256m.")
  Map<String, String> options = new LinkedHashMap<>();

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Changes a setting, such as memory or s3.endpoint.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Spec CommandSpec spec;

  @Parameters(paramLabel = "PATH", description = "A folder of Parquet, CSV or JSON Lines files.")
  String path = "";

  CompactCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public void run() {
    Weir.Builder builder = Weir.builder();
    try {
      settings.forEach(builder::config);
    } catch (WeirException e) {
      throw new ParameterException(spec.commandLine(), String.valueOf(e.getMessage()));
    }
    Interruptible.run(
        builder,
        weir -> {
          long merged;
          try (ProgressLine _ = new ProgressLine(weir, streams)) {
            merged = weir.compact(path, options);
          }
          Streams.print(streams.out(), "Merged " + merged + " small files.\n");
        });
  }
}
