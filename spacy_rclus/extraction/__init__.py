"""Running a pipeline over a corpus of any size, and scoring its predictions."""
