package dev.weir.formats.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.objects.ObjectPath;
import dev.weir.types.DataType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a table of plain files keeps about itself: above all, the files in its folders that are not
 * part of it, because a commit is still adding them or has just removed them. Readers pass over
 * those, and the next writer deletes them. It lies in the table's {@linkplain #rootOf root}, as
 * UTF-8 properties, and is replaced whole by a rename.
 *
 * <pre>
 * version=1
 * id=...                     random, so that a reader can tell whether it was replaced
 * overwrites=3               how many overwrites the table has had
 * key.day=date               the type of each partition column, where it is known
 * keyIn./run=2//day=string   the types under a folder that was written with others
 * file./day=1/a.csv=12 345   a file that is not in the table, with its size and time in milliseconds
 * folder./day=1=             a folder to delete, if that leaves it empty
 * </pre>
 *
 * @param folderTypes the types of the keys under each folder that does not have its parent's
 * @param files the stamp of each excluded file, by its {@linkplain #nameIn name in the root}
 */
public record Journal(
    String id,
    long overwrites,
    Map<String, DataType> keyTypes,
    Map<String, Map<String, DataType>> folderTypes,
    Map<String, String> files,
    Set<String> folders) {
  public static final String FILE_NAME = ".weir_journal";

  /** Stands for the journal of a table that has none. */
  public static final Journal NONE = new Journal("", 0, Map.of(), Map.of(), Map.of(), Set.of());

  private static final String VERSION = "1";
  private static final Pattern UNIQUE =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** Returns the table that a real folder belongs to: itself, less any last key=value names. */
  public static Path rootOf(Path folder) {
    Path root = folder;
    while (PartitionNames.isPartition(root)) {
      root = requireNonNull(root.getParent());
    }
    return root;
  }

  /** Returns the names that lead from a folder to a path, with slashes on any system. */
  public static String nameIn(Path folder, Path path) {
    return folder.relativize(path).toString().replace(path.getFileSystem().getSeparator(), "/");
  }

  /**
   * Returns what tells a file from a later one of the same name. A name with a UUID needs nothing,
   * and so is still known in a copy of the table, whose times are new.
   */
  public static String stamp(InputFile file) {
    return UNIQUE.matcher(String.valueOf(file.path().getFileName())).find()
        ? ""
        : file.size() + " " + file.modified().toMillis();
  }

  public static Journal read(Path root) throws IOException {
    Path file = root.resolve(FILE_NAME);
    byte[] bytes = contents(file).orElse(null);
    if (bytes == null) {
      return NONE;
    }
    Properties text = new Properties();
    try {
      text.load(new InputStreamReader(new ByteArrayInputStream(bytes), UTF_8.newDecoder()));
      String version = text.getProperty("version");
      if (version != null && !version.equals(VERSION)) {
        throw new WeirException(
            ErrorCode.UNSUPPORTED,
            "%s is of version %s, which only a later Weir can read.".formatted(file, version));
      }
      Map<String, DataType> types = new HashMap<>();
      section(text, "key.").forEach((key, type) -> types.put(key, KeyValues.typeNamed(type)));
      Map<String, Map<String, DataType>> folderTypes = new HashMap<>();
      section(text, "keyIn./")
          .forEach((name, type) -> {
            int end = name.indexOf("//");
            if (end < 0) {
              throw new IllegalArgumentException(name);
            }
            folderTypes
                .computeIfAbsent(name.substring(0, end), _ -> new HashMap<>())
                .put(name.substring(end + 2), KeyValues.typeNamed(type));
          });
      return new Journal(
          text.getProperty("id", ""),
          Long.parseLong(text.getProperty("overwrites", "")),
          types,
          folderTypes,
          section(text, "file./"),
          section(text, "folder./").keySet());
    } catch (IllegalArgumentException | CharacterCodingException e) {
      throw new WeirException(ErrorCode.MALFORMED_FILE, file + " is damaged.", e);
    }
  }

  /** An object may be replaced between the request for its size and that for its bytes. */
  private static Optional<byte[]> contents(Path file) throws IOException {
    return file instanceof ObjectPath object
        ? object.bytesIfAny()
        : Files.isRegularFile(file, NOFOLLOW_LINKS)
            ? Optional.of(Files.readAllBytes(file))
            : Optional.empty();
  }

  private static Map<String, String> section(Properties text, String prefix) {
    return text.stringPropertyNames().stream()
        .filter(name -> name.startsWith(prefix))
        .collect(Collectors.toMap(name -> name.substring(prefix.length()), text::getProperty));
  }

  public byte[] bytes() throws IOException {
    Properties text = new Properties();
    text.setProperty("version", VERSION);
    text.setProperty("id", id);
    text.setProperty("overwrites", Long.toString(overwrites));
    keyTypes.forEach((key, type) -> text.setProperty("key." + key, type.simpleString()));
    folderTypes.forEach((folder, types) ->
        types.forEach(
            (key, type) -> text.setProperty("keyIn./" + folder + "//" + key, type.simpleString())));
    files.forEach((name, stamp) -> text.setProperty("file./" + name, stamp));
    folders.forEach(name -> text.setProperty("folder./" + name, ""));
    StringWriter out = new StringWriter();
    text.store(out, "Weir's journal of this table");
    return out.toString().getBytes(UTF_8);
  }

  /** Returns whether a commit is under way, or was cut short. */
  public boolean hasLeftovers() {
    return !files.isEmpty() || !folders.isEmpty();
  }

  /** Returns the next journal, which leaves out these files and folders and no others. */
  public Journal excluding(Path root, Collection<InputFile> excluded, Collection<Path> emptied) {
    return new Journal(
        UUID.randomUUID().toString(),
        overwrites,
        keyTypes,
        folderTypes,
        excluded.stream()
            .collect(Collectors.toMap(file -> nameIn(root, file.path()), Journal::stamp)),
        emptied.stream().map(folder -> nameIn(root, folder)).collect(Collectors.toSet()));
  }

  /** Returns the types of the keys of the files under a folder, by its name in the root. */
  public Map<String, DataType> keyTypesIn(String folder) {
    for (String at = folder; !at.isEmpty(); at = parentOf(at)) {
      Map<String, DataType> types = folderTypes.get(at);
      if (types != null) {
        return types;
      }
    }
    return keyTypes;
  }

  private static String parentOf(String folder) {
    return folder.substring(0, Math.max(0, folder.lastIndexOf('/')));
  }

  /**
   * Returns it with what a write makes of the table.
   *
   * @param folder the name in the root of the folder that gets the types, or "" for the root
   * @param alone whether that folder then holds only the files of this write
   */
  public Journal after(
      boolean overwrite, String folder, boolean alone, Map<String, DataType> types) {
    Map<String, Map<String, DataType>> below = new HashMap<>(folderTypes);
    below
        .keySet()
        .removeIf(name ->
            name.equals(folder) || (alone && (folder.isEmpty() || name.startsWith(folder + "/"))));
    if (!folder.isEmpty() && !types.equals(keyTypesIn(parentOf(folder)))) {
      below.put(folder, types);
    }
    return new Journal(
        id,
        overwrites + (overwrite ? 1 : 0),
        folder.isEmpty() ? types : keyTypes,
        below,
        files,
        folders);
  }
}
