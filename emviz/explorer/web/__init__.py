"""The explorer as one web page. `writing` makes it of the files in `static`, and `worker` runs in it."""
