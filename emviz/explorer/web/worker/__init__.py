"""What runs in the page's worker, in a student's browser."""
