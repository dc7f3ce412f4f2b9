package dev.weir.session.files;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.OpenContext;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.spi.FormatProvider;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;

/** One of Weir's own formats, or one that another artifact adds. */
public sealed interface Format permits FileFormat, Format.Added {
  /** A format of another artifact. */
  record Added(FormatProvider provider) implements Format {
    private static final List<Added> ALL =
        ServiceLoader.load(FormatProvider.class, Added.class.getClassLoader()).stream()
            .map(found -> new Added(found.get()))
            .toList();
    private static final Set<String> PUBLISHED = Set.of("arrow", "delta");

    private static Optional<Format> recognizing(Path path) {
      return ALL.stream()
          .filter(added -> added.provider.recognizes(path))
          .<Format>map(added -> added)
          .findFirst();
    }
  }

  private static Stream<Format> all() {
    return Stream.concat(Stream.of(FileFormat.values()), Added.ALL.stream());
  }

  static String nameOf(Format format) {
    return switch (format) {
      case FileFormat own -> own.name().toLowerCase(Locale.ROOT);
      case Added added -> added.provider.name();
    };
  }

  /** Fails if it is one of Weir's integrations that is not on the class path. */
  static Optional<Format> find(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    Optional<Format> found = all().filter(format -> nameOf(format).equals(lower)).findFirst();
    if (found.isEmpty() && Added.PUBLISHED.contains(lower)) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "The format `%s` needs dev.weir:weir-%<s on the class path. For the command line, set WEIR_WITH=%<s."
              .formatted(lower));
    }
    return found;
  }

  static Format named(String name) {
    return find(name)
        .orElseThrow(() ->
            new WeirException(
                ErrorCode.INVALID_ARGUMENT,
                "There is no format `"
                    + name
                    + "`."
                    + NearMatch.suggest(name, all().map(Format::nameOf).toList())));
  }

  /** Tells the format of what is to be read. */
  static Format ofInput(List<Path> paths, OpenContext context) {
    return Added.recognizing(paths.getFirst())
        .orElseGet(() ->
            context.withFiles(
                paths, files -> files.isEmpty() ? FileFormat.PARQUET : ofFile(files.getFirst())));
  }

  private static Format ofFile(InputFile first) {
    return Added.recognizing(first.path())
        .or(() ->
            first.path().toString().matches("(?is).*\\.(arrows?|feather)")
                ? find("arrow")
                : Optional.empty())
        .orElseGet(() -> FileFormat.detect(first));
  }

  /** Returns the format that a path has or that its name gives, or else Parquet. */
  static Format ofOutput(Path path) {
    return Added.recognizing(path)
        .orElseGet(() -> FileFormat.ofName(path).orElse(FileFormat.PARQUET));
  }

  /** Returns it if it is one of Weir's own, which alone can be used without a path. */
  default FileFormat own() {
    if (this instanceof FileFormat own) {
      return own;
    }
    throw new WeirException(
        ErrorCode.UNSUPPORTED,
        "The format `" + nameOf(this) + "` cannot be streamed, or have its files merged.");
  }
}
