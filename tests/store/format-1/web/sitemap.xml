<urlset><url><loc>http://example.test/guide</loc><lastmod>2026-01-01</lastmod></url></urlset>
