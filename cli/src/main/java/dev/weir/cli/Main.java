package dev.weir.cli;

import dev.weir.Display;
import dev.weir.Weir;
import dev.weir.errors.WeirException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Picks the command, and turns its outcome into a message and an exit code. */
@Command(
    name = "weir",
    description = "Joins, aggregates and sorts files of any size within a memory limit.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:done", "1:the query or its data failed", "2:wrong usage"})
public final class Main {
  private static final int DONE = 0;
  private static final int FAILED = 1;
  private static final int WRONG_USAGE = 2;

  /** An argument that gives a credential, as the parser quotes it in a message. */
  private static final Pattern SECRET =
      Pattern.compile("(?i)((?:access|secret)[._]key|token|password)=[^']*");

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(run(Streams.ofProcess(), arguments));
  }

  static int run(Streams streams, String... arguments) {
    if (List.of(arguments).toString().contains("\uFFFD")) {
      streams
          .errors()
          .println("weir: An argument is not valid in this locale. Set LC_ALL=C.UTF-8, or use -f.");
      return WRONG_USAGE;
    }
    CommandLine line =
        new CommandLine(new Main())
            .addSubcommand(new SqlCommand(streams))
            .addSubcommand(new CompactCommand(streams))
            .addSubcommand(new ReportCommand(streams))
            .addSubcommand(new CompareCommand(streams))
            .addSubcommand(new DemoCommand(streams))
            .registerConverter(Path.class, Main::localPath)
            .setOut(Streams.printer(streams.out()))
            .setErr(streams.errors())
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setParameterExceptionHandler((mistake, _) -> misused(streams, mistake))
            .setExecutionExceptionHandler((failure, _, _) -> failed(streams, failure));
    try {
      return line.execute(
          Stream.of(arguments).map(SqlCommand::guardComment).toArray(String[]::new));
    } catch (OutOfMemoryError _) {
      streams.errors().println("weir: The Java heap is full. Raise it: WEIR_JAVA_OPTIONS=-Xmx1g.");
      return FAILED;
    }
  }

  private static Path localPath(String text) {
    try {
      return Weir.localPath(text);
    } catch (WeirException e) {
      throw new CommandLine.TypeConversionException(e.detail());
    }
  }

  private static int misused(Streams streams, ParameterException mistake) {
    String message = SECRET.matcher(String.valueOf(mistake.getMessage())).replaceAll("$1=<hidden>");
    streams.errors().println("weir: " + Display.inertLines(message));
    UnmatchedArgumentException.printSuggestions(mistake, streams.errors());
    String command = mistake.getCommandLine().getCommandSpec().qualifiedName();
    streams.errors().println("See '" + command + " --help'.");
    return WRONG_USAGE;
  }

  private static int failed(Streams streams, Exception failure) throws Exception {
    Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
    if (cause instanceof Streams.ClosedPipeException) {
      return DONE;
    }
    String message =
        switch (failure) {
          case WeirException known -> known.getMessage();
          case UncheckedIOException _ -> "Cannot write the result: " + cause.getMessage() + ".";
          default -> throw failure;
        };
    streams.errors().println("weir: " + Display.inertLines(String.valueOf(message)));
    return FAILED;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"weir " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }
}
