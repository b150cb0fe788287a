<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>https://example.com/docs/start.html</loc><lastmod>2026-09-01</lastmod></url>
  <url><loc>https://example.com/docs/limits.html</loc><lastmod>2026-09-01</lastmod></url>
</urlset>
