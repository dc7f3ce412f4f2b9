package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.DataFrame;
import dev.weir.DataFrameReader;
import dev.weir.Weir;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code weir sql}. */
@Command(
    name = "sql",
    description = "Runs SQL on files.",
    sortOptions = false,
    sortSynopsis = false,
    footerHeading = "%nExample:%n",
    footer = "  weir sql --table orders=orders.csv \"SELECT count(*) FROM orders\"")
final class SqlCommand implements Runnable {
  /** More than the engine takes, so that it is the one to refuse, and little enough to hold. */
  private static final int LONGEST_SCRIPT = 17 << 20;

  private final Streams streams;

  @Spec CommandSpec spec;

  @Option(
      names = "--table",
      paramLabel = "NAME=PATH",
      description =
          "Names a CSV, Parquet or JSON Lines file, folder or glob as a table; - is standard input.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--table-option",
      paramLabel = "NAME.KEY=VALUE",
      description = "Sets an option of reading a --table, such as routes.header=false.")
  Map<String, String> tableOptions = new LinkedHashMap<>();

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      description = "Caps native memory, as 64m or 2g. What does not fit spills to disk.")
  @Nullable String memory;

  @Option(names = "--threads", paramLabel = "N", description = "Sets the number of workers.")
  @Nullable String threads;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Changes a setting. The statement SET lists them.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = {"--define", "--hivevar"},
      paramLabel = "NAME=VALUE",
      description = "Gives a value to $${NAME} in the SQL.")
  Map<String, String> variables = new LinkedHashMap<>();

  @Option(
      names = "--format",
      paramLabel = "table|csv|json",
      description = "Default: table, or what the name of the output file says.")
  @Nullable OutputStyle format;

  @Option(
      names = "--output",
      paramLabel = "PATH",
      description =
          "Writes the last result to this file, or folder if it ends in /, whole or not at all.")
  @Nullable String output;

  @Option(
      names = "--option",
      paramLabel = "KEY=VALUE",
      description = "Sets an option of --output, such as compression=zstd or spreadsheet=true.")
  Map<String, String> options = new LinkedHashMap<>();

  @Option(
      names = "--profile",
      paramLabel = "FILE",
      description = "Writes the queries' profiles, as a page (.html) or as a log (.json, .jsonl).")
  @Nullable Path profile;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "SCRIPT",
      description = "Reads the SQL from a file.")
  @Nullable Path script;

  @Parameters(
      arity = "0..1",
      paramLabel = "SQL",
      description =
          "Statements, separated by semicolons. Default: standard input, or a shell on a terminal.")
  @Nullable String sql;

  SqlCommand(Streams streams) {
    this.streams = streams;
  }

  /** SQL that starts with a comment looks like an option, but no option has a space in its name. */
  static String guardComment(String argument) {
    return argument.matches("(?s)--[^=\\s]*\\s.*") ? " " + argument : argument;
  }

  @Override
  public void run() {
    Weir.Builder builder = builder();
    Map<String, String> paths = tablePaths();
    Output destination = destination();
    if (paths.containsValue(TablePath.STANDARD_INPUT)
        && (Collections.frequency(paths.values(), TablePath.STANDARD_INPUT) > 1
            || (sql == null && (script == null || script.toString().equals("-"))))) {
      throw misuse("Standard input can hold one table or the SQL, not more.");
    }
    String text =
        sql == null && script == null && output == null && streams.typed() ? null : sqlText();
    if (profile != null
        && (!ProfileFile.suits(profile)
            || profile.toString().equals(output)
            || paths.containsValue(profile.toString()))) {
      throw misuse("--profile takes a file of its own, whose name ends in .html, .json or .jsonl.");
    }
    ProfileFile profiles = profile == null ? null : new ProfileFile(profile);
    Interruptible.run(
        profiles == null ? builder : builder.onQuery(profiles),
        weir -> {
          try (profiles) {
            run(weir, paths, text, destination);
          }
        });
  }

  private void run(
      Weir weir, Map<String, String> paths, @Nullable String text, @Nullable Output destination) {
    try (ProgressLine _ = new ProgressLine(weir, streams)) {
      paths.forEach((name, path) ->
          TablePath.read(reader(weir, name), path, streams.in()).createOrReplaceTempView(name));
    }
    if (text == null) {
      converse(weir);
    } else if (destination == null) {
      print(weir, text);
    } else {
      save(weir, text, destination);
    }
  }

  private DataFrameReader reader(Weir weir, String table) {
    DataFrameReader reader = weir.read();
    tableOptions.forEach((key, value) -> {
      if (tableOf(key).equalsIgnoreCase(table)) {
        reader.option(key.substring(key.lastIndexOf('.') + 1), value);
      }
    });
    return reader;
  }

  private static String tableOf(String optionKey) {
    return optionKey.substring(0, Math.max(0, optionKey.lastIndexOf('.')));
  }

  private @Nullable Output destination() {
    if (output == null && !options.isEmpty()) {
      throw misuse(
          "--option is for --output. To read with options, use --table-option NAME.KEY=VALUE.");
    }
    return output == null
        ? null
        : Output.of(output, format, options)
            .orElseThrow(() ->
                misuse(
                    "End the name of --output in .parquet, .csv, .json or /, or give a --format that suits it."));
  }

  private void converse(Weir weir) {
    try (Terminal terminal = TerminalBuilder.builder().system(true).dumb(true).build()) {
      Shell.run(
          terminal,
          Path.of(System.getProperty("user.home"), ".weir_history"),
          text -> print(weir, text));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void print(Weir weir, String text) {
    try (ProgressLine progress = new ProgressLine(weir, streams)) {
      weir.sqlScript(
          text,
          result -> {
            if (result.schema().size() > 0) {
              (format == null ? OutputStyle.TABLE : format)
                  .print(result, progress.guarding(streams.out()));
              report(weir, progress);
            }
          });
    }
  }

  private void save(Weir weir, String text, Output destination) {
    try (ProgressLine progress = new ProgressLine(weir, streams)) {
      DataFrame result = weir.sql(text);
      if (result.schema().size() == 0) {
        throw misuse("The last statement gives no rows for --output to hold.");
      }
      destination.write(result);
      report(weir, progress);
    }
  }

  private void report(Weir weir, ProgressLine progress) {
    if (streams.watched()) {
      progress.clear();
      weir.lastQuery().ifPresent(streams.errors()::println);
    }
  }

  private Weir.Builder builder() {
    Weir.Builder builder = Weir.builder();
    try {
      settings.forEach(builder::config);
      variables.forEach((name, value) -> builder.config("hivevar:" + name, value));
      if (memory != null) {
        builder.memory(memory);
      }
      if (threads != null) {
        builder.config("threads", threads);
      }
    } catch (WeirException e) {
      throw misuse(String.valueOf(e.getMessage()));
    }
    return builder;
  }

  private Map<String, String> tablePaths() {
    Map<String, String> paths = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String table : tables) {
      String[] parts = table.split("=", 2);
      if (parts.length < 2 || parts[0].isBlank() || parts[1].isBlank()) {
        throw misuse("--table takes NAME=PATH, as in orders=orders.csv, not '" + table + "'.");
      }
      if (paths.put(parts[0].strip(), parts[1]) != null) {
        throw misuse("--table names `" + parts[0] + "` twice.");
      }
    }
    for (String key : tableOptions.keySet()) {
      if (!paths.containsKey(tableOf(key))) {
        throw misuse(
            "--table-option takes NAME.KEY=VALUE with the name of a --table, not '" + key + "'.");
      }
    }
    return paths;
  }

  private String sqlText() {
    if (sql != null && script != null) {
      throw misuse("Give SQL or -f SCRIPT, not both.");
    }
    String text = sql != null ? sql : script == null && streams.typed() ? "" : read();
    if (text.isBlank()) {
      throw misuse("There is no SQL. Give it as an argument, with -f or on standard input.");
    }
    return text;
  }

  private String read() {
    boolean piped = script == null || script.toString().equals("-");
    String source = piped ? "standard input" : String.valueOf(script);
    try (InputStream input =
        script == null || piped ? streams.in() : Files.newInputStream(script)) {
      ByteBuffer bytes = ByteBuffer.wrap(input.readNBytes(LONGEST_SCRIPT));
      if (bytes.limit() == LONGEST_SCRIPT) {
        throw misuse("The SQL in " + source + " is longer than the limit of 16 MiB.");
      }
      return UTF_8.newDecoder().decode(bytes).toString().replaceFirst("^\uFEFF", "");
    } catch (NoSuchFileException _) {
      throw misuse("There is no script " + source + ".");
    } catch (CharacterCodingException _) {
      throw misuse("The SQL in " + source + " is not UTF-8 text.");
    } catch (IOException e) {
      throw misuse("Cannot read " + source + ": " + e.getMessage() + ".");
    }
  }

  private ParameterException misuse(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
