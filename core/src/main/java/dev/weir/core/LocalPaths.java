package dev.weir.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.File;
import java.net.URLDecoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text of a path on this machine, which may be a {@code file:} URI. */
public final class LocalPaths {
  private static final Pattern FILE = Pattern.compile("(?is)file:(?://([^/]*))?(.*)");
  private static final Pattern SCHEME = Pattern.compile("\\s*((?:\\p{Alpha}[\\w+.-]*:)+)[/\\\\]");
  private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})+");
  private static final Pattern DRIVE = Pattern.compile("/?(\\p{Alpha}:[/\\\\].*)");

  /** No system takes a longer one. */
  private static final int LONGEST = Short.MAX_VALUE;

  private LocalPaths() {}

  public static boolean isFileUri(String text) {
    return FILE.matcher(text).matches();
  }

  /** Fails on any other scheme, which would otherwise be taken for the name of a folder. */
  public static Path parse(String text) {
    if (text.length() > LONGEST) {
      throw new WeirException(ErrorCode.LIMIT_EXCEEDED, "A path may have 32,767 characters.");
    }
    Matcher uri = FILE.matcher(text);
    String local = text;
    if (uri.matches()) {
      String host = Objects.requireNonNullElse(uri.group(1), "");
      if (!host.isEmpty() && !host.equalsIgnoreCase("localhost")) {
        throw new WeirException(
            ErrorCode.UNSUPPORTED,
            "%s names the host `%s`. A local path starts with file:///.".formatted(text, host));
      }
      local = unescape(uri.group(2));
    }
    Matcher drive = DRIVE.matcher(local);
    Matcher scheme = SCHEME.matcher(local);
    if (File.separatorChar == '\\' && drive.matches()) {
      local = drive.group(1);
    } else if (scheme.lookingAt()) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "%s has the scheme `%s`, where a local path or a `file:` URI is needed."
              .formatted(text, scheme.group(1)));
    }
    if (local.isBlank()) {
      throw new WeirException(ErrorCode.INVALID_ARGUMENT, "The path is empty.");
    }
    try {
      return Path.of(local);
    } catch (InvalidPathException e) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "This is not a path: " + e.getMessage() + ".", e);
    }
  }

  /** Decodes each {@code %2F} and the like as UTF-8, and leaves a plus or a lone percent sign. */
  public static String unescape(String text) {
    return text.indexOf('%') < 0
        ? text
        : ESCAPES
            .matcher(text)
            .replaceAll(run -> Matcher.quoteReplacement(URLDecoder.decode(run.group(), UTF_8)));
  }
}
