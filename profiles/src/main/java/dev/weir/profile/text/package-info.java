/** Plans and measures as text for a terminal. */
package dev.weir.profile.text;
