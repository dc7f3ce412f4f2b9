package dev.weir.session;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.OpenContext;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.Roots;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.planner.syntax.Statement;
import dev.weir.runtime.resources.Spool;
import dev.weir.session.files.FileFormat;
import dev.weir.session.files.FilePaths;
import dev.weir.session.files.Format;
import dev.weir.session.files.GivenSchema;
import dev.weir.tables.Table;
import dev.weir.types.StructType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A session's reading of files. */
public record FileAccess(Session session) {
  private static final String STREAM = "the stream";

  /** Tells the format of what is to be read. */
  public Format formatOf(List<Path> paths) {
    return session.planning(() -> Format.ofInput(paths, session.openContext()));
  }

  /** Opens files, and gives their columns the types of a schema if there is one. */
  public QueryTree read(
      Format format, List<Path> paths, Map<String, String> options, @Nullable StructType schema) {
    return GivenSchema.withFolderKeys(
        open(format, paths, options, schema, session.openContext()), schema);
  }

  private Table open(
      Format format,
      List<Path> paths,
      Map<String, String> options,
      @Nullable StructType schema,
      OpenContext context) {
    return session.planning(() ->
        switch (format) {
          case FileFormat own -> own.open(paths, options, schema, context);
          case Format.Added added -> {
            paths.forEach(path ->
                FilePaths.requireLocal(path, "The format `" + added.provider().name() + "`"));
            yield added.provider().open(paths, options, context);
          }
        });
  }

  /** Opens a caller's bytes as one file. */
  public QueryTree read(
      FileFormat format,
      InputFile bytes,
      Map<String, String> options,
      @Nullable StructType schema) {
    return GivenSchema.apply(
        session.planning(() ->
            format.open(
                bytes.path().toString(), List.of(bytes), options, schema, session.openContext())),
        schema);
  }

  /** Reads a stream to its end, and returns what some work makes of its bytes, which then go. */
  public <T> T withBytes(InputStream in, Function<InputFile, T> work) {
    session.requireOpen();
    try (Spool spool = session.engine().resources().newSpool(STREAM)) {
      byte[] block = new byte[Spool.BLOCK_BYTES];
      for (int size; (size = in.readNBytes(block, 0, block.length)) > 0; ) {
        session.requireOpen();
        spool.append(block, size);
      }
      return work.apply(InputFile.of(STREAM, spool.size(), spool::read));
    } catch (IOException e) {
      throw InputFile.failure(Path.of(STREAM), e);
    }
  }

  /** Opens the files that a statement names. */
  QueryTree read(Statement.Files files, @Nullable StructType schema) {
    return GivenSchema.withFolderKeys(
        open(Format.named(files.format()), files.path(), files.options(), schema), schema);
  }

  /** Opens a path from SQL text, unless it leads outside {@code files.roots}. */
  Table open(Format format, String text, Map<String, String> options, @Nullable StructType schema) {
    Path path = session.pathInSql(text);
    if (session.settings().find(Settings.FILES_ROOTS).isEmpty()
        && session.settings().get(Settings.READ_ONLY)) {
      throw new WeirException(
          ErrorCode.ACCESS_DENIED,
          "SQL in a read-only session can name only files under `files.roots`, which is not set.");
    }
    OpenContext context = confined();
    context.roots().check(path);
    return open(format, List.of(path), options, schema, context);
  }

  /** Returns the context of a path from SQL text, which {@code files.roots} binds. */
  OpenContext confined() {
    return session
        .openContext()
        .within(
            session.settings().find(Settings.FILES_ROOTS).map(Roots::of).orElse(Roots.ANYWHERE));
  }
}
