"""What a frame says: its heading, its formulas and their verdict, its notes, and what a speaker might add."""
