"""The explorer as one web page. `writing` makes it of the files in `static`, and `worker` runs in it."""

# The runtime, which `writing` links to, and which the worker names in the page's footer.
PYODIDE_VERSION = "314.0.8"
CDN_HOST = "cdn.jsdelivr.net"
