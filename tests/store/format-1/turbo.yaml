timezone: UTC
host_gap: 0s
wayback: http://archive.test
serve: {allow_private: true}
notify: ["json://${HOOK}/hook"]
tracks:
  - {name: terms, url: "http://example.test/terms"}
  - {name: careful, url: "http://example.test/careful", confirm: true}
  - {name: docs, sitemap: "http://example.test/sitemap"}
  - {name: blog, feed: "http://example.test/feed"}
  - {name: prices, data: prices.csv}
  - {name: api, go: module}
  - {name: deps, deps: module/go.mod}
