package dev.weir.cli;

import dev.weir.QueryProgress;
import dev.weir.Weir;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/**
 * A line on a terminal that says how far long work has come, and is gone before anything else is
 * printed.
 */
final class ProgressLine implements AutoCloseable {
  private static final Duration QUIET = Duration.ofMillis(600);
  private static final Duration REFRESH = Duration.ofMillis(200);

  private final Weir weir;
  private final PrintWriter terminal;
  private final Thread painter;
  private long since = System.nanoTime();
  private int shown;
  private boolean closed;

  /** Shows nothing unless standard error is a terminal. */
  ProgressLine(Weir weir, Streams streams) {
    this.weir = weir;
    terminal = streams.errors();
    painter = Thread.ofPlatform().daemon().name("weir-progress").unstarted(this::paintUntilClosed);
    if (streams.watched()) {
      painter.start();
    }
  }

  private synchronized void paintUntilClosed() {
    try {
      while (!closed) {
        long elapsed = System.nanoTime() - since;
        if (elapsed > QUIET.toNanos()) {
          paint(text(weir.progress().stream().findFirst(), elapsed / 1_000_000_000));
        }
        wait(REFRESH.toMillis());
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private static String text(Optional<QueryProgress> query, long seconds) {
    return query
            .map(now ->
                String.format(Locale.ROOT, "Stage %d: %,d rows", now.stage(), now.rows())
                    + (now.fraction().isPresent()
                        ? ", " + Math.round(100 * now.fraction().getAsDouble()) + "%"
                        : ""))
            .orElse("Working")
        + " ("
        + seconds
        + " s)";
  }

  private void paint(String text) {
    terminal.print(
        "\r"
            + text
            + " ".repeat(Math.max(0, shown - text.length()))
            + (text.isEmpty() ? "\r" : ""));
    terminal.flush();
    shown = text.length();
  }

  /** Removes the line, which comes back only after a quiet while. */
  synchronized void clear() {
    if (shown > 0) {
      paint("");
    }
    since = System.nanoTime();
  }

  /** Returns a stream that removes the line before each write, and keeps it away meanwhile. */
  OutputStream guarding(OutputStream out) {
    return new FilterOutputStream(out) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        synchronized (ProgressLine.this) {
          clear();
          out.write(bytes, offset, length);
          clear();
        }
      }
    };
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      clear();
      notifyAll();
    }
    try {
      painter.join();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
