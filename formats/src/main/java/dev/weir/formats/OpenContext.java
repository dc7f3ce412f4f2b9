package dev.weir.formats;

import dev.weir.core.Settings;
import dev.weir.memory.Budget;

/**
 * What a table may use while it opens.
 *
 * @param budget memory for looking into the files, none of which is held afterwards
 * @param settings the session's settings
 */
public record OpenContext(Budget budget, Settings settings) {}
