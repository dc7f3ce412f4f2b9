/** Ordered indexes of tables in memory: B+ trees that are copied on write. */
package dev.weir.tables.index;
