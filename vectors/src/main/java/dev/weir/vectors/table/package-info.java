/** The one hash table, which aggregations, joins and dictionaries all use. */
package dev.weir.vectors.table;
