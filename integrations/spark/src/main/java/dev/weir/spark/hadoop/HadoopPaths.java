package dev.weir.spark.hadoop;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** Reads paths as Spark does: one with no scheme is on Hadoop's default file system. */
public record HadoopPaths(Supplier<Configuration> configuration) {
  /** Returns a path of Java's own for a local file, which every machine must then have. */
  public Path parse(String text) {
    try {
      org.apache.hadoop.fs.Path given = new org.apache.hadoop.fs.Path(text);
      FileSystem files = given.getFileSystem(configuration.get());
      if (files.getUri().getScheme().equals("file")) {
        return Path.of(given.toUri().getScheme() == null ? text : given.toUri().getPath());
      }
      return new HadoopVolume(files).getPath(files.makeQualified(given).toUri().getPath());
    } catch (IllegalArgumentException e) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "This is not a path: " + e.getMessage() + ".", e);
    } catch (IOException e) {
      throw new WeirException(
          ErrorCode.IO_FAILED, "Cannot reach " + text + ": " + e.getMessage() + ".", e);
    }
  }
}
