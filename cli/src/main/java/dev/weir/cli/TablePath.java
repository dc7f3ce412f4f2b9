package dev.weir.cli;

import dev.weir.DataFrame;
import dev.weir.DataFrameReader;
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

  static DataFrame read(DataFrameReader reader, String path, InputStream standardInput) {
    if (path.equals(STANDARD_INPUT)) {
      return reader.load(standardInput);
    }
    if (Output.isObject(path)) {
      return reader.load(path);
    }
    File file = Weir.localPath(path).toFile();
    if (!file.exists() || file.isFile() || file.isDirectory()) {
      return reader.load(path);
    }
    try (InputStream pipe = new FileInputStream(file)) {
      return reader.load(pipe);
    } catch (IOException e) {
      throw new WeirException(ErrorCode.IO_FAILED, "Cannot read " + e.getMessage() + ".", e);
    }
  }
}
