"""What writes the page, on the lecturer's machine."""
