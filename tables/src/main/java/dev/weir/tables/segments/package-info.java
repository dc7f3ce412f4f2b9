/** The rows of tables that change: immutable pages, a tail of new rows, and marks for the dead. */
package dev.weir.tables.segments;
