package dev.weir.planner.logical;

import dev.weir.tables.WorkTable;

/**
 * What every use of one recursive query has in common.
 *
 * @param last what its step reads
 * @param earlier every level so far, which a UNION without ALL reads to leave out the rows that it
 *     has
 * @param levels the most that it may take, or 0 to leave that to the settings
 */
public record Recursion(String name, WorkTable last, WorkTable earlier, int levels) {}
