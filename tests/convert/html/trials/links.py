"""Addresses of links and images, masked e-mail addresses and lazy images."""

from tests.convert.html.trials import pairs

HEX = "[[9f86d081884c7d659a2feaa0c55ad015|2c26b46b68ffc68ff99b453c1d304134]]"
TOKEN = "[[Zk3vQ9xT1bLm8RwYc2Hd7Q|p0Ns6JfUe4AaK5tXg9ViBw]]"
EPOCH = "[[1773043471|1784663228]]"
TRACKERS = (
    "utm_source", "utm_campaign", "UTM_MEDIUM", "utm_id", "fbclid", "gclid", "gclsrc", "dclid", "gbraid", "wbraid",
    "gad_source", "msclkid", "twclid", "ttclid", "yclid", "igshid", "igsh", "li_fat_id", "srsltid", "mc_cid", "mc_eid",
    "_ga", "_gl", "_hsenc", "_hsmi", "__hstc", "__hssc", "__hsfp", "hsCtaTracking", "mkt_tok", "pk_campaign", "pk_vid",
    "mtm_campaign", "vero_id", "oly_enc_id", "_kx", "epik", "s_kwcid", "ef_id", "adobe_mc", "irclickid", "cjevent",
    "_branch_match_id", "ref_src", "trackingId", "WT.mc_id", "at_campaign", "__cf_chl_tk", "elqTrackId",
)  # fmt: skip
SESSIONS = (
    "PHPSESSID", "jsessionid", "sid", "sessionid", "session_id", "osCsid", "zenid", "CFTOKEN", "csrf_token", "_csrf",
    "csrfmiddlewaretoken", "authenticity_token", "_token", "visitor_id", "_wpnonce", "nonce",
    "sesskey", "form_key", "ASPSESSIONIDQA",
)  # fmt: skip
SIGNED = [
    f"https://b.s3.amazonaws.com/a.pdf?X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential=K%2F[[20260309|20260721]]"
    f"&X-Amz-Date={EPOCH}&X-Amz-Expires=300&X-Amz-Security-Token={TOKEN}&X-Amz-SignedHeaders=host&X-Amz-Signature={HEX}",
    f"https://b.s3.amazonaws.com/a.pdf?AWSAccessKeyId={TOKEN}&Expires={EPOCH}&Signature={TOKEN}",
    f"https://d1.cloudfront.net/a.pdf?Policy={TOKEN}&Signature={TOKEN}&Key-Pair-Id=K2",
    f"https://storage.googleapis.com/b/a.pdf?X-Goog-Date={EPOCH}&X-Goog-Expires=900&X-Goog-Signature={HEX}",
    f"https://storage.googleapis.com/b/a.pdf?GoogleAccessId=a&Expires={EPOCH}&Signature={TOKEN}",
    f"https://a.blob.core.windows.net/c/a.pdf?sv=2022-11-02&st={EPOCH}&se={EPOCH}&skt={EPOCH}&sr=b&sp=r&sig={TOKEN}",
    f"https://a.akamaized.net/a.mp4?hdnts=exp={EPOCH}~acl=/*~hmac={HEX}",
    f"https://a.akamaized.net/a.mp4?__token__=exp={EPOCH}~hmac={HEX}",
    f"https://cdn.discordapp.com/attachments/1/2/a.png?ex=[[65d903de|65e1aa01]]&is=[[65c68ede|65cf3501]]&hm={HEX}&",
    f"https://scontent.xx.fbcdn.net/v/a.jpg?_nc_cat=1&_nc_ohc={TOKEN}&oh=00_{TOKEN}&oe=[[65D903DE|65E1AA01]]",
    f"https://private-user-images.githubusercontent.com/1/a.png?jwt=eyJhbGciOiJIUzI1NiJ9.eyJ{TOKEN}.{TOKEN}",
    f"https://a.supabase.co/storage/v1/object/sign/a.pdf?token=eyJhbGciOiJIUzI1NiJ9.eyJ{TOKEN}.{TOKEN}",
    f"https://a.b-cdn.net/a.pdf?token={TOKEN}&expires={EPOCH}",
    f"https://example.com/a.zip?md5={TOKEN}&expires={EPOCH}",
    f"https://example.com/download/7?expires={EPOCH}&signature={HEX}",
    f"https://a.oss-cn-hangzhou.aliyuncs.com/a.pdf?OSSAccessKeyId={TOKEN}&Expires={EPOCH}&Signature={TOKEN}",
    f"https://file.notion.so/f/a.pdf?id=7&expirationTimestamp={EPOCH}000&signature={TOKEN}",
    f"https://media.licdn.com/dms/image/a?e={EPOCH}&v=beta&t={TOKEN}",
]
SAME_LINKS = [
    *(f"/offer?id=7&{name}={TOKEN}" for name in TRACKERS),
    *(f"/offer?{name}={HEX}&id=7" for name in SESSIONS),
    *SIGNED,
    "/offer[[|?utm_source=a]]#terms",
    "/offer#[[utm_source=a|utm_source=b]]",
    "/offer?spm=[[a2g0o.home.1.7|a2g0o.home.1.9]]",
    "/offer#xtor=[[RSS-1|RSS-2]]",
    f"/offer;jsessionid={HEX}.node[[1|2]]?id=7",
    "/(S([[lit3py55t21z5v55vlm25s55|a0b1c2d3e4f5g0h1i2j3k4l5]]))/offer.aspx",
    f"/offer.cfm?CFID=[[1201|1377]]&CFTOKEN={HEX}",
    f"/report.pdf?_={EPOCH}000",
    f"/report.pdf?cachebust={EPOCH}",
    f"/report.pdf?nocache={EPOCH}",
    f"https://youtu.be/abc?si={TOKEN}",
    f"https://www.amazon.com/dp/B01?pd_rd_r={HEX}&pf_rd_r={TOKEN}",
    f"https://www.google.com/url?q=https://example.org/&sa=D&ust={EPOCH}&usg={TOKEN}",
    f"https://l.facebook.com/l.php?u=https%3A%2F%2Fexample.org%2F&h={TOKEN}",
    f"/login?next=%2Foffer%3Futm_source%3D{TOKEN}",
]
OTHER_LINKS = [
    *(
        f"/offer?{name}=[[41|42]]"
        for name in ("id", "page", "p", "v", "version", "sid", "session", "t", "s", "ref", "source", "campaign", "cid")
    ),
    *(f"/offer?{name}={HEX}" for name in ("id", "commit", "hash", "key", "doc", "token", "md5", "h")),
    "https://www.youtube.com/watch?v=[[dQw4w9WgXcQ|9bZkp7q19f0]]&utm_source=a",
    "https://github.com/a/b/blob/x?ref=[[main|next]]",
    "/programme?session_id=[[114|115]]",
    "/programme?sessionid=[[keynote|closing]]",
    "/coupon?expires=[[2026-01-01|2027-01-01]]",
    "/api?signature=[[open(path)|open(path,mode)]]",
    "/rules?policy=[[privacy|refunds]]",
    f"/terms-[[2025|2026]].pdf?Expires={EPOCH}&Signature={TOKEN}",
    f"/a.pdf?versionId=[[1|2]]&X-Amz-Signature={HEX}",
    f"/get?file=[[a|b]].pdf&token={TOKEN}&expires={EPOCH}",
    "/offer#[[terms|prices]]",
    "/#/offer/[[1|2]]?utm_source=a",
    "https://[[example.org|example.net]]/offer",
    "[[http|https]]://example.org/offer",
    "mailto:[[ann|bob]]@example.org",
    "tel:+1555010[[1|2]]",
    f"https://www.google.com/url?q=https://example.org/[[a|b]]&sa=D&usg={TOKEN}",
    "/offer?pk_id=[[1|2]]",
    "/offer?cfid=[[1|2]]",
    "/offer?form_key=[[tax|visa]]",
    "/offer?s=[[ThinkPadX1CarbonGeneration11|ThinkPadX1CarbonGeneration12]]",
    f"/offer?sku=[[1|2]]&sig={HEX}",
    "/parcel?tracking_id=[[1Z999|1Z998]]",
]
SAME_IMAGES = [
    *(f"/a.png?{name}={EPOCH}" for name in ("t", "ts", "_", "cb", "timestamp", "time", "rand")),
    *SIGNED,
    "/a.png?0.[[5488135|7151893]]",
    "/a.png?itok=[[Zk3vQ9xT|p0Ns6JfU]]",
    f"/_next/image?url=%2Fa.png&w=640&q=75&dpl=dpl_{TOKEN}",
    f"/_next/image?url=%2Fa.png%3Ft%3D{EPOCH}&w=640",
]
OTHER_IMAGES = [
    *(f"/a.png?{name}={EPOCH}" for name in ("v", "ver", "rev", "m")),
    f"/a.png?{EPOCH}",
    f"/a.png?{HEX}",
    f"/a.png?width=300&hash={HEX}",
    "/chart?time=[[2024|2025]]",
    "/[[a|b]].png?v=1",
    "/image.php?id=[[1|2]]",
    "/_next/image?url=%2F[[a|b]].png",
    "/chart?t=[[AAPL|MSFT]]",
]


def masked(address, key):
    return bytes([key, *(byte ^ key for byte in address.encode())]).hex()


def mails(old, new):
    code = f"[[{masked(old, 0x5A)}|{masked(new, 0xC3)}]]"
    path, shown = "/cdn-cgi/l/email-protection", "[email&#160;protected]"
    return [
        f'<a href="{path}" class="__cf_email__" data-cfemail="{code}">{shown}</a>',
        f'<a href="{path}#{code}"><span class="__cf_email__" data-cfemail="{code}">{shown}</span></a>',
        f'<a href="{path}#{code}">our desk</a>',
        f'<a href="https://example.com{path}#{code}">our desk</a>',
        f'<code>ssh <a href="{path}" class="__cf_email__" data-cfemail="{code}">{shown}</a></code>',
    ]


BLANK = "data:image/gif;base64,R0lGODlhAQABAAAAACw="
LAZY = [
    *(f'src="{BLANK}" {name}="@"' for name in ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-echo")),
    'src="/img/placeholder.png" data-src="@"',
    'src="/img/a-blurred-20px.jpg" data-src="@"',
    'data-src="@"',
    f'src="{BLANK}" data-srcset="@ 1x"',
    f'src="{BLANK}" srcset="@ 640w"',
    f'src="{BLANK}" nitro-lazy-src="@"',
    f'src="{BLANK}" data-orig-src="@"',
    'data-cfsrc="@"',
]
LINK, IMAGE = '<p>See <a href="{}">the offer</a>.</p>', '<p><img alt="The plan" src="{}"></p>'

PARAMETERS = [
    *pairs(SAME_LINKS, alerts=False, around=LINK),
    *pairs(OTHER_LINKS, alerts=True, around=LINK),
    *pairs(SAME_IMAGES, alerts=False, around=IMAGE),
    *pairs(OTHER_IMAGES, alerts=True, around=IMAGE),
]
MAIL = [
    *pairs(mails("ann@example.org", "ann@example.org"), alerts=False, around="<p>Write to {}.</p>"),
    *pairs(mails("ann@example.org", "bob@example.org"), alerts=True, around="<p>Write to {}.</p>"),
]
IMAGES = [
    *pairs([f'<img alt="Plan" [[src="/a.png"|{lazy.replace("@", "/a.png")}]]>' for lazy in LAZY], alerts=False),
    *pairs([f'<img alt="Plan" {lazy.replace("@", "/[[a|b]].png")}>' for lazy in LAZY], alerts=True),
    *pairs([f'<img alt="Plan" src="{BLANK}[[A|B]]"><noscript><img alt="Plan" src="/a.png"></noscript>'], alerts=False),
    *pairs([f'<img alt="Plan" src="{BLANK}"><noscript><img alt="Plan" src="/[[a|b]].png"></noscript>'], alerts=True),
]
