/**
 * Object stores as file systems: their paths, ranged reads, reading ahead, and uploads. It knows no
 * format.
 */
package dev.weir.formats.objects;
