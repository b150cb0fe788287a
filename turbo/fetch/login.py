"""Signing in through a site's form, and again when the session ends. Tracks with the same login share a session."""

import threading
from collections import Counter, deque
from collections.abc import Callable
from urllib.parse import unquote

from requests.cookies import RequestsCookieJar

from turbo.fetch import forms, guests, posts
from turbo.fetch.cookies import is_within
from turbo.fetch.exchange import Answer, Payload, as_sent
from turbo.model.settings import Form
from turbo.syntax import secrets, urls
from turbo.system.errors import Failure

Ask = Callable[[], Answer]
Get = Callable[[str, Payload | None], Answer]  # asks for a URL with the session's cookies, and follows redirects

MAX_VAIN_RENEWALS = 3  # logins in a run that opened nothing; then a 403, a 404 or a guest's text is believed
MAX_REFUSALS = 2  # new logins in a row after which the page still asked to sign in
_DOUBTFUL = (403, 404)  # some sites answer so when the session has ended
_WITNESSES = 10  # pages that are kept, to prove the password if a new login is needed
_REMEMBERED = 100  # cookie values; a site may renew its cookie with every answer


class Session:
    def __init__(self, url: str, form: Form, refused: dict[str, Failure]) -> None:
        """`refused` has the run's forms that were sent in vain, since several addresses may lead to one form."""
        self.url = secrets.expand_address(url)
        self.jar = RequestsCookieJar()
        self._fields = posts.fields_of(form)
        self._refused = refused
        self._lock = threading.Lock()
        self._form: forms.PageForm | None = None  # as the site last offered it
        self._failure: Failure | None = None  # of the login, which is then not tried again
        self._has_worked = False  # a page of this run proved to be closed to guests, or to differ for them
        self._is_used = False  # a page was read since the last login
        self._read = deque[tuple[Answer, Ask]](maxlen=_WITNESSES)  # each with the way to ask for it as a guest
        self._seems_refused = False  # the last login's answer had no form, but no sign of success either
        self._hides_success = False  # such a login has opened a page
        self._guests_see_sign_out = False  # then that link is no sign of a session
        self._vain_renewals = Counter[bool]()  # for an error, and for a guest's text
        self._refusals = 0
        self._passwords: dict[str, str] = {}
        self._tokens: dict[str, str] = {}

    def secrets(self) -> dict[str, str]:
        """Return the passwords and cookies that nothing may repeat, each with the name that stands for it."""
        values = [(cookie.value or "").strip('"') for cookie in self.jar.copy()]
        tokens = [value for value in values if secrets.is_token(unquote(value))]
        self._tokens = dict.fromkeys([*self._tokens][-_REMEMBERED:] + tokens, "cookie")
        return self._tokens | self._passwords

    def read(self, ask: Ask, ask_as_guest: Ask, get: Get) -> Answer:
        """Return what `ask` gets while we are signed in."""
        with self._lock:
            if self._form is None or self._failure:
                self._sign_in(get)
            self.secrets()  # the answer may repeat a cookie and replace it
            answer = ask()
            is_signed_out, is_guests = self._is_signed_out(answer), self._is_guests(answer, ask_as_guest)
            if self._may_have_ended(answer, is_signed_out=is_signed_out, is_guests=is_guests):
                self._sign_in(get)
                first, answer = answer, ask()
                is_signed_out = self._is_signed_out(answer)
                is_guests = is_guests and guests.reads_the_same(answer, first, ask_as_guest)
                self._vain_renewals[is_guests] += is_guests or answer.status in _DOUBTFUL
                self._refusals = self._refusals + 1 if is_signed_out else 0
            if is_signed_out:
                raise Failure("the login did not open this page: the site asks to sign in again", code="login")
            if is_guests and self._is_in_doubt():
                cause = "the page reads as it does for a guest; check the name and the password"
                raise Failure(f"the login seems to have failed: {cause}", code="login")
            if answer.status < 400:
                self._is_used = True
                if not self._has_worked and not is_guests:
                    self._read.append((answer, ask_as_guest))
            return answer

    def _is_in_doubt(self) -> bool:
        return self._seems_refused and not self._hides_success

    def _is_guests(self, answer: Answer, ask_as_guest: Ask) -> bool:
        """Say whether a page reads as it does for a guest. That takes a request, so it is asked only if it matters."""
        may_have_ended = self._is_used and self._vain_renewals[True] < MAX_VAIN_RENEWALS
        if answer.status != 200 or not (may_have_ended or self._is_in_doubt()):
            return False
        if self._offers_sign_out(answer) or self._is_signed_out(answer):
            return False
        if guests.reads_the_same(answer, theirs := ask_as_guest(), ask_as_guest):
            return True
        if _is_verdict(theirs):
            self._has_worked = True
            self._hides_success |= self._seems_refused
        return False

    def _may_have_ended(self, answer: Answer, *, is_signed_out: bool, is_guests: bool) -> bool:
        """Say whether a new login is worth trying. A wrong password that is sent again may lock the account."""
        if not (is_signed_out or is_guests or answer.status in _DOUBTFUL):
            return False
        self._has_worked = self._has_worked or self._has_opened_a_page()
        if not self._has_worked:
            return False
        if is_signed_out:  # even a new session may have ended, if the last page was a link that signs out
            return self._refusals < MAX_REFUSALS
        return self._is_used and self._vain_renewals[is_guests] < MAX_VAIN_RENEWALS

    def _has_opened_a_page(self) -> bool:
        """Say whether a page that was read is closed to guests, or differs for them. A public one proves nothing."""
        while self._read:
            ours, ask_as_guest = self._read.pop()
            theirs = ask_as_guest()
            if _is_verdict(theirs) and not guests.reads_the_same(ours, theirs, ask_as_guest):
                return True
        return False

    def _offers_sign_out(self, answer: Answer) -> bool:
        return not self._guests_see_sign_out and guests.offers_sign_out(answer)

    def _is_signed_out(self, answer: Answer) -> bool:
        """Say whether an answer asks for the login. A form that changes the password has other fields."""
        assert self._form
        questions = self._form.questions
        return answer.status == 401 or any(questions and form.questions == questions for form in forms.forms_in(answer))

    def _sign_in(self, get: Get) -> None:
        if not self._failure:
            try:
                self._send_form(get)
            except Failure as failure:
                self._failure = failure
        if self._failure:
            raise Failure(f"the login failed: {self._failure}", code="login", transient=self._failure.transient)

    def _send_form(self, get: Get) -> None:
        self.secrets()
        self.jar.clear()
        self._is_used = False
        page = _successful(get(self.url, None), "its page")
        self._form = form = forms.login_form(page, [name for name, _ in self._fields])
        self._passwords = {value: name for name, value in self._fields if form.types[name] == "password"}
        self._guests_see_sign_out = guests.offers_sign_out(page)
        submission = form.submission(self._fields)
        if not is_within(submission.url, self.url):
            where = urls.origin_of(submission.url) if urls.is_web(submission.url) else "a script"
            raise Failure(f"its form goes to {where}, and a password is sent only to the origin of the login's url")
        sent = repr((submission.url.partition("?")[0], sorted(self._fields)))
        if sent not in self._refused:
            try:
                self._submit(submission, page, get)
            except Failure as failure:  # the site may have counted the try, so it earns no early retry
                self._refused[sent] = Failure(str(failure))
        if sent in self._refused:
            raise self._refused[sent]

    def _submit(self, submission: forms.Submission, page: Answer, get: Get) -> None:
        cookies = {(cookie.name, cookie.value) for cookie in self.jar}
        answer = get(*submission)
        # The page that a successful login leads to may be missing or closed, and is not what we came for.
        if answer.url == as_sent(submission.url) or answer.status >= 500:
            _successful(answer, "its form")
        if self._is_signed_out(answer):
            raise Failure("the site asks to sign in again; check the name and the password")
        has_new_cookie = any((cookie.name, cookie.value) not in cookies for cookie in self.jar)
        seems_refused = not has_new_cookie or guests.seems_refusal(answer, page.url)
        self._seems_refused = seems_refused and not self._offers_sign_out(answer)


def _is_verdict(answer: Answer) -> bool:
    """Say whether an answer shows what a guest may see, as a server's passing trouble does not."""
    return answer.status in (200, 401, *_DOUBTFUL)


def _successful(answer: Answer, what: str) -> Answer:
    if answer.status >= 400:
        raise Failure(f"{what} was answered with HTTP {answer.status}", transient=answer.status >= 500)
    return answer
