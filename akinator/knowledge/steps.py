"""The concrete steps in a text: commands, paths and flags. A lesson that drops them keeps only the principle."""

import re
from collections.abc import Iterable

_MOST_STEPS = 5
_LONGEST_STEP = 200
_TOOLS = """apt apt-get auditctl augenrules awk chattr chgrp chmod chown crontab curl dnf dpkg getent grep grubby
    iptables journalctl kubectl ldconfig modprobe mypy npx psql pytest restorecon rsync ruff sed semanage setenforce
    sysctl systemctl udevadm useradd usermod visudo wget whoami"""
_WITH_VERBS = "apt|apt-get|cargo|dnf|docker|git|go|helm|kubectl|make|npm|pip|pnpm|systemctl|terraform|uv|yarn|yum"
_VERBS = """add|apply|build|checkout|ci|clean|commit|compose|daemon-reload|disable|enable|exec|fetch|init|install|mod
    |plan|prune|pull|push|rebase|reload|remove|reset|restart|rollout|run|start|stop|sync|test|update|upgrade"""
_FLAG = r"--?[A-Za-z][\w-]*+(?:=[^\s,;)]++)?"
_PATH = r"""(?:~|\.{1,2})?/[\w.*-]++(?>(?:/[\w.*-]++)+) | (?:~|\.{1,2})/[\w.-]++
    | [\w.-]++(?>(?:/[\w.-]++(?=/))*)/[\w.-]+\.[A-Za-z]\w{0,7}\b | [A-Za-z]:\\[\w.\\-]++"""
_ARGUMENTS = rf"(?:[ ](?:{_FLAG}|{_PATH}|[0-7]{{3,4}}\b))"
_STEP = rf"""(?mx)
    ^```[^\n]*+\n(?P<fenced>[^`]++)``` | `(?P<quoted>[^`\n]++)` | ^[ ]*+\$[ ](?P<prompt>[^\n]++)
    | (?<![\w/.:-])(?P<bare>
        (?:sudo[ ])?(?:(?:{_WITH_VERBS})[ ](?:{_VERBS})|{"|".join(_TOOLS.split())})(?![\w-]){_ARGUMENTS}*+
        | (?!(?:with|without|use|used|using|pass|passed|passing|add|added|adding|the|and|or)[ ])
          [a-z][\w.-]*+(?=[ ]--?[A-Za-z]){_ARGUMENTS}++
        | (?=--){_FLAG} | {_PATH})"""


def steps(text: str) -> list[str]:
    found = [
        line
        for match in re.finditer(_STEP, text)
        for line in match[match.lastgroup or 0].splitlines()
    ]
    tidy = (step.strip().removeprefix("$ ") for step in found)
    return [
        re.sub(r"(?<=\w)\.$", "", step)
        for step in tidy
        if 1 < len(step) <= _LONGEST_STEP and "`" not in step
    ]


def dropped(lesson: str, evidence: Iterable[str]) -> list[str]:
    """The steps of the evidence that the lesson does not hold."""
    kept = " ".join(lesson.split())
    missing: list[str] = []
    for step in dict.fromkeys(step for text in evidence for step in steps(text)):
        if not any(" ".join(step.split()) in it for it in (kept, *missing)):
            missing.append(step)
        if len(missing) == _MOST_STEPS:
            break
    return missing
