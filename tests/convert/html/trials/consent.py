"""Consent banners in the shapes that vendors and site owners give them."""

from tests.convert.html.trials import Trial, pairs

SAYS = "We and our 812 partners use cookies to measure visits and to show you offers."
ASKS = "<button>Accept all</button><button>Reject</button>"
BANNERS = {
    "OneTrust": f'<div id="onetrust-consent-sdk"><div id="onetrust-banner-sdk"><p>{SAYS}</p>{ASKS}</div></div>',
    "Optanon": f'<div class="optanon-alert-box-wrapper"><p>{SAYS}</p><a href="#">Got it</a></div>',
    "Cookiebot": f'<div id="CybotCookiebotDialog"><h2>Your 812 choices</h2><div>{SAYS}</div><a href="#">OK</a></div>',
    "Didomi": f'<div id="didomi-host"><div class="didomi-popup"><p>{SAYS}</p>{ASKS}</div></div>',
    "Quantcast": f'<div class="qc-cmp2-container"><p>We and 812 partners store data on your device.</p>{ASKS}</div>',
    "TrustArc": f'<div id="consent_blackbar"><div id="truste-consent-track"><div>{SAYS}</div>{ASKS}</div></div>',
    "Osano": f'<div class="osano-cm-window"><div role="dialog"><span>{SAYS}</span>{ASKS}</div></div>',
    "Insites": f'<div role="dialog" class="cc-window cc-banner"><span>{SAYS}</span><a class="cc-btn">Got it!</a></div>',
    "CookieYes": f'<div class="cky-consent-container"><p>{SAYS}</p>{ASKS}</div>'
    '<div class="cky-modal"><p>Necessary: 812 entries, always on.</p></div>',
    "Cookie Law Info": f'<div id="cookie-law-info-bar"><span>{SAYS}<a role="button">ACCEPT</a></span></div>'
    '<div id="cookie-law-info-again"><span>Manage consent</span></div>'
    '<div class="cli-modal" id="cliSettingsPopup" role="dialog"><h4>Overview</h4><p>812 are necessary.</p></div>',
    "Complianz": f'<div id="cmplz-cookiebanner-container"><div class="cmplz-cookiebanner">{SAYS}{ASKS}</div></div>'
    '<div id="cmplz-manage-consent"><button>Manage consent</button></div>',
    "Cookie Notice": f'<div id="cookie-notice" role="dialog"><span>{SAYS}</span><a href="#">Ok</a></div>',
    "Borlabs": '<div id="BorlabsCookieBox"><p>Wir nutzen 812 Cookies.</p><a href="#">Alle akzeptieren</a></div>',
    "Moove": f'<div id="moove_gdpr_cookie_info_bar"><p>{SAYS}</p>{ASKS}</div>',
    "iubenda": f'<div id="iubenda-cs-banner"><p>Noi e 812 terze parti usiamo cookie.</p>{ASKS}</div>',
    "Klaro": f'<div id="klaro"><div class="cookie-notice"><p>May we switch on 812 services?</p>{ASKS}</div></div>',
    "tarteaucitron": '<div id="tarteaucitronRoot"><span>Ce site utilise 812 cookies.</span><button>OK</button></div>',
    "Drupal": f'<div id="sliding-popup"><div class="eu-cookie-compliance-banner"><p>{SAYS}</p>{ASKS}</div></div>',
    "Shopify": f'<section id="shopify-pc__banner" role="alertdialog"><h2>Consent</h2><p>{SAYS}</p>{ASKS}</section>',
    "HubSpot": f'<div id="hs-eu-cookie-confirmation"><p>{SAYS}</p><a href="javascript:void(0)">Accept</a></div>',
    "Funding Choices": f'<div class="fc-consent-root"><p>812 vendors ask to use your data.</p>{ASKS}</div>',
    "Civic": f'<section id="ccc"><div id="ccc-notify"><p>{SAYS}</p>{ASKS}</div></section>',
    "Cookie Information": f'<div id="cookie-information-template-wrapper"><p>Vi bruger 812 cookies.</p>{ASKS}</div>',
    "CookieConsent 3": f'<div id="cc-main"><div class="cm" role="dialog"><p>{SAYS}</p>{ASKS}</div></div>',
    "Termly": f'<div id="termly-code-snippet-support"><div>{SAYS}</div>{ASKS}</div>',
    "consentmanager": f'<div id="cmpbox" class="cmpbox" role="dialog"><div>{SAYS}</div><a href="#">Accept</a></div>',
    "Squarespace": f'<div class="sqs-cookie-banner-v2"><p>{SAYS}</p><button>Continue</button></div>',
    "Jetpack": f'<div class="widget widget_eu_cookie_law_widget"><div id="eu-cookie-law">{SAYS}<form>'
    '<input type="submit" value="Close and accept"></form></div></div>',
    "GOV.UK": '<div class="govuk-cookie-banner" role="region" aria-label="Cookies on this service"><h2>Cookies</h2>'
    f"<p>We use 812 essential cookies to make this work.</p>{ASKS}</div>",
    "a bar": f'<div class="cookie-bar">{SAYS} <a href="/privacy">Learn more</a></div>',
    "camel case": f'<div class="CookieBanner_root__x8Yz1"><p>{SAYS}</p>{ASKS}</div>',
    "a test id": f'<div class="css-1x2y" data-testid="cookie-banner"><p>{SAYS}</p>{ASKS}</div>',
    "a label": f'<section aria-label="Cookie consent"><p>{SAYS}</p>{ASKS}</section>',
    "utility classes": f'<div class="fixed bottom-0 inset-x-0 z-50 p-4"><p>{SAYS}</p>{ASKS}</div>',
    "Bootstrap": f'<div class="alert alert-dark fixed-bottom" role="alert">{SAYS}<button>OK</button></div>',
    "an inline style": f'<div style="position:fixed;bottom:0">{SAYS} <a href="#" onclick="ok()">OK</a></div>',
    "a dialog element": f"<dialog open><p>{SAYS}</p>{ASKS}</dialog>",
    "a custom element": f"<cookie-banner><p>{SAYS}</p>{ASKS}</cookie-banner>",
    "a GDPR name": f'<div id="gdpr-popup"><p>{SAYS}</p>{ASKS}</div>',
    "a privacy name": f'<div class="privacy-banner"><p>{SAYS}</p>{ASKS}</div>',
    "a link that answers": f'<div id="cookies"><p>{SAYS} <a href="?cookies=yes">I agree</a></p></div>',
    "implied consent": '<div id="cookie-msg">By staying on this site you agree to our use of 812 cookies.</div>',
    "no word of cookies": '<div class="consent-modal" role="dialog" aria-modal="true"><h2>We value your privacy</h2>'
    f"<p>We and 812 partners process personal data.</p>{ASKS}</div>",
    "German": '<div class="cookie-hinweis">Diese Seite verwendet 812 Cookies. <button>Verstanden</button></div>',
    "French": '<div id="bandeau-cookies">En poursuivant, vous acceptez 812 cookies. <a href="#">Accepter</a></div>',
    "Spanish": '<div id="aviso-cookies">Utilizamos 812 cookies propias. <a href="#">Aceptar</a></div>',
    "Portuguese": '<div class="lgpd-banner">Usamos 812 cookies neste site. <button>Entendi</button></div>',
    "Dutch": '<div id="cookiemelding">Wij gebruiken 812 cookies. <button>Akkoord</button></div>',
    "Polish": '<div id="cookies-info">Ta strona korzysta z 812 ciasteczek. <button>Rozumiem</button></div>',
    "Russian": '<div class="cookie-popup">Мы используем 812 файлов cookie. <button>Хорошо</button></div>',
    "Japanese": '<div class="cookie-consent">当サイトは812個のクッキーを使用します。<button>同意する</button></div>',
}
KEPT = "We use cookies to keep you signed in for [[30|90]] days."
CONTENT = [
    f'<section id="cookies"><h2>Cookies</h2><p>{KEPT}</p></section>',
    f'<div class="cookie-policy"><h2>Cookie policy</h2><p>{KEPT}</p><button>Cookie settings</button></div>',
    f'<div id="cookie-notice"><h2>Cookie notice</h2><p>{KEPT}</p><p>You may accept or reject them.</p></div>',
    f'<section id="cookie-consent"><h2>Cookie consent</h2><p>{KEPT}</p><a href="/choices">Accept or not</a></section>',
    f'<div class="cookies-section"><h3><button aria-expanded="false">Cookies</button></h3><p>{KEPT}</p></div>',
    f'<div id="cookie-preferences"><h2>Your choices</h2><p>{KEPT}</p><button>Save</button></div>',
    f'<section id="consent"><h2>Consent</h2><p>{KEPT} By using the service you agree.</p></section>',
    f'<div class="gdpr"><h2>Your rights</h2><p>{KEPT}</p><a href="#top">Back to top</a></div>',
    f'<div class="alert" role="alert">Our policy has changed. {KEPT}</div>',
    f'<p class="cookie-info">{KEPT}</p>',
    '<div id="ot-sdk-cookie-policy"><table><tr><td>_ga</td><td>[[2 years|13 months]]</td></tr></table></div>',
    '<div class="CookieDeclaration"><p>This website uses cookies.</p><p>_gid lasts [[1|7]] days.</p></div>',
    '<div id="cmplz-document" class="cmplz-document cookie-statement"><p>We use [[4|5]] cookies.</p></div>',
    '<table class="cookielawinfo-row-cat-table"><tr><td>viewed_policy</td><td>[[11|12]] months</td></tr></table>',
    '<div class="cky-audit-table-element"><p>The cookie _fbp lasts [[3|6]] months.</p></div>',
    '<div class="recipe cookie-bars"><p>We use [[200|250]] g of fat in these cookies.</p><button>Print</button></div>',
    '<div class="product cookie-box"><p>Our cookies, a box of [[6|12]].</p><button>Add to cart</button></div>',
    '<div class="post tag-cookies tag-consent"><p>Sites use cookies in [[3|4]] ways.</p><button>Share</button></div>',
    '<div class="consent-form"><p>I consent to the trial, which lasts [[6|9]] weeks.</p><button>I agree</button></div>',
    f'<div class="cookie-sidebar"><p>{KEPT}</p></div>',
    '<div class="banner cookie-promo">Use the code OAT for [[10|20]]% off cookies</div>',
    "<div><p>You consent to our sharing data with partners for [[3|6]] days.</p><button>I agree</button></div>",
    '<div class="cc-license"><p>Licensed under CC BY [[3|4]].0.</p></div>',
    '<div class="cmp-text"><p>We use cookies from [[two|three]] bakeries.</p></div>',
    '<div role="dialog"><h2>Size guide</h2><p>Medium is [[96|98]] cm.</p><button>Close</button></div>',
    '<div class="fixed top-0"><p>Free cookies with orders over [[20|30]] euros.</p><button>Close</button></div>',
    '<div id="module-http.cookies"><p>Use cookies with [[Morsel|Crumb]].</p><button>Copy</button></div>',
]
POLICY = f"<h1>Cookie policy</h1><p>{KEPT}</p><p>You can accept or reject them at any time.</p>{ASKS}"
PAGES = [
    f'<body class="cookie-banner-open"><main>{POLICY}</main>',
    f'<body><div class="page has-cookie-banner">{POLICY}</div>',
    f'<body><div id="cookie-consent">{POLICY}</div>',
    f'<body><main class="cookie-notice">{POLICY}</main>',
]

TRIALS = [
    *(Trial(f"{name} appears", "", banner, False, "end") for name, banner in BANNERS.items()),
    *(Trial(f"{name} changes", banner, banner.replace("812", "790"), False) for name, banner in BANNERS.items()),
    *pairs(CONTENT, alerts=True),
    *pairs(PAGES, alerts=True, place="page"),
]
