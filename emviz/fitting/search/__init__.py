"""EM from many starts, to find the best fit of one model, of many models, or of any k."""
