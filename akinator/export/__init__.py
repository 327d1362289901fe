"""Writing the rules in force where each coding tool looks for them."""
