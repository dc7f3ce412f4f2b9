package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;

/**
 * The standard streams, in UTF-8 whatever the locale.
 *
 * @param typed whether reading {@code in} would wait for someone to type
 * @param watched whether {@code errors} is a terminal
 */
record Streams(
    InputStream in, OutputStream out, PrintWriter errors, boolean typed, boolean watched) {
  /** Whoever read standard output has had enough, as {@code head} does. */
  static final class ClosedPipeException extends IOException {}

  @SuppressWarnings("SystemConsoleNull") // It can be null again since JDK 25.
  static Streams ofProcess() {
    Console console = System.console();
    boolean terminal = console != null && console.isTerminal();
    // Java cannot ask about standard error alone, so the launcher does.
    String watched = System.getProperty("weir.stderr.terminal", Boolean.toString(terminal));
    return new Streams(
        System.in,
        new StandardOutput(),
        printer(System.err),
        terminal,
        Boolean.parseBoolean(watched));
  }

  static PrintWriter printer(OutputStream stream) {
    return new PrintWriter(stream, true, UTF_8);
  }

  static void print(OutputStream stream, String text) {
    try {
      stream.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Unlike {@code System.out}, this reports a write that failed. */
  private static final class StandardOutput extends FileOutputStream {
    StandardOutput() {
      super(FileDescriptor.out);
    }

    @Override
    public void write(byte[] bytes) throws IOException {
      write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      try {
        super.write(bytes, offset, length);
      } catch (IOException e) {
        throw String.valueOf(e.getMessage()).contains("pipe") ? new ClosedPipeException() : e;
      }
    }
  }
}
