package dev.weir.formats;

import dev.weir.core.Sizes;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a folder's rows are dealt into files by Spark's hash of some columns. It is recorded in the
 * folder, as UTF-8 properties:
 *
 * <pre>
 * version=1
 * buckets=8
 * key.0=id          and so on, for each key in the order of hashing
 * type.0=bigint     since the hash of a value depends on its type
 * files=...         SHA-256 of lines: the number, each key, each type, and the sorted "path size" of the data files
 * </pre>
 *
 * @param types the keys' types, as SQL names them
 */
public record Buckets(int count, List<String> keys, List<String> types) implements Serializable {
  public static final String FILE_NAME = "_weir_buckets";
  public static final int MOST = 100_000;

  private static final String VERSION = "1";
  private static final long LARGEST_RECORD = Sizes.MIB;
  private static final Pattern NUMBER = Pattern.compile("_(\\d{5})\\.c\\d+\\.");

  /** Returns what comes before the extension in the name of a bucket's file, as in Spark. */
  public static String mark(int bucket) {
    return String.format(Locale.ROOT, "_%05d.c000", bucket);
  }

  /** Returns the bucket that a file's name gives, or -1. */
  public static int numberOf(Path file) {
    Matcher mark = NUMBER.matcher(String.valueOf(file.getFileName()));
    return mark.find() ? Integer.parseInt(mark.group(1)) : -1;
  }

  /** Returns a folder's buckets, if it records some in a known version and for just these files. */
  public static Optional<Buckets> read(Path folder, List<InputFile> files) {
    Path file = folder.resolve(FILE_NAME);
    Properties record = new Properties();
    try {
      if (!Files.isRegularFile(file) || Files.size(file) > LARGEST_RECORD) {
        return Optional.empty();
      }
      record.load(new StringReader(new String(Files.readAllBytes(file), StandardCharsets.UTF_8)));
      Buckets found =
          new Buckets(
              Integer.parseInt(record.getProperty("buckets", "")),
              list(record, "key."),
              list(record, "type."));
      boolean trusted =
          VERSION.equals(record.getProperty("version"))
              && found.digest(folder, files).equals(record.getProperty("files"))
              && found.count <= MOST
              && files.stream()
                  .mapToInt(each -> numberOf(each.path()))
                  .allMatch(bucket -> bucket >= 0 && bucket < found.count);
      return trusted ? Optional.of(found) : Optional.empty();
    } catch (IllegalArgumentException _) {
      // Without a sound record the folder is read as any other.
      return Optional.empty();
    } catch (IOException e) {
      throw InputFile.failure(file, e);
    }
  }

  private static List<String> list(Properties record, String prefix) {
    return Stream.iterate(0, at -> record.containsKey(prefix + at), at -> at + 1)
        .map(at -> record.getProperty(prefix + at, ""))
        .toList();
  }

  /** Returns the record for a folder that holds these files. */
  public byte[] record(Path folder, List<InputFile> files) throws IOException {
    Properties record = new Properties();
    record.setProperty("version", VERSION);
    record.setProperty("buckets", Integer.toString(count));
    for (int at = 0; at < keys.size(); at++) {
      record.setProperty("key." + at, keys.get(at));
      record.setProperty("type." + at, types.get(at));
    }
    record.setProperty("files", digest(folder, files));
    StringWriter text = new StringWriter();
    record.store(text, "How Weir dealt the rows of this folder into buckets");
    return text.toString().getBytes(StandardCharsets.UTF_8);
  }

  /** It covers the layout too, so that a record that was damaged or edited is not believed. */
  private String digest(Path folder, List<InputFile> files) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      Stream<String> lines =
          files.stream()
              .map(file ->
                  folder.relativize(file.path()).toString().replace(File.separatorChar, '/')
                      + " "
                      + file.size())
              .sorted();
      Stream.of(Stream.of(Integer.toString(count)), keys.stream(), types.stream(), lines)
          .flatMap(part -> part)
          .forEach(line -> digest.update((line + "\n").getBytes(StandardCharsets.UTF_8)));
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
