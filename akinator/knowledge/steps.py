"""The concrete steps in a text: commands, paths and flags.

A lesson that drops them keeps only the principle, which the next reader cannot act on.
"""

import re
from collections.abc import Iterable

_MOST_STEPS = 5
_SHORTEST_STEP = 2
_LONGEST_STEP = 200


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


# These names are no English words, so each is a command wherever it stands.
_TOOL = _any_of(
    """apt apt-get auditctl augenrules awk chattr chgrp chmod chown crontab curl dnf dpkg getent
    grep grubby iptables journalctl kubectl ldconfig modprobe mypy npx psql pytest restorecon rsync
    ruff sed semanage setenforce sysctl systemctl udevadm useradd usermod visudo wget whoami"""
)
_TOOL_WITH_VERBS = _any_of(
    """apt apt-get cargo dnf docker git go helm kubectl make npm pip pnpm systemctl terraform uv
    yarn yum"""
)
_VERB = _any_of(
    """add apply build checkout ci clean commit compose daemon-reload disable enable exec fetch init
    install mod plan prune pull push rebase reload remove reset restart rollout run start stop sync
    test update upgrade"""
)
# In "it passed with --no-cache", the word before the flag is no command.
_PROSE_WORD = _any_of("with without use used using pass passed passing add added adding the and or")

_FLAG = r"--?[A-Za-z][\w-]*+(?:=[^\s,;)]++)?"
_PATH = r"""
    (?:~|\.{1,2})?/[\w.*-]++(?>(?:/[\w.*-]++)+)                     # /etc/ssh
    | (?:~|\.{1,2})/[\w.-]++                                        # ./configure
    | [\w.-]++(?>(?:/[\w.-]++(?=/))*)/[\w.-]+\.[A-Za-z]\w{0,7}\b    # src/a.py, but not and/or
    | [A-Za-z]:\\[\w.\\-]++                                         # on Windows
"""
_FILE_MODE = r"[0-7]{3,4}\b"
_ARGUMENT = rf"(?:[ ](?:{_FLAG}|{_PATH}|{_FILE_MODE}))"
_KNOWN_COMMAND = rf"(?:sudo[ ])?(?:{_TOOL_WITH_VERBS}[ ]{_VERB}|{_TOOL})(?![\w-]){_ARGUMENT}*+"
_WORD_WITH_FLAG = rf"(?!{_PROSE_WORD}[ ])[a-z][\w.-]*+(?=[ ]--?[A-Za-z]){_ARGUMENT}++"
_STEP = rf"""(?mx)
    ^```[^\n]*+\n(?P<fenced>[^`]++)```
    | `(?P<quoted>[^`\n]++)`
    | ^[ ]*+\$[ ](?P<prompt>[^\n]++)
    | (?<![\w/.:-])(?P<bare>{_KNOWN_COMMAND} | {_WORD_WITH_FLAG} | (?=--){_FLAG} | {_PATH})
"""
_FULL_STOP = r"(?<=\w)\.$"


def steps(text: str) -> list[str]:
    """Return the commands, paths and flags in a text, in order."""
    found = []
    for match in re.finditer(_STEP, text):
        # Each alternative has one named group, which holds the step without its markup.
        for line in match[match.lastgroup or 0].splitlines():
            step = line.strip().removeprefix("$ ")
            if _SHORTEST_STEP <= len(step) <= _LONGEST_STEP and "`" not in step:
                found.append(re.sub(_FULL_STOP, "", step))
    return found


def dropped(lesson: str, evidence: Iterable[str]) -> list[str]:
    """Return the first few steps of the evidence that the lesson does not hold."""
    lesson = " ".join(lesson.split())
    missing: list[str] = []
    for step in dict.fromkeys(step for text in evidence for step in steps(text)):
        spaced = " ".join(step.split())
        if not any(spaced in text for text in (lesson, *missing)):
            missing.append(step)
        if len(missing) == _MOST_STEPS:
            break
    return missing
