package dev.weir.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reads from Linux where the test's own processes listen. */
final class Ports {
  private static final String LISTENING = "0A";

  private Ports() {}

  static void assertLoopbackOnly() throws IOException {
    Set<String> sockets = new HashSet<>();
    for (ProcessHandle process : processes()) {
      try (Stream<Path> files = Files.list(Path.of("/proc/" + process.pid() + "/fd"))) {
        for (Path file : files.toList()) {
          try {
            sockets.add(Files.readSymbolicLink(file).toString());
          } catch (NoSuchFileException _) {
            // It was closed meanwhile.
          }
        }
      }
    }
    List<String> addresses = new ArrayList<>();
    for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        String[] cells = line.strip().split("\\s+", -1);
        if (cells[3].equals(LISTENING) && sockets.contains("socket:[" + cells[9] + "]")) {
          addresses.add(cells[1]);
        }
      }
    }
    assertThat(addresses)
        .hasSizeGreaterThan(8)
        .allMatch(address -> address.startsWith("0100007F:"));
  }

  /** Returns the driver, what the script started, and the executors that the workers did. */
  private static List<ProcessHandle> processes() {
    return Stream.concat(
            Stream.of(ProcessHandle.current()),
            Stream.of(Application.setting("daemons").split(" ", -1))
                .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
                .flatMap(daemon -> Stream.concat(Stream.of(daemon), daemon.descendants())))
        .toList();
  }
}
