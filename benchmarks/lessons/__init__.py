"""How well the lessons that a task is given fit it, on the notes of real repositories."""
