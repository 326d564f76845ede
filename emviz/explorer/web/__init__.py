"""The explorer as one web page. `page` writes it, and `session` runs in it, under Pyodide."""
