"""The playground: `site` builds it, `page` is what a browser shows, and `worker` answers that."""
