"""The line or two that a proxy, a gateway or a crashed script sends in place of an answer."""

import re
from http import HTTPStatus

_MOST_LINES = 4
_LONGEST = 600  # characters

# Reasons such as "Gone", "Locked" and "Conflict" are also values that people watch, so these need their code.
_REASONS = "|".join(re.escape(status.phrase) for status in HTTPStatus if status >= 400)
_STATUS_LINE = rf"""(?ix)
    (?:http(?:/[\d.]+)?\ |error\W*|status\W*)* [45]\d\d \W+ (?:{_REASONS}|authorization\ required) \b.*
  | (?:http\ (?:error|status)|error(?:\ code)?)\W* (?:[45]|10)\d\d \b.*
"""
_WHOLE_LINE = r"""(?ix)
    (?:an?\ )?(?:unknown\ |unexpected\ |internal\ |server\ |application\ |proxy\ |database\ )+error(?:\ occurred)?
  | (?:404\ )?(?:page\ |file\ |resource\ )?not\ found | forbidden | unauthori[sz]ed | access\ denied | bad\ request
  | bad\ gateway | (?:gateway|request|connection)\ time(?:d\ |-)?out | connection\ refused | retry\ later
  | no\ input\ file\ specified | default\ backend\ -\ 404 | (?:site\ )?(?:under|down\ for)\ maintenance
"""
_START = r"""(?ix)
    (?:sorry\W+|error\W+)? (?:the\ |this\ |our\ |your\ )?
    (?: no\ healthy\ upstream | upstream\ (?:connect\ error|request\ time)
      | no\ (?:available\ server|server\ is\ available)
      | rbac:\ access\ denied | error\ occurred\ while\ trying\ to\ proxy | cannot\ get\ /
      | (?:service|server|site|api|backend)\ (?:is\ )?(?:temporarily\ |currently\ )?
        (?:unavailable|not\ available|(?:too\ )?busy|overloaded|(?:down\ for|under(?:going)?)\ maintenance)
      | internal\ server\ error | too\ many\ (?:requests|connections) | something\ went\ wrong
      | an?\ (?:\w+\ )?error\ (?:has\ )?occurred | please\ try\ again\ later
      | (?:(?:api|daily|monthly|usage|request|rate)\ )*(?:rate|quota|limit)\ (?:has\ been\ |was\ )?(?:exceeded|reached)
      | rate.limited | you(?:\ have|.ve)?\ (?:exceeded|reached)\ .{0,40}(?:limit|quota)
      | thank\ you\ for\ using\ .{0,80}(?:rate\ limit|frequency)
      | (?:invalid|missing|expired|bad)\ (?:api\ ?key|(?:access\ |authentication\ )?token|credentials)
      | (?:authentication|authori[sz]ation)\ (?:required|failed|credentials)
      | requires\ authentication | not\ authenticated | (?:endpoint\ )?request\ (?:timed\ out|was\ throttled)
      | (?:could\ not|unable\ to|failed\ to)\ connect\ to | (?:database\ )?connection\ failed | sqlstate\[
      | (?:php\ )?(?:fatal|parse)\ error: | warning:\ \w+\(.*\bon\ line\ \d | traceback\ \(most\ recent
    )
"""
_LABELLED = r"(?i)(?:error|fehler|erreur|errore|erro|fout|błąd|ошибка|エラー|错误)(?:\s*[:：]\s*\D.*)"


def is_error(text: str) -> bool:
    """Whether a whole answer is an error message. One that only starts with such a line may be a log."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines or len(lines) > _MOST_LINES or len(text) > _LONGEST:
        return False
    return is_known(lines[0]) or (len(lines) == 1 and bool(re.fullmatch(_LABELLED, lines[0])))


def is_known(line: str) -> bool:
    """Whether this is a message by which servers commonly turn a request down."""
    line = line[:_LONGEST].strip(" .!")
    return bool(re.fullmatch(_STATUS_LINE, line) or re.fullmatch(_WHOLE_LINE, line) or re.match(_START, line))
