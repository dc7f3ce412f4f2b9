package dev.weir.profile.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.profile.Profile;
import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A file with a profile on each line. It is opened for each append and written in one call, so it
 * can be rotated at any time, and shared by several engines. Thread-safe.
 */
public final class EventLog {
  private final Path file;

  private EventLog(Path file) {
    this.file = file;
  }

  /** Opens a log to append to, making it and its folders if need be. */
  public static EventLog open(Path file) {
    EventLog log = new EventLog(file.toAbsolutePath());
    log.append("");
    return log;
  }

  public void append(Profile profile) {
    append(ProfileJson.write(profile) + "\n");
  }

  private synchronized void append(String text) {
    try {
      Path folder = file.getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      // Unlike a channel, a stream is not closed by the interrupt that cancelled the query.
      try (FileOutputStream out = new FileOutputStream(file.toFile(), true)) {
        out.write((!text.isEmpty() && endsWithinLine() ? "\n" + text : text).getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw new WeirException(
          ErrorCode.IO_FAILED,
          "Cannot write the event log " + file + ": " + e.getMessage() + ".",
          e);
    }
  }

  /** A crash or a full disk may have cut the last line short. */
  private boolean endsWithinLine() throws IOException {
    if (!Files.isRegularFile(file) || Files.size(file) == 0) {
      return false;
    }
    try (RandomAccessFile log = new RandomAccessFile(file.toFile(), "r")) {
      log.seek(Math.max(0, log.length() - 1));
      return log.read() != '\n';
    }
  }

  /** Reads every whole profile of a log, as {@link #read(Path, Consumer)} finds them. */
  public static List<Profile> read(Path file) {
    List<Profile> profiles = new ArrayList<>();
    var _ = read(file, profiles::add);
    return profiles;
  }

  /**
   * Hands over each profile of a log in turn, and returns the numbers of the lines that were cut
   * off or damaged.
   *
   * @throws WeirException if the file cannot be read, is not a log, or is of a later version
   */
  public static List<Long> read(Path file, Consumer<Profile> reader) {
    List<Long> damaged = new ArrayList<>();
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
      requireLog(file, lines);
      long number = 1;
      for (String line; (line = lines.readLine()) != null; number++) {
        Profile profile = null;
        try {
          profile = line.isBlank() ? null : ProfileJson.read(line);
        } catch (WeirException e) {
          if (e.code() != ErrorCode.MALFORMED_FILE) {
            throw new WeirException(e.code(), file + ", line " + number + ": " + e.detail());
          }
          damaged.add(number);
        }
        Optional.ofNullable(profile).ifPresent(reader);
      }
    } catch (NoSuchFileException _) {
      throw new WeirException(ErrorCode.FILE_NOT_FOUND, "There is no file " + file + ".");
    } catch (IOException e) {
      throw new WeirException(
          ErrorCode.IO_FAILED, "Cannot read " + file + ": " + e.getMessage() + ".", e);
    }
    return damaged;
  }

  /** Passes over a byte order mark. Another kind of file is refused before a line of it is held. */
  private static void requireLog(Path file, BufferedReader lines) throws IOException {
    lines.mark(1);
    if (lines.read() != '\uFEFF') {
      lines.reset();
    }
    char[] start = new char[ProfileJson.START.length()];
    lines.mark(start.length);
    String found = new String(start, 0, Math.max(0, lines.read(start))).strip();
    lines.reset();
    if (!ProfileJson.START.startsWith(found.lines().findFirst().orElse(""))) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE,
          file
              + " is not an event log, each of whose lines starts with "
              + ProfileJson.START
              + ".");
    }
  }
}
