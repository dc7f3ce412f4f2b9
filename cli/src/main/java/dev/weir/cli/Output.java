package dev.weir.cli;

import dev.weir.DataFrame;
import dev.weir.Weir;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where {@code --output} puts a result, whole or not at all.
 *
 * @param format {@code parquet}, {@code arrow}, {@code csv}, {@code json} or {@code table}
 */
record Output(String path, String format, Map<String, String> options) {
  private static final Pattern NAME =
      Pattern.compile("(?is).*\\.(parquet|arrow|csv|tsv|json|jsonl|ndjson)(\\.gz)?[/\\\\]?");

  /** Returns nothing if neither the choice nor the name gives a format. A folder's is Parquet. */
  static Optional<Output> of(String path, @Nullable OutputStyle chosen, Map<String, String> given) {
    Matcher name = NAME.matcher(path);
    String ending = name.matches() ? name.group(1).toLowerCase(Locale.ROOT) : "";
    String named =
        ending.contains("json")
            ? "json"
            : ending.endsWith("sv")
                ? "csv"
                : ending.isEmpty() && isFolder(path) ? "parquet" : ending;
    String format = chosen == null ? named : chosen.name().toLowerCase(Locale.ROOT);
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (name.matches() && name.group(2) != null && !format.equals("parquet")) {
      options.put("compression", "gzip");
    }
    if (ending.equals("tsv") && format.equals("csv")) {
      options.put("sep", "\t");
    }
    options.putAll(given);
    boolean clashes =
        (ending.matches("parquet|arrow") && !format.equals(ending))
            || (isFolder(path) && chosen == OutputStyle.TABLE);
    return format.isEmpty() || clashes
        ? Optional.empty()
        : Optional.of(new Output(path, format, options));
  }

  private static boolean isFolder(String path) {
    return path.endsWith("/") || path.endsWith(File.separator);
  }

  static boolean isObject(String path) {
    return path.matches("(?is)s3a?://.*");
  }

  void write(DataFrame result) {
    Path file = isObject(path) && !format.equals("table") ? null : Weir.localPath(path);
    if (file != null && format.equals("table")) {
      OutputOption.write(file, out -> OutputStyle.TABLE.print(result, out));
    } else if (file != null
        && Files.exists(file)
        && !Files.isRegularFile(file)
        && !Files.isDirectory(file)) {
      OutputOption.write(file, result.write().format(format).options(options)::save);
    } else {
      result
          .write()
          .format(format)
          .options(options)
          .option("singleFile", !isFolder(path))
          .mode("overwrite")
          .save(path);
    }
  }
}
