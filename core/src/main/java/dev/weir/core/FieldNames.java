package dev.weir.core;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Matches the names of columns and fields as Spark does: in any letter case. */
public final class FieldNames {
  private FieldNames() {}

  /** Returns the name itself if it is among some, and else the only one that differs in case. */
  public static Optional<String> find(Collection<String> names, String wanted) {
    if (names.contains(wanted)) {
      return Optional.of(wanted);
    }
    List<String> found = names.stream().filter(wanted::equalsIgnoreCase).toList();
    if (found.size() > 1) {
      throw new WeirException(
          ErrorCode.AMBIGUOUS_COLUMN,
          "`%s` could mean any of %s. Spell it as one of them.".formatted(wanted, found));
    }
    return found.stream().findFirst();
  }

  /**
   * Returns, for each of a file's names, how the files before it spell that name. Names that differ
   * only in case stay apart if a file has both, and each file that has one must then have both.
   */
  public static Map<String, String> respell(
      Path file, Collection<String> own, Collection<String> earlier) {
    Map<String, Set<String>> known = spellings(earlier);
    Map<String, String> respelled = new HashMap<>();
    spellings(own)
        .forEach((name, mine) -> {
          Set<String> theirs = known.getOrDefault(name, mine);
          if (mine.equals(theirs)) {
            mine.forEach(each -> respelled.put(each, each));
          } else if (mine.size() == 1 && theirs.size() == 1) {
            respelled.put(name, theirs.iterator().next());
          } else {
            throw new WeirException(
                ErrorCode.AMBIGUOUS_COLUMN,
                "%s has %s where the files before it have %s. Read them apart, and rename one."
                    .formatted(file, mine, theirs));
          }
        });
    return respelled;
  }

  private static Map<String, Set<String>> spellings(Collection<String> names) {
    Map<String, Set<String>> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    names.forEach(name -> spellings.computeIfAbsent(name, _ -> new TreeSet<>()).add(name));
    return spellings;
  }
}
