package dev.weir.cli;

import dev.weir.DataFrame;
import dev.weir.Weir;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Reads what {@code --table} names, in the format that its name or first bytes give. */
final class TablePath {
  static final String STANDARD_INPUT = "-";

  private TablePath() {}

  static DataFrame read(Weir weir, String path, InputStream standardInput) {
    if (path.equals(STANDARD_INPUT)) {
      return weir.read().load(standardInput);
    }
    File file = new File(path);
    if (!file.exists() || file.isFile() || file.isDirectory()) {
      return weir.read().load(path);
    }
    try (InputStream pipe = new FileInputStream(file)) {
      return weir.read().load(pipe);
    } catch (IOException e) {
      throw new WeirException(ErrorCode.IO_FAILED, "Cannot read " + e.getMessage() + ".", e);
    }
  }
}
