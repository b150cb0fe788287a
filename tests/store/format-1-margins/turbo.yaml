host_gap: 0s
tracks:
  - {name: terms, url: "http://example.test/terms"}
  - {name: prices, data: "http://example.test/prices"}
  - {name: notes, url: "http://example.test/notes"}
