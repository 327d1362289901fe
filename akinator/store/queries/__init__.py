"""Bulk reads of the log that several features share. One that serves one feature lives there."""
