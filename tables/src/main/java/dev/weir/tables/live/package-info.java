/**
 * Tables in memory that take changes while queries read them: versions, writers, scans and upkeep.
 */
package dev.weir.tables.live;
