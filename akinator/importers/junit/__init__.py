"""`import junit`: failing tests as observations, and a report as the outcome of a start."""
