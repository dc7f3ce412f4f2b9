package dev.weir.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Sizes;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.Journal;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A folder's buckets and the files that follow them, as its {@code _weir_buckets} has them in UTF-8
 * properties:
 *
 * <pre>
 * version=2
 * buckets=8
 * key.0=id          and so on, for each key in the order of hashing
 * type.0=bigint     since the hash of a value depends on its type
 * files=...         a sum of SHA-256 digests, modulo 2^256 and in hexadecimal
 * </pre>
 *
 * One digest is of these lines: the number, each key and each type, so that a record that was
 * edited is not believed. The others are of each data file's line, "path size". A write can so add
 * and subtract its own files, and never list the rest. Version 1 has a single digest of all those
 * lines, with the files' sorted.
 */
public record BucketRecord(Buckets layout, BigInteger sum) {
  public static final String FILE_NAME = "_weir_buckets";

  private static final long LARGEST = Sizes.MIB;
  private static final BigInteger MODULUS = BigInteger.ONE.shiftLeft(256);

  /** Returns the record of a folder with no files. */
  public static BucketRecord of(Buckets layout) {
    return new BucketRecord(layout, digest(lines(layout)));
  }

  /**
   * Returns what a folder records, unless that is damaged or of an unknown version.
   *
   * @param files lists the folder, which only version 1 needs
   */
  public static Optional<BucketRecord> read(Path folder, Supplier<List<InputFile>> files) {
    Path file = folder.resolve(FILE_NAME);
    Properties text = new Properties();
    try {
      if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) || Files.size(file) > LARGEST) {
        return Optional.empty();
      }
      text.load(new StringReader(new String(Files.readAllBytes(file), UTF_8)));
      Buckets layout =
          new Buckets(
              Integer.parseInt(text.getProperty("buckets", "")),
              list(text, "key."),
              list(text, "type."));
      BigInteger sum = new BigInteger(text.getProperty("files", ""), 16);
      return switch (text.getProperty("version", "")) {
        case "2" -> Optional.of(new BucketRecord(layout, sum));
        case "1" -> {
          List<InputFile> all = files.get();
          Stream<String> sorted = all.stream().map(each -> line(folder, each)).sorted();
          yield digest(Stream.concat(lines(layout), sorted)).equals(sum)
              ? Optional.of(of(layout).with(folder, all, List.of()))
              : Optional.empty();
        }
        default -> Optional.empty();
      };
    } catch (IllegalArgumentException | NoSuchFileException _) {
      // Without a sound record the folder is read as any other.
      return Optional.empty();
    } catch (IOException e) {
      throw InputFile.failure(file, e);
    }
  }

  private static List<String> list(Properties text, String prefix) {
    return Stream.iterate(0, at -> text.containsKey(prefix + at), at -> at + 1)
        .map(at -> text.getProperty(prefix + at, ""))
        .toList();
  }

  /** Returns the record after a change to the folder. One that was stale stays so. */
  public BucketRecord with(Path folder, List<InputFile> added, List<InputFile> removed) {
    return new BucketRecord(
        layout, sum.add(total(folder, added)).subtract(total(folder, removed)).mod(MODULUS));
  }

  private static BigInteger total(Path folder, List<InputFile> files) {
    return files.stream()
        .filter(file ->
            file.size() > 0 && !InputFile.isHidden(String.valueOf(file.path().getFileName())))
        .map(file -> digest(Stream.of(line(folder, file))))
        .reduce(BigInteger.ZERO, BigInteger::add);
  }

  public byte[] bytes() throws IOException {
    Properties text = new Properties();
    text.setProperty("version", "2");
    text.setProperty("buckets", Integer.toString(layout.count()));
    for (int at = 0; at < layout.keys().size(); at++) {
      text.setProperty("key." + at, layout.keys().get(at));
      text.setProperty("type." + at, layout.types().get(at));
    }
    text.setProperty("files", sum.toString(16));
    StringWriter out = new StringWriter();
    text.store(out, "How the rows of this folder are bucketed");
    return out.toString().getBytes(UTF_8);
  }

  private static Stream<String> lines(Buckets layout) {
    return Stream.of(List.of(Integer.toString(layout.count())), layout.keys(), layout.types())
        .flatMap(List::stream);
  }

  private static String line(Path folder, InputFile file) {
    return Journal.nameIn(folder, file.path()) + " " + file.size();
  }

  private static BigInteger digest(Stream<String> lines) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      lines.forEach(line -> digest.update((line + "\n").getBytes(UTF_8)));
      return new BigInteger(1, digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
