"""The explorer's state and actions, with no toolkit. `view` shows them in a browser, `notebook` in a cell."""
