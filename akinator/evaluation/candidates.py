"""What every candidate has in common."""

from abc import ABC, abstractmethod
from pathlib import Path

from akinator.evaluation.cases import StrictInput
from akinator.evaluation.protocol import Allowance, CandidateCall, CandidateRequest


class CandidateManifest(StrictInput, frozen=True, omit_defaults=False):
    """What a candidate is, as its owner declares it. What is not declared stays null."""

    role: str | None = None
    artifact: str | None = None
    runtime: str | None = None
    placement: str | None = None
    hardware: str | None = None


class Candidate(ABC):
    """Something that is evaluated: it is given a request, and replies."""

    is_built_in = False
    # A caution that is shown beside its results.
    label = ""

    def __init__(self, name: str, manifest: CandidateManifest) -> None:
        self.name = name
        self.manifest = manifest
        # Why it cannot be run. This is empty if it can.
        self.why_missing = ""
        # Its command line as the receipt shows it, without secrets.
        self.command: str | None = None
        # What a rerun must share with this run for the input hash to match.
        self.identity: list[str] = []

    @abstractmethod
    def ask(self, request: CandidateRequest, folder: Path, allowance: Allowance) -> CandidateCall:
        """Put one request. What goes wrong is returned as the call's trouble, and not raised.

        :param folder: A copy of the ledger for it to work in.
        """
