"""A quicker way to the top where EM crawls. `climber.py` has the method."""
