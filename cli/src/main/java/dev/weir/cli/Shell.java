package dev.weir.cli;

import dev.weir.Display;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;

/** Reads statements from a terminal, with line editing and history, and runs each. */
final class Shell {
  /** Strings, quoted names and comments, in which a semicolon ends nothing. */
  private static final Pattern INERT =
      Pattern.compile(
          "(?s)'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`|--[^\n]*+|/\\*.*?\\*/|(['\"`].*|/\\*.*)");

  private static final Pattern LEAVE = Pattern.compile("(?i)\\s*(exit|quit)\\s*;?\\s*");

  private static final Pattern HELP = Pattern.compile("(?i)\\s*(help|\\?)\\s*;?\\s*");
  private static final String HELP_TEXT =
"""
End a statement with ;  Ctrl-C stops it, and Ctrl-D or exit leaves.

  SELECT * FROM csv.`orders.csv`;    reads a file; parquet and json do too
  SHOW TABLES;                       lists tables and views
  DESCRIBE orders;                   lists the columns of one
  SHOW FUNCTIONS LIKE '*date*';      lists functions
  DESCRIBE FUNCTION date_add;        says what kind one is, and what it takes
  EXPLAIN ANALYZE SELECT ...;        runs a query, and shows its plan and times
  SET;                               lists settings
  SET day = 2025-01-31;              gives ${day} a value\
""";

  private Shell() {}

  /** Returns whether text ends with a semicolon, or holds nothing to run. */
  static boolean isComplete(String text) {
    String code =
        INERT
            .matcher(text)
            .replaceAll(
                found -> found.group(1) != null || !found.group().matches("(?s)[-/].*") ? "x" : " ")
            .strip();
    return code.isEmpty()
        || code.endsWith(";")
        || LEAVE.matcher(code).matches()
        || HELP.matcher(code).matches();
  }

  /** Statements hold data, so other users may not read them. */
  private static void createPrivately(Path history) {
    try {
      Files.createFile(
          history,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    } catch (IOException | UnsupportedOperationException _) {
      // It exists, or cannot be kept, or is on Windows, where a home folder is private.
    }
  }

  /** Returns at the end of the input. A statement that fails is reported, and the shell goes on. */
  static void run(Terminal terminal, Path history, Consumer<String> runner) {
    createPrivately(history);
    LineReader reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(new Statements())
            .variable(LineReader.HISTORY_FILE, history)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "    > ")
            // Or it would act on the ! and the backslashes of SQL.
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.INSERT_TAB, true)
            .build();
    Thread thread = Thread.currentThread();
    terminal.handle(Terminal.Signal.INT, _ -> thread.interrupt());
    terminal
        .writer()
        .println("End a statement with ;  Ctrl-C stops it, and Ctrl-D leaves. Type help for more.");
    while (true) {
      try {
        Thread.interrupted();
        String text = reader.readLine("weir> ");
        if (LEAVE.matcher(text).matches()) {
          return;
        }
        if (HELP.matcher(text).matches()) {
          terminal.writer().println(HELP_TEXT);
        } else {
          runner.accept(text);
        }
      } catch (WeirException e) {
        terminal.writer().println(Display.inertLines(String.valueOf(e.getMessage())));
      } catch (UserInterruptException _) {
        // What was typed is dropped.
      } catch (EndOfFileException _) {
        return;
      } finally {
        terminal.flush();
      }
    }
  }

  /** Asks for another line until the text is complete. */
  private static final class Statements extends DefaultParser {
    Statements() {
      setEscapeChars(null);
      setQuoteChars(new char[0]);
    }

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
      if (context == ParseContext.ACCEPT_LINE && !isComplete(line)) {
        throw new EOFError(-1, -1, "No semicolon yet");
      }
      return super.parse(line, cursor, context);
    }
  }
}
