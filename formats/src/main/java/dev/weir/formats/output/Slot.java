package dev.weir.formats.output;

import dev.weir.formats.Buckets;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/**
 * The rows that may share a file: those of one folder and one bucket.
 *
 * @param folders the names of the nested folders
 * @param bucket the bucket's number, or the partition's if each has a file; or else -1
 */
record Slot(List<String> folders, int bucket) {
  static final Slot ONLY = new Slot(List.of(), -1);

  /** Returns what the names of a new run of its files have after their number. */
  String newSuffix(String extension) {
    return "-" + UUID.randomUUID() + (bucket < 0 ? "" : Buckets.mark(bucket)) + extension;
  }

  /** Returns a file's name with another number. */
  static String renumbered(String name, int number) {
    return fileName(number, name.substring(name.indexOf('-', "part-".length())));
  }

  static String fileName(int number, String suffix) {
    return String.format(Locale.ROOT, "part-%05d%s", number, suffix);
  }
}
