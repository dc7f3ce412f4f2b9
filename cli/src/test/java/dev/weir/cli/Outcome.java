package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;

/** How a command that ran in this JVM ended. */
record Outcome(int exit, String out, String errors) {
  static Outcome of(String input, boolean watched, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    StringWriter errors = new StringWriter();
    int exit =
        Main.run(
            new Streams(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                out,
                new PrintWriter(errors),
                false,
                watched),
            arguments);
    return new Outcome(exit, out.toString(UTF_8), errors.toString());
  }
}
