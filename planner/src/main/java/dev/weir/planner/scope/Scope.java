package dev.weir.planner.scope;

import dev.weir.core.NearMatch;
import dev.weir.core.Planning;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.SqlText;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.scope.Field.Visibility;
import dev.weir.planner.syntax.Labels;
import dev.weir.planner.syntax.Origin;
import dev.weir.planner.syntax.TableName;
import dev.weir.planner.syntax.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds columns by name, in any case. */
public final class Scope {
  private static final int SCANS_BEFORE_INDEXING = 8;

  private final List<Field> fields;
  private final boolean seesBehind;
  private final Map<String, List<Field>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<Origin, List<Field>> byOrigin = new HashMap<>();
  private final List<String> suggestions = new ArrayList<>();
  private @Nullable Set<Integer> ids;
  private int scans;

  /** Makes a scope that may fall back on the columns that the last projection left out. */
  public Scope(List<Field> fields, boolean seesBehind) {
    this.fields = fields;
    this.seesBehind = seesBehind;
  }

  /** Most scopes answer a few questions, for which an index would cost more than it saves. */
  private boolean isIndexed() {
    if (++scans == SCANS_BEFORE_INDEXING) {
      for (Field field : fields) {
        byName.computeIfAbsent(field.name(), _ -> new ArrayList<>()).add(field);
        byOrigin.computeIfAbsent(field.origin().root(), _ -> new ArrayList<>()).add(field);
      }
    }
    return scans >= SCANS_BEFORE_INDEXING;
  }

  /** Returns the fields that a name or a DataFrame's column could mean, one for each column. */
  public List<Field> matches(Term reference) {
    List<Field> found = matches(reference, false);
    return found.isEmpty() && seesBehind ? matches(reference, true) : found;
  }

  private List<Field> matches(Term reference, boolean behind) {
    Planning.step();
    Map<Integer, Field> found = new LinkedHashMap<>();
    if (reference instanceof Term.Name name) {
      List<String> qualifier = name.parts().subList(0, name.parts().size() - 1);
      for (Field field : isIndexed() ? byName.getOrDefault(name.last(), List.of()) : fields) {
        if (field.name().equalsIgnoreCase(name.last()) && isUnder(field, qualifier, behind)) {
          found.putIfAbsent(field.column().index(), field);
        }
      }
    } else if (reference instanceof Term.FrameColumn column) {
      Origin.Match best = Origin.Match.SHARED;
      for (Field field :
          isIndexed() ? byOrigin.getOrDefault(column.origin().root(), List.of()) : fields) {
        Origin.Match match = field.origin().match(column.origin(), column.frame());
        if ((field.visibility() == Visibility.BEHIND) == behind && match.compareTo(best) >= 0) {
          if (match != best) {
            found.clear();
          }
          best = match;
          found.putIfAbsent(field.column().index(), field);
        }
      }
    }
    return List.copyOf(found.values());
  }

  private static boolean isUnder(Field field, List<String> qualifier, boolean behind) {
    if ((field.visibility() == Visibility.BEHIND) != behind) {
      return false;
    }
    return qualifier.isEmpty()
        ? field.visibility() != Visibility.QUALIFIED
        : names(qualifier, field.qualifier());
  }

  /** An alias counts as in the schema {@code default}. */
  private static boolean names(List<String> written, List<String> table) {
    int count = written.size();
    if (table.isEmpty() || !written.getLast().equalsIgnoreCase(table.getLast())) {
      return false;
    }
    return count == 1
        || (written
                .get(count - 2)
                .equalsIgnoreCase(table.size() > 1 ? table.getFirst() : TableName.DEFAULT_SCHEMA)
            && (count == 2
                || (count == 3 && written.getFirst().equalsIgnoreCase(TableName.CATALOG))));
  }

  /** Returns the one field that a reference means, or null if it means none. */
  public @Nullable Field find(Term reference) {
    List<Field> found = matches(reference);
    if (found.stream()
        .skip(1)
        .anyMatch(field ->
            field.visibility() != Visibility.REPEATED
                || !field.qualifier().equals(found.getFirst().qualifier()))) {
      String choices =
          found.stream().limit(8).map(Field::qualifiedName).collect(Collectors.joining("` or `"));
      throw reference
          .position()
          .error(
              ErrorCode.AMBIGUOUS_COLUMN,
              "`%s` could mean `%s`. Give each table an alias, and put it before the name."
                  .formatted(written(reference), choices));
    }
    return found.isEmpty() ? null : found.getFirst();
  }

  public @Nullable ColumnRef column(Term reference) {
    Field field = find(reference);
    return field == null ? null : field.column();
  }

  public Set<Integer> ids() {
    if (ids == null) {
      ids = Plans.ids(fields.stream().map(Field::column).toList());
    }
    return ids;
  }

  /** Returns whether a term is the word ALL, with no column of that name for it to mean. */
  public boolean meansAll(Term term) {
    return term instanceof Term.Name name
        && name.parts().size() == 1
        && name.last().equalsIgnoreCase("all")
        && matches(term).isEmpty();
  }

  /** Adds a name that an error may offer beside those of the columns. */
  public void suggest(String name) {
    suggestions.add(name);
  }

  public Field require(Term reference) {
    Field field = find(reference);
    if (field == null) {
      throw unknown(reference);
    }
    return field;
  }

  public WeirException unknown(Term reference) {
    String written = written(reference);
    if (reference instanceof Term.FrameColumn) {
      return new WeirException(
          ErrorCode.UNKNOWN_COLUMN,
          "The column `" + written + "` belongs to another DataFrame, or has since been replaced.");
    }
    boolean qualified = written.contains(".");
    Set<String> names = new LinkedHashSet<>();
    for (Field field : fields) {
      if (field.isVisible() || (qualified && field.visibility() == Visibility.QUALIFIED)) {
        names.add(qualified ? field.qualifiedName() : field.name());
      }
    }
    names.addAll(suggestions);
    String advice =
        names.contains(written)
            ? " Put backticks around a name that holds a dot."
            : NearMatch.suggest(written, names);
    return reference
        .position()
        .error(ErrorCode.UNKNOWN_COLUMN, "There is no column `" + written + "`." + advice);
  }

  private static String written(Term reference) {
    return reference instanceof Term.Name name
        ? SqlText.shorten(String.join(".", name.parts()))
        : Labels.of(reference);
  }

  public boolean hasTable(List<String> qualifier) {
    return qualifier.isEmpty()
        || fields.stream().anyMatch(field -> isUnder(field, qualifier, false));
  }

  public List<Field> expand(Term.Star star) {
    List<Term> pinned = star.pinned();
    if (pinned != null) {
      return pinned.stream().map(this::require).toList();
    }
    List<Field> found =
        fields.stream().filter(field -> isUnder(field, star.qualifier(), false)).toList();
    if (found.isEmpty() && !star.qualifier().isEmpty()) {
      String table = String.join(".", star.qualifier());
      List<String> tables =
          fields.stream()
              .map(Field::qualifier)
              .filter(name -> !name.isEmpty())
              .map(List::getLast)
              .distinct()
              .toList();
      throw star.position()
          .error(
              ErrorCode.UNKNOWN_TABLE,
              "The query has no table `" + table + "`." + NearMatch.suggest(table, tables));
    }
    Scope own = new Scope(found, false);
    Set<Field> left = new HashSet<>();
    star.except().forEach(name -> left.add(own.require(name)));
    return left.isEmpty() ? found : found.stream().filter(field -> !left.contains(field)).toList();
  }
}
