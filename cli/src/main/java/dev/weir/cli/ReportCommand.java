package dev.weir.cli;

import dev.weir.Display;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.profile.Profile;
import dev.weir.profile.diagnosis.Diagnosis;
import dev.weir.profile.html.Report;
import dev.weir.profile.text.Units;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code weir report}. */
@Command(
    name = "report",
    description = "Says why the queries of an event log were slow, and writes a page about them.",
    sortOptions = false,
    footerHeading = "%nExample:%n",
    footer = "  weir report queries.jsonl --output report.html")
final class ReportCommand implements Runnable {
  private final Streams streams;

  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "LOG",
      description = "A file from profile.log, or from --profile NAME.jsonl.")
  Path log = Path.of("");

  @Option(
      names = {"-o", "--output"},
      paramLabel = "PAGE",
      description = "Default: the log's name with .html, beside it.")
  @Nullable Path output;

  @Option(
      names = "--top",
      paramLabel = "N",
      description = "Shows this many queries, the slowest. Default: ${DEFAULT-VALUE}.")
  int top = Report.DEFAULT_QUERIES;

  @Option(
      names = "--query",
      paramLabel = "ID|NAME",
      description = "Shows only the query of this number, or those of this query.name.")
  @Nullable String query;

  ReportCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public void run() {
    Path page =
        output != null ? output : Path.of(log.toString().replaceFirst("\\.\\w+$", "") + ".html");
    if (top < 1 || page.toAbsolutePath().normalize().equals(log.toAbsolutePath().normalize())) {
      throw new ParameterException(
          spec.commandLine(),
          top < 1
              ? "--top must be 1 or more."
              : "The page would replace the log. Give another --output.");
    }
    Report report = new Report(top);
    ProfileFile.read(
        log,
        profile -> {
          if (query == null
              || query.equals(profile.name())
              || query.equals(Long.toString(profile.id()))) {
            report.add(profile);
          }
        },
        streams);
    if (report.shown().isEmpty()) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          log + " holds no " + (query == null ? "whole profile." : "query `" + query + "`."));
    }
    ProfileFile.save(page, report.html());
    for (Profile profile : report.shown()) {
      String outcome = profile.failed() ? ", failed with " + profile.failure() : "";
      Streams.print(
          streams.out(),
          Display.inert(
                  "Query "
                      + profile.id()
                      + ", "
                      + Units.time(profile.elapsedNanos())
                      + outcome
                      + ": "
                      + Units.cut(profile.title(), 100))
              + "\n"
              + Diagnosis.text(Diagnosis.of(profile))
              + "\n");
    }
    Streams.print(streams.out(), "Wrote " + Display.inert(page.toString()) + "\n");
  }
}
