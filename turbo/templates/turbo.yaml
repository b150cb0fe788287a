# What turbo watches. `turbo help turbo.yaml` describes every key.
# Try it with `turbo check`, then run `turbo once`.

out: out                  # one Markdown file for each page
host_gap: 5s              # the least time between two requests to one host
# timezone: America/Sao_Paulo
# user_agent: "patchwork-turbo (+https://example.com/contact)"

# notify:
#   - to: "mailtos://user:${SMTP_PASSWORD}@example.com?smtp=smtp.example.com"

tracks:
  - name: home
    url: https://example.com/
    every: 6h
    # select: main                      # the content, if `turbo check` shows a wrong guess
    # ignore: [footer, .visit-counter]  # parts that change by themselves
    # when: {contains: in stock}        # tell only of a change that meets this

  # - name: docs
  #   sitemap: https://example.com/sitemap.xml
  #   max_pages: 200
  #   every: 24h

  # - name: blog
  #   feed: https://example.com/feed.xml

  # - name: prices
  #   data: https://example.com/prices.json

  # - name: handbook
  #   doc: ./handbook.docx

  # - name: api
  #   go: ../my-module

  # - name: deps
  #   deps: ../my-module/go.mod
